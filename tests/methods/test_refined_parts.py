"""The approximations inside refined, each against the integral that it stands for."""

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.optimize import approx_fprime
from scipy.stats import norm

import geonmf
from geonmf.methods.refined import blur
from geonmf.methods.refined.posterior import RIGID, Beliefs, Model, sweep


@pytest.mark.parametrize("alpha", [0.02, 0.3, 1, 4])
@pytest.mark.parametrize("distance", [-2.1, 0, 1.3, 3.4, 9.6, 30])
def test_the_blurred_power_is_its_integral(alpha, distance):
    exact = quad(norm(distance).pdf, 0, distance + 12, weight="alg", wvar=(alpha - 1, 0))[0]
    value = blur.blurred_power(np.array([[distance]], float), np.array([alpha], float))[0]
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
    basis, found = blur.likeliest_simplex(*arguments, 0.5 + np.eye(3) / 2, 0.005)
    np.testing.assert_allclose(basis @ shrunk, np.eye(3), atol=0.03)
    np.testing.assert_allclose(found, alpha, rtol=0.15)


@pytest.mark.parametrize("size", [0.1, 2])
def test_the_search_is_given_the_true_gradient(monkeypatch, size):
    def check(loss, start, **_):
        at = np.log(size) * (np.arange(12) < 3) + np.random.default_rng(0).normal(0, 0.2, 12)
        numeric = approx_fprime(at, lambda parameters: loss(parameters)[0], 1e-7)
        np.testing.assert_allclose(loss(at)[1], numeric, atol=2e-4)
        raise StopIteration

    monkeypatch.setattr(blur, "minimize", check)
    with pytest.raises(StopIteration):
        blur.likeliest_simplex(*noisy_simplex([0.5] * 3, 0.08, 50)[1], np.eye(3), 0.005)


@pytest.mark.parametrize("block", [[[1, 0], [0, 1]], [[0.2, 0], [0, 1]], [[0.3, 1], [1, 0.5]]])
def test_newton_steps_reach_the_exact_posterior_of_a_node(block):
    sample = geonmf.simulate(800, 2, 0.2, 0.5, block, seed=2)
    graph, truth = geonmf.as_graph(sample), sample.memberships.clip(1e-6)
    model = Model(sample.rho * sample.block + 1e-6, sample.alpha, RIGID)
    nodes, beliefs = np.arange(2, 32), truth.copy()
    for _ in range(12):  # the others stay at their true memberships
        moved = sweep(graph, model, Beliefs(beliefs, np.ones(800), 0 * truth, sweeps=1))
        beliefs[nodes] = moved.memberships[nodes]

    grid = np.sin(np.linspace(0, np.pi / 2, 601)[1::2]) ** 2  # equal masses of Beta(½, ½)
    chances = np.column_stack([grid, 1 - grid]) @ model.rates @ beliefs.T
    edges = sample.adjacency[nodes].toarray()
    logs = edges @ np.log(chances).T + (1 - edges) @ np.log1p(-chances).T
    logs -= np.log1p(-chances[:, nodes]).T
    weights = np.exp(logs - logs.max(axis=1, keepdims=True))
    weights /= weights.sum(axis=1, keepdims=True)
    means = weights @ grid
    deviations = np.sqrt(weights @ grid**2 - means**2)
    assert np.mean(np.abs(beliefs[nodes, 0] - means) / deviations) < 0.1
    assert np.mean(np.sqrt(moved.variances[nodes, 0]) / deviations) == pytest.approx(1, abs=0.1)
