"""The approximations inside refined, each against the integral that it stands for."""

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.optimize import approx_fprime
from scipy.stats import beta, norm

import geonmf
from geonmf.methods.intervals import beta_intervals
from geonmf.methods.refined import simplex_likelihood
from geonmf.methods.refined.posterior import EQUAL_FACTORS, Parameters, Posterior, update_once


@pytest.mark.parametrize("alpha", [0.02, 0.3, 1, 4])
@pytest.mark.parametrize("distance", [-2.1, 0, 1.3, 3.4, 9.6, 30])
def test_the_blurred_power_is_its_integral(alpha, distance):
    exact = quad(norm(distance).pdf, 0, distance + 12, weight="alg", wvar=(alpha - 1, 0))[0]
    value = simplex_likelihood.blurred_power(
        np.array([[distance]], float), np.array([alpha], float)
    )[0]
    assert value[0] == pytest.approx(np.log(exact), abs=0.03)


def noisy_simplex(alpha, deviation, n):
    """The arguments of a search that starts from a simplex a tenth too small."""
    random = np.random.default_rng(0)
    centring = np.eye(3) - 1 / 3
    noise = centring @ random.normal(0, deviation * 1.5**0.5, (3, n))
    shrunk = np.eye(3) + 0.1 * centring
    points = shrunk @ (random.dirichlet(alpha, n).T + noise)
    face_noise = np.tile(1.5 * (1.1 * deviation) ** 2 * centring, (3, 1, 1))
    return shrunk, (points, np.full((3, n), 1.1 * deviation), face_noise, np.ones(3) / 2)


@pytest.mark.parametrize("alpha", [[0.3, 0.3, 0.3], [0.2, 0.6, 1.5]])
def test_the_search_finds_the_corners_and_alpha(alpha):
    shrunk, arguments = noisy_simplex(alpha, 0.03, 4000)
    basis, found = simplex_likelihood.likeliest_simplex(*arguments, 0.005)
    np.testing.assert_allclose(basis @ shrunk, np.eye(3), atol=0.03)
    np.testing.assert_allclose(found, alpha, rtol=0.15)


@pytest.mark.parametrize("size", [0.1, 2])
def test_the_search_is_given_the_true_gradient(monkeypatch, size):
    def check(loss, start, **_):
        at = np.log(size) * (np.arange(12) < 3) + np.random.default_rng(0).normal(0, 0.2, 12)
        numeric = approx_fprime(at, lambda parameters: loss(parameters)[0], 1e-7)
        np.testing.assert_allclose(loss(at)[1], numeric, atol=2e-4)
        raise StopIteration

    monkeypatch.setattr(simplex_likelihood, "minimize", check)
    with pytest.raises(StopIteration):
        simplex_likelihood.likeliest_simplex(*noisy_simplex([0.5] * 3, 0.08, 50)[1], 0.005)


@pytest.mark.parametrize("block", [[[1, 0], [0, 1]], [[0.2, 0], [0, 1]], [[0.3, 1], [1, 0.5]]])
def test_newton_steps_reach_the_exact_posterior_of_a_node(block):
    sample = geonmf.simulate(800, 2, 0.2, 0.5, block, seed=2)
    graph, truth = geonmf.as_graph(sample), sample.memberships.clip(1e-6)
    model = Parameters(sample.rho * sample.block + 1e-6, sample.alpha, EQUAL_FACTORS)
    nodes, others = np.arange(2, 32), truth.copy()
    for _ in range(12):  # the others stay at their true memberships
        moved = update_once(graph, model, Posterior(others, np.ones(800), 0 * truth, updates=1))
        others[nodes] = moved.memberships[nodes]

    grid = np.sin(np.linspace(0, np.pi / 2, 601)[1::2]) ** 2  # equal masses of Beta(½, ½)
    chances = np.column_stack([grid, 1 - grid]) @ model.rates @ others.T
    edges = sample.adjacency[nodes].toarray()
    logs = edges @ np.log(chances).T + (1 - edges) @ np.log1p(-chances).T
    logs -= np.log1p(-chances[:, nodes]).T
    weights = np.exp(logs - logs.max(axis=1, keepdims=True))
    weights /= weights.sum(axis=1, keepdims=True)
    means = weights @ grid
    deviations = np.sqrt(weights @ grid**2 - means**2)
    assert np.mean(np.abs(others[nodes, 0] - means) / deviations) < 0.1
    assert np.mean(np.sqrt(moved.variances[nodes, 0]) / deviations) == pytest.approx(1, abs=0.1)


