"""SPACL, Mixed-SCORE and SymNMF: exact where their theory says so, and sane everywhere."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import block_diag

import geonmf
from geonmf.methods.spacl import outliers

RIVALS = ("spacl", "mixed-score", "symnmf")
every_rival = pytest.mark.parametrize("method", RIVALS)
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def assert_exact(method, sample):
    scores = geonmf.score(geonmf.fit(sample.noise_free(), len(sample.alpha), method), sample)
    assert max(scores.error, scores.block_error, scores.rho_error, 1 - scores.purity) < 1e-7


@every_rival
@given(k=st.integers(1, 12), alpha=st.sampled_from([0.05, 0.3, 3]), seed=st.integers(0, 99))
def test_noise_free_input_is_recovered(method, k, alpha, seed):
    assert_exact(method, geonmf.simulate(300, k, 0.2, alpha, seed=seed))


@pytest.mark.parametrize(
    ("method", "block"),
    [
        ("spacl", [[0.1, 1, 0.7], [1, 0.2, 0.9], [0.7, 0.9, 0]]),
        ("mixed-score", [[1, 0.1, 0.4], [0.1, 1, 0.2], [0.4, 0.2, 1]]),
        ("mixed-score", 1 - 0.9 * np.eye(3)),
        ("symnmf", np.diag([0.1, 0.5, 1])),
    ],
)
def test_each_is_exact_on_the_blocks_that_its_model_allows(method, block):
    assert_exact(method, geonmf.simulate(300, 3, 0.4, [0.1, 0.3, 0.6], block))


def test_mixed_score_reads_a_weak_community_as_low_degrees():
    strengths = np.array([0.2, 0.5, 1])
    sample = geonmf.simulate(300, block=np.diag(strengths))
    tilted = sample.memberships * np.sqrt(strengths)
    fit = geonmf.fit(sample.noise_free(), 3, "mixed-score")
    assert geonmf.recovery_error(fit.memberships, tilted / tilted.sum(axis=1)[:, None]) < 1e-7


def test_mixed_score_cancels_degrees():
    truth = geonmf.simulate(300).memberships
    scaled = truth * np.random.default_rng(0).uniform(0.05, 1, (300, 1))
    fit = geonmf.fit(scaled @ scaled.T, 3, "mixed-score")
    assert geonmf.recovery_error(fit.memberships, truth) < 1e-7


def test_mixed_score_fits_the_largest_component_and_flags_the_rest():
    sample = geonmf.simulate(300, rho=0.5)
    fit = geonmf.fit(block_diag([sample.adjacency, 1 - np.eye(100)]), 3, "mixed-score")
    assert fit.unplaced.tolist() == [False] * 300 + [True] * 100
    assert geonmf.recovery_error(fit.memberships[:300], sample.memberships) < 0.2


def test_mixed_score_says_when_it_needs_a_connected_network():
    with pytest.raises(geonmf.FitError, match="component, which has 2 nodes"):
        geonmf.fit(nx.caveman_graph(5, 2), 3, "mixed-score")
    with pytest.raises(geonmf.FitError, match="connected"):
        geonmf.fit(geonmf.simulate(100, alpha=1e-9).noise_free(), 3, "mixed-score")


@pytest.mark.parametrize("count", [400, 8000])
def test_spacl_prunes_a_twentieth_of_the_long_rows_and_the_stray_among_them(count):
    random = np.random.default_rng(0)
    rows = random.dirichlet([0.3] * 3, count) + random.normal(0, 0.02, (count, 3))
    rows[7] = 2, 0, 0
    pruned = outliers(rows)
    assert 7 in pruned and len(pruned) == count / 4 / 20


def test_symnmf_ends_at_a_stationary_point_of_its_loss():
    graph = geonmf.as_graph(nx.les_miserables_graph())
    factor = geonmf.fit(graph, 4, "symnmf").embedding
    pull = graph.adjacency @ factor
    gradient = factor @ (factor.T @ factor) - pull
    usable = np.where(factor > 0, gradient, np.minimum(gradient, 0))
    assert factor.min() == 0 and np.linalg.norm(usable) < 0.003 * np.linalg.norm(pull)


@every_rival
def test_a_sampled_graph_is_recovered_near_the_floor(method):
    sample = geonmf.simulate()
    scores = geonmf.score(geonmf.fit(sample, 3, method), sample)
    assert 1 < scores.error / geonmf.bayes_floor(sample) < 1.4
    assert scores.block_error < 0.15 and scores.rho_error < 0.15 and scores.purity > 0.9


@every_rival
@pytest.mark.parametrize("unit", [1e-100, 1e100])
def test_the_unit_of_the_weights_changes_only_rho(method, unit):
    adjacency = geonmf.simulate(300, rho=0.5).adjacency
    plain, scaled = (geonmf.fit(adjacency * factor, 3, method) for factor in (1, unit))
    assert geonmf.recovery_error(scaled.memberships, plain.memberships) < 1e-4
    assert scaled.rho / unit == pytest.approx(plain.rho, rel=1e-4)


@every_rival
def test_every_graph_of_up_to_five_nodes_gets_a_fit_or_a_reason(method):
    fitted = 0
    for graph in nx.graph_atlas_g()[1:53]:
        for k in range(1, len(graph) + 1):
            try:
                fit = geonmf.fit(graph, k, method)
            except geonmf.FitError:
                assert k > 1 or not graph.edges
                continue
            fitted += 1
            assert fit.memberships.min() >= 0 and np.allclose(fit.memberships.sum(axis=1), 1)
            assert np.isfinite(fit.embedding).all() and 0 < fit.rho < np.inf
            assert set(fit.pure_nodes) <= set(fit.candidates)
    assert fitted > 60
