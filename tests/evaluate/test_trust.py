import networkx as nx
import numpy as np
import pytest

import geonmf
from geonmf.evaluate.agreement import agreement
from geonmf.evaluate.held_out import predict_held_out
from geonmf.evaluate.members import bridges, find_nodes, purest
from geonmf.run import run
from geonmf.run.twins import twin_settings
from geonmf.settings import Settings, from_query


@pytest.mark.parametrize("seed", range(3))
def test_communities_predict_hidden_edges_only_where_there_are_some(seed):
    planted = geonmf.as_graph(geonmf.simulate(400, rho=0.2, alpha=0.1, seed=seed))
    found = predict_held_out(planted, 3, "refined", seed)
    assert found.structure and found.communities > 0.7 and abs(found.degrees - 0.5) < 0.06
    hubs = np.random.default_rng(seed).pareto(3, 400) * 15 + 5
    for noise in (
        nx.gnp_random_graph(400, 0.05, seed=seed),
        nx.expected_degree_graph(hubs, seed=seed, selfloops=False),
    ):
        assert not predict_held_out(geonmf.as_graph(noise), 3, "refined", seed).structure


@pytest.mark.parametrize("graph", [nx.path_graph(5), nx.complete_graph(12)])
def test_a_graph_with_nothing_to_hold_out_says_so(graph):
    with pytest.raises(geonmf.FitError, match="edges"):
        predict_held_out(geonmf.as_graph(graph), 1, "geonmf")


@pytest.mark.parametrize("changes", [{}, {"imbalance": 4, "beta_min": 0.6, "cross": 0.05}])
def test_a_twin_predicts_the_error_of_the_fit_that_it_copies(changes):
    original = run(Settings(n=1200, method="refined", **changes))
    twin = twin_settings(original.fit, geonmf.as_graph(original.sample))
    assert from_query(twin.to_query()) == (twin, [])
    assert twin.mean_degree == pytest.approx(original.sample.adjacency.nnz / 1200, rel=0.02)
    assert run(twin).scores.error == pytest.approx(original.scores.error, rel=0.15)


@pytest.mark.parametrize("text", ["1", "0.5_0.5~1_0", "0_1~1_0_1", "1~0", "1~nan", "1~2", "a~b"])
def test_a_bad_twin_is_refused(text):
    with pytest.raises(geonmf.InputError, match="twin must be"):
        Settings(twin=text)


def test_the_other_controls_act_on_top_of_a_twin():
    twin = Settings(k=2, twin="0.25_0.75~1_0.2_0.5")
    assert np.allclose(twin.block, [[1, 0.2], [0.2, 0.5]]) and np.allclose(
        twin.alphas, [0.15, 0.45]
    )
    moved = Settings(k=3, twin=twin.twin, cross=0.1)
    assert np.allclose(moved.block, [[1, 0.3, 0.1], [0.3, 0.5, 0.1], [0.1, 0.1, 1]])


def test_the_nodes_worth_naming():
    graph = geonmf.as_graph(nx.relabel_nodes(nx.barbell_graph(8, 1), {8: "Bridge"}))
    fit = geonmf.fit(graph, 2, "geonmf")
    assert graph.nodes[bridges(fit, graph.degrees, 1)[0]] == "Bridge"
    sides = [{graph.nodes[row] < 8 for row in rows} for rows in purest(fit, graph.degrees, 5)]
    assert sides in ([{True}, {False}], [{False}, {True}])
    assert [graph.nodes[row] for row in find_nodes(fit, " bri", 9)] == ["Bridge"]
    assert [graph.nodes[row] for row in find_nodes(fit, "1", 9)] == [1]


def test_agreement_counts_only_the_known_nodes():
    estimate = np.array([[0.1, 0.9], [0.8, 0.2], [0.7, 0.3], [0.4, 0.6], [1, 0]])
    groups = np.array([[1, 0], [0, 1], [0, 1], [0, 1], [0, 0]])
    scores = agreement(estimate, groups, groups.any(axis=1))
    assert scores.same_main == 0.75 and scores.error == pytest.approx(0.5)
