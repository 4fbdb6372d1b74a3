"""Timings, as ratios to a peer wherever there is one. docs/performance.md has the results."""
