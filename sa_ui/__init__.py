"""The browser app: link and widgets -> settings -> engine -> scene -> player."""
