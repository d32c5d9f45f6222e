"""What the charts of a study say, worked out from its tidy table."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from geonmf.errors import InputError
from geonmf.methods import METHODS
from geonmf.settings import Settings
from geonmf.study.design import AXES, KEY_COLUMNS
from geonmf.study.estimators import FLOOR
from geonmf.study.table import with_all_controls


@dataclass(frozen=True)
class Measure:
    """A column of the table that a chart can show."""

    label: str
    is_loss: bool = True  # positive, and lower is better: so logarithms and ratios make sense


MEASURES = {
    "error": Measure("Recovery error of Θ"),
    "block_error": Measure("Error of B"),
    "rho_error": Measure("Error of ρ"),
    "rank_correlation": Measure("Rank correlation", is_loss=False),
    "purity": Measure("Purity of the pure nodes", is_loss=False),
    "seconds": Measure("Seconds to fit"),
}

# The slope of log error against log parameter. Theorem 4.6 bounds GeoNMF's error by
# K³ √log n / (β_min³ ρ √n); that is loose in ρ, where the noise in a row falls as 1/√(nρ).
THEORY = {
    "rho": (-0.5, "Theory"),
    "n": (-0.5, "Theory"),
    "k": (3.0, "Theory's bound"),
    "beta_min": (-3.0, "Theory's bound"),
}


def method_label(method: str) -> str:
    """Its name on a chart. A user's own keeps the name that it has in the table."""
    if method in METHODS:
        return METHODS[method].label
    return "Bayes floor" if method == FLOOR else method


def measure_of(column: str) -> Measure:
    """Of a user's own measure, only the name is known."""
    return MEASURES.get(column) or Measure(column, is_loss=False)


