"""The methods that `fit`, the sweeps, the commands and the pages offer."""

import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from inspect import Parameter, signature
from pkgutil import resolve_name
from typing import Any, TypeAlias

from geonmf.errors import InputError
from geonmf.methods.fit_record import Fit


@dataclass(frozen=True)
class Method:
    """An entry of `METHODS`.

    Attributes
    ----------
    source : str or function
        A module of `geonmf.methods` that has ``estimate(network, k, random, **options) -> Fit``
        and loads at first use, or a user's function ``f(adjacency, k, **options)``.
    label, summary : str
        Its name on screen, and what it does in a few words.
    assumes : tuple of str
        What it assumes of the model, for `diagnose` to check.
    two_mode : bool
        Whether it fits two-mode and directed graphs.
    checks_itself : bool
        Whether its estimate has been checked against the noise already. If not, `fit` does that.
    """

    source: str | Callable[..., Any]
    label: str
    summary: str
    assumes: tuple[str, ...] = ()
    two_mode: bool = False
    checks_itself: bool = False

    def estimator(self, options: Mapping[str, Any]) -> Callable[..., Fit]:
        """The function ``(network, k, random) -> Fit`` that runs the method with these options.

        Raises InputError for an option that the method does not have.
        """
        if isinstance(self.source, str):
            estimate = import_module(f"geonmf.methods.{self.source}").estimate
            self._check_options(estimate, 3, options)
            return partial(estimate, **options)
        from geonmf.methods.user_function import estimate_with

        self._check_options(self.source, 2, options)
        return partial(estimate_with, self.source, self.label, options)

    def _check_options(self, function: Any, positional: int, options: Mapping[str, Any]) -> None:
        parameters = list(signature(function).parameters.values()) if options else []
        if any(parameter.kind is Parameter.VAR_KEYWORD for parameter in parameters):
            return
        names = [parameter.name for parameter in parameters[positional:]]
        if unknown := [name for name in options if name not in names]:
            offered = f"Its options are {', '.join(names)}." if names else "It takes none."
            raise InputError(f"{self.label} has no option {unknown[0]!r}. {offered}")


_NMF = ("no hubs", "assortative", "diagonal")
_GEONMF = (*_NMF, "balanced")
METHODS = {
    "geonmf": Method(
        "geonmf", "GeoNMF", "the longest embedded rows are the corners", _GEONMF, checks_itself=True
    ),
    "geonmf-split": Method("geonmf_split", "GeoNMF (split)", "the paper's Algorithm 1", _GEONMF),
    "refined": Method(
        "refined",
        "Refined",
        "geometry for the start, then the likelihood",
        two_mode=True,
        checks_itself=True,
    ),
    "spacl": Method(
        "spacl", "SPACL", "prune outlying rows, then successive projection", ("no hubs",)
    ),
    "mixed-score": Method("mixed_score", "Mixed-SCORE", "eigenvector ratios, which cancel degrees"),
    "symnmf": Method("symnmf", "SymNMF", "minimise ‖A − WWᵀ‖ over nonnegative W", _NMF),
    "occam": Method(
        "occam", "OCCAM", "rows at unit length, then K-medians", ("assortative", "mostly pure")
    ),
    "variational": Method(
        "variational", "Variational MMSB", "mean-field updates of each edge's roles"
    ),
}

MethodLike: TypeAlias = str | Callable[..., Any] | Method


def checked_method(name: object) -> str:
    """The key of `METHODS` that this text names, in any case. It never loads code."""
    keys = {key.lower(): key for key in METHODS}
    if not isinstance(name, str) or name.lower() not in keys:
        raise InputError(f"method must be one of {', '.join(METHODS)}, not {repr(name)[:60]}.")
    return keys[name.lower()]


def named_method(method: MethodLike) -> tuple[str, Method]:
    """The name and the record of a key of `METHODS`, a function, or a `Method`."""
    if isinstance(method, Method):
        return next((key for key in METHODS if METHODS[key] == method), method.label), method
    if callable(method):
        function = method.func if isinstance(method, partial) else method
        name = getattr(function, "__name__", type(function).__name__)
        return name, Method(method, name, "your own function")
    name = checked_method(method)
    return name, METHODS[name]


def register_method(function: Callable[..., Any] | str, name: str | None = None) -> str:
    """Add a function to `METHODS`, so that this process's commands and pages offer it.

    Parameters
    ----------
    function : function or str
        ``f(adjacency, k)``, which returns an n × K array, or the text ``"module:function"``. The
        module is imported, from the current folder or the installed packages, and so runs as
        code: the text must never come from a URL or a visitor.
    name : str, optional
        Letters, digits, ``_``, ``.`` and ``-``. By default, the function's own name.

    Returns
    -------
    str
        Its key in `METHODS`.

    Examples
    --------
    >>> import geonmf
    >>> from geonmf.methods import register_method
    >>> def nearest_hubs(adjacency, k):
    ...     return adjacency @ adjacency[:, adjacency.sum(axis=0).argsort()[-k:]]
    >>> register_method(nearest_hubs)
    'nearest_hubs'
    >>> geonmf.METHODS.pop("nearest_hubs").label
    'nearest_hubs'
    """
    loaded = _imported(function) if isinstance(function, str) else function
    if not callable(loaded):
        raise InputError(f"A method must be a function f(adjacency, k), not {repr(loaded)[:60]}.")
    name = name or named_method(loaded)[0]
    if not re.fullmatch(r"[^\W\d][\w.-]*", name):
        raise InputError(f"A method's name must be one word, such as my_method, not {name!r}.")
    method = Method(loaded, name, "your own function")
    if any(key.lower() == name.lower() and METHODS[key] != method for key in METHODS):
        raise InputError(f"There is already a method called {name!r}: give yours another name.")
    METHODS[name] = method
    return name


def _imported(text: str) -> Any:
    if not re.fullmatch(r"[\w.]+:[\w.]+", text):
        raise InputError(f"Name a function as module:function, such as mine:fit, not {text!r}.")
    # An installed command does not search the current folder. Last, so that it hides no package.
    if "" not in sys.path:
        sys.path.append("")
    try:
        return resolve_name(text)
    except (Exception, SystemExit) as error:
        raise InputError(f"Cannot load {text}. {type(error).__name__}: {error}") from error
