"""The Bayes floor, against slower computations that share none of its shortcuts."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from scipy.special import betaincinv, ndtri
from strategies import any_settings

import geonmf
from benchmarks.reference import draw as draw_regime
from benchmarks.reference import regimes
from geonmf.evaluate.floor import UnknownFloorError, mean_variance

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def floor_by_summing(sample, grid):
    """Each node's posterior from its real edges, on a grid of (θ, s) that are equally likely."""
    truth = weights = sample.memberships
    points = grid
    if hubs := sample.hubs:
        factors = np.exp(hubs * ndtri((np.arange(60) + 0.5) / 60) - hubs**2 / 2)
        points, grid = np.kron(factors[:, None], grid), np.tile(grid, (60, 1))
        weights = truth * sample.degree_factors[:, None]
    chances = (sample.rho * weights @ sample.block @ points.T).clip(1e-300, 1 - 1e-16)
    absent = np.log1p(-chances)
    logarithms = sample.adjacency @ (np.log(chances) - absent) + absent.sum(axis=0) - absent
    posterior = np.exp(logarithms - logarithms.max(axis=1, keepdims=True))
    posterior /= posterior.sum(axis=1, keepdims=True)
    variances = posterior @ grid**2 - (posterior @ grid) ** 2
    return np.sqrt(variances.sum()) / np.linalg.norm(truth)


def assert_matches_summing(grid, *model, hubs=0):
    samples = [geonmf.simulate(*model, pure=0, seed=seed, hubs=hubs) for seed in range(3)]
    slow = np.mean([floor_by_summing(sample, grid) for sample in samples])
    assert np.mean([geonmf.bayes_floor(s) for s in samples]) == pytest.approx(slow, rel=0.04)


@pytest.mark.parametrize(
    ("rho", "alpha", "block"),
    [
        (0.2, [0.5, 0.5], None),
        (1, [0.3, 0.3], None),
        (0.005, [0.05, 0.05], None),
        (0.3, [10, 4], None),
        (0.5, [0.1, 2], [[0.1, 1], [1, 0.4]]),
    ],
)
def test_two_communities_match_quadrature(rho, alpha, block):
    shares = betaincinv(*alpha, (np.arange(600) + 0.5) / 600)
    assert_matches_summing(np.column_stack([shares, 1 - shares]), 800, 2, rho, alpha, block)


@pytest.mark.parametrize(
    ("rho", "alpha", "block", "hubs"),
    [
        (0.1, [0.2, 0.8], None, 0.8),
        (0.8, [0.5, 0.5], None, 1.5),
        (0.3, [1, 1], [[1, 0.4], [0.4, 0.1]], 0.3),
    ],
)
def test_with_hubs_it_matches_quadrature_over_the_degree_factor_too(rho, alpha, block, hubs):
    shares = betaincinv(*alpha, (np.arange(60) + 0.5) / 60)
    grid = np.column_stack([shares, 1 - shares])
    assert_matches_summing(grid, 500, 2, rho, alpha, block, hubs=hubs)


def test_where_no_floor_is_known_it_says_why():
    with pytest.raises(UnknownFloorError, match="teams"):
        geonmf.bayes_floor(geonmf.simulate(100, teams_per_node=3))
    with pytest.raises(UnknownFloorError, match="your own Θ"):
        geonmf.bayes_floor(geonmf.simulate(memberships=np.eye(3)))


def test_five_communities_match_a_sum_over_the_prior():
    alpha = np.array([0.1, 0.2, 0.2, 0.4, 1.5])
    grid = np.random.default_rng(0).dirichlet(alpha, 8000)
    assert_matches_summing(grid, 400, 5, 0.2, alpha, 0.1 + 0.9 * np.eye(5))


@pytest.mark.parametrize(("k", "alpha"), [(3, 0.01), (12, 0.01), (12, 0.3), (4, 10), (3, 1e6)])
def test_without_edges_the_variance_is_the_priors(k, alpha):
    variance = mean_variance(geonmf.simulate(100, k, 1e-9, alpha), np.random.default_rng(0))
    assert variance == pytest.approx((1 - 1 / k) / (k * alpha + 1), rel=0.05)


def test_nothing_unknown_leaves_no_error():
    assert geonmf.bayes_floor(geonmf.simulate(50, 1)) == 0
    assert geonmf.bayes_floor(geonmf.simulate(60, 3, pure=20)) == 0


def test_it_is_fixed_by_the_truth_and_falls_with_density():
    sample = geonmf.simulate(500)
    floors = [geonmf.bayes_floor(replace(sample, rho=rho)) for rho in (0.01, 0.1, 1, 1)]
    assert floors[0] > floors[1] > floors[2] == floors[3]


@settings(max_examples=15)
@given(any_settings())
def test_it_is_a_number_at_any_position_of_the_controls(controls):
    sample = replace(controls, teams_per_node=0).draw()
    assert 0 <= geonmf.bayes_floor(sample) <= geonmf.guessing_error(sample.memberships)


def test_bad_input_is_quoted():
    with pytest.raises(geonmf.InputError, match="karate"):
        geonmf.bayes_floor("karate")
    with pytest.raises(geonmf.InputError, match="to 64, not 65"):
        geonmf.bayes_floor(geonmf.simulate(100, 65))


def test_it_is_within_five_percent_of_the_reference(reference):
    for regime in regimes(reference / "accuracy"):
        floors = [geonmf.bayes_floor(draw_regime(regime, seed)) for seed in range(10)]
        assert np.mean(floors) == pytest.approx(regime.floor_error, rel=0.05), regime.regime


def test_with_hubs_it_is_within_five_percent_of_the_reference(reference):
    for regime in pd.read_csv(reference / "accuracy" / "hubs.csv").itertuples():
        alpha = np.array(regime.alpha.split(), dtype=float)
        block = np.maximum(np.diag(np.array(regime.diagonal.split(), float)), regime.off_diagonal)
        model = regime.n, len(alpha), regime.rho, alpha, block
        samples = (geonmf.simulate(*model, seed=seed, hubs=regime.hubs) for seed in range(10))
        floor = np.mean([geonmf.bayes_floor(sample) for sample in samples])
        assert floor == pytest.approx(regime.floor_error, rel=0.05), regime.regime
