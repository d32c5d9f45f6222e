"""The leading eigenvalues against the band that noise fills."""

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf.charts.chart import GRID, RULE, Chart, Trace
from geonmf.charts.palette import UNKNOWN, colour
from geonmf.run.spectrum import Spectrum


def spectrum_chart(spectrum: Spectrum) -> Chart:
    """A dot for each eigenvalue, coloured if it is outside the band, and a ring for each of P's."""
    (low, high), observed, signal = spectrum.band, spectrum.observed, spectrum.signal
    count = max(len(observed), len(signal))
    ranks, end = np.arange(1, len(observed) + 1), count + 0.5
    signal_ranks = np.arange(1, len(signal) + 1) + (signal < 0) * (count - len(signal))
    band: Trace = {
        "type": "scatter",
        "name": "Noise",
        "x": [0.5, end, end, 0.5],
        "y": [high, high, low, low],
        "mode": "none",
        "fill": "toself",
        "fillcolor": GRID,
        "hoverinfo": "skip",
    }
    outside = (observed > high) | (observed < low)
    traces = [
        band,
        _markers("Clear of it", ranks[outside], observed[outside], size=11, color=colour(0)),
        _markers("Inside it", ranks[~outside], observed[~outside], size=11, color=UNKNOWN),
        _markers("Without noise (P)", signal_ranks, signal, size=17, symbol="circle-open"),
    ]
    title = "largest first" + ", then the most negative" * bool(signal[-1] < 0)
    layout = {
        "xaxis": {"title": {"text": title}, "dtick": 1, "range": [0.5, end]},
        "yaxis": {"title": {"text": "eigenvalue"}, "zeroline": True, "zerolinecolor": RULE},
        "legend": {"traceorder": "normal", "font": {"size": 13}},
    }
    return Chart(traces, layout, f"The eigenvalues against the band of noise. {spectrum.summary}")


def _markers(name: str, ranks: Indices, values: Floats, **marker: object) -> Trace:
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "x": ranks,
        "y": values,
        "marker": marker,
        "hovertemplate": f"{name}: %{{y:.4g}}<extra></extra>",
    }
