"""The whole course as a static site: runs computed beforehand, played by the same player."""
