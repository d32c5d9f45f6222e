import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import block_diag, csr_array
from scipy.sparse.linalg import ArpackNoConvergence, eigsh

import geonmf
from geonmf.methods import lanczos, spectral

both_forms = pytest.mark.parametrize("method", ["geonmf", "geonmf-split"])


@given(
    betas=st.lists(st.floats(0.01, 1), min_size=2, max_size=12),
    n=st.integers(200, 1500),
    rho=st.floats(0.001, 1),
    alpha=st.floats(0.01, 10),
    seed=st.integers(0, 1000),
)
def test_noise_free_input_comes_back_to_rounding_error(betas, n, rho, alpha, seed):
    sample = geonmf.simulate(n, len(betas), rho, alpha, np.diag(betas), seed=seed)
    scores = geonmf.score(geonmf.fit(sample.noise_free(), len(betas), "geonmf"), sample)
    assert max(scores.error, scores.block_error, scores.rho_error) < 1e-9


@pytest.mark.parametrize("form", [np.asarray, csr_array])
@pytest.mark.parametrize("n", [8, 600])
def test_p_as_a_plain_matrix_keeps_its_diagonal(form, n):
    sample = geonmf.simulate(n, 3, 0.4, 0.5, np.diag([0.2, 0.6, 1]))
    p = sample.rho * sample.memberships @ sample.block @ sample.memberships.T
    scores = geonmf.score(geonmf.fit(form(p), 3, "geonmf"), sample)
    assert max(scores.error, scores.block_error, scores.rho_error) < 1e-9


@pytest.mark.parametrize("seed", range(5))
def test_the_split_form_is_exact_when_each_half_has_pure_nodes(seed):
    sample = geonmf.simulate(900, 3, 0.4, 0.5, np.diag([0.2, 0.6, 1]), pure=20, seed=seed)
    scores = geonmf.score(geonmf.fit(sample.noise_free(), 3, "geonmf-split", seed), sample)
    assert max(scores.error, scores.block_error, scores.rho_error) < 1e-9


def test_rho_is_fitted_by_least_squares_and_the_split_form_keeps_the_papers():
    for rho, tolerance in ((0.3, 0.02), (0.07, 0.11)):
        samples = [geonmf.simulate(rho=rho, seed=seed) for seed in range(4)]
        mean = np.mean([geonmf.fit(sample, 3, "geonmf").rho for sample in samples])
        assert mean == pytest.approx(rho, rel=tolerance)
    sample = geonmf.simulate(block=0.2 + 0.8 * np.eye(3))
    assert geonmf.score(geonmf.fit(sample, 3, "geonmf"), sample).block_error < 0.1
    assert np.count_nonzero(geonmf.fit(sample, 3, "geonmf-split").block) == 3


@both_forms
def test_a_fixed_slack_is_used(method):
    sample = geonmf.simulate(600, rho=0.6)
    few, many = (geonmf.fit(sample, 3, method, slack=slack) for slack in (0.2, 0.4))
    assert set(few.candidates) < set(many.candidates)
    with pytest.raises(geonmf.FitError, match="at ε₀ = 0"):
        geonmf.fit(sample, 3, method, slack=0)
    with pytest.raises(geonmf.InputError, match="slack must be"):
        geonmf.fit(sample, 3, method, slack=2)


@pytest.mark.parametrize(("method", "bound"), [("geonmf", 0.09), ("geonmf-split", 0.135)])
def test_the_textbook_case(method, bound):
    sample = geonmf.simulate()
    fit = geonmf.fit(sample, 3, method)
    scores = geonmf.score(fit, sample)
    assert scores.error < bound and scores.purity > 0.9
    assert scores.block_error < 0.15
    assert set(fit.pure_nodes) <= set(fit.candidates) and fit.corners_found
    assert fit.embedding.shape == (2000, 3)
    assert np.allclose(fit.coordinates[fit.pure_nodes], np.eye(3))
    assert fit.coordinates.min() < -0.05
    clipped = np.maximum(fit.coordinates, 0)
    assert np.allclose(clipped / clipped.sum(axis=1, keepdims=True), fit.memberships)


@both_forms
def test_every_kind_of_input_gives_the_same_fit(method):
    sample = geonmf.simulate(400, seed=3)
    named = nx.relabel_nodes(nx.from_scipy_sparse_array(sample.adjacency), lambda i: (i, "x"))
    wide = sample.adjacency.copy()
    wide.indices, wide.indptr = wide.indices.astype("i8"), wide.indptr.astype("i8")
    looped = sample.adjacency.toarray() + np.eye(400)
    expected = geonmf.fit(sample, 3, method, seed=5).memberships
    for graph in (sample, sample.adjacency.tocoo(), wide, looped, looped > 0, named):
        assert np.array_equal(geonmf.fit(graph, 3, method, seed=5).memberships, expected)
    assert geonmf.fit(named, 3, method).to_frame().index[7] == (7, "x")


