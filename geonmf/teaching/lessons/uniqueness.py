"""Theorem 2.2: with diagonal B, no rotation of W stays nonnegative."""

import numpy as np

from geonmf._support.arrays import Floats
from geonmf.charts.chart import GRID, Chart, Trace
from geonmf.charts.nodes import Nodes, curve, ringed
from geonmf.charts.plots import axis, matrix_chart, plot
from geonmf.charts.view import node_order
from geonmf.settings import Settings
from geonmf.teaching.exhibit import Exhibit, Reading, evenly, setting_knob, slider
from geonmf.teaching.lesson import Claim, Lesson, Trial

ANGLES = evenly(-40, 40, 2)


def experiment(trial: Trial) -> Exhibit:
    sample, angle = trial.settings.draw(), np.radians(trial.values["angle"])
    truth = sample.memberships[node_order(sample.memberships)]
    values, vectors = np.linalg.eigh(sample.rho * sample.block)
    factor = truth @ (vectors * np.sqrt(values)) @ vectors.T  # W = √ρ ΘB^(1/2)
    rotated = factor @ [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
    chances = rotated @ rotated.T
    change = np.abs(chances - sample.rho * truth @ sample.block @ truth.T).max()
    negative = rotated.min(axis=1) < -1e-12
    room = max(0.0, 90 - np.degrees(np.ptp(np.arctan2(factor[:, 1], factor[:, 0]))))

    if negative.any():
        remark = "The product is still P, but this W has negative entries, so it is not allowed."
    elif angle:
        remark = "A second nonnegative W with the same product: the factorisation is not unique."
    else:
        remark = "This is the model's own W."
    return Exhibit(
        {
            "The rows of W · none is negative in the grey": rows_chart(truth, rotated, negative),
            "The product WWᵀ": matrix_chart(
                chances, (0, sample.rho), "W times its transpose, which no rotation changes."
            ),
        },
        {
            "negative": Reading("Negative rows", negative.sum(), ".0f"),
            "change": Reading("The product moved by", change, ".0%"),
            "room": Reading("Room to turn, in degrees", room, ".0f"),
        },
        remark,
    )


def rows_chart(truth: Floats, rows: Floats, negative: Floats) -> Chart:
    orthant: Trace = {"type": "scatter", "x": [0, 2, 2, 0], "y": [0, 0, 2, 2], "mode": "none"}
    orthant |= {"fill": "toself", "fillcolor": GRID, "showlegend": False, "hoverinfo": "skip"}
    pure = rows[truth.argmax(axis=0)]
    rays = curve(np.array([pure[0], [0, 0], pure[1]]), "To the pure nodes", width=1.5)
    traces = [orthant, rays, Nodes.of(truth).dots(rows), ringed(rows[negative], "Negative")]
    square = {"constrain": "domain", "showgrid": False, "dtick": 0.5}
    return plot(
        traces,
        axis("first column of W", -0.48, 0.8) | square,
        axis("second column of W", -0.48, 0.8) | square | {"scaleanchor": "x"},
        "The rows of W, against the quadrant where both entries are nonnegative.",
    )


LESSON = Lesson(
    place=7,
    question="Why is the factorisation unique?",
    setup="Nonnegative matrix factorisation (NMF) writes P = WWᵀ, where W has a row for each node "
    "and no negative entry. Rotating all the rows leaves WWᵀ as it is, so any rotation that keeps "
    "W nonnegative is a second answer.",
    prediction="Two communities have pure nodes, and no links between them. How far can W turn?",
    choices=("Not at all", "A few degrees", "Up to 45°"),
    answer="Not at all",
    settings=Settings(k=2, n=100, alpha=1, rho=0.5, noise_free=True),
    knobs=(
        slider("angle", "Rotation, in degrees", "Turns every row of W.", ANGLES, 0),
        setting_knob("cross", evenly(0, 0.9, 0.1), 0),
    ),
    task="Rotate W both ways. Then add links between the communities, and rotate again.",
    experiment=experiment,
    source="Theorem 2.2",
    result="When B is diagonal, pure nodes lie on the axes, so any rotation pushes one out of the "
    "grey orthant: the NMF is unique, and its W gives Θ. Links between communities pull the pure "
    "nodes towards each other, which leaves room to turn.",
    formula=r"P = W W^{\top}, \qquad W = \sqrt{\rho}\, \Theta B^{1/2}",
    assumes="B is diagonal with full rank, and every community has a pure node. Swapping the "
    "columns of W does not count as a second answer.",
    claims=(
        Claim(
            "No rotation changes WWᵀ.",
            lambda at: all(at(angle=angle)["change"] < 1e-12 for angle in ANGLES),
        ),
        Claim(
            "With no links between communities, every rotation on the slider makes a row negative.",
            lambda at: all(at(angle=angle)["negative"] > 0 for angle in ANGLES if angle),
        ),
        Claim(
            "With links of 0.5, W is free over 30°: it can turn 14° either way, but not 16°.",
            lambda at: (
                round(at(cross=0.5)["room"]) == 30
                and [at(cross=0.5, angle=angle)["negative"] > 0 for angle in (-16, -14, 14, 16)]
                == [True, False, False, True]
            ),
        ),
    ),
)
