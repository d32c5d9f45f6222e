"""Simulate, fit and judge mixed-membership network models."""

import lazy_loader

# The names in __init__.pyi load at first use, so that the command starts without SciPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
