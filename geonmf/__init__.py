"""Simulate, fit and judge mixed-membership network models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from geonmf.errors import FitError, InputError
from geonmf.evaluate.scores import guessing_error, rank_correlation, recovery_error, score
from geonmf.graph import as_graph
from geonmf.matching import match_columns
from geonmf.methods import METHODS, fit
from geonmf.model import Sample, simulate
from geonmf.networks import Graph
from geonmf.result import Fit
from geonmf.version import __version__

if TYPE_CHECKING:
    from geonmf.charts.gallery import plot
    from geonmf.evaluate.choose_k import choose_k
    from geonmf.evaluate.floor import bayes_floor
    from geonmf.files.reading import read_graph
    from geonmf.study.sweep import sweep

# These load at first use, so that `import geonmf` is quick and brings in no chart.
_DEFERRED = {
    "bayes_floor": "geonmf.evaluate.floor",
    "choose_k": "geonmf.evaluate.choose_k",
    "plot": "geonmf.charts.gallery",
    "read_graph": "geonmf.files.reading",
    "sweep": "geonmf.study.sweep",
}

__all__ = [
    "METHODS",
    "Fit",
    "FitError",
    "Graph",
    "InputError",
    "Sample",
    "__version__",
    "as_graph",
    "bayes_floor",
    "choose_k",
    "fit",
    "guessing_error",
    "match_columns",
    "plot",
    "rank_correlation",
    "read_graph",
    "recovery_error",
    "score",
    "simulate",
    "sweep",
]


def __getattr__(name: str) -> Any:
    if name not in _DEFERRED:
        raise AttributeError(f"module 'geonmf' has no attribute {name!r}")
    return getattr(import_module(_DEFERRED[name]), name)
