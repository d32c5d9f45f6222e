"""The rival methods: exact where their theory says so, and sane everywhere."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import block_diag, triu
from scipy.special import digamma

import geonmf
from geonmf.methods import run_method, variational
from geonmf.methods.occam import k_medians
from geonmf.methods.spacl import outliers

EXACT = ("spacl", "mixed-score", "symnmf")
RIVALS = (*EXACT, "occam", "variational")
every_rival = pytest.mark.parametrize("method", RIVALS)
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def assert_exact(method, sample):
    scores = geonmf.score(geonmf.fit(sample.noise_free(), len(sample.alpha), method), sample)
    assert max(scores.error, scores.block_error, scores.rho_error, 1 - scores.purity) < 1e-7


@pytest.mark.parametrize("method", EXACT)
@given(k=st.integers(1, 12), alpha=st.sampled_from([0.05, 0.3, 3]), seed=st.integers(0, 99))
def test_noise_free_input_is_recovered(method, k, alpha, seed):
    assert_exact(method, geonmf.simulate(300, k, 0.2, alpha, seed=seed))


@pytest.mark.parametrize(
    ("method", "block"),
    [
        ("spacl", [[0.1, 1, 0.7], [1, 0.2, 0.9], [0.7, 0.9, 0]]),
        ("mixed-score", [[1, 0.1, 0.4], [0.1, 1, 0.2], [0.4, 0.2, 1]]),
        ("mixed-score", 1 - 0.9 * np.eye(3)),
        ("symnmf", np.diag([0.1, 0.5, 1])),
    ],
)
def test_each_is_exact_on_the_blocks_that_its_model_allows(method, block):
    assert_exact(method, geonmf.simulate(300, 3, 0.4, [0.1, 0.3, 0.6], block))


def test_mixed_score_reads_a_weak_community_as_low_degrees():
    strengths = np.array([0.2, 0.5, 1])
    sample = geonmf.simulate(300, block=np.diag(strengths))
    tilted = sample.memberships * np.sqrt(strengths)
    fit = geonmf.fit(sample.noise_free(), 3, "mixed-score")
    assert geonmf.recovery_error(fit.memberships, tilted / tilted.sum(axis=1)[:, None]) < 1e-7


def test_mixed_score_cancels_degrees():
    truth = geonmf.simulate(300).memberships
    scaled = truth * np.random.default_rng(0).uniform(0.05, 1, (300, 1))
    fit = geonmf.fit(scaled @ scaled.T, 3, "mixed-score")
    assert geonmf.recovery_error(fit.memberships, truth) < 1e-7


def test_mixed_score_fits_the_largest_component_and_flags_the_rest():
    sample = geonmf.simulate(300, rho=0.5)
    fit = geonmf.fit(block_diag([sample.adjacency, 1 - np.eye(100)]), 3, "mixed-score")
    assert fit.unplaced.tolist() == [False] * 300 + [True] * 100
    assert geonmf.recovery_error(fit.memberships[:300], sample.memberships) < 0.2
    assert fit.edge_probability(*np.triu_indices(300, 1)).sum() == pytest.approx(
        sample.adjacency.nnz / 2, rel=0.02
    )


def test_mixed_score_says_when_it_needs_a_connected_network():
    with pytest.raises(geonmf.FitError, match="component, which has 2 nodes"):
        geonmf.fit(nx.caveman_graph(5, 2), 3, "mixed-score")
    with pytest.raises(geonmf.FitError, match="connected"):
        geonmf.fit(geonmf.simulate(100, alpha=1e-9).noise_free(), 3, "mixed-score")


@pytest.mark.parametrize("count", [400, 8000])
def test_spacl_prunes_a_twentieth_of_the_long_rows_and_the_stray_among_them(count):
    random = np.random.default_rng(0)
    rows = random.dirichlet([0.3] * 3, count) + random.normal(0, 0.02, (count, 3))
    rows[7] = 2, 0, 0
    pruned = outliers(rows, 10, 0.75, 0.05)
    assert 7 in pruned and len(pruned) == count / 4 / 20


def test_symnmf_ends_at_a_stationary_point_of_its_loss():
    graph = geonmf.as_graph(nx.les_miserables_graph())
    factor = run_method(graph, 4, "symnmf").embedding
    product = graph.adjacency @ factor
    gradient = factor @ (factor.T @ factor) - product
    usable = np.where(factor > 0, gradient, np.minimum(gradient, 0))
    assert factor.min() == 0 and np.linalg.norm(usable) < 0.003 * np.linalg.norm(product)


@pytest.mark.parametrize("method", EXACT)
def test_a_sampled_graph_is_recovered_near_the_floor(method):
    sample = geonmf.simulate()
    scores = geonmf.score(geonmf.fit(sample, 3, method), sample)
    assert 1 < scores.error / geonmf.bayes_floor(sample) < 1.4
    assert scores.block_error < 0.15 and scores.rho_error < 0.15 and scores.purity > 0.9


@every_rival
@pytest.mark.parametrize("unit", [1e-100, 1e100])
def test_the_unit_of_the_weights_changes_only_rho(method, unit):
    adjacency = geonmf.simulate(300, rho=0.5).adjacency
    plain, scaled = (geonmf.fit(adjacency * factor, 3, method) for factor in (1, unit))
    assert geonmf.recovery_error(scaled.memberships, plain.memberships) < 1e-4
    assert scaled.rho / unit == pytest.approx(plain.rho, rel=1e-4)


@every_rival
def test_every_graph_of_a_few_nodes_gets_a_fit_or_a_reason(method):
    fitted = 0
    for graph in nx.graph_atlas_g()[1 : 53 if method in EXACT else 19]:
        for k in range(1, len(graph) + 1):
            try:
                fit = run_method(graph, k, method)
            except geonmf.FitError:
                assert k > 1 or not graph.edges
                continue
            fitted += 1
            assert fit.memberships.min() >= 0 and np.allclose(fit.memberships.sum(axis=1), 1)
            assert np.isfinite(fit.embedding).all() and 0 < fit.rho < np.inf
            assert set(fit.pure_nodes) <= set(fit.candidates)
    assert fitted > (60 if method in EXACT else 15)


def mean_error(method, draws=4, options=None, **model):
    samples = [geonmf.simulate(**model, seed=seed) for seed in range(draws)]
    fits = [run_method(sample, len(sample.alpha), method, **options or {}) for sample in samples]
    return np.mean([geonmf.score(*pair).error for pair in zip(fits, samples, strict=True)])


@pytest.mark.parametrize(
    ("model", "authors_error"),
    [
        ({"n": 800, "rho": 0.4, "block": 0.05 + 0.95 * np.eye(3), "hubs": 0.6}, 0.144),
        ({"n": 1000, "rho": 0.05, "alpha": 0.1}, 0.149),
    ],
)
def test_mixed_score_is_as_good_as_its_authors_code(model, authors_error):
    assert mean_error("mixed-score", 8, **model) < 1.05 * authors_error


def test_mixed_score_does_not_cut_off_a_community_that_the_first_eigenvector_misses():
    model = {"n": 300, "rho": 0.1, "alpha": 0.02, "hubs": 0.4}
    cut = mean_error("mixed-score", options={"threshold": np.log(300)}, **model)
    assert mean_error("mixed-score", **model) < 0.95 * cut


def test_mixed_score_takes_more_centres_where_few_would_lie_inside_the_corners():
    model = {"n": 600, "rho": 0.8, "alpha": 1}
    assert mean_error("mixed-score", **model) < 0.8 * mean_error(
        "mixed-score", options={"centres": 9}, **model
    )


@pytest.mark.parametrize("method", ["mixed-score", "occam", "variational"])
def test_degree_factors_are_recovered(method):
    sample = geonmf.simulate(800, rho=0.15, alpha=0.05, hubs=0.6)
    fit = geonmf.fit(sample, 3, method)
    scores = geonmf.score(fit, sample)
    assert np.corrcoef(fit.degree_factors, sample.degree_factors)[0, 1] > 0.95
    assert scores.error < 0.13 and scores.rho_error < 0.15 and scores.block_error < 0.15


def test_occam_is_exact_without_noise_when_most_nodes_are_pure():
    sample = geonmf.simulate(300, pure=80, hubs=0.5)
    assert geonmf.score(geonmf.fit(sample.noise_free(), 3, "occam"), sample).error < 1e-3


def test_occam_finds_each_of_many_communities():
    sample = geonmf.simulate(1600, 40, 0.9, 0.01)
    assert geonmf.score(geonmf.fit(sample, 40, "occam"), sample).error < 0.2


def test_occams_rho_is_positive_on_a_graph_of_scraps():
    for seed in range(10):
        assert run_method(geonmf.simulate(400, 9, 0.0055, 0.011, seed=seed), 9, "occam").rho > 0


def test_k_medians_ends_at_geometric_medians():
    rows = np.random.default_rng(0).exponential(size=(400, 2))
    rows[200:] += 20
    for cluster, median in zip(np.split(rows, 2), k_medians(rows, rows[[0, -1]])[0], strict=True):
        directions = (cluster - median) / np.linalg.norm(cluster - median, axis=1)[:, None]
        assert np.linalg.norm(directions.mean(axis=0)) < 0.02
        assert (median < cluster.mean(axis=0) - 0.1).all()


def test_the_roles_of_edges_are_sums_of_phi():
    adjacency, random = geonmf.simulate(30).adjacency, np.random.default_rng(0)
    shares, rates = random.random((30, 3)), np.eye(3) + 0.2
    phi = np.einsum("ia,ab,jb->ijab", shares, rates, shares)
    phi *= (adjacency.toarray() / phi.sum(axis=(2, 3)))[:, :, None, None]
    roles, counts = variational.roles_of_edges(triu(adjacency, format="csr"), shares, rates)
    assert np.allclose(roles, phi.sum(axis=(1, 3))) and np.allclose(counts, phi.sum(axis=(0, 1)))


def test_the_variational_fit_agrees_with_mean_field_over_all_pairs():
    sample = geonmf.simulate(200, rho=0.4)
    edges = sample.adjacency.toarray()
    gaps = 1 - edges - np.eye(200)
    start = 0.95 * geonmf.fit(sample, 3, "spacl").memberships + 0.05 / 3
    gamma, block = 0.3 + 199 * start, 0.4 * np.eye(3) + 0.01
    for _ in range(500):
        t = np.exp(digamma(gamma) - digamma(gamma.sum(axis=1))[:, None])
        joined, apart = edges / (t @ block @ t.T) @ t, gaps / (t @ (1 - block) @ t.T) @ t
        gamma = 0.3 + t * (joined @ block + apart @ (1 - block))
        ones, zeros = block * (t.T @ joined), (1 - block) * (t.T @ apart)
        block = ones / (ones + zeros)
    dense, fit = gamma / gamma.sum(axis=1)[:, None], geonmf.fit(sample, 3, "variational", alpha=0.3)
    error = geonmf.recovery_error(dense, sample.memberships)
    assert geonmf.recovery_error(fit.memberships, dense) < error / 2
    assert geonmf.score(fit, sample).error < 1.05 * error


@pytest.mark.parametrize(
    "model",
    [{}, {"block": np.diag([0.2, 0.6, 1])}, {"alpha": [0.1, 0.3, 0.6]}, {"block": 1.0 - np.eye(3)}],
)
def test_the_variational_fit_comes_near_the_floor(model):
    sample = geonmf.simulate(600, rho=0.5, **model)
    fit = geonmf.fit(sample, 3, "variational")
    assert geonmf.score(fit, sample).error < 1.3 * geonmf.bayes_floor(sample)
    assert fit.degree_factors is None and fit.rho == pytest.approx(0.5, rel=0.15)


@pytest.mark.parametrize(
    ("method", "name", "value"),
    [
        ("spacl", "neighbours", 200),
        ("spacl", "long_quantile", 0.98),
        ("spacl", "pruned_share", 0),
        ("mixed-score", "centres", 3),
        ("mixed-score", "starts", 1),
        ("mixed-score", "threshold", 1.2),
        ("symnmf", "max_iterations", 1),
        ("symnmf", "tolerance", 0.1),
        ("occam", "regularization", 5),
        ("variational", "alpha", 2),
        ("variational", "max_iterations", 1),
        ("variational", "tolerance", 0.1),
        ("variational", "assortative", True),
        ("variational", "degree_correction", True),
    ],
)
def test_an_option_changes_the_fit_and_a_bad_value_is_quoted(method, name, value):
    sample = geonmf.simulate(400, rho=0.5)
    plain, changed = run_method(sample, 3, method), run_method(sample, 3, method, **{name: value})
    assert not np.allclose(plain.memberships, changed.memberships)
    with pytest.raises(geonmf.InputError, match=f"{name} must be .*'no'"):
        run_method(sample, 3, method, **{name: "no"})
