"""Reports in one HTML file, which open offline and need no Python."""
