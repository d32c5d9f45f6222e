"""What a user brings to a study: their own methods, options of ours, and their own measures."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from geonmf.errors import InputError
from geonmf.methods import (
    METHODS,
    Method,
    MethodLike,
    checked_method,
    named_method,
    register_method,
)
from geonmf.methods.fit_record import Fit
from geonmf.model.mmsb import Sample

FLOOR = "bayes-floor"  # stands in a table where a method's name would
ORIGINS: dict[str, str] = {}  # "module:function" for each method that a command line has loaded
_RENAME = 'Name it by a key of a dictionary, as in {"mine": function}.'

Entry: TypeAlias = MethodLike | tuple[MethodLike, Mapping[str, Any]]
Methods: TypeAlias = Entry | Iterable[Entry] | Mapping[str, Entry]
MeasureFunction: TypeAlias = Callable[[Fit, Sample], float]
Measures: TypeAlias = MeasureFunction | Iterable[MeasureFunction] | Mapping[str, MeasureFunction]


@dataclass(frozen=True)
class Estimator:
    """A method, and the keywords that it is called with."""

    method: Method
    options: Mapping[str, Any]

    @property
    def is_function(self) -> bool:
        """Whether it is a user's code, which may be slow, or crash its process."""
        return callable(self.method.source)


def named_estimators(methods: Methods) -> dict[str, Estimator]:
    """The `methods` of `sweep`, checked, by the names that the table gives them."""
    estimators: dict[str, Estimator] = {}
    for key, entry in _entries([methods] if _has_options(methods) else methods):
        method, options = entry if _has_options(entry) else (entry, {})
        name, record = named_method(method)
        record.estimator(options)  # refuses an unknown option
        if options:
            name += f"({', '.join(f'{option}={value!r}' for option, value in options.items())})"
        name, estimator = _checked_name(key or name), Estimator(record, dict(options))
        if name == FLOOR or (name in METHODS and estimator != Estimator(METHODS[name], {})):
            raise InputError(f"{name!r} is the name of another method. {_RENAME}")
        if estimators.setdefault(name, estimator) != estimator:
            raise InputError(f"Two methods are called {name!r}. {_RENAME}")
    if not estimators:
        raise InputError(f"methods needs at least one method, not {repr(methods)[:60]}.")
    return estimators


def named_measures(measures: Measures, taken: Iterable[str]) -> dict[str, MeasureFunction]:
    """The `measures` of `sweep`, checked, by their columns. `taken` are the table's own columns."""
    functions: dict[str, MeasureFunction] = {}
    for key, function in _entries(measures):
        if not callable(function):
            raise InputError(f"A measure is a function f(fit, sample), not {repr(function)[:60]}.")
        name = _checked_name(key or named_method(function)[0])
        if name in (*taken, *functions):
            raise InputError(f"The table already has a column {name!r}. {_RENAME}")
        functions[name] = function
    return functions


def load_methods(text: str) -> list[str]:
    """The names in a command line's list of methods. Each module:function in it is registered.

    This imports code, so the text must never come from a URL or a visitor.
    """
    names = []
    for word in map(str.strip, text.split(",")):
        if ":" in word:
            names.append(register_method(word, re.split("[:.]", word)[-1]))
            ORIGINS[names[-1]] = word
        else:
            names.append(checked_method(word))
    return names


def _entries(given: Any) -> Iterable[tuple[str, Any]]:
    if isinstance(given, Mapping):
        return ((str(key), entry) for key, entry in given.items())
    several = isinstance(given, Iterable) and not isinstance(given, str)
    return (("", entry) for entry in (given if several else [given]))


def _has_options(entry: Any) -> bool:
    return isinstance(entry, tuple | list) and len(entry) == 2 and isinstance(entry[1], Mapping)


def _checked_name(name: str) -> str:
    if not name.isprintable():
        raise InputError(f"A name must be one line of text, not {name[:60]!r}. {_RENAME}")
    return name
