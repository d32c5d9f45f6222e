"""The values that an axis takes: spread over a range, or either side of a point."""

from bisect import bisect_left, bisect_right
from typing import Any

import numpy as np

from geonmf.errors import InputError, whole_number
from geonmf.settings import Settings, written
from geonmf.study.design import AXES, MAX_RUNS, axis

SLIDING = {name: control for name, control in AXES.items() if control.stops}
FROM_ZERO = 0.1  # zero cannot be doubled, so it goes to the first stop at or above this


def spaced(name: str, low: Any, high: Any, count: int) -> list[Any]:
    """Up to `count` values from low to high: in equal ratios if the control is logarithmic."""
    control = axis(name)
    _check_range(name, low, high)
    count = whole_number(f"The number of values of {name}", count, 2, MAX_RUNS)
    spread = (np.geomspace if control.logarithmic else np.linspace)(low, high, count)[1:-1]
    inner = (round(x) if control.kind == "whole" else float(f"{x:.6g}") for x in spread)
    return list(dict.fromkeys([low, *(x for x in inner if low < x < high), high]))


def on_stops(name: str, low: Any, high: Any, max_count: int) -> list[Any]:
    """At most `max_count` values: the ends, and every 2ᵐ-th stop of the slider between them.

    They come from one fixed list, so a wider or finer study holds the runs of an earlier one.
    """
    _check_range(name, low, high)
    stops = axis(name).stops
    if low < stops[0] or high > stops[-1]:
        return spaced(name, low, high, max_count)
    first, last = bisect_right(stops, low), bisect_left(stops, high)
    stride = 1
    while True:
        margin = max(stride // 2 - 1, 0)  # a stop right beside an end would add little
        inner = [stops[at] for at in range(first + margin, last - margin) if at % stride == 0]
        if len(inner) + 2 <= max_count:
            return [low, *inner, high]
        stride *= 2


def halved_and_doubled(name: str, point: Settings) -> list[Any]:
    """Half and twice the point's value, as far as the model allows either."""
    control, value = AXES[name], getattr(point, name)
    value = point.k if value is None else value
    if name in unused_controls(point) or (name == "teams_per_node" and not value):
        return []  # any teams at all are another model, not a step from this one
    if value == 0:
        return [next(stop for stop in control.stops if stop >= FROM_ZERO)]
    half = round(value / 2) if control.kind == "whole" else value / 2
    moved = max(half, control.low), min(2 * value, control.high)
    return [x for x in moved if x != value and (x > 0 or control.kind != "positive")]


def unused_controls(point: Settings) -> set[str]:
    """Those that make no difference to this point's graph."""
    return {"rho", "beta_min", "cross"} if point.teams_per_node else {"team_size"}


def _check_range(name: str, low: Any, high: Any) -> None:
    if axis(name).kind == "switch" or None in (low, high):
        raise InputError(f"{name} cannot range from {written(low)} to {written(high)}.")
    if low >= high:
        raise InputError(
            f"The range of {name}, from {written(low)} to {written(high)}, is "
            f"{'empty' if low == high else 'reversed'}. It must start below its end."
        )
