"""The views of the sampling page."""
