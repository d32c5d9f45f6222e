"""What holds for each method in the registry, at any position of the controls."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from strategies import any_settings

import geonmf
from geonmf.run import run
from geonmf.run.diagnosis import diagnose

every_method = pytest.mark.parametrize("method", geonmf.METHODS)


@every_method
@pytest.mark.filterwarnings("error::RuntimeWarning")
@given(settings=any_settings())
def test_rows_are_on_the_simplex_or_the_run_says_why(method, settings):
    result = run(replace(settings, method=method))
    assert diagnose(result).endswith(".")
    if result.fit is None:
        assert result.failure
        return
    fit = result.fit
    assert fit.memberships.shape == (settings.n, settings.fitted_k or settings.k)
    assert fit.memberships.min() >= 0 and np.allclose(fit.memberships.sum(axis=1), 1)
    assert np.allclose(fit.coordinates.sum(axis=1), 1)
    assert np.allclose(fit.block, fit.block.T) and fit.block.min() >= 0
    assert fit.block.max() == pytest.approx(1) and 0 < fit.rho < np.inf


@every_method
def test_relabelling_the_nodes_leaves_the_accuracy(method):
    errors = np.zeros(2)
    for seed in range(12):
        sample = geonmf.simulate(800, rho=0.4, seed=seed)
        for place, order in enumerate([np.arange(800), np.random.default_rng(0).permutation(800)]):
            fit = geonmf.fit(sample.adjacency[order][:, order], 3, method)
            errors[place] += geonmf.recovery_error(fit.memberships, sample.memberships[order]) / 12
    assert errors[1] == pytest.approx(errors[0], rel=0.05) and errors[0] < 0.2
