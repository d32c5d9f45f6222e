"""The charts of a fit in one call, for a notebook or a report."""

from dataclasses import replace
from typing import Any

import numpy as np

from geonmf.charts.bars import membership_bars
from geonmf.charts.flows import flows_chart
from geonmf.charts.heatmaps import block_heatmaps, membership_heatmaps
from geonmf.charts.network import network_chart
from geonmf.charts.palette import MAX_LEGEND
from geonmf.charts.simplex import simplex_chart
from geonmf.charts.view import View, view_against
from geonmf.errors import InputError
from geonmf.evaluate.same_nodes import in_order_of
from geonmf.files.groups import Groups
from geonmf.files.project import Project
from geonmf.methods.fit_record import Fit
from geonmf.methods.matching import matched_places
from geonmf.model.mmsb import Sample

CHARTS = {
    "simplex": lambda view, _: simplex_chart(view),
    "network": lambda view, graph: network_chart(view, graph.adjacency),
    "memberships": lambda view, _: (
        membership_bars(view) if view.truth is None else membership_heatmaps(view)
    ),
    "block": lambda view, _: block_heatmaps(view),
    "flows": flows_chart,
}
_NEED_GRAPH = ("network", "flows")


def project_view(project: Project) -> View:
    """A project as the charts see it: with its display names, names, colours and known groups."""
    names = [""] * (max(project.colours) + 1)
    for a, colour in enumerate(project.colours):
        names[colour] = project.names[a] or str(a + 1)
    fit = project.fit if project.label is None else replace(project.fit, nodes=project.labels)
    first, second = (name.capitalize() for name in project.graph.side_names)
    view = View(fit, project.colours, names, side_names=(first, second))
    return view if project.groups is None else _coloured_by(view, project.groups)


def _coloured_by(view: View, groups: Groups) -> View:
    """Nodes in their groups' colours. A group takes the colour of the community most like it."""
    order, ids = matched_places(groups.memberships, view.estimate)
    mixtures = np.zeros((len(groups.known), max(ids) + 1))
    mixtures[:, ids] = groups.memberships[:, order]
    id_of = dict(zip(order.tolist(), ids, strict=True))
    largest = np.argsort(-groups.memberships.sum(axis=0), kind="stable")[:MAX_LEGEND]
    legend = {id_of[group]: groups.names[group] for group in sorted(largest.tolist())}
    return replace(view, colour_by=mixtures, legend=legend)


def plot(fit: Any, kind: str | None = None, graph: Any = None, **options: Any) -> Any:
    """A figure of a fit, a project or a sweep.

    Parameters
    ----------
    fit : Fit, Project, or the DataFrame of a sweep
        A project brings its own graph, names and colours.
    kind : {"simplex", "memberships", "block", "network", "flows"}
        By default "simplex". For a sweep, it is the column to put along the x axis.
    graph : Graph, or anything that `as_graph` takes, optional
        The graph that was fitted, which "network" and "flows" need. Its nodes are matched to the
        fit's by name. If it is a sample, the charts show its truth too.
    **options
        For a sweep alone: those of `geonmf.charts.study_figure.study_figure`.

    Returns
    -------
    plotly.graph_objects.Figure, or for a sweep matplotlib.figure.Figure

    Examples
    --------
    >>> import geonmf, networkx
    >>> graph = networkx.karate_club_graph()
    >>> figure = geonmf.plot(geonmf.fit(graph, 2), "network", graph)
    >>> type(figure).__name__
    'Figure'
    """
    if hasattr(fit, "columns"):
        from geonmf.charts.study_figure import study_figure

        return study_figure(fit, *filter(None, [kind]), **options)
    if not isinstance(fit, Fit | Project):
        raise InputError(f"plot takes a fit, a project or a sweep's table, not {repr(fit)[:60]}.")
    if options:
        raise InputError(f"{', '.join(options)} can only be given with a sweep's table.")
    if (kind := kind or "simplex") not in CHARTS:
        raise InputError(f"kind must be one of {', '.join(CHARTS)}, not {kind!r}.")
    if isinstance(fit, Project):
        return CHARTS[kind](project_view(fit), fit.graph).figure()
    if graph is None and kind in _NEED_GRAPH:
        raise InputError("graph must be the one that was fitted, not None.")
    fitted, view = None if graph is None else in_order_of(fit, graph), View(fit)
    # A sample's truth is in the order of its own nodes.
    if isinstance(graph, Sample) and all(str(x) == str(row) for row, x in enumerate(fit.nodes)):
        view = view_against(fit, graph)
    return CHARTS[kind](view, fitted).figure()
