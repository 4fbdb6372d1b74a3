"""A nurse roster."""
