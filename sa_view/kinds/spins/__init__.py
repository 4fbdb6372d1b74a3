"""Spins on a lattice, and the maximum cut of a graph."""
