"""A curve through measurements, as the app shows it."""
