"""All the charts of a fit in one call, for a notebook or a report."""

from typing import TYPE_CHECKING, Any

from geonmf.charts.bars import membership_bars
from geonmf.charts.chart import Chart
from geonmf.charts.heatmaps import block_heatmaps, membership_heatmaps
from geonmf.charts.network import network_chart
from geonmf.charts.simplex import simplex_chart
from geonmf.charts.view import View, view_against
from geonmf.errors import InputError
from geonmf.graph.conversion import as_graph
from geonmf.graph.graph import Graph
from geonmf.methods.fit_record import Fit
from geonmf.model.mmsb import Sample

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_MAKERS = {
    "simplex": lambda view, _: simplex_chart(view),
    "network": lambda view, graph: network_chart(view, graph.adjacency),
    "memberships": lambda view, _: (
        membership_bars(view) if view.truth is None else membership_heatmaps(view)
    ),
    "block": lambda view, _: block_heatmaps(view),
}


def charts_of(view: View, graph: Graph) -> dict[str, Chart]:
    return {name: make(view, graph) for name, make in _MAKERS.items()}


def plot(fit: Fit, kind: str = "simplex", graph: Any = None) -> "Figure":
    """A Plotly figure of a fit: its "simplex", "memberships", "block" or "network".

    The network needs the `graph` that was fitted. If that is a sample, the charts show its truth.
    """
    if kind not in _MAKERS:
        raise InputError(f"kind must be one of {', '.join(_MAKERS)}, not {kind!r}.")
    fitted = None if graph is None else as_graph(graph)
    if (kind == "network" or fitted) and (not fitted or len(fitted.nodes) != len(fit.nodes)):
        raise InputError(f"graph must be the one that was fitted, not {fitted!r}.")
    view = view_against(fit, graph) if isinstance(graph, Sample) else View(fit)
    return _MAKERS[kind](view, fitted).figure()
