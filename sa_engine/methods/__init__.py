"""Cooling schedules and their rivals: what temperature each step is taken at."""
