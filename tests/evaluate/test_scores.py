from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

import geonmf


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