def median_draws(table: pd.DataFrame, by: list[str], measure: str) -> pd.DataFrame:
    """A row for each value of `by`, in order, that sums up its draws.

    `value` is the median draw's (of two, the higher), so it belongs to one run: the table's `row`.
    It and the extremes `low` and `high` leave out the `failed` draws, which are counted among the
    `finished`. With no value, `row` is a failed run's, or −1.
    """
    groups = table.groupby(by)
    numbers, values = groups.ngroup().to_numpy(), table[measure].to_numpy(float)
    failed = table.failed.to_numpy(bool)
    order = np.lexsort((~failed, values, numbers))  # in each group: values, failures, the rest
    starts = np.searchsorted(numbers[order], np.arange(groups.ngroups))
    counts, failures = (np.bincount(numbers, x).astype(int) for x in (~np.isnan(values), failed))
    middle = order[starts + counts // 2]
    return pd.DataFrame(
        {
            **{name: table[name].to_numpy()[middle] for name in by},
            "value": values[middle],
            "low": values[order[starts]],
            "high": values[order[starts + np.maximum(counts - 1, 0)]],
            "row": np.where(counts + failures, table.index[middle], -1),
            "failed": failures,
            "finished": counts + failures,
            "signal_to_noise": table.signal_to_noise.to_numpy()[middle],
        }
    )


def ratios(table: pd.DataFrame, method: str, versus: str, measure: str) -> pd.DataFrame:
    """`method`'s rows, with `measure` over that of `versus` on the same graph, if it is above 0."""
    own, other = _on_the_same_graphs(table, method, versus)
    divisor = other[measure].where(other[measure] > 0).to_numpy()
    # The other has a reason where it failed, and where no floor is known.
    failed = own.failed | (other.failure.notna() & other.failure.ne("")).to_numpy()
    return own.assign(**{measure: own[measure] / divisor}, failed=failed)


def means(table: pd.DataFrame, by: list[str], measure: str = "error") -> pd.DataFrame:
    """For each value of `by`, the `mean` of its `count` draws that did not fail, and its `sem`."""
    return table.groupby(by)[measure].agg(["mean", "sem", "count"]).reset_index()


def paired_differences(
    table: pd.DataFrame, first: str, second: str, by: list[str], measure: str = "error"
) -> pd.DataFrame:
    """By how much one method's measure exceeds another's on the same graphs.

    A hard graph is hard for both, so a difference is known far better than either mean.

    Parameters
    ----------
    table : DataFrame
        From `sweep`.
    first, second : str
        Names in its column `method`. A graph on which either failed is left out.
    by : list of str
        The parameters that were varied.
    measure : str
        The column to compare.

    Returns
    -------
    DataFrame
        For each value of `by`: the `mean` of first − second over `count` graphs, its standard error
        `sem`, and Student's 95% interval from `low` to `high`.

    Examples
    --------
    >>> import geonmf
    >>> from geonmf.study.summary import paired_differences
    >>> table = geonmf.sweep({"rho": [0.5]}, n=200, methods=["geonmf", "spacl"], repeats=5)
    >>> list(paired_differences(table, "geonmf", "spacl", ["rho"]))
    ['rho', 'mean', 'sem', 'count', 'low', 'high']
    """
    own, other = _on_the_same_graphs(table, first, second)
    points = means(own.assign(**{measure: own[measure] - other[measure].to_numpy()}), by, measure)
    margin = stdtrit(points["count"] - 1, 0.975) * points["sem"]
    return points.assign(low=points["mean"] - margin, high=points["mean"] + margin)


def varied_parameters(table: pd.DataFrame) -> list[str]:
    """Those with more than one value in the table, the one with the most values first."""
    counts = {name: table[name].nunique() for name in AXES if name in table}
    if (table.fitted_k == table.k).all():  # it only follows K
        del counts["fitted_k"]
    return sorted((name for name in counts if counts[name] > 1), key=lambda name: -counts[name])


def check_methods(table: pd.DataFrame, methods: Iterable[str]) -> None:
    """Raise InputError unless the table has rows of each of these methods."""
    held = table.method.unique().tolist()
    for method in methods:
        if method not in held:
            raise InputError(f"The table has no method {method!r}, only {', '.join(held)}.")


def _on_the_same_graphs(
    table: pd.DataFrame, method: str, other: str
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`method`'s rows, and in the same order the other's, blank where it has none."""
    check_methods(table, (method, other))
    table, graph = with_all_controls(table), list(KEY_COLUMNS[:-1])
    own = table[table.method == method]
    return own, own[graph].merge(table[table.method == other], on=graph, how="left")


def fitted_slope(points: pd.DataFrame, x: str) -> float | None:
    """Least squares of log value on log x, over the `median_draws` that are above the threshold."""
    clear = clear_of_noise(points, x)
    if len(clear) < 3:
        return None
    return float(np.polyfit(np.log(clear[x].to_numpy(float)), np.log(clear.value), 1)[0])


def clear_of_noise(points: pd.DataFrame, x: str) -> pd.DataFrame:
    """Below the threshold the error levels off, and an exact recovery is only rounding."""
    return points[(points.signal_to_noise > 1) & (points.value > 1e-9) & (points[x] > 0)]


def effects(table: pd.DataFrame, centre: Settings, measure: str) -> pd.DataFrame:
    """The `median_draws` of one method's study that moves one parameter at a time from `centre`.

    Each has its `parameter`, the values that it moves `start` and `to`, and the `change` in the
    measure. The centre comes first, with no parameter; then the parameters, largest change first.
    """
    points = median_draws(with_all_controls(table), list(AXES), measure)
    start = vars(centre) | {"fitted_k": centre.fitted_k or centre.k}
    rows = points.to_dict("records")
    # The fitted K follows K unless it is set, and K comes first among the axes.
    names = [next((name for name in AXES if row[name] != start[name]), "") for row in rows]
    points = points.assign(
        parameter=names,
        start=[start.get(name) for name in names],
        to=[row.get(name) for row, name in zip(rows, names, strict=True)],
    )
    at_centre = points.parameter == ""
    change = points.value - points.value[at_centre].mean()
    largest = change.abs().groupby(points.parameter).transform("max").mask(at_centre, np.inf)
    ranked = points.assign(change=change, largest=-largest).sort_values(
        ["largest", "parameter", "to"]
    )
    return ranked.drop(columns="largest")
