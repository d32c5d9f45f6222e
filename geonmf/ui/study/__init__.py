"""The panels of the Sensitivity page."""
