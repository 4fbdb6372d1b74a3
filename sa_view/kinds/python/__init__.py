"""Problems written in Python. No settings can build them, so only a notebook shows them."""
