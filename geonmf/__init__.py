"""Simulate, fit and judge mixed-membership network models."""

from geonmf.errors import FitError, InputError
from geonmf.evaluate.scores import guessing_error, rank_correlation, recovery_error, score
from geonmf.graph import as_graph
from geonmf.matching import match_columns
from geonmf.methods import METHODS, fit
from geonmf.model import Sample, simulate
from geonmf.networks import Graph
from geonmf.result import Fit
from geonmf.version import __version__

__all__ = [
    "METHODS",
    "Fit",
    "FitError",
    "Graph",
    "InputError",
    "Sample",
    "__version__",
    "as_graph",
    "fit",
    "guessing_error",
    "match_columns",
    "rank_correlation",
    "recovery_error",
    "score",
    "simulate",
]
