"""Every method notices a gross failure, and leaves a sound fit alone."""

import warnings

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import orth

import geonmf
from geonmf.methods import run_method
from geonmf.methods.noise_check import clear_of_noise
from geonmf.methods.rates import least_squares_rates

every_method = pytest.mark.parametrize("method", geonmf.METHODS)
SOUND = geonmf.simulate(600, rho=0.5)


@every_method
@pytest.mark.parametrize("seed", range(2))
def test_a_weak_community_is_found_or_the_fit_warns(method, seed):
    sample = geonmf.simulate(block=np.diag([0.1, 0.55, 1]), rho=0.5, seed=seed)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        fit = geonmf.fit(sample, 3, method)
    warned = [warning for warning in caught if warning.category is geonmf.FitWarning]
    assert bool(warned) == (not fit.corners_found) == (geonmf.score(fit, sample).error > 0.3)
    assert all(fit.notes[-1] in str(warning.message) for warning in warned)
    assert all(warning.filename == __file__ for warning in warned)


@every_method
def test_a_sound_fit_passes_and_noise_does_not(method):
    assert run_method(SOUND, 3, method).corners_found
    assert not run_method(geonmf.simulate(600, 1, 0.05), 3, method).corners_found


@pytest.mark.parametrize("method", ["geonmf", "mixed-score", "occam", "variational"])
@pytest.mark.parametrize("weight", [None, "weight"])
def test_the_karate_club_passes(method, weight):
    assert run_method(nx.karate_club_graph(), 2, method, weight=weight).corners_found


def test_a_complete_graph_has_no_communities():
    assert not run_method(nx.complete_graph(30), 3, "spacl").corners_found


@pytest.mark.parametrize("columns", [[0, 1, 1], [0, 1, 3]])
def test_a_function_that_repeats_a_community_or_leaves_one_empty_is_noticed(columns):
    returned = np.pad(SOUND.memberships, ((0, 0), (0, 1)))[:, columns]
    with pytest.warns(geonmf.FitWarning, match="not all clear of the noise"):
        geonmf.fit(SOUND, 3, lambda adjacency, k: returned)


@given(rho=st.floats(0.05, 0.4), seed=st.integers(0, 99))
def test_the_check_is_that_of_the_dense_matrix(rho, seed):
    sample = geonmf.simulate(200, rho=rho, alpha=0.1, hubs=0.5, seed=seed)
    rows = np.flatnonzero(sample.as_graph().degrees)
    graph, memberships = sample.as_graph().restricted(rows), sample.memberships[rows]
    roots = np.sqrt(graph.degrees)
    matrix = graph.adjacency.toarray() / np.outer(roots, roots)
    basis = orth(roots[:, None] * memberships)
    values = np.linalg.eigvalsh(basis.T @ matrix @ basis)
    edge = 2 * np.sqrt((np.square(matrix).sum() - values @ values) / len(rows))
    ratio = np.abs(values).min() / edge
    clear = clear_of_noise(graph, memberships, least_squares_rates(graph, memberships))
    assert clear == (ratio > 1) or abs(ratio - 1) < 0.03  # the rates fill in A's diagonal
