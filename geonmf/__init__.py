"""Simulate, fit and judge mixed-membership network models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from geonmf.version import __version__

if TYPE_CHECKING:
    from geonmf.charts.gallery import plot
    from geonmf.errors import FitError, InputError
    from geonmf.evaluate.choose_k import choose_k
    from geonmf.evaluate.floor import bayes_floor
    from geonmf.evaluate.scores import guessing_error, rank_correlation, recovery_error, score
    from geonmf.files.reading import read_graph
    from geonmf.graph import as_graph
    from geonmf.matching import match_columns
    from geonmf.methods import METHODS, fit
    from geonmf.model import Sample, simulate
    from geonmf.networks import Graph
    from geonmf.result import Fit
    from geonmf.study.sweep import sweep

# Each name loads at its first use, so that the command and the server start without SciPy.
_HOMES = {
    "charts.gallery": ["plot"],
    "errors": ["FitError", "InputError"],
    "evaluate.choose_k": ["choose_k"],
    "evaluate.floor": ["bayes_floor"],
    "evaluate.scores": ["guessing_error", "rank_correlation", "recovery_error", "score"],
    "files.reading": ["read_graph"],
    "graph": ["as_graph"],
    "matching": ["match_columns"],
    "methods": ["METHODS", "fit"],
    "model": ["Sample", "simulate"],
    "networks": ["Graph"],
    "result": ["Fit"],
    "study.sweep": ["sweep"],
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
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module 'geonmf' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
