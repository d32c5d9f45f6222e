"""The choice of K on planted, noisy, weighted, broken and real graphs."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from scipy.sparse import block_diag, triu
from strategies import any_settings

import geonmf
from benchmarks import reference as data

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def with_wild_weights(adjacency):
    upper = triu(adjacency).tocsr()
    upper.data = np.random.default_rng(0).lognormal(0, 3, upper.nnz)
    return upper + upper.T


@pytest.mark.parametrize(
    "model",
    [
        {"k": 2, "n": 200},
        {"k": 3, "rho": 0.03, "alpha": 0.1},
        {"k": 3, "rho": 1, "block": np.diag([0.2, 0.6, 1])},
        {"k": 3, "block": 1 - 0.9 * np.eye(3)},
        {"k": 7, "alpha": 0.1},
        {"k": 16, "rho": 0.8, "alpha": 0.03},
    ],
)
def test_it_finds_the_planted_k(model):
    choice = geonmf.choose_k(geonmf.simulate(**{"n": 1000, **model}))
    k = model["k"]
    assert choice.k == k and choice.reason.startswith(f"{k} eigenvalues")
    assert choice.strengths[k - 1] > choice.threshold > choice.strengths[k]
    assert choice.cliffs[k - 1] > 1


@pytest.mark.parametrize(("n", "degree"), [(40, 6), (200, 100), (200, 195), (600, 3), (600, 20)])
def test_noise_is_one_community_with_or_without_weights(n, degree):
    graphs = [geonmf.simulate(n, 1, degree / n, seed=seed).adjacency for seed in range(10)]
    graphs += [with_wild_weights(graph) for graph in graphs]
    assert sum(geonmf.choose_k(graph).k == 1 for graph in graphs) >= 19


@pytest.mark.parametrize("links", [1, 3, 8])
def test_hubs_are_not_communities(links):
    assert geonmf.choose_k(nx.barabasi_albert_graph(2000, links, seed=0)).k == 1


def test_communities_held_only_in_the_weights_are_found_in_any_unit():
    groups = np.arange(90) % 3
    upper = np.triu(np.random.default_rng(0).random((90, 90)) + (groups == groups[:, None]), 1)
    assert [geonmf.choose_k(unit * (upper + upper.T)).k for unit in (1e-100, 1, 1e100)] == [3] * 3


@pytest.mark.parametrize(("k", "size", "inside"), [(50, 30, 0.5), (37, 60, 0.2), (80, 12, 1)])
def test_the_search_widens_to_many_communities(k, size, inside):
    graph = nx.planted_partition_graph(k, size, inside, 1 / (k * size), seed=0)
    assert geonmf.choose_k(graph).k == k


def test_cliques_within_communities_are_not_counted():
    sample = geonmf.simulate(1500, 4, alpha=0.1, hubs=0.5, teams_per_node=6, team_size=5)
    assert geonmf.choose_k(sample).k == 4


def test_with_no_cliff_the_description_length_decides():
    choice = geonmf.choose_k(nx.les_miserables_graph())
    assert 3 <= choice.k <= 8 and "briefly" in choice.reason


def test_large_components_count_and_crumbs_do_not():
    two = geonmf.simulate(300, 2, 0.4).adjacency
    crumbs = [1 - np.eye(size) for size in (1, 2, 3)] * 20
    assert geonmf.choose_k(block_diag([two, two, *crumbs])).k == 4


def test_a_slope_of_small_structures_does_not_hide_two_large_ones():
    ring = nx.to_scipy_sparse_array(nx.watts_strogatz_graph(600, 16, 0, seed=0))
    halves = nx.to_scipy_sparse_array(nx.planted_partition_graph(2, 300, 0.1, 0.005, seed=0))
    choice = geonmf.choose_k(ring.maximum(halves))
    assert np.count_nonzero(choice.strengths > choice.threshold) > 10
    assert choice.k == 2 and "last cliff" in choice.reason


@pytest.mark.parametrize(
    ("graph", "k"),
    [
        (nx.empty_graph(0), 1),
        (nx.empty_graph(5), 1),
        (nx.path_graph(2), 1),
        (nx.compose(nx.path_graph(2), nx.empty_graph(50)), 1),
        (nx.star_graph(400), 1),
        (nx.complete_graph(300), 1),
        (nx.caveman_graph(2, 3), 2),
        (nx.caveman_graph(20, 20), 20),
        (nx.Graph(nx.complete_bipartite_graph(10, 10).edges), 2),
        (nx.complete_bipartite_graph(10, 10), 1),
        (nx.karate_club_graph(), 2),
        (nx.Graph(nx.karate_club_graph().edges), 2),
    ],
)
def test_graphs_whose_answer_is_plain(graph, k):
    assert geonmf.choose_k(graph).k == k


def test_it_says_when_there_are_more_than_it_may_suggest():
    choice = geonmf.choose_k(nx.caveman_graph(20, 8), max_k=6)
    assert choice.k == 6 and choice.reason.startswith("More than 6")
    with pytest.raises(geonmf.InputError, match=r"max_k.*not 0"):
        geonmf.choose_k(nx.path_graph(3), max_k=0)


@given(any_settings())
def test_the_record_is_whole_at_any_position_of_the_controls(settings):
    choice = geonmf.choose_k(settings.draw())
    assert all(1 <= k <= settings.n for k in (choice.k, *choice.runners_up))
    assert choice.k not in choice.runners_up and choice.reason.endswith(".")
    assert choice.cliffs.shape == choice.strengths.shape and np.isfinite(choice.cliffs).all()


def test_the_reference_regimes_and_networks(reference):
    folder = reference / "accuracy"
    for regime in data.regimes(folder):
        assert geonmf.choose_k(data.draw(regime, 0)).k == len(regime.alpha.split())
    found = {row.name: geonmf.choose_k(row.graph).k for row in data.networks(folder)}
    assert found["karate"] == found["polblogs"] == 2 and 10 <= found["football"] <= 12
