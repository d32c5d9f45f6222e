"""The refined estimator on graphs that the MMSB does not describe: no confident wrong answers."""

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import block_diag, csr_array, triu

import geonmf
from benchmarks import reference as data
from geonmf.methods import run_method

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def with_copies_of_a_node(matrix, random):
    rows = np.append(np.arange(matrix.shape[0]), [matrix.sum(axis=1).argmax()] * 30)
    return matrix[rows][:, rows]


def with_a_clique_apart(matrix, random):
    return block_diag([matrix, 1 - np.eye(15)], format="csr")


def with_wild_weights(matrix, random):
    upper = triu(matrix).tocsr().astype(float)
    upper.data = random.lognormal(0, 3, upper.nnz)
    return upper + upper.T


@pytest.mark.parametrize("spoil", [with_copies_of_a_node, with_a_clique_apart, with_wild_weights])
@pytest.mark.parametrize(("size", "seed"), [(150, 0), (300, 1), (300, 2), (1000, 3)])
def test_a_planted_partition_survives(spoil, size, seed):
    planted = nx.planted_partition_graph(3, size, 12 / size, 0.9 / size, seed=seed)
    graph = spoil(nx.to_scipy_sparse_array(planted, range(3 * size)), np.random.default_rng(seed))
    main = geonmf.fit(graph, 3, seed=seed).memberships[: 3 * size].argmax(axis=1)
    counts = np.eye(3)[main].reshape(3, size, 3).sum(axis=1)
    assert counts.max(axis=0).sum() > 0.97 * 3 * size and len(set(counts.argmax(axis=1))) == 3


def chung_lu(n, degree, seed):
    weights = 1 + np.random.default_rng(seed).pareto(1.1, n)  # a tail with the exponent 2.1
    return nx.expected_degree_graph(weights * degree / weights.mean(), seed, selfloops=False)


@pytest.mark.parametrize("draw", [chung_lu, nx.barabasi_albert_graph])
@pytest.mark.parametrize(("n", "degree", "seed"), [(300, 4, 0), (1000, 20, 1), (2000, 3, 2)])
def test_heavy_tailed_noise_has_no_communities(draw, n, degree, seed):
    graph = geonmf.as_graph(draw(n, degree, seed))
    assert geonmf.choose_k(graph).k == 1
    for k in (2, 4):
        with pytest.warns(geonmf.FitWarning, match="noise"):
            assert not geonmf.fit(graph, k, seed=seed).corners_found


@pytest.mark.parametrize(
    ("k", "seed"), [(8, 0), (9, 5), (10, 6), (14, 1), (22, 2), (30, 3), (60, 4)]
)
def test_no_collapse_when_k_is_far_too_large(k, seed):
    sample = geonmf.simulate(300, 5, 0.3, 0.02, 0.03 + 0.97 * np.eye(5), hubs=0.9, seed=seed)
    order = np.random.default_rng(seed).permutation(300)
    fit = run_method(sample.adjacency[order][:, order], k, seed=seed)
    sizes = np.bincount(fit.memberships[~fit.unplaced].argmax(axis=1))
    assert sizes.max() < 0.35 * 300 and fit.rho < 30


def test_no_share_of_a_community_that_is_far_away():
    graph = nx.ring_of_cliques(8, 12)
    nx.add_path(graph, [3, *range(100, 108)])  # a thin branch, as of small airports
    fit = run_method(graph, 8, start="clustering").to_frame()
    home = fit.loc[3].idxmax()
    assert (fit.loc[101:107, home] > 0.98).all()


def test_les_miserables_convinces_a_reader():
    graph = nx.les_miserables_graph()
    fit = geonmf.fit(graph, geonmf.choose_k(graph).k)
    shares = fit.to_frame()
    main = shares.idxmax(axis=1)
    for circle in (
        ["Myriel", "MlleBaptistine", "MmeMagloire"],
        ["Enjolras", "Courfeyrac", "Combeferre", "Bossuet"],
        ["Tholomyes", "Favourite", "Dahlia", "Zephine"],
        ["Babet", "Gueulemer", "Claquesous"],
    ):
        assert main[circle].nunique() == 1
    assert main[["Myriel", "Enjolras", "Tholomyes"]].nunique() == 3
    assert shares.max(axis=1).median() > 0.75
    assert shares.loc[["Marius", "Fantine"]].max(axis=1).max() < 0.8
    assert min(graph.degree[fit.nodes[row]] for row in fit.pure_nodes) >= 3


@pytest.mark.parametrize(("size", "hubs"), [(3, 0), (5, 0.6)])
def test_intervals_allow_for_teams(size, hubs):
    sample = geonmf.simulate(1500, 3, alpha=0.15, hubs=hubs, teams_per_node=9, team_size=size)
    fit, truth = geonmf.fit(sample, 3), sample.memberships
    oracle = sample.team_counts + sample.alpha
    oracle_error = geonmf.recovery_error(oracle / oracle.sum(axis=1, keepdims=True), truth)
    assert geonmf.recovery_error(fit.memberships, truth) < 1.25 * oracle_error
    assert 0.85 < data.coverage(fit, truth) < 0.96


@pytest.mark.parametrize("start", ["simplex", "clustering"])
def test_edge_probabilities_add_up_to_the_degrees(start):
    sample = geonmf.simulate(400, 3, 0.1, 0.1, hubs=0.6)
    fit, rows = geonmf.fit(7.0 * sample.adjacency, 3, start=start), np.arange(400)
    chances, degrees = fit.edge_probability(rows[:, None], rows), sample.adjacency.sum(axis=1)
    assert chances.sum() == pytest.approx(degrees.sum(), rel=0.05)
    assert np.corrcoef(chances.sum(axis=1), degrees)[0, 1] > 0.98
    assert chances[sample.adjacency.nonzero()].mean() > 2 * chances.mean()


@pytest.mark.parametrize("shape", [(600, 400), (150, 1500)])
def test_both_sides_of_a_table_are_recovered(shape):
    random = np.random.default_rng(0)
    sides = [random.dirichlet([0.2] * 3, size) for size in shape]
    table = csr_array(random.random(shape) < 0.4 * sides[0] @ sides[1].T)
    assert geonmf.choose_k(table).k == 3
    fit, truth = geonmf.fit(table, 3), np.vstack(sides)
    assert geonmf.recovery_error(fit.memberships, truth) < 0.4 * geonmf.guessing_error(truth)
    assert data.coverage(fit, truth) > 0.82
    assert fit.rho == pytest.approx(0.4, rel=0.25)
    assert fit.edge_probability(0, 1) == 0 < fit.edge_probability(0, shape[0])


def test_a_table_of_noise_has_no_communities():
    table = csr_array(np.random.default_rng(0).random((900, 120)) < 0.05)
    assert geonmf.choose_k(table).k == 1 and not run_method(table, 3).corners_found


def test_the_reference_networks_beat_leiden(reference):
    rows = data.networks(reference / "accuracy", "peers.csv")
    told = [data.ami(run_method(row.graph, row.figures.k), row) for row in rows]
    chosen = [data.ami(run_method(row.graph, geonmf.choose_k(row.graph).k), row) for row in rows]
    assert np.mean(told) > 1.03 * np.mean([row.figures.leiden_k_ami for row in rows])
    assert np.mean(chosen) > 1.08 * np.mean([row.figures.leiden_ami for row in rows])
