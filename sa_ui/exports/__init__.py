"""Things to take away."""
