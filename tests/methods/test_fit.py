"""What `fit` adds to any method: its arguments, the order of communities, and users' functions."""

import re
import sys
from functools import partial
from inspect import signature

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import block_array, csr_array

import geonmf
from geonmf.methods import METHODS, checked_method, register_method, run_method
from geonmf.methods.rates import least_squares_rates

SAMPLE = geonmf.simulate(400, rho=0.6, alpha=[0.4, 0.2, 0.3])


def oracle(adjacency, k, power=1):
    return SAMPLE.memberships**power


@pytest.fixture
def registry():
    before = dict(METHODS)
    yield
    METHODS.clear()
    METHODS.update(before)


@pytest.mark.parametrize("method", [*METHODS, oracle])
def test_communities_come_largest_first(method):
    fit = run_method(SAMPLE, 3, method)
    assert (np.diff(fit.memberships.sum(axis=0)) < 0).all()
    assert fit.memberships[fit.pure_nodes].argmax(axis=1).tolist() == [0, 1, 2]


def test_a_generator_is_a_seed():
    fits = [run_method(SAMPLE, 3, "geonmf-split", x) for x in (7, np.random.default_rng(7), 8)]
    assert np.array_equal(fits[0].memberships, fits[1].memberships)
    assert not np.array_equal(fits[0].memberships, fits[2].memberships)


@pytest.mark.parametrize("name", METHODS)
def test_the_help_lists_each_method_with_its_options(name):
    parameters = list(signature(METHODS[name].estimator({})).parameters)[3:]
    row = re.search(rf"^ +{name}  .*", geonmf.fit.__doc__, re.M | re.S).group()
    assert ", ".join(parameters) in " ".join(row.split())


def test_an_unknown_option_is_named():
    with pytest.raises(geonmf.InputError, match="SPACL has no option 'colour'"):
        geonmf.fit(SAMPLE, 3, "spacl", colour=1)
    with pytest.raises(geonmf.InputError, match="Its options are power"):
        geonmf.fit(SAMPLE, 3, oracle, colour=1)


def test_weights_change_neither_the_chance_of_an_edge_nor_a_fit_that_ignores_them():
    plain, heavy = (geonmf.fit(SAMPLE.adjacency * unit, 3, "geonmf") for unit in (1, 50))
    assert heavy.edge_probability(0, 9) == pytest.approx(plain.edge_probability(0, 9))
    assert geonmf.fit(SAMPLE.adjacency * 50, 3, "geonmf", weight=None).rho == plain.rho


def test_only_marked_methods_take_two_modes():
    for method, reading in (("geonmf", {"two_mode": True}), (oracle, {"directed": True})):
        with pytest.raises(geonmf.FitError, match="two-mode or directed graph; refined can"):
            geonmf.fit(SAMPLE.adjacency, 3, method, **reading)


@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame, csr_array, lambda x: (5 * x).tolist()])
def test_a_function_gets_a_whole_fit(form):
    fit = geonmf.fit(SAMPLE, 3, lambda adjacency, k: form(SAMPLE.memberships))
    scores = geonmf.score(fit, SAMPLE)
    assert scores.error < 1e-12 and scores.purity == 1
    assert scores.block_error < 0.05 and scores.rho_error < 0.03


def test_a_function_has_its_name_its_options_and_charts():
    fit = geonmf.fit(SAMPLE, 3, oracle, power=2)
    same = geonmf.fit(SAMPLE, 3, partial(oracle, power=2))
    assert fit.method == same.method == "oracle" and geonmf.score(fit, SAMPLE).error > 0.1
    assert np.array_equal(fit.memberships, same.memberships)
    for kind in ("simplex", "memberships", "block", "network"):
        assert geonmf.plot(fit, kind, SAMPLE).data


