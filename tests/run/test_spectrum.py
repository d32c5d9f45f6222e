import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from geonmf.charts.spectrum import spectrum_chart
from geonmf.run.spectrum import spectrum
from geonmf.run.theory import noise_level, signal_eigenvalues, signal_to_noise
from geonmf.settings import Settings


def spectrum_of(**chosen):
    return spectrum(Settings(**chosen), Settings(**chosen).draw())


@pytest.mark.parametrize(
    "changes",
    [{}, {"cross": 5}, {"imbalance": 4, "rho": 1}, {"teams_per_node": 20, "team_size": 2}],
)
def test_the_theory_predicts_the_spectrum(changes):
    chosen = Settings(n=1000, **changes)
    found, edge = spectrum_of(n=1000, **changes), 2 * noise_level(chosen)
    assert found.signal == pytest.approx(-np.sort(-signal_eigenvalues(chosen)), rel=0.15)
    assert found.band == pytest.approx((-edge, edge), rel=0.15)


@pytest.mark.parametrize(
    "changes",
    [
        {"hubs": 0.8},
        {"hubs": 1.2, "rho": 0.03},
        {"teams_per_node": 1},
        {"teams_per_node": 4, "imbalance": 3},
        {"teams_per_node": 6, "hubs": 0.8},
    ],
)
def test_the_theory_sees_hubs_and_teams(changes):
    found = [spectrum_of(n=1000, seed=seed, **changes) for seed in range(3)]
    chosen = Settings(n=1000, **changes)
    signal, width = np.mean([(x.signal.sum(), np.ptp(x.band)) for x in found], axis=0)
    # Their sum, because a few large hubs push equal eigenvalues apart.
    assert signal_eigenvalues(chosen).sum() == pytest.approx(signal, rel=0.2)
    assert 4 * noise_level(chosen) == pytest.approx(width, rel=0.2)


@pytest.mark.parametrize(("alpha", "clear"), [(0.8, 3), (4.5, 1)])
def test_the_last_eigenvalue_leaves_the_band_above_the_threshold(alpha, clear):
    chosen = {"n": 1000, "rho": 0.15, "alpha": alpha}
    assert spectrum_of(**chosen).clear == clear
    assert (signal_to_noise(Settings(**chosen)) > 1) == (clear == 3)


@pytest.mark.parametrize("hubs", [0, 0.8, 1.5])
def test_the_count_only_falls_with_the_density(hubs):
    counts = [spectrum_of(n=600, hubs=hubs, rho=rho).clear for rho in (0.06, 0.01, 0.003, 0.001)]
    assert counts == sorted(counts, reverse=True)
    assert (counts[0], counts[-1]) == (3, 0)


@pytest.mark.parametrize(
    ("chosen", "clear", "words"),
    [
        ({"alpha": 0.01, "rho": 1}, 3, "each of the 3"),
        ({"alpha": 1e-9, "rho": 1}, 3, "each of the 3"),
        ({"cross": 5}, 1, "Negative ones, which it drops: 2"),
        ({"cross": 5, "noise_free": True}, 1, "Negative ones, which it drops: 2"),
        ({"cross": 1}, 1, "Even P has only 1"),
        ({"rho": 0.02}, 1, "Lost in the noise: 2"),
        ({"rho": 1e-9}, 0, "Lost in the noise: 3"),
        ({"teams_per_node": 8, "team_size": 8}, 3, "each of the 3"),
        ({"teams_per_node": 1}, 1, "Lost in the noise: 2"),
        ({"hubs": 0.6}, 3, "each of the 3"),
    ],
)
def test_the_count_and_the_words(chosen, clear, words):
    found = spectrum_of(n=500, **chosen)
    assert found.clear == clear
    assert words in found.summary


def test_hubs_that_reach_a_chance_of_one_add_eigenvalues_and_the_words_say_so():
    found = spectrum_of(n=500, hubs=1.5, rho=1)
    assert found.clear > 3
    assert "belong to no community" in found.summary


@settings(max_examples=30)
@given(
    st.builds(
        Settings,
        k=st.integers(2, 8),
        n=st.sampled_from([16, 110, 300]),
        rho=st.sampled_from([0.001, 0.01, 0.1, 1]),
        alpha=st.sampled_from([0.01, 0.3, 10]),
        cross=st.sampled_from([0, 1, 10]),
        seed=st.integers(0, 9),
    )
)
def test_the_count_is_the_dots_above_the_band_and_at_most_k(chosen):
    sample = chosen.draw()
    found = spectrum(chosen, sample)
    band, outside, *_ = spectrum_chart(found).data
    exact = np.linalg.eigvalsh(sample.adjacency.toarray())
    assert found.clear == np.sum(outside["y"] > max(band["y"])) == np.sum(exact > found.band[1])
    assert found.clear <= chosen.k
