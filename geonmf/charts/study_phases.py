"""A study of two parameters: a phase diagram of one method, or of its ratio to another."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.ndimage import distance_transform_edt

from geonmf._support.arrays import Floats
from geonmf.charts.chart import Chart, Trace, plain
from geonmf.charts.palette import DIVERGING, HIGHLIGHT
from geonmf.charts.study_parts import failure_marks, ids, number, readings
from geonmf.settings import decades
from geonmf.study.design import AXES
from geonmf.study.summary import check_methods, measure_of, median_draws, method_label, ratios


def phase_chart(
    table: pd.DataFrame,
    x: str,
    y: str,
    method: str,
    measure: str = "error",
    versus: str | None = None,
    log: bool = True,
) -> Chart:
    """A phase diagram: one method's median draw in each cell, and the predicted threshold.

    Parameters
    ----------
    table : DataFrame
        From `sweep`, or some of its rows.
    x, y : str
        The parameters on the two axes.
    method : str
        A name in the table's column `method`.
    measure : str
        The column that gives the colours.
    versus : str, optional
        Another method, or "bayes-floor". A cell is then the median of their ratios on each graph.
    log : bool
        Whether colours follow the logarithm, where the values allow it.

    Returns
    -------
    Chart
        Its `figure()` is a Plotly figure.

    Examples
    --------
    >>> import geonmf
    >>> from geonmf.charts.study_phases import phase_chart
    >>> table = geonmf.sweep({"rho": [0.3, 1], "alpha": [0.1, 0.3]}, n=200, repeats=1)
    >>> phase_chart(table, "rho", "alpha", "geonmf").figure().layout.xaxis.ticktext
    ('0.3', '1')
    """
    check_methods(table, [method])
    runs = ratios(table, method, versus, measure) if versus else table[table.method == method]
    cells = median_draws(runs, [y, x], measure)
    columns, rows = sorted(set(cells[x])), sorted(set(cells[y]))
    # Cells sit at their positions in the two lists, so all have one size whatever the spacing.
    across, up = np.searchsorted(columns, cells[x]), np.searchsorted(rows, cells[y])

    def laid_out(values: Any, blank: Any) -> Any:
        grid = np.full((len(rows), len(columns)), blank)
        grid[up, across] = values
        return grid

    values = laid_out(cells.value, np.nan)
    log = bool(versus) or (log and measure_of(measure).is_loss and not (values <= 0).any())
    shades = np.log10(np.maximum(values, 1e-30)) if log else values
    places = (
        f"{AXES[x].label} = {number(a)}<br>{AXES[y].label} = {number(b)}"
        for a, b in zip(cells[x], cells[y], strict=True)
    )
    texts = list(map("<br>".join, zip(places, readings(cells), strict=True)))
    traces: list[Trace] = [
        _preview(shades, laid_out(cells.finished == 0, False)),
        {
            "type": "heatmap",
            "z": shades,
            "coloraxis": "coloraxis",
            "hovertext": laid_out(texts, None).tolist(),
            "hoverinfo": "text",
            "hoverongaps": False,
            "meta": {"ids": laid_out(ids(cells), None).tolist()},
        },
    ]
    if not runs.noise_free.any():
        traces += _threshold(laid_out(cells.signal_to_noise, np.nan))
    if (failing := (cells.failed > 0).to_numpy()).any():
        traces.append(failure_marks(cells[failing], across[failing].tolist(), up[failing].tolist()))

    label = measure_of(measure).label
    title = f"{method_label(method)} ÷ {method_label(versus)}" if versus else label
    colours = (
        _ratio_colours(shades) if versus else _colours(shades, log, measure_of(measure).is_loss)
    )
    colours["colorbar"] |= {"title": {"text": plain(title), "side": "right"}, "thickness": 14}
    layout = {
        "xaxis": _axis(columns, x),
        "yaxis": _axis(rows, y),
        "coloraxis": colours,
        "showlegend": True,
    }
    words = f"{title}, over {AXES[x].label} and {AXES[y].label}."
    if cells.value.notna().any():
        words += f" It ranges from {cells.value.min():.3g} to {cells.value.max():.3g}."
    return Chart(traces, layout, words)


def _preview(shades: Floats, waiting: Any) -> Trace:
    """A cell that is yet to come shows, faintly, the nearest one that is done."""
    nearest = distance_transform_edt(np.isnan(shades), return_distances=False, return_indices=True)
    guesses = shades if np.isnan(shades).all() else shades[tuple(nearest)]
    return {
        "type": "heatmap",
        "z": np.where(waiting, guesses, np.nan),
        "coloraxis": "coloraxis",
        "opacity": 0.45,
        "hoverinfo": "skip",
    }


def _threshold(signal_to_noise: Floats) -> list[Trace]:
    """Where λ_K equals σ, if that is in view. It has a white outline, to show on any colour."""
    if not ((signal_to_noise < 1).any() and (signal_to_noise > 1).any()):
        return []
    contour = {
        "type": "contour",
        "name": "Predicted threshold: λ<sub>K</sub> meets the noise",
        "z": np.log(np.maximum(signal_to_noise, 1e-3)),
        "autocontour": False,
        "contours": {"start": 0, "end": 0, "size": 1, "coloring": "none"},
        "connectgaps": True,
        "hoverinfo": "skip",
        "legendgroup": "threshold",
    }
    return [
        contour | {"line": {"color": "white", "width": 6}, "showlegend": False},
        contour | {"line": {"color": HIGHLIGHT, "width": 3}, "showlegend": True},
    ]


def _colours(shades: Floats, log: bool, is_loss: bool) -> dict[str, Any]:
    """Good is dark blue and bad is yellow, whichever way the measure runs."""
    known = shades[~np.isnan(shades)]
    bar = _log_ticks(known.min(), known.max()) if log and known.size else {}
    return {"colorscale": "Cividis", "reversescale": not is_loss, "colorbar": bar}


def _ratio_colours(shades: Floats) -> dict[str, Any]:
    """Blue below 1 and orange above, to the same factor either way."""
    extent = float(np.abs(shades[~np.isnan(shades)]).max(initial=0.1))
    scale = {"colorscale": DIVERGING, "reversescale": True}
    return scale | {"cmin": -extent, "cmax": extent, "colorbar": _log_ticks(-extent, extent)}


def _log_ticks(low: float, high: float) -> dict[str, Any]:
    steps = (1, 2, 5) if high - low > 1 else (1, 1.2, 1.5, 2, 3, 4, 5, 6, 8)
    ticks = list(decades(10**low, 10**high, steps))
    if not 2 <= len(ticks) <= 12:
        ticks = np.logspace(low, high, 5).tolist()
    return {"tickvals": np.log10(ticks).tolist(), "ticktext": [f"{tick:.3g}" for tick in ticks]}


def _axis(values: list[float], name: str) -> dict[str, Any]:
    positions = list(range(0, len(values), 1 + len(values) // 14))
    return {
        "title": {"text": AXES[name].label},
        "tickvals": positions,
        "ticktext": [number(values[position]) for position in positions],
        "range": [-0.5, len(values) - 0.5],
        "showgrid": False,
    }
