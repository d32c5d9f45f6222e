import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import geonmf
from geonmf.model.dirichlet import dirichlet_by_moments
from geonmf.model.sampler import draw_edges
from geonmf.settings import Settings


@pytest.mark.parametrize("pairs_per_proposal", [0, np.inf], ids=["thinned", "tossed"])
def test_with_hubs_each_pair_is_joined_with_its_capped_probability(pairs_per_proposal, monkeypatch):
    monkeypatch.setattr("geonmf.model.sampler.PAIRS_PER_PROPOSAL", pairs_per_proposal)
    rates = 0.5 * np.array([[1, 0.3, 0], [0.3, 0.5, 0], [0, 0, 0.9]])
    theta, random = geonmf.simulate(24, pure=2).memberships, np.random.default_rng(0)
    factors, upper, draws = (
        random.permutation(np.geomspace(0.3, 5, 24)),
        np.triu_indices(24, 1),
        600,
    )
    counts = sum(draw_edges(theta, rates, random, factors).toarray() for _ in range(draws))
    p = np.minimum(1, np.outer(factors, factors) * (theta @ rates @ theta.T))[upper]
    seen, certain, usual = counts[upper], (p == 0) | (p == 1), (p > 0.01) & (p < 0.99)
    assert (p == 1).sum() > 10 and np.array_equal(seen[certain], draws * p[certain])
    deviations = (seen - draws * p)[usual] / np.sqrt(draws * p * (1 - p))[usual]
    assert 0.001 < stats.chi2.cdf(deviations @ deviations, usual.sum()) < 0.999
    assert abs(deviations.sum()) < 3.5 * np.sqrt(usual.sum())


def test_degree_factors_are_lognormal_with_mean_one_and_leave_the_memberships_alone():
    sample = geonmf.simulate(20_000, rho=1e-4, hubs=0.8)
    assert stats.kstest(np.log(sample.degree_factors), stats.norm(-0.32, 0.8).cdf).pvalue > 0.001
    plain = geonmf.simulate(20_000, rho=1e-4)
    assert np.array_equal(sample.memberships, plain.memberships)
    assert plain.degree_factors is None and plain.team_counts is None


def test_memory_follows_the_edges_when_most_of_the_rate_is_capped():
    tracemalloc.start()
    sample = geonmf.simulate(30_000, rho=0.002, hubs=3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 150 * (sample.adjacency.nnz // 2 + 30_000)


@pytest.mark.parametrize("more", [{"hubs": 0.7}, {"teams_per_node": 3, "hubs": 0.4}])
def test_the_noise_free_matrix_predicts_degrees_and_edges_between_communities(more):
    sample = geonmf.simulate(4000, 2, 0.005, [0.2, 0.6], **more)
    theta, p = sample.memberships, sample.noise_free()
    seen = theta.T @ (sample.adjacency @ theta)
    assert np.allclose(seen, theta.T @ p.multiply(theta), rtol=0.08)
    assert np.corrcoef(p.degrees, sample.adjacency.sum(axis=1))[0, 1] > 0.55


def test_a_team_is_a_clique_of_one_community():
    theta = np.repeat(np.eye(2), [3000, 1000], axis=0)
    sample = geonmf.simulate(memberships=theta, teams_per_node=2, team_size=5)
    adjacency, counts = sample.adjacency, sample.team_counts
    assert not (counts * (1 - theta)).any() and not adjacency[:3000, 3000:].nnz
    assert counts.sum(axis=0) == pytest.approx([6000, 2000], rel=0.1)
    assert 7950 < counts.sum() <= 8000
    once = adjacency[counts.sum(axis=1) == 1]
    degrees, triangles = once.sum(axis=1), (once @ adjacency * once).sum(axis=1)
    assert np.median(degrees) == degrees.max() == 4
    assert np.array_equal(triangles, degrees * (degrees - 1))


@given(
    n=st.integers(12, 300),
    k=st.integers(1, 12),
    rho=st.floats(0, 1, exclude_min=True),
    alpha=st.floats(0, 1e6, exclude_min=True),
    pure=st.integers(0, 1),
    hubs=st.floats(0, 3),
    teams=st.just(0) | st.floats(0, 30),
)
def test_any_draw_is_a_simple_graph_with_rows_on_the_simplex(n, k, rho, alpha, pure, hubs, teams):
    sample = geonmf.simulate(n, k, rho, alpha, pure=pure, hubs=hubs, teams_per_node=teams)
    adjacency = sample.adjacency
    assert (adjacency != adjacency.T).nnz == 0 and not adjacency.diagonal().any()
    assert (adjacency.data == 1).all() and adjacency.has_canonical_format
    assert sample.memberships.min() >= 0 and np.allclose(sample.memberships.sum(axis=1), 1)
    assert np.array_equal(sample.memberships[: pure * k], np.eye(k)[: pure * k])
    assert 0 < sample.rho <= 1 and sample.block.max() == 1


@pytest.mark.parametrize(
    "changes",
    [
        {"hubs": 1, "rho": 0.8},
        {"hubs": 1.5, "rho": 0.2, "alpha": 0.05, "k": 6},
        {"teams_per_node": 8},
        {"teams_per_node": 30, "team_size": 10, "hubs": 0.8, "imbalance": 4},
    ],
)
def test_the_mean_degree_is_known_in_advance(changes):
    degrees = [
        Settings(n=800, seed=seed, **changes).draw().adjacency.nnz / 800 for seed in range(8)
    ]
    assert np.mean(degrees) == pytest.approx(Settings(n=800, **changes).mean_degree, rel=0.08)


def test_memberships_of_your_own_are_copied_and_give_the_graph_that_drawn_ones_would():
    drawn = geonmf.simulate(300, 4, alpha=[0.2, 0.4, 0.6, 0.8], pure=0, seed=3)
    own = geonmf.simulate(memberships=pd.DataFrame(drawn.memberships), seed=3)
    assert (own.adjacency != drawn.adjacency).nnz == 0
    assert own.alpha == pytest.approx(drawn.alpha, rel=0.25) and own.pure == 0
    assert not np.shares_memory(own.memberships, drawn.memberships)
    rounded = geonmf.simulate(memberships=[[0.33, 0.33, 0.33]] * 3)
    assert np.allclose(rounded.memberships, 1 / 3)


def test_moments_give_back_the_dirichlet_parameter():
    theta = np.random.default_rng(0).dirichlet([0.1, 0.5, 2], 20_000)
    assert dirichlet_by_moments(theta) == pytest.approx([0.1, 0.5, 2], rel=0.05)
