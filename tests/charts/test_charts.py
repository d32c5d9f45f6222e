import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from strategies import any_settings

import geonmf
from geonmf.charts.heatmaps import adjacency_heatmap, block_heatmaps, membership_heatmaps
from geonmf.charts.network import network_chart
from geonmf.charts.palette import COLOURS, UNKNOWN, blend
from geonmf.charts.projection import box_extremes, corner_positions
from geonmf.charts.simplex import simplex_chart
from geonmf.charts.spectrum import spectrum_chart
from geonmf.charts.view import View, view_of
from geonmf.run import run
from geonmf.run.spectrum import spectrum
from geonmf.settings import Settings


def named(chart, name):
    return next(trace for trace in chart.data if trace.get("name") == name)


@given(any_settings(most_nodes=120))
def test_every_chart_is_a_valid_plotly_figure(settings):
    result = run(settings)
    graph = result.sample.noise_free() if settings.noise_free else geonmf.as_graph(result.sample)
    charts = [
        spectrum_chart(spectrum(settings, result.sample)),
        adjacency_heatmap(graph, np.arange(settings.n), np.array([3])),
    ]
    if result.fit:
        view = view_of(result, np.array([3, 7]))
        charts += [simplex_chart(view), membership_heatmaps(view)]
        charts += [block_heatmaps(view, result.sample.block)]
        charts += [network_chart(view, result.sample.adjacency)]
    for chart in charts:
        assert len(chart.figure().data) == len(json.loads(chart.to_json())["data"]) > 0


@pytest.mark.parametrize("k", [2, 3, 4, 8])
def test_each_node_is_drawn_once_and_the_pure_ones_on_their_corners(k):
    result = run(Settings(k=k, n=600, rho=0.8))
    chart = simplex_chart(view_of(result))
    ids = named(chart, "Nodes")["meta"]["ids"] + named(chart, "Candidates")["meta"]["ids"]
    assert sorted(ids) == list(range(600))
    chosen = named(chart, "Chosen as pure")
    assert np.allclose(chosen["x"], corner_positions(k)[:, 0]) and ("z" in chosen) == (k == 4)
    kinds = ("Candidates", "Truly pure", "Chosen as pure")
    assert len({named(chart, kind)["marker"]["symbol"] for kind in kinds}) == 3
    assert ("lossy" in json.dumps(chart.layout)) == (k > 4)


def test_two_communities_against_the_rest():
    chosen = named(simplex_chart(view_of(run(Settings(k=6))), (1, 4)), "Chosen as pure")
    assert np.allclose(chosen["x"], corner_positions(3)[[0, 1, 0, 0, 2, 0], 0])


def test_heatmaps_share_an_order_and_a_large_graph_says_that_it_is_sampled():
    result = run(Settings(n=5000, rho=0.05))
    chart = membership_heatmaps(view_of(result))
    true, estimated, difference = (part[1:] for part in np.split(chart.data[0]["z"], 3))
    assert chart.layout["yaxis"]["tickvals"] == [1, 2, 3, 5, 6, 7, 9, 10, 11]
    rows = chart.data[0]["meta"]["ids"]
    assert np.array_equal(true.T, result.sample.memberships[rows])
    assert np.array_equal(estimated.T, result.fit.memberships[rows])
    assert np.array_equal(difference, estimated - true)
    assert (np.diff(true.argmax(axis=0)) >= 0).all()
    assert "of the 5,000 nodes" in chart.layout["xaxis"]["title"]["text"]


def test_with_too_few_communities_fitted_each_keeps_its_true_colour():
    result = run(Settings(k=4, fitted_k=3, noise_free=True, beta_min=0.1, alpha=0.05))
    assert view_of(result).labels == ["2", "3", "4"]


def test_colours_blend():
    mixtures = np.array([[1, 0], [0.5, 0.5], [0, 0]])
    assert blend(mixtures) == [COLOURS[0], "#738859", UNKNOWN]


def test_the_region_of_intervals_is_their_box_on_the_simplex():
    low, high, corners = np.array([0.5, 0.1, 0.0]), np.array([0.7, 0.4, 0.2]), corner_positions(3)
    memberships = box_extremes(low, high, corners)
    assert np.allclose(memberships.sum(axis=1), 1)
    assert np.allclose(memberships.min(axis=0), low) and np.allclose(memberships.max(axis=0), high)


def test_names_stay_text():
    graph = nx.relabel_nodes(nx.karate_club_graph(), {0: "<a href='x'>%{x}</a>"})
    view = View(geonmf.fit(graph, 2, "geonmf"))
    text = simplex_chart(replace(view, names=["<i>%{y}", "b"])).to_json()
    assert not any(markup in text for markup in ("<a ", "<i>", "%{x}", "%{y}"))


def test_a_heatmaps_hover_names_the_node_and_the_community():
    chart = membership_heatmaps(view_of(run(Settings(n=100))))
    trace, (x, y) = chart.data[0], (chart.layout[f"{a}axis"]["labelalias"] for a in "xy")
    assert x[format(7, trace["xhoverformat"])] == f"node {trace['meta']['ids'][7]}"
    assert y[format(6, trace["yhoverformat"])] == "Estimated Θ̂, community 2"


def test_in_a_notebook_the_tetrahedron_is_a_scene_that_turns():
    view = view_of(run(Settings(k=4, n=200)), np.array([9]))
    figure = simplex_chart(view).figure()
    assert {trace.type for trace in figure.data} == {"scatter3d"}
    assert len(figure.layout.scene.annotations) == 5


def test_a_picked_node_is_named_where_it_lies_and_marks_are_drawn_over_the_dots():
    chart = simplex_chart(view_of(run(Settings(n=200)), np.array([17])))
    tag = next(each for each in chart.layout["annotations"] if each["text"] == "node 17")
    assert (tag["x"], tag["y"]) == (*named(chart, "Picked")["x"], *named(chart, "Picked")["y"])
    names = [trace.get("name") for trace in chart.data]
    assert names.index("Candidates") < names.index("Truly pure") < names.index("Chosen as pure")


def test_fifty_communities_on_two_sides():
    shares = np.random.default_rng(0).dirichlet(np.full(50, 0.02), 300)
    fit = replace(
        geonmf.fit(nx.karate_club_graph(), 2, "spacl"),
        memberships=shares,
        coordinates=shares,
        block=np.eye(50),
        pure_nodes=shares.argmax(axis=0),
        sides=np.arange(300) // 200,
        nodes=range(300),
    )
    view = View(fit, range(49, -1, -1), side_names=("People", "Events"))
    events = named(simplex_chart(view), "Events")
    assert events["meta"]["ids"] == list(range(200, 300))
    assert events["hovertext"][0].startswith(f"<br>{50 - shares[200].argmax()}: ")
    assert max(text.count("<br>") for text in events["hovertext"]) == 4
    block = block_heatmaps(view)
    assert len(block.layout["xaxis"]["tickvals"]) == 25 and not block.data[0]["texttemplate"]
    assert block.layout["xaxis"]["labelalias"]["1.0"] == "community 49"
    assert block.layout["yaxis"]["title"]["text"].startswith("People")
    assert (np.diff(shares[view.order].argmax(axis=1)) >= 0).all()
