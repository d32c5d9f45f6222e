"""The leading eigenvalues against the bulk that noise fills."""

import numpy as np

from geonmf.charts.chart import GRID, RULE, Chart, Trace
from geonmf.charts.palette import colour
from geonmf.run.spectrum import Spectrum


def spectrum_chart(spectrum: Spectrum) -> Chart:
    edge, end = spectrum.noise_edge, max(len(spectrum.observed), len(spectrum.signal)) + 0.5
    traces: list[Trace] = [
        {
            "type": "scatter",
            "name": "Noise bulk",
            "x": [0.5, end, end, 0.5],
            "y": [edge, edge, -edge, -edge],
            "mode": "none",
            "fill": "toself",
            "fillcolor": GRID,
            "hoverinfo": "skip",
        }
    ]
    for name, values, marker in (
        ("Observed", spectrum.observed, {"size": 11, "color": colour(0)}),
        ("Without noise (P)", spectrum.signal, {"size": 17, "symbol": "circle-open"}),
    ):
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": name,
                "x": np.arange(1, len(values) + 1),
                "y": values,
                "marker": marker,
                "hovertemplate": f"{name}: %{{y:.4g}}<extra></extra>",
            }
        )
    layout = {
        "xaxis": {"title": {"text": "rank, by size"}, "dtick": 1, "range": [0.5, end]},
        "yaxis": {"title": {"text": "eigenvalue"}, "zeroline": True, "zerolinecolor": RULE},
        "legend": {"traceorder": "normal"},
    }
    return Chart(traces, layout, "The largest eigenvalues, against the band that noise fills")
