import re
import subprocess
import sys
from functools import cache
from itertools import product
from pathlib import Path

import pytest

from geonmf.run import run
from geonmf.run.diagnosis import diagnose
from geonmf.settings import from_query
from geonmf.teaching import catalogue
from geonmf.teaching import lessons as folder
from geonmf.teaching.catalogue import lessons, presets

SEEDS = range(4)
CLAIMS = [
    (name, place) for name, lesson in lessons().items() for place in range(len(lesson.claims))
]


def readings_at(lesson, seed):
    """What a student reads off the page. A series is measured only until no reading is missing."""
    measured = {}

    @cache
    def at(**moved):
        assert moved.keys() <= {knob.name for knob in lesson.knobs}
        for knob in lesson.knobs:
            assert moved.get(knob.name, knob.default) in knob.stops, "no student can set that"
        trial = lesson.trial(moved, seed, measured)
        plan = lesson.plan(trial)
        for batch in ({trial.settings}.intersection(plan), plan):
            measured.update({each: lesson.measure(each) for each in batch if each not in measured})
            readings = {name: each.value for name, each in lesson.exhibit(trial).readings.items()}
            if None not in readings.values():
                break
        return readings

    return at


@cache
def shared_readings(name, seed):
    return readings_at(lessons()[name], seed)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("name", "place"), CLAIMS)
def test_claim_holds(name, place, seed):
    claim = lessons()[name].claims[place]
    assert claim.holds(shared_readings(name, seed)), claim.text


@pytest.mark.parametrize("name", lessons())
def test_lesson_is_complete(name):
    lesson = lessons()[name]
    assert lesson.answer in lesson.choices
    assert 1 <= len(lesson.knobs) <= 2
    assert all(knob.default in knob.stops for knob in lesson.knobs)
    assert lesson.claims


@pytest.mark.parametrize("name", lessons())
def test_every_end_of_the_knobs_draws_before_anything_is_measured(name):
    lesson = lessons()[name]
    ends = [
        knob.stops if knob.options else (knob.stops[0], knob.stops[-1]) for knob in lesson.knobs
    ]
    for stops in product(*ends):
        trial = lesson.trial(
            {k.name: s for k, s in zip(lesson.knobs, stops, strict=True)}, 2**32 - 1
        )
        assert from_query(trial.settings.to_query()) == (trial.settings, [])
        exhibit = lesson.exhibit(trial)
        assert exhibit.charts
        assert all(chart.to_json() for chart in exhibit.charts.values())
        assert not any("nan" in str(reading) for reading in exhibit.readings.values())
    assert all(chart.figure().data for chart in exhibit.charts.values())


@pytest.mark.parametrize(
    ("preset", "words"),
    [
        ("Textbook case", "Fine"),
        ("Too sparse", "Too sparse"),
        ("No pure nodes", "No pure nodes"),
        ("Weak community", "β_min"),
        ("Unequal sizes", "equal size"),
        ("Opposites attract", "negative eigenvalues"),
        ("Pure noise", "Nothing to find"),
        ("Wrong K", "Wrong K"),
    ],
)
def test_the_playground_says_what_a_preset_is_named_for(preset, words):
    assert words in diagnose(run(presets()[preset]))


@pytest.mark.parametrize("rho", [0.1, 0.2, 0.6])
@pytest.mark.parametrize("beta_min", [0.2, 0.4, 1])
def test_the_lesson_on_lengths_shows_its_answer_or_says_why_not(rho, beta_min):
    lesson = lessons()["longest"]
    exhibit = lesson.exhibit(lesson.trial({"rho": rho, "beta_min": beta_min}))
    about_as_long = 0.88 <= exhibit.readings["after"].value <= 1.12
    assert about_as_long != ("does not hold here" in exhibit.remark)
    assert not about_as_long or (rho, beta_min) != (0.1, 0.2)


def test_the_clubs_shares_follow_its_members_friends():
    lesson = lessons()["why-mixed"]
    gaps = []
    for mixing in (0, 1):
        dots = list(lesson.exhibit(lesson.trial({"mixing": mixing})).charts.values())[1].data[1]
        gaps.append(abs(dots["x"] - dots["y"]).mean())
    assert gaps[1] < gaps[0] / 2


def test_presets_differ():
    assert len(set(presets().values())) == len(presets())


def test_the_manuals_lesson_needs_only_its_own_file(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
    source = re.search(r"```python\n(.*?)```", manual, re.S)[1]
    (tmp_path / "overlap.py").write_text(source, encoding="utf-8")
    monkeypatch.setattr(folder, "__path__", [*folder.__path__, str(tmp_path)])
    monkeypatch.setattr(catalogue, "lessons", lessons.__wrapped__)
    lesson = catalogue.lessons()["overlap"]
    assert presets.__wrapped__()["Well mixed"].alpha == 1
    assert all(lesson.claims[0].holds(readings_at(lesson, seed)) for seed in SEEDS)


def test_presets_load_nothing_heavy():
    script = (
        "import sys; from geonmf.teaching.catalogue import presets; presets(); "
        "print(sys.modules.keys() & {'streamlit', 'pandas', 'numba', 'networkx'})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
