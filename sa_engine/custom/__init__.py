"""Problems that users write in Python."""
