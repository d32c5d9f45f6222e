import networkx as nx
import numpy as np
import pytest

import geonmf
from geonmf.evaluate.agreement import agreement
from geonmf.evaluate.held_out import predict_held_out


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


def test_a_two_mode_graph_is_judged_on_pairs_across_its_sides():
    random = np.random.default_rng(0)
    noise = random.random((80, 120)) < 0.1 * random.lognormal(0, 0.5, (80, 1))
    blocks = random.random((80, 120)) < 0.25 * np.kron(np.eye(2), np.ones((40, 60)))
    found = predict_held_out(geonmf.as_graph(blocks * 1, two_mode=True), 2, "refined")
    assert found.structure and found.communities > 0.7
    assert not predict_held_out(geonmf.as_graph(noise * 1, two_mode=True), 2, "refined").structure


@pytest.mark.parametrize("graph", [nx.path_graph(5), nx.complete_graph(12)])
def test_a_graph_with_nothing_to_hold_out_says_so(graph):
    with pytest.raises(geonmf.FitError, match="edges"):
        predict_held_out(geonmf.as_graph(graph), 1, "geonmf")


def test_agreement_counts_only_the_known_nodes():
    estimate = np.array([[0.1, 0.9], [0.8, 0.2], [0.7, 0.3], [0.4, 0.6], [1, 0]])
    groups = np.array([[1, 0], [0, 1], [0, 1], [0, 1], [0, 0]])
    scores = agreement(estimate, groups, groups.any(axis=1))
    assert scores.same_main == 0.75 and scores.error == pytest.approx(0.5)
