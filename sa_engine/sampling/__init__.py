"""Annealing at one temperature: the exact distribution, and how well a chain samples it."""
