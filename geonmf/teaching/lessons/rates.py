"""Theorems 4.2, 4.6 and 4.7: measured slopes of the error in n and ρ, against the bounds'."""

from dataclasses import replace

import numpy as np

from geonmf._support.arrays import Floats
from geonmf.charts.chart import Chart
from geonmf.charts.plots import axis, plot, series
from geonmf.errors import FitError
from geonmf.methods.simplex import nearest_rotation
from geonmf.settings import CONTROLS, Settings
from geonmf.teaching.exhibit import Exhibit, Reading, buttons
from geonmf.teaching.lesson import Claim, Lesson, Series, Trial, Values, changed
from geonmf.teaching.stages import SPLIT, Stages

GRIDS = {"n": (600, 900, 1400, 2000, 3000), "rho": (0.08, 0.12, 0.2, 0.3, 0.5)}
DRAWS = 3
QUANTITIES = ("Memberships Θ̂", "Embedding X", "Strengths ρ̂β̂")
LOG_POWERS = (0.5, 0.5, 1)  # of log n, in the bound on each


def draws(settings: Settings, name: str, value: float) -> list[Settings]:
    # Each seed has its own graphs, and the first is the one that the Playground draws.
    return [
        changed(settings, {name: value, "seed": settings.seed ^ (i << 16)}) for i in range(DRAWS)
    ]


def plan(settings: Settings, _: Values) -> list[Settings]:
    return [
        each for name in GRIDS for value in GRIDS[name] for each in draws(settings, name, value)
    ]


def measure(settings: Settings) -> tuple[float, ...] | None:
    """The relative error of each quantity."""
    sample = settings.draw()
    stages = Stages(settings, sample)
    try:
        fit, scores = stages.paper_run.fit, stages.paper_run.scores
    except FitError:
        return None
    assert fit and scores
    # The same seed makes the same halves, so the rows can be compared once one set is turned.
    noisy = stages.embeddings[0].embedding
    exact = Stages(replace(settings, noise_free=True), sample).embeddings[0].embedding
    pairs = (
        (noisy @ nearest_rotation(noisy.T @ exact), exact),
        (fit.rho * fit.block, sample.rho * sample.block),
    )
    return scores.error, *(float(np.linalg.norm(a - b) / np.linalg.norm(b)) for a, b in pairs)


def experiment(trial: Trial) -> Exhibit:
    quantity, charts, readings = int(trial.values["quantity"]), {}, {}
    for name, symbol in (("n", "n"), ("rho", "ρ")):
        grid = np.array(GRIDS[name], dtype=float)
        errors = [mean_error(trial, name, value, quantity) for value in GRIDS[name]]
        n, rho = (grid, trial.settings.rho) if name == "n" else (trial.settings.n, grid)
        bound = np.log(n) ** LOG_POWERS[quantity] / (rho * np.sqrt(n))
        measured = None if None in errors else 4 ** slope(grid, np.array(errors))
        readings[name] = Reading(f"Error left at 4 × {symbol}", measured, ".0%")
        readings[f"bound {name}"] = Reading("The bound's", 4 ** slope(grid, bound), ".0%")
        charts[f"Error against {symbol}"] = slope_chart(name, errors, bound)
    return Exhibit(
        charts,
        readings,
        f"Each point is the mean of {DRAWS} graphs. The bound hides a constant, so its line is "
        "slid to meet the first point: compare slopes, not heights. The figures come from the "
        "slopes: −½ leaves 50% of the error.",
    )


def mean_error(trial: Trial, name: str, value: float, quantity: int) -> float | None:
    done = [trial.measured.get(each) for each in draws(trial.settings, name, value)]
    return float(np.mean([errors[quantity] for errors in done if errors])) if any(done) else None


def slope(x: Floats, y: Floats) -> float:
    return float(np.polyfit(np.log(x), np.log(y), 1)[0])


def slope_chart(name: str, errors: list[float | None], bound: Floats) -> Chart:
    grid = GRIDS[name]
    first = errors[0] or 0.3
    anchored = bound / bound[0] * first
    return plot(
        [series("Measured", grid, errors, 0), series("The bound", grid, anchored, None)],
        axis(CONTROLS[name].label, grid[0] / 1.1, grid[-1] * 1.1, grid),
        axis("relative error", first / 8, first * 1.3, (0.05, 0.1, 0.2, 0.5, 1)),
        f"The error against {name}, on logarithmic axes.",
    )


LESSON = Lesson(
    place=8,
    question="How fast does error fall?",
    setup="The paper bounds the error of its split-sample GeoNMF by about 1 / (ρ√n). On log-log "
    "axes a power is a straight line, so that is a slope of about −½ in n, and of −1 in ρ.",
    prediction="You make the graph four times as dense. What happens to the error of Θ̂?",
    choices=("It hardly moves", "It about halves", "It falls to a quarter"),
    answer="It about halves",
    settings=Settings(n=1400, rho=0.2, method=SPLIT),
    knobs=(buttons("quantity", "The error of", QUANTITIES),),
    task="Compare each measured line with the dashed one. In which chart do they part?",
    experiment=experiment,
    source="Theorems 4.2 (X), 4.6 (Θ̂) and 4.7 (ρ̂β̂)",
    result="For Θ̂ and X, the bound has about the right slope in n. In ρ it is loose: it goes like "
    "1/ρ, while the measured error goes about like 1/√ρ. What counts is a node's number of edges, "
    "which grows with ρn: four times the edges, half the error.",
    formula=r"\frac{\lVert \hat\Theta - \Theta \rVert_F}{\lVert \Theta \rVert_F} = "
    r"O\!\left(\frac{K^3 \sqrt{\log\, n}}{\beta_{\min}^3\, \rho \sqrt{n}}\right)",
    assumes="B is diagonal, the communities are equal in size and have pure nodes, and the sample "
    "is split. A bound says how bad the error can be, not how bad it is.",
    claims=(
        Claim(
            "For Θ̂ and X, four times the nodes leave 38% to 62% of the error.",
            lambda at: all(0.38 < at(quantity=each)["n"] < 0.62 for each in (0, 1)),
        ),
        Claim(
            "Four times the density leaves 35% to 57%, well above the bound's 25%.",
            lambda at: all(0.35 < at(quantity=each)["rho"] < 0.57 for each in (0, 1)),
        ),
        Claim(
            "The error of ρ̂β̂ falls faster with the density: 16% to 38% is left.",
            lambda at: 0.16 < at(quantity=2)["rho"] < 0.38,
        ),
    ),
    series=Series(plan, measure),
)
