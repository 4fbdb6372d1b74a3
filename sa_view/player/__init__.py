"""Plays a scene in the browser. It knows no problem type."""