def plain_step(adjacency, parameters, posterior, i):
    """Equations (1) to (8) of docs/refined.md, for node i."""
    theta, alpha, shape = posterior.memberships[i], parameters.alpha, parameters.factor_shape
    coins = shape >= EQUAL_FACTORS
    rates = posterior.degree_factors[:, None] * posterior.memberships @ parameters.rates
    weights, f = adjacency[i][adjacency[i] > 0], rates[adjacency[i] > 0]
    h, q = rates.sum(axis=0) - rates[i], coins * rates.T @ rates

    factor = (shape + weights.sum()) / (shape + theta @ h)
    shares = theta * f / (f @ theta)[:, None]
    gradient = theta * (coins * weights @ f - factor * h - q @ theta)
    curvature = np.diag(alpha + theta) + shares.T * weights @ shares
    curvature += np.outer(theta, theta) * (q + max(shape - alpha.sum(), 0))
    centring = np.eye(len(theta)) - theta
    covariance = centring @ np.linalg.inv(curvature) @ centring.T
    moves = weights[:, None] * covariance.diagonal() / np.maximum(1 - theta, 0.1) * (shares - theta)
    without = shares * np.where(moves > 0, 1 / (1 + moves), 1 - moves)
    counts = weights @ (without / without.sum(axis=1, keepdims=True))
    residual = alpha + counts + gradient - theta * (covariance * (gradient + theta * q)).sum(axis=1)
    step = covariance @ residual
    moved = theta * np.where(step > 0, 1 + step, 1 / (1 - step))
    moved /= moved.sum()
    return moved, factor, theta * moved * covariance.diagonal()


@pytest.mark.parametrize("shape", [EQUAL_FACTORS, 3.0])
@pytest.mark.parametrize("k", [2, 5])
def test_the_compiled_step_is_the_derivation(k, shape):
    random = np.random.default_rng(k)
    upper = np.triu(random.poisson(0.3, (60, 60)), 1).astype(float)
    adjacency, rates = upper + upper.T, 0.05 + 0.3 * np.eye(k)
    parameters = Parameters(rates, random.uniform(0.1, 1, k), shape)
    start = Posterior(random.dirichlet([1] * k, 60), random.gamma(3, 1 / 3, 60), np.zeros((60, k)))
    moved = update_once(geonmf.as_graph(adjacency), parameters, start)
    for i in range(60):
        found = moved.memberships[i], moved.degree_factors[i], moved.variances[i]
        for ours, plain in zip(found, plain_step(adjacency, parameters, start, i), strict=True):
            np.testing.assert_allclose(ours, plain, rtol=1e-3, atol=1e-6)


@pytest.mark.parametrize("level", [0.5, 0.9, 0.99])
def test_intervals_are_the_quantiles_of_a_beta(level):
    random = np.random.default_rng(0)
    a, b = np.exp(random.uniform(np.log(0.05), np.log(2000), (2, 5000)))
    exact = beta(a, b)
    found = beta_intervals(exact.mean(), exact.std(), level)
    low, high = exact.interval(level)
    expected = np.minimum(low, exact.mean()), np.maximum(high, exact.mean())
    misses = np.abs(np.subtract(found, expected)) / exact.std()
    assert misses.mean() < 0.01 and np.quantile(misses, 0.99) < 0.05
