"""Spins, and the graphs whose cuts they find."""
