"""The Graph record, the ways in from other libraries, and the examples."""
