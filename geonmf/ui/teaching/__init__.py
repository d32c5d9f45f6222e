"""The panels of the pages "Step by step" and "Lessons"."""
