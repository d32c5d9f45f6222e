"""The package's errors, and the checks that quote a bad value."""

import math
from numbers import Integral, Real


class InputError(ValueError):
    """A value, graph or file that cannot be used. The message is written for the user."""


class FitError(ValueError):
    """A method could not give an answer for this graph. The message says why."""


class FitWarning(UserWarning):
    """A method gave an answer that should not be trusted. The message says why."""


def whole_number(name: str, value: object, low: int, high: float = math.inf) -> int:
    """Return `value` as an int, or raise unless it is a whole number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        span = f"at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
        raise InputError(f"{name} must be a whole number {span}, not {_quoted(value)}.")
    return int(value)


def real_number(
    name: str, value: object, low: float, high: float = math.inf, *, above: bool = False
) -> float:
    """Return `value` as a finite float from `low` (excluded if `above`) to `high`, or raise."""
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if not (math.isfinite(number) and low <= number <= high) or (above and number == low):
        span = f"{'above' if above else 'at least'} {low:g}"
        span += "" if high == math.inf else f" and at most {high:g}"
        raise InputError(f"{name} must be a number {span}, not {_quoted(value)}.")
    return number


def _quoted(value: object) -> str:
    return (str(value) if isinstance(value, Real) else repr(value))[:60]
