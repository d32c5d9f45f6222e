"""Three ways to leave GeoNMF's assumptions, each beside `refined` and the Bayes floor."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import geonmf
from geonmf.charts.plots import axis, plot, series
from geonmf.errors import FitError
from geonmf.run import run
from geonmf.settings import CONTROLS, Settings
from geonmf.teaching.exhibit import Exhibit, Reading, buttons, slider
from geonmf.teaching.lesson import Claim, Lesson, ReadingsAt, Series, Trial, Values, changed
from geonmf.teaching.pictures import candidates
from geonmf.teaching.stages import Stages

# The setting that each fault moves, its value at each severity, and what GeoNMF makes of it.
FAULTS = {
    "Weak community": (
        "beta_min",
        (1, 0.6, 0.4, 0.25, 0.15),
        "Community 1 has few edges, so noise smears its corner, and no one node marks it well.",
    ),
    "Unequal sizes": (
        "imbalance",
        (1, 2, 4, 7, 10),
        "The smallest community has the longest rows, so one threshold cannot suit all corners.",
    ),
    "Opposites attract": (
        "cross",
        (0, 0.1, 0.3, 5, 20),
        "Above 1, the signal is in negative eigenvalues, and GeoNMF keeps only positive ones.",
    ),
}
SEVERITIES = (0, 1, 2, 3, 4)
LINES = {"geonmf": ("GeoNMF", 0), "refined": ("Refined", 2), "floor": ("Bayes floor", None)}
READINGS = {"geonmf": "GeoNMF's error", "refined": "Refined's error", "floor": "Least possible"}


def arrange(settings: Settings, values: Values) -> Settings:
    name, levels, _ = list(FAULTS.values())[int(values["fault"])]
    return changed(settings, {name: levels[int(values["severity"])]})


def plan(settings: Settings, values: Values) -> list[Settings]:
    return [arrange(settings, {**values, "severity": severity}) for severity in SEVERITIES]


def measure(settings: Settings) -> dict[str, float | None]:
    sample = settings.draw()
    scores = {name: run(replace(settings, method=name), sample).scores for name in list(LINES)[:2]}
    errors = {name: each.error if each else None for name, each in scores.items()}
    return {**errors, "floor": geonmf.bayes_floor(sample)}


def experiment(trial: Trial) -> Exhibit:
    name, levels, why = list(FAULTS.values())[int(trial.values["fault"])]
    done = [trial.measured.get(each, {}) for each in plan(trial.settings, trial.values)]
    severity = int(trial.values["severity"])
    ticks = {"tickvals": SEVERITIES, "ticktext": [f"{level:g}" for level in levels]}
    curve = plot(
        [
            series(label, SEVERITIES, [errors.get(line) for errors in done], colour_id)
            for line, (label, colour_id) in LINES.items()
        ],
        axis(CONTROLS[name].label, -0.2, 4.2) | ticks,
        axis("recovery error", 0.04, 1.2, (0.05, 0.1, 0.2, 0.5, 1)),
        "The error of two methods and the floor, as the fault grows.",
        here=severity,
    )
    charts = {"The error · pink marks your severity": curve}
    with suppress(FitError):  # then the curve has a gap, which says so
        charts |= candidates(Stages(trial.settings, trial.settings.draw())).charts
    return Exhibit(
        charts,
        {line: Reading(label, done[severity].get(line), ".2f") for line, label in READINGS.items()},
        why if severity else "At severity 0, all of GeoNMF's assumptions hold.",
    )


def worst(at: ReadingsAt) -> list[dict[str, Any]]:
    return [at(fault=fault, severity=4) for fault in range(len(FAULTS))]


LESSON = Lesson(
    place=5,
    question="Where does GeoNMF break?",
    setup="GeoNMF expects strong, equal-sized communities that link inwards. The Refined method "
    "does not, and the Bayes floor is the error that no method beats on average.",
    prediction="One community has far fewer edges than the rest, and GeoNMF's error is high. Why?",
    choices=("The graph no longer holds the answer", "The method misses it"),
    answer="The method misses it",
    settings=Settings(n=900, rho=0.7),
    knobs=(
        buttons("fault", "Fault", tuple(FAULTS)),
        slider("severity", "Severity", "0 is no fault at all.", SEVERITIES, 0),
    ),
    task="Pick a fault and make it worse. Does the floor rise with GeoNMF's error?",
    experiment=experiment,
    source="Beyond Lemma 4.1 and Theorem 4.6",
    result="The floor stays low, so the graph still holds the answer, and GeoNMF misses it. Its "
    "longest rows are no longer the corners or, with opposites, it drops the eigenvalues that "
    "matter. Its bound grows like 1/β_min³, and covers neither unequal sizes nor such links.",
    assumes="The floor is told B, ρ, α and every other node's memberships, so a real method may "
    "not reach it.",
    claims=(
        Claim(
            "With no fault, GeoNMF's error is under 1.4 times the floor.",
            lambda at: at()["geonmf"] < 1.4 * at()["floor"],
        ),
        Claim(
            "At severity 4 of each fault, it is over 1.7 times the floor.",
            lambda at: all(each["geonmf"] > 1.7 * each["floor"] for each in worst(at)),
        ),
        Claim(
            "There, Refined's error is lower than GeoNMF's by a fifth or more.",
            lambda at: all(each["refined"] < 0.8 * each["geonmf"] for each in worst(at)),
        ),
    ),
    series=Series(plan, measure),
    arrange=arrange,
    presets={name: {"fault": place, "severity": 4} for place, name in enumerate(FAULTS)},
)
