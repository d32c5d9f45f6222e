import tracemalloc

import numpy as np
import pytest
from scipy import stats

import geonmf
from geonmf.model.dirichlet import draw_memberships
from geonmf.model.sampler import draw_edges


@pytest.mark.parametrize("pairs_per_proposal", [0, np.inf], ids=["thinned", "tossed"])
@pytest.mark.parametrize("rho", [0.05, 0.6, 1])
def test_each_pair_is_joined_with_its_probability(pairs_per_proposal, rho, monkeypatch):
    monkeypatch.setattr("geonmf.model.sampler.PAIRS_PER_PROPOSAL", pairs_per_proposal)
    block = np.array([[1, 0.3, 0], [0.3, 0.5, 0], [0, 0, 0.9]])
    theta = geonmf.simulate(16, pure=2).memberships
    upper, draws, random = np.triu_indices(16, 1), 2000, np.random.default_rng(0)
    counts = np.zeros((16, 16))
    for _ in range(draws):
        counts += draw_edges(theta, rho * block, random).toarray()
    assert (counts == counts.T).all() and not counts.diagonal().any()
    p, seen = (rho * theta @ block @ theta.T)[upper], counts[upper]
    certain = (p == 0) | (p == 1)
    assert np.array_equal(seen[certain], draws * p[certain])
    assert (p == 1).any() == (rho == 1)
    p, seen = p[~certain], seen[~certain]
    deviations = (seen - draws * p) / np.sqrt(draws * p * (1 - p))
    assert 0.001 < stats.chi2.cdf(deviations @ deviations, len(p)) < 0.999
    assert abs(deviations.sum()) < 3.5 * np.sqrt(len(p))


@pytest.mark.parametrize("rho", [0.002, 1])
def test_edges_between_communities_match_p(rho):
    sample = geonmf.simulate(3000, 2, rho, [0.2, 0.6], [[0.3, 0.1], [0.1, 1]])
    theta = sample.memberships
    p = rho * theta @ sample.block @ theta.T
    np.fill_diagonal(p, 0)
    expected = theta.T @ p @ theta
    assert (abs(theta.T @ (sample.adjacency @ theta) - expected) < 4 * np.sqrt(expected)).all()


@pytest.mark.parametrize("alpha", [[0.05, 0.3, 1.0], [4.0, 0.5, 20.0]])
def test_memberships_are_dirichlet(alpha):
    theta = draw_memberships(40_000, np.array(alpha), np.random.default_rng(1))
    for column, own in zip(theta.T, alpha, strict=True):
        assert stats.kstest(column, stats.beta(own, sum(alpha) - own).cdf).pvalue > 0.001


def test_a_slider_moves_one_world():
    base = geonmf.simulate(500)
    denser = geonmf.simulate(500, rho=0.4, block=np.full((3, 3), 0.2) + 0.8 * np.eye(3))
    assert np.array_equal(base.memberships, denser.memberships)
    assert (base.adjacency > denser.adjacency).nnz == 0
    assert np.array_equal(geonmf.simulate(500, rho=1e-4).memberships, base.memberships)
    assert np.abs(geonmf.simulate(500, alpha=0.33).memberships - base.memberships).mean() < 0.02
    assert np.abs(geonmf.simulate(500, seed=1).memberships - base.memberships).mean() > 0.2


def test_a_block_below_one_moves_its_scale_into_rho():
    sample = geonmf.simulate(50, 2, 0.5, block=[[0.4, 0.1], [0.1, 0.2]])
    assert sample.rho == 0.2 and np.allclose(sample.block, [[1, 0.25], [0.25, 0.5]])


def test_memory_follows_the_edges():
    tracemalloc.start()
    edges = geonmf.simulate(200_000, rho=1e-4).adjacency.nnz // 2
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100 * (edges + 200_000)


def test_too_many_edges_are_refused_before_anything_is_allocated():
    tracemalloc.start()
    with pytest.raises(geonmf.InputError, match="the limit is 500,000,000"):
        geonmf.simulate(10_000_000, 12)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1e6


def test_running_out_of_memory_is_a_message(monkeypatch):
    monkeypatch.setattr("geonmf.model.mmsb.draw_edges", lambda *_: np.empty(2**58))
    with pytest.raises(geonmf.InputError, match="not enough memory for n=2,000, k=3"):
        geonmf.simulate()


@pytest.mark.parametrize(
    ("arguments", "quoted"),
    [
        ({"rho": 0}, "rho .* not 0"),
        ({"rho": 1.5}, "not 1.5"),
        ({"rho": float("nan")}, "not nan"),
        ({"alpha": -1}, "alpha .* not -1"),
        ({"alpha": [1, 2]}, r"\[1, 2\]"),
        ({"n": "many"}, "'many'"),
        ({"n": 2}, "k .* not 3"),
        ({"pure": 1000}, "pure .* not 1000"),
        ({"k": 2, "block": [[1, 0.2], [0.3, 1]]}, "0.2 .* 0.3"),
        ({"k": 2, "block": [[2, 0], [0, 1]]}, "not 2"),
        ({"block": np.eye(2)}, r"\(2, 2\)"),
        ({"n": 200_000, "rho": 1}, "the limit is 500,000,000"),
        ({"n": 10**7, "teams_per_node": 50}, "teams_per_node=50 .* the limit"),
        ({"hubs": -1}, "hubs .* not -1"),
        ({"team_size": 1}, "team_size .* not 1"),
        ({"memberships": [[1, 0], [0.5, 0.7]]}, r"row 1 is \[0.5, 0.7\]"),
        ({"memberships": [[1, 0], [np.nan, 1]]}, "row 1"),
        ({"memberships": [[1.5, -0.5], [0, 1]]}, "row 0"),
        ({"memberships": [0.5, 0.5]}, r"\(2,\)"),
        ({"memberships": [["a", 1]]}, "numbers"),
        ({"memberships": np.eye(3), "n": 5}, "n=5"),
    ],
)
def test_bad_parameters_are_quoted(arguments, quoted):
    with pytest.raises(geonmf.InputError, match=quoted):
        geonmf.simulate(**arguments)
