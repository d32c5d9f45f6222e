import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from geonmf.errors import FitError
from geonmf.run import run
from geonmf.run.diagnosis import diagnose
from geonmf.settings import CONTROLS, Control, Settings
from geonmf.teaching.advice import slack_effect, way_back
from geonmf.teaching.catalogue import lessons
from geonmf.teaching.glossary import GLOSSARY
from geonmf.teaching.stages import SPLIT, WHOLE, Stages
from geonmf.teaching.steps import SLACK, STEPS

SMALL = Settings(n=600)
CARDS = {step.name: step for step in STEPS}

any_settings = st.builds(
    Settings,
    k=st.integers(2, 12),
    n=st.sampled_from([24, 50, 300]),
    rho=st.sampled_from([0.001, 0.05, 0.5, 1]),
    alpha=st.sampled_from([0.01, 0.3, 10]),
    beta_min=st.sampled_from([1, 0.01]),
    cross=st.sampled_from([0, 0, 1, 10]),
    imbalance=st.sampled_from([1, 30]),
    pure=st.integers(0, 2),
    block=st.sampled_from([Settings().block, Settings().block, "chain", "core-periphery"]),
    hubs=st.sampled_from([0, 0, 1.5]),
    teams_per_node=st.sampled_from([0, 0, 1, 30]),
    fitted_k=st.none() | st.integers(2, 12),
    noise_free=st.booleans(),
    method=st.sampled_from([WHOLE, SPLIT]),
    seed=st.integers(0, 9),
)


def stages_of(settings, **more):
    return Stages(settings, settings.draw(), **more)


def readings(card, settings, **more):
    exhibit = CARDS[card].exhibit(stages_of(settings, **more))
    return {name: reading.value for name, reading in exhibit.readings.items()}


def assert_ends_as_the_playground(settings):
    expected = run(settings)
    if expected.fit is None:
        with pytest.raises(FitError):
            CARDS["Verdict"].exhibit(stages_of(settings))
        return
    staged = stages_of(settings)
    by_stages = staged.paper_run
    assert staged.run.scores == expected.scores
    assert by_stages.scores.error == pytest.approx(expected.scores.error, abs=1e-12)
    assert sorted(by_stages.fit.pure_nodes) == sorted(expected.fit.pure_nodes)
    np.testing.assert_array_equal(by_stages.fit.candidates, expected.fit.candidates)


@pytest.mark.parametrize("method", [WHOLE, SPLIT])
def test_the_default_graph_ends_exactly_as_the_playground(method):
    assert_ends_as_the_playground(Settings(method=method))


@given(any_settings)
def test_any_graph_ends_exactly_as_the_playground(settings):
    assert_ends_as_the_playground(settings)


@pytest.mark.filterwarnings("error")
@given(any_settings, st.none() | st.sampled_from(SLACK.stops))
@example(Settings(k=2, n=300, rho=0.001, alpha=0.01, pure=0, method=SPLIT), 0)  # no row has length
def test_every_card_draws_or_says_why_not(settings, slack):
    staged = stages_of(settings, slack=slack, picked=np.array([0, 7]))
    for number, step in enumerate(STEPS, 1):
        assert step.for_graph(settings).hint
        try:
            exhibit = step.exhibit(
                staged, step.moves.stops[-1] if isinstance(step.moves, Control) else None
            )
        except FitError:
            assert number > 3
            assert slack is not None or run(settings).fit is None
        else:
            assert all(chart.to_json() for chart in exhibit.charts.values())


@pytest.mark.parametrize("k", [2, 3, 4, 12])
def test_charts_are_valid_plotly(k):
    staged = stages_of(
        Settings(n=200, k=k, noise_free=True, pure=8, method=SPLIT), picked=np.arange(4)
    )
    for step in STEPS:
        assert all(chart.figure().data for chart in step.exhibit(staged).charts.values())


def test_a_node_keeps_its_colour_from_card_to_card():
    staged, colours = stages_of(Settings(n=3000, rho=0.1)), {}
    for name in ("Memberships", "Embedding", "Candidates", "Corners", "Basis", "Verdict"):
        dots = next(iter(CARDS[name].exhibit(staged).charts.values())).data[0]
        shown = dict(zip(dots["meta"]["ids"], dots["marker"]["color"], strict=True))
        colours = colours or shown
        assert len(shown.keys() - colours.keys()) <= 3  # the stars, which are always drawn
        assert all(shown[node] == colours[node] for node in shown.keys() & colours.keys())


@pytest.mark.parametrize("method", [WHOLE, SPLIT])
def test_dividing_by_degree_puts_every_pure_node_on_the_circle(method):
    settings = Settings(n=3000, beta_min=0.4, pure=30, noise_free=True, method=method)
    radii = []
    for chart in CARDS["Embedding"].exhibit(stages_of(settings)).charts.values():
        dots = chart.data[0]
        weak = dots["customdata"][:, 1] == 1
        radii.append(np.hypot(dots["x"], dots["y"])[weak].mean())
    assert radii == pytest.approx([0.4**0.5, 1], rel=0.05)


def test_the_candidates_are_the_dots_outside_the_circle():
    staged = stages_of(SMALL, slack=0.2)
    (chart,) = CARDS["Candidates"].exhibit(staged).charts.values()
    everyone, bright, circle = chart.data[:3]
    outside = np.hypot(everyone["x"], everyone["y"]) >= circle["x"].max()
    assert np.flatnonzero(outside).tolist() == bright["meta"]["ids"]
    assert bright["meta"]["ids"] == staged.corners().candidates.tolist()


