from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import geonmf
from geonmf.charts.gallery import CHARTS, project_view
from geonmf.charts.network import network_chart
from geonmf.charts.palette import COLOURS
from geonmf.methods import run_method


@pytest.mark.parametrize("kind", CHARTS)
def test_each_chart_of_a_fit_is_one_call(kind):
    for graph in (nx.les_miserables_graph(), geonmf.simulate(200)):
        assert geonmf.plot(geonmf.fit(graph, 3, "geonmf"), kind, graph).data


def test_a_fit_prints_a_short_summary():
    text = repr(geonmf.fit(nx.les_miserables_graph(), 3, "geonmf"))
    assert text.startswith("Fit by geonmf: 77 nodes, K=3") and len(text) < 400


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["pie"], "'pie'"), (["network"], "not None"), (["simplex", nx.path_graph(3)], "3 nodes")],
)
def test_bad_arguments_are_quoted(arguments, message):
    with pytest.raises(geonmf.InputError, match=message):
        geonmf.plot(geonmf.fit(nx.karate_club_graph(), 2, "geonmf"), *arguments)


def drawn_edges(figure):
    lines, dots = figure.data[0], figure.data[1]
    name_at = dict(zip(zip(dots.x, dots.y, strict=True), dots.text, strict=True))
    ends = [name_at.get(point) for point in zip(lines.x, lines.y, strict=True)]
    return {frozenset(pair) for pair in zip(ends[::3], ends[1::3], strict=True)}


def test_a_graph_in_another_order_is_matched_by_name():
    graph = nx.florentine_families_graph()
    fit = geonmf.fit(graph, 2)
    shuffled = nx.Graph(sorted(graph.edges, reverse=True))
    assert list(shuffled) != list(graph)
    assert drawn_edges(geonmf.plot(fit, "network", shuffled)) == set(map(frozenset, graph.edges))
    with pytest.raises(geonmf.InputError, match="no node 'Medici'"):
        geonmf.plot(fit, "network", nx.relabel_nodes(graph, {"Medici": "Borgia"}))


def test_a_large_network_shows_its_leaders_and_a_picked_nodes_neighbours():
    parts = [nx.barabasi_albert_graph(200, 3, seed) for seed in range(3)]
    graph = nx.relabel_nodes(nx.disjoint_union_all(parts), "n{}".format)
    graph.add_edges_from([("n199", "n399"), ("n398", "n599")])
    project = geonmf.Project(graph, geonmf.fit(graph, 3, "mixed-score"))
    figure = geonmf.plot(project, "network")
    first = {f"n{rows[0]}" for rows in geonmf.leaders(project.fit, project.graph.degrees, 1)}
    assert first <= set(figure.data[-1].text) and len(figure.data[1].text) < 200
    assert drawn_edges(figure) <= set(map(frozenset, graph.edges))
    view = replace(project_view(project), picked=np.array([150]))
    *_, dots, labels = network_chart(view, project.graph.adjacency).data
    assert set(graph["n150"]) <= set(dots["text"]) and labels["text"][0] == "n150"


def test_a_project_is_numbered_by_its_fit_whatever_its_colours():
    graph = nx.karate_club_graph()
    fit = geonmf.fit(graph, 2)
    project = geonmf.Project(graph, fit, ["", "B"], colours=[49, 3], groups_column="club")
    bars = geonmf.plot(project, "memberships").data
    assert [(x.name, x.marker.color) for x in bars] == [("1", COLOURS[49]), ("B", COLOURS[3])]
    assert set(project_view(project).legend) == {3, 49} and len(set(COLOURS)) == 50


@pytest.mark.parametrize("kind", CHARTS)
@pytest.mark.parametrize("choice", ["two_mode", "directed"])
def test_a_fit_with_two_sides_is_drawn_from_the_input_that_it_was_given(kind, choice):
    matrix = nx.to_numpy_array(nx.karate_club_graph())[:, : 34 if choice == "directed" else 20]
    fit = run_method(geonmf.as_graph(matrix, **{choice: True}), 2)
    assert geonmf.plot(fit, kind, matrix).data


def test_a_sweeps_table_gives_the_figure_for_a_paper():
    table = geonmf.sweep({"rho": [0.2, 0.4]}, n=100, methods=["spacl"], repeats=2, workers=1)
    assert geonmf.plot(table, "rho").axes


def test_the_main_characters_are_labelled_though_they_lie_close_together():
    graph = geonmf.as_graph(nx.les_miserables_graph())
    figure = geonmf.plot(geonmf.Project(graph, run_method(graph, 6, "refined", 0)), "network")
    assert {"Valjean", "Marius", "Cosette", "Fantine"} <= set(figure.data[-1].text)
