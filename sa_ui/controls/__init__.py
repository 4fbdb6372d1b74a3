"""The widgets that change settings."""