def test_card_six_names_the_grouping_that_it_shows():
    whole, split = (
        CARDS["Corners"].exhibit(stages_of(replace(SMALL, method=m))) for m in (WHOLE, SPLIT)
    )
    assert "k-means" in next(iter(whole.charts))
    assert "radius" not in whole.readings
    assert "radius τ" in next(iter(split.charts))
    assert 0.5 < split.readings["radius"].value / np.sqrt(3 / (4 * SMALL.n)) <= 1
    assert "k-means" not in CARDS["Corners"].for_graph(Settings(method=SPLIT)).text


def test_the_change_of_basis_puts_the_stars_on_the_corners():
    (chart,) = CARDS["Basis"].exhibit(stages_of(SMALL), 1).charts.values()
    np.testing.assert_allclose(np.hypot(chart.data[2]["x"], chart.data[2]["y"]), 1)


@pytest.mark.parametrize("changes", [{}, {"hubs": 0.2}, {"hubs": 0.8, "rho": 0.005}])
def test_the_spectrum_and_the_playground_give_one_signal_to_noise(changes):
    settings = replace(SMALL, **changes)
    quoted = re.search(r"([\d.]+) times the noise", diagnose(run(settings)))[1]
    assert readings("Spectrum", settings)["ratio"] == pytest.approx(float(quoted), abs=0.05)


@pytest.mark.parametrize("seed", range(3))
def test_the_hints_come_true(seed):
    start = replace(SMALL, seed=seed)
    shares = [readings("Memberships", replace(start, alpha=a))["pure"] for a in (0.03, 0.3, 3)]
    assert shares[0] > 0.8 > shares[1] > 0.05 > shares[2]
    assert [readings("Spectrum", replace(start, rho=r))["clear"] for r in (0.3, 0.1)] == [3, 3]
    assert readings("Spectrum", replace(start, rho=0.01))["ratio"] < 1
    purities = [readings("Candidates", start, slack=slack)["purity"] for slack in (0.1, 0.6)]
    assert purities[0] > 0.9 > 0.8 > purities[1]
    assert readings("Corners", start, slack=0)["groups"] == 1
    assert stages_of(replace(start, n=2000)).run.scores.error < stages_of(start).run.scores.error


@pytest.mark.parametrize("method", [WHOLE, SPLIT])
@pytest.mark.parametrize("changes", [{}, {"hubs": 0.8}, {"teams_per_node": 30}])
def test_the_slider_of_step_three_sinks_the_last_eigenvalue(changes, method):
    settings = replace(SMALL, method=method, **changes)
    step = CARDS["Spectrum"].for_graph(settings)
    least = min(stop for stop in CONTROLS[step.moves].stops if stop)
    assert "not be enough" not in step.hint
    assert readings("Spectrum", settings)["clear"] == 3
    assert readings("Spectrum", replace(settings, **{step.moves: least}))["clear"] < 3


@pytest.mark.parametrize("changes", [{"n": 100_000}, {"alpha": 10, "n": 300}, {"cross": 5}])
def test_step_three_says_when_its_slider_is_not_enough(changes):
    assert "not be enough" in CARDS["Spectrum"].for_graph(Settings(**changes)).hint


@pytest.mark.parametrize(
    ("changes", "restored"),
    [
        ({"rho": 0.005, "beta_min": 0.4}, {"rho"}),
        ({"alpha": 10, "seed": 3}, {"alpha"}),
        ({"alpha": 10, "rho": 0.001, "method": SPLIT}, {"alpha", "rho"}),
        ({"n": 100_000, "rho": 0.001, "alpha": 3}, {"alpha"}),  # ρ = 0.3 would be too many edges
        ({"teams_per_node": 1}, {"teams_per_node"}),
        ({"cross": 1}, {"cross"}),
        ({"block": "opposites"}, {"block"}),
    ],
)
def test_the_way_back_names_what_spoiled_the_cards(changes, restored):
    assert way_back(Settings(**changes)).changes.keys() == restored


@given(any_settings)
def test_one_way_back_is_enough(settings):
    back = way_back(settings)
    assert back is None or way_back(replace(settings, **back.changes)) is None


def test_step_seven_names_the_papers_estimate_beside_the_librarys():
    shown = readings("Basis", SMALL)
    assert shown["fitted"] == pytest.approx(run(SMALL).fit.rho)
    assert shown["rho"] - shown["true"] > 2 * abs(shown["fitted"] - shown["true"])


def test_step_eight_blames_a_bad_slack_and_not_the_graph():
    assert slack_effect(stages_of(SMALL)) == ""
    own = stages_of(SMALL).own_corners().slack
    assert "does no harm" in slack_effect(stages_of(SMALL, slack=own))
    said = slack_effect(stages_of(Settings(), slack=0.04))
    assert said.startswith("Your ε₀ = 0.04 makes it worse")
    assert "ρ" not in said


def test_the_glossary_points_at_cards_and_lessons_that_exist():
    entries = [entry for section in GLOSSARY.values() for entry in section]
    assert {entry.shown_in for entry in entries} - lessons().keys() == set(range(len(STEPS) + 1))
    assert len({entry.term for entry in entries}) == len(entries)
