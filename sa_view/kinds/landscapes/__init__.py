"""Functions in a box: from the gallery, or typed."""
