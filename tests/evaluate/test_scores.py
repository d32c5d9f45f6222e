from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

import geonmf
from geonmf.run import draw
from geonmf.run.spectrum import spectrum
from geonmf.run.theory import signal_eigenvalues, signal_to_noise
from geonmf.settings import Settings


@given(k=st.integers(2, 4), seed=st.integers(0, 1000))
def test_scores_are_those_of_the_best_permutation(k, seed):
    estimate, truth = np.random.default_rng(seed).dirichlet([0.5] * k, (2, 30)).round(1)
    orders = [estimate[:, order] for order in permutations(range(k))]
    error = min(np.linalg.norm(each - truth) for each in orders) / np.linalg.norm(truth)
    rank = max(
        np.mean([spearmanr(*columns)[0] for columns in zip(each.T, truth.T, strict=True)])
        for each in orders
    )
    assert geonmf.recovery_error(estimate, truth) == pytest.approx(error)
    assert geonmf.rank_correlation(estimate, truth) == pytest.approx(rank)


def test_a_missing_or_spare_community_counts_against_the_estimate():
    merged = np.array([[1, 0], [0, 1], [0, 1]])
    assert geonmf.recovery_error(merged, np.eye(3)) == pytest.approx((2 / 3) ** 0.5)
    assert geonmf.recovery_error(np.eye(3), merged) == pytest.approx((2 / 3) ** 0.5)
    assert geonmf.guessing_error(np.eye(2)) == pytest.approx(0.5**0.5)
    with pytest.raises(geonmf.InputError, match=r"\(2, 2\) and \(3, 3\)"):
        geonmf.recovery_error(np.eye(2), np.eye(3))


def test_errors_of_block_and_rho_use_the_matching_of_the_memberships():
    sample = geonmf.simulate(200, block=np.diag([0.2, 0.5, 1]))
    exact = geonmf.fit(sample.noise_free(), 3, "geonmf").reordered(np.array([2, 0, 1]))
    scores = geonmf.score(replace(exact, block=0.9 * exact.block, rho=0.33), sample)
    assert (scores.block_error, scores.rho_error, scores.purity) == pytest.approx((0.1, 0.1, 1))


@pytest.mark.parametrize("changes", [{}, {"cross": 5, "rho": 0.1}, {"imbalance": 4, "rho": 1}])
def test_the_theory_predicts_the_spectrum(changes):
    settings = Settings(n=1500, **changes)
    sample = draw(settings)
    found = spectrum(settings, sample)
    assert np.allclose(found.signal, signal_eigenvalues(settings), rtol=0.12)
    assert abs(found.observed[3]) == pytest.approx(found.noise_edge, rel=0.08)
    assert sample.adjacency.nnz / 1500 == pytest.approx(settings.mean_degree, rel=0.04)


@pytest.mark.parametrize(("alpha", "clear"), [(1.2, True), (4.5, False)])
def test_the_last_eigenvalue_leaves_the_bulk_above_the_threshold(alpha, clear):
    settings = Settings(rho=0.15, alpha=alpha)
    observed = np.abs(spectrum(settings, draw(settings)).observed)
    assert (signal_to_noise(settings) > 1) == clear == (observed[2] > 1.1 * observed[3])