def test_a_function_with_a_seed_gets_one_that_follows_the_fit():
    def guess(adjacency, k, seed):
        return np.random.default_rng(seed).random((adjacency.shape[0], k))

    first, again, other = (run_method(SAMPLE, 3, guess, seed).memberships for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    fixed = [run_method(SAMPLE, 3, partial(guess, seed=5), seed).memberships for seed in (1, 2)]
    assert np.array_equal(*fixed)


def test_a_function_may_return_a_fit():
    wrapped = geonmf.fit(SAMPLE, 3, partial(geonmf.fit, method="geonmf", slack=0.3, seed=0))
    assert np.array_equal(wrapped.candidates, geonmf.fit(SAMPLE, 3, "geonmf", slack=0.3).candidates)


def test_a_function_gets_noise_free_input_as_a_matrix():
    def wrapped(adjacency, k):
        return geonmf.fit(adjacency, k, "geonmf").memberships

    scores = geonmf.score(geonmf.fit(SAMPLE.noise_free(), 3, wrapped), SAMPLE)
    assert max(scores.error, scores.block_error, scores.rho_error) < 1e-8
    with pytest.raises(geonmf.FitError, match="up to 4,000 nodes"):
        geonmf.fit(geonmf.simulate(5000, rho=0.001).noise_free(), 3, wrapped)


def test_a_function_cannot_change_the_graph():
    def careless(adjacency, k):
        adjacency.data[:], adjacency.indices[:] = 7, 0
        return SAMPLE.memberships

    before = SAMPLE.adjacency.copy()
    assert geonmf.fit(SAMPLE, 3, careless).rho == geonmf.fit(SAMPLE, 3, oracle).rho
    assert (SAMPLE.adjacency != before).nnz == 0


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda adjacency, k: 1 / 0, "raised ZeroDivisionError: division by zero"),
        (lambda adjacency, k: sys.exit(3), "raised SystemExit: 3"),
        (lambda adjacency: 0, "raised TypeError"),
        (lambda adjacency, k: None, r"shape \(400, 3\), a row for each node, not None"),
        (lambda adjacency, k: SAMPLE.memberships.T, r"not one of shape \(3, 400\)"),
        (lambda adjacency, k: (SAMPLE.memberships, SAMPLE.block), "real numbers"),
        (lambda adjacency, k: SAMPLE.memberships * 1j, "real numbers"),
        (lambda adjacency, k: SAMPLE.memberships * np.nan, "NaN or infinity for 400 of"),
        (lambda adjacency, k: -SAMPLE.memberships, "no positive membership"),
    ],
)
def test_a_function_that_fails_gives_its_reason(function, reason):
    with pytest.raises(geonmf.FitError, match=reason):
        geonmf.fit(SAMPLE, 3, function)


def test_only_registering_loads_a_module(registry, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    (tmp_path / "my_estimators.py").write_text("def Columns(a, k):\n    return a[:, :k]\n")
    with pytest.raises(geonmf.InputError, match="must be one of"):
        geonmf.fit(SAMPLE, 3, "my_estimators:Columns")
    assert "my_estimators" not in sys.modules
    for _ in range(2):
        assert register_method("my_estimators:Columns") == "Columns" == checked_method("columns")
    assert run_method(SAMPLE, 3, "Columns").method == "Columns"


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["mine.py"], "module:function"),
        (["absent_module:f"], "No module named 'absent_module'"),
        (["math:absent"], "no attribute 'absent'"),
        (["math:pi"], "must be a function"),
        ([lambda adjacency, k: 0], "one word"),
        ([oracle, "GeoNMF"], "already a method"),
    ],
)
def test_a_method_that_cannot_be_registered_says_why(registry, arguments, reason):
    with pytest.raises(geonmf.InputError, match=reason):
        register_method(*arguments)


def test_least_squares_rates_are_those_of_a_regression_on_the_pairs():
    sample = geonmf.simulate(120, rho=0.8)
    factors = np.random.default_rng(0).uniform(0.5, 2, 120)
    rows, (i, j) = sample.memberships * factors[:, None], np.nonzero(1 - np.eye(120))
    design = (rows[i][:, :, None] * rows[j][:, None, :]).reshape(-1, 9)
    expected = np.linalg.lstsq(design, sample.adjacency.toarray()[i, j])[0].reshape(3, 3)
    found = least_squares_rates(sample.as_graph(), sample.memberships, factors)
    assert np.allclose(found, expected, atol=2e-3)


def test_least_squares_rates_run_from_one_side_to_the_other():
    rates, rows = np.random.default_rng(0).random((3, 3)), SAMPLE.memberships[:50]
    table = csr_array(rows[:20] @ rates @ rows[20:].T)
    adjacency = block_array([[None, table], [table.T, None]], format="csr")
    graph = geonmf.Graph(adjacency, range(50), sides=(np.arange(50) >= 20).astype(int))
    assert np.allclose(least_squares_rates(graph, rows), rates)