def test_the_number_of_cores_changes_nothing(monkeypatch):
    sample = geonmf.simulate(4000, rho=0.2)
    shared = geonmf.fit(sample, 3, "geonmf").memberships
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert np.array_equal(geonmf.fit(sample, 3, "geonmf").memberships, shared)


@pytest.mark.parametrize("scale", [1e-60, 1e60])
def test_the_unit_of_weight_changes_nothing(scale):
    adjacency = geonmf.simulate(500).adjacency
    scaled, plain = (geonmf.fit(adjacency * unit, 3, "geonmf") for unit in (scale, 1))
    assert np.allclose(scaled.memberships, plain.memberships)


def test_networks_that_networkx_ships():
    club = nx.karate_club_graph()
    sides = geonmf.fit(club, 2, "geonmf").memberships.argmax(axis=1)
    agree = np.mean(sides == [club.nodes[node]["club"] == "Officer" for node in club])
    assert max(agree, 1 - agree) > 0.9
    novel = geonmf.fit(nx.les_miserables_graph(), 5, "geonmf").to_frame()
    assert novel.loc["Valjean"].idxmax() != novel.loc["Enjolras"].idxmax()


@both_forms
def test_nodes_out_of_reach_get_the_average_and_are_flagged(method):
    main = geonmf.simulate(600).adjacency
    strays = nx.to_scipy_sparse_array(nx.disjoint_union(nx.complete_graph(4), nx.empty_graph(2)))
    fit = geonmf.fit(block_diag([main, strays]), 3, method)
    assert np.array_equal(np.flatnonzero(fit.unplaced), np.arange(600, 606))
    assert np.allclose(fit.memberships[600:], fit.memberships[:600].mean(axis=0))
    assert "average membership" in fit.notes[-1]


@pytest.mark.parametrize("copies", [2, 5, 12])
@pytest.mark.parametrize("seed", range(3))
def test_a_repeated_eigenvalue_is_found_every_time(copies, seed):
    part = geonmf.simulate(200, 1, 0.1, seed=seed).adjacency
    fit = geonmf.fit(block_diag([part] * copies), copies, "geonmf", seed)
    assert geonmf.recovery_error(fit.memberships, np.repeat(np.eye(copies), 200, axis=0)) < 0.02


@pytest.mark.parametrize("seed", range(3))
def test_a_ring_of_cliques_is_found(seed):
    fit = geonmf.fit(nx.ring_of_cliques(16, 25), 16, "geonmf", seed)
    assert geonmf.recovery_error(fit.memberships, np.repeat(np.eye(16), 25, axis=0)) < 0.03


@pytest.mark.parametrize("seed", range(4))
def test_close_eigenvalues_are_not_swapped_for_noise(seed):
    graph = geonmf.as_graph(geonmf.simulate(3000, 8, 0.16, seed=seed))
    found = spectral.leading_eigenpairs(graph, 8, np.random.default_rng(seed))[0]
    assert np.allclose(found, eigsh(graph.adjacency, 8, which="LA")[0][::-1], rtol=5e-3)


@pytest.mark.parametrize(
    ("graph", "k", "message"),
    [
        (np.zeros((5, 5)), 2, "no edges"),
        (nx.empty_graph(0), 2, "no edges"),
        (nx.path_graph(3), 4, "k=4 is too large"),
        (
            nx.complete_multipartite_graph(200, 200),
            2,
            "2 positive eigenvalues, and the matrix has 1",
        ),
        (geonmf.simulate(100).noise_free(), 4, "4 positive eigenvalues, and the matrix has 3"),
    ],
)
def test_a_graph_with_no_answer_says_why(graph, k, message):
    with pytest.raises(geonmf.FitError, match=message):
        geonmf.fit(graph, k, "geonmf")


def test_doubtful_corners_are_reported():
    sample = geonmf.simulate(block=np.diag([0.1, 0.55, 1]), rho=0.5)
    with pytest.warns(geonmf.FitWarning, match="could not find 3 well-separated corners"):
        assert not geonmf.fit(sample, 3, "geonmf-split").corners_found


def test_an_eigensolver_that_gives_up_is_a_fit_error(monkeypatch):
    def give_up(*_, **__):
        raise ArpackNoConvergence("no convergence", [], [])

    monkeypatch.setattr(lanczos, "eigsh", give_up)
    with pytest.raises(geonmf.FitError, match="did not converge on 3"):
        geonmf.fit(geonmf.simulate(400), 3, "geonmf")


@pytest.mark.parametrize(
    ("arguments", "quoted"),
    [
        ({"k": 0}, "not 0"),
        ({"k": 2.5}, "not 2.5"),
        ({"method": "nmf"}, "'nmf'"),
        ({"seed": -1}, "not -1"),
        ({"graph": np.ones((2, 3)), "two_mode": False}, r"\(2, 3\)"),
        ({"graph": -np.ones((3, 3))}, "weight -1"),
    ],
)
def test_bad_arguments_are_quoted(arguments, quoted):
    with pytest.raises(geonmf.InputError, match=quoted):
        geonmf.fit(**{"graph": nx.path_graph(9), "k": 2, "method": "geonmf", **arguments})
