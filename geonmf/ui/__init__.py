"""Widgets, session state and shared panels: the only part of the package that uses Streamlit."""
