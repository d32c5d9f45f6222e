"""The refined estimator, on graphs whose truth is known."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import block_diag, csr_array

import geonmf
from benchmarks.reference import coverage
from geonmf import FitError, InputError, recovery_error

pytestmark = pytest.mark.filterwarnings("ignore::geonmf.FitWarning", "error::RuntimeWarning")

ASSORTATIVE = np.eye(3)
CASES = {  # n, ρ, α, B
    "plain": (1000, 0.4, 0.3, ASSORTATIVE),
    "sparse": (3000, 0.03, 0.15, ASSORTATIVE),
    "overlapping": (1500, 0.8, 1.5, ASSORTATIVE),
    "weak": (1500, 0.7, 0.3, np.diag([0.06, 0.5, 1])),
    "unequal": (1500, 0.5, [0.07, 0.3, 0.7], ASSORTATIVE),
    "chain": (1200, 0.7, 0.25, [[1, 0.5, 0], [0.5, 1, 0.1], [0, 0.1, 0.7]]),
    "opposites": (1000, 0.5, 0.3, [[0, 1, 0], [1, 0, 0], [0, 0, 0.8]]),
    "eight": (1500, 0.7, 0.1, np.eye(8)),
}


def drawn(name):
    n, rho, alpha, block = CASES[name]
    return geonmf.simulate(n, len(block), rho, alpha, block, seed=5)


def aligned(graph, truth):
    fit = geonmf.fit(graph, truth.shape[1])
    return fit.reordered(geonmf.match_columns(fit.memberships, truth))


def symmetric(entries):
    upper = np.triu(entries, 1).astype(float)
    return csr_array(upper + upper.T)


def says(fit, words):
    return any(words in note for note in fit.notes)


def assert_complete(fit, n, k):
    assert fit.memberships.shape == fit.coordinates.shape == fit.embedding.shape == (n, k)
    assert (fit.memberships >= 0).all()
    np.testing.assert_allclose(fit.memberships.sum(axis=1), 1)
    assert np.isfinite(fit.embedding).all() and np.isfinite(fit.eigenvalues).all()
    assert (fit.block == fit.block.T).all() and fit.block.min() >= 0 and fit.block.max() == 1
    assert 0 < fit.rho < np.inf and (fit.alpha > 0).all()
    assert len(set(fit.pure_nodes)) == k and set(fit.pure_nodes) <= set(fit.candidates)
    low, high = fit.intervals(0.9)
    assert ((low >= 0) & (low <= fit.memberships) & (fit.memberships <= high)).all()
    assert (high <= 1 + 1e-12).all()


@pytest.mark.parametrize("name", CASES)
def test_reaches_the_floor_and_knows_its_error(name):
    sample = drawn(name)
    fit = aligned(sample, sample.memberships)
    scores = geonmf.score(fit, sample)
    assert scores.error < 1.17 * geonmf.bayes_floor(sample)
    assert scores.block_error < 0.1 and scores.rho_error < 0.1
    np.testing.assert_allclose(fit.alpha, sample.alpha, rtol=0.25)
    assert 0.85 < coverage(fit, sample.memberships) < 0.96
    assert fit.corners_found and not says(fit, "degree factor")


@pytest.mark.parametrize("name", CASES)
def test_noise_free_input_is_recovered_exactly(name):
    sample = drawn(name)
    fit = aligned(sample.noise_free(), sample.memberships)
    scores = geonmf.score(fit, sample)
    assert max(scores.error, scores.block_error, scores.rho_error) < 1e-9
    assert (np.array(fit.intervals(0.9)) == fit.memberships).all()


def test_hubs_get_degree_factors():
    random = np.random.default_rng(0)
    truth = random.dirichlet([0.3] * 3, 1200)
    ends = truth * random.gamma(2, 0.5, (1200, 1))
    graph = symmetric(random.random((1200, 1200)) < 0.15 * ends @ ends.T)
    fit = aligned(graph, truth)
    assert says(fit, "degree factor") and not says(fit, "clusterings")
    rival = geonmf.fit(graph, 3, "geonmf")
    assert recovery_error(fit.memberships, truth) < 0.9 * recovery_error(rival.memberships, truth)
    assert coverage(fit, truth) > 0.85


def test_a_graph_of_cliques_is_averaged_and_smoothed():
    random = np.random.default_rng(0)
    truth = np.eye(3)[np.arange(1500) % 3]
    matrix = np.zeros((1500, 1500))
    for _ in range(1500):
        chances = truth[:, random.integers(3)] + 0.07
        authors = random.choice(1500, random.geometric(0.3) + 1, p=chances / chances.sum())
        matrix[np.ix_(authors, authors)] = 1
    graph = symmetric(matrix)
    fit, rival = geonmf.fit(graph, 3), geonmf.fit(graph, 3, "geonmf")
    assert says(fit, "clusterings")
    assert_complete(fit, 1500, 3)
    assert recovery_error(fit.memberships, truth) < 0.9 * recovery_error(rival.memberships, truth)
    assert fit.block[~np.eye(3, dtype=bool)].max() < 0.3 * fit.block.diagonal().min()


def test_communities_that_only_the_weights_show():
    random = np.random.default_rng(0)
    truth = random.dirichlet([0.3] * 3, 300)
    graph = symmetric(random.poisson(10 + 20 * truth @ truth.T))
    fit = geonmf.fit(graph, 3)
    assert says(fit, "weights") and recovery_error(fit.memberships, truth) < 0.1
    assert fit.rho == pytest.approx(30, rel=0.1)


def test_a_few_huge_weights_do_not_take_over():
    sample = drawn("plain")
    weights = np.where(np.random.default_rng(0).random((1000, 1000)) < 1e-3, 300, 1)
    fit = geonmf.fit(symmetric(sample.adjacency.toarray() * weights), 3)
    assert recovery_error(fit.memberships, sample.memberships) < 0.15


@pytest.mark.parametrize("scale", [1e-30, 0.37, 1e30])
@pytest.mark.parametrize("weight", ["weight", None])
def test_the_scale_of_the_weights_changes_only_rho(scale, weight):
    matrix = nx.to_scipy_sparse_array(nx.les_miserables_graph(), weight=weight)
    plain, scaled = geonmf.fit(matrix, 5), geonmf.fit(matrix * scale, 5)
    np.testing.assert_allclose(scaled.memberships, plain.memberships, atol=1e-5)
    assert scaled.rho == pytest.approx(plain.rho * scale, rel=1e-4)


def test_a_bipartite_graph_is_split_into_its_sides():
    graph = nx.bipartite.random_graph(40, 60, 0.3, seed=0)
    sides = np.eye(2)[[side for _, side in graph.nodes(data="bipartite")]]
    fit = geonmf.fit(graph, 2, two_mode=False)
    assert recovery_error(fit.memberships, sides) < 0.05 and fit.block.trace() < 0.05


@pytest.mark.parametrize("build", [nx.caveman_graph, nx.ring_of_cliques])
@pytest.mark.parametrize(("count", "size"), [(2, 3), (3, 4), (8, 5), (5, 10)])
def test_a_few_small_cliques_are_told_apart(build, count, size):
    fit = geonmf.fit(nx.to_scipy_sparse_array(build(count, size), range(count * size)), count)
    found = np.eye(count)[fit.memberships.argmax(axis=1)]
    assert recovery_error(found, np.eye(count).repeat(size, axis=0)) == 0


def test_nodes_out_of_reach_get_the_average_and_a_wide_interval():
    sample = drawn("plain")
    graph = block_diag([np.zeros((2, 2)), sample.adjacency, 1 - np.eye(12)])
    fit = geonmf.fit(graph, 3)
    assert np.flatnonzero(~fit.unplaced).tolist() == list(range(2, 1002))
    assert np.allclose(fit.memberships[fit.unplaced], fit.memberships[2:1002].mean(axis=0))
    assert np.diff(fit.intervals(0.9, rows=0), axis=0).min() > 0.8
    assert recovery_error(fit.memberships[2:1002], sample.memberships) < 0.09


def test_communities_lost_in_noise_are_not_made_up():
    sample = geonmf.simulate(1000, 3, 0.2, 0.3, 0.95 + 0.05 * np.eye(3))
    fit = aligned(sample, sample.memberships)
    assert not fit.corners_found and says(fit, "noise")
    guessing = geonmf.guessing_error(sample.memberships)
    assert recovery_error(fit.memberships, sample.memberships) < 1.05 * guessing


def test_one_community():
    fit = geonmf.fit(geonmf.simulate(500, 1, 0.2), 1)
    assert_complete(fit, 500, 1)
    assert fit.rho == pytest.approx(0.2, rel=0.03)


def test_too_many_communities_are_refused():
    with pytest.raises(FitError, match="k=101 is too large for refined"):
        geonmf.fit(drawn("plain"), 101)


def test_the_order_of_the_nodes_does_not_matter():
    sample = drawn("plain")
    order = np.argsort(sample.memberships[:, 0])
    fit, shuffled = geonmf.fit(sample, 3), geonmf.fit(sample.adjacency[order][:, order], 3)
    assert recovery_error(shuffled.memberships, fit.memberships[order]) < 0.01


def test_the_number_of_threads_does_not_matter(monkeypatch):
    sample, fits = drawn("overlapping"), []
    for count in (1, 3):
        monkeypatch.setattr("geonmf._support.threads.thread_count", lambda count=count: count)
        fits.append(geonmf.fit(sample, 3))
    assert (fits[0].memberships == fits[1].memberships).all()
    assert (fits[0].deviations == fits[1].deviations).all()


@given(
    n=st.sampled_from([2, 3, 5, 9, 20, 60, 300]),
    true_k=st.integers(1, 6),
    k=st.integers(1, 12),
    rho=st.sampled_from([0.01, 0.1, 0.5, 1]),
    alpha=st.sampled_from([0.01, 0.3, 10]),
    spread=st.sampled_from([0, 1, 30]),
)
def test_any_graph_gets_a_whole_fit_or_a_reason(n, true_k, k, rho, alpha, spread):
    matrix = geonmf.simulate(n, min(true_k, n), rho, alpha, pure=0).adjacency.toarray()
    graph = symmetric(matrix * np.random.default_rng(0).lognormal(0, spread, (n, n)))
    try:
        fit = geonmf.fit(graph, k)
    except FitError as error:
        assert any(words in str(error) for words in ("no edges", "too large", "eigenvalues"))
    else:
        assert_complete(fit, n, k)


def test_intervals_follow_rows_levels_and_reordering():
    fit, order = geonmf.fit(drawn("plain"), 3), np.array([2, 0, 1])
    whole = np.array(fit.intervals(0.9))
    assert (np.array(fit.intervals(0.9, rows=7)) == whole[:, 7]).all()
    assert (np.array(fit.intervals(0.9, rows=[9, 2])) == whole[:, [9, 2]]).all()
    assert (np.array(fit.reordered(order).intervals(0.9)) == whole[:, :, order]).all()
    low, high = fit.intervals(0.5)
    assert (whole[0] <= low).all() and (high < whole[1]).all()


def test_intervals_refuse_what_they_cannot_give():
    sample = geonmf.simulate(200)
    fit, rival = geonmf.fit(sample, 3), geonmf.fit(sample, 3, "geonmf")
    assert fit.has_intervals and not rival.has_intervals
    with pytest.raises(InputError, match="'geonmf' gives no intervals"):
        rival.intervals()
    with pytest.raises(InputError, match="not 90"):
        fit.intervals(90)
    with pytest.raises(InputError, match="not 200"):
        fit.intervals(0.9, rows=200)
