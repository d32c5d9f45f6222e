"""Graphs and known groups in from files, and results out to them."""
