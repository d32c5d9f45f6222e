"""Studies: many runs over a grid of settings, and how they are shared among processes."""
