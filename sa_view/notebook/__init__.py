"""The player in a notebook: `sa_view.show`."""
