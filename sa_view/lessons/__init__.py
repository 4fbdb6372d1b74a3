"""Lessons are text files: words plus settings."""
