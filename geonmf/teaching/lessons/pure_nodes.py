"""Theorem 2.1: without pure nodes, different models have the same P."""

import numpy as np

from geonmf.charts.nodes import Nodes, on_simplex, ringed, simplex_plot
from geonmf.charts.plots import matrix_chart
from geonmf.charts.view import node_order
from geonmf.evaluate.scores import recovery_error
from geonmf.methods.simplex import split_rates
from geonmf.settings import Settings
from geonmf.teaching.exhibit import Exhibit, Reading, buttons, evenly, slider
from geonmf.teaching.lesson import Claim, Lesson, Trial


def experiment(trial: Trial) -> Exhibit:
    sample, stretch = trial.settings.draw(), trial.values["stretch"]
    truth = sample.memberships[node_order(sample.memberships)]
    k = truth.shape[1]
    mixing = (1 + stretch) * np.eye(k) - stretch / k  # M: its rows sum to 1, so those of ΘM do
    inverse = np.linalg.inv(mixing)
    stretched = truth @ mixing
    block, rho = split_rates(sample.rho * inverse @ sample.block @ inverse.T)
    chances = rho * stretched @ block @ stretched.T
    change = np.abs(chances - sample.rho * truth @ sample.block @ truth.T).max()

    points, outside = on_simplex(stretched), stretched.min(axis=1) < -1e-12
    marks = [ringed(points[outside], "A share is negative")] * bool(outside.any())
    in_view = 1.15 * points[outside] if outside.any() else None
    if outside.any():
        remark = "Not a model: the ringed nodes would need negative shares."
    elif stretch:
        remark = "A different model with the same P. No graph could tell it from the first."
    else:
        remark = "This is the model that you start from."
    return Exhibit(
        {
            "Memberships Θ": simplex_plot(
                Nodes.of(truth),
                points,
                f"The memberships, with {outside.sum()} nodes outside the triangle.",
                marks,
                in_view,
            ),
            "Links B": matrix_chart(
                block, (0, 1), "The matrix B, which makes up for the stretch.", "community"
            ),
            "Edge chances P": matrix_chart(
                chances,
                np.quantile(chances, [0.01, 0.99]),
                "The matrix P, which no stretch changes.",
            ),
        },
        {
            "moved": Reading("Memberships moved by", recovery_error(stretched, truth), ".0%"),
            "change": Reading("Edge chances moved by", change, ".0%"),
            "outside": Reading("Nodes outside", outside.sum(), ".0f"),
        },
        remark,
        watched=2,
    )


LESSON = Lesson(
    place=2,
    question="Why pure nodes?",
    setup="In this model every node is well mixed, and none is pure. Suppose that you knew its "
    "edge chances P exactly, with no noise at all.",
    prediction="Could you work out the memberships Θ from P?",
    choices=("Yes, exactly", "Yes, up to relabelling", "No"),
    answer="No",
    settings=Settings(n=150, alpha=12, rho=0.5, noise_free=True),
    knobs=(
        slider("stretch", "Stretch", "How far Θ is pulled from the centre.", evenly(0, 1, 0.05), 0),
        buttons("pure", "Pure nodes", ("None", "One in each community")),
    ),
    task="Stretch the memberships, while B changes to make up for it, and watch P. Then plant a "
    "pure node in each community.",
    experiment=experiment,
    source="Theorem 2.1",
    result="Without pure nodes, “very mixed nodes in separate communities” looks just like “less "
    "mixed nodes in linked communities”. Pure nodes already touch the corners, so no stretch is "
    "possible. Only one model with pure nodes fits P, apart from the order of its communities.",
    formula=r"\Theta B \Theta^{\top} = (\Theta M)\,(M^{-1} B M^{-\top})\,(\Theta M)^{\top}",
    assumes="Every community has a pure node, and B has full rank.",
    claims=(
        Claim(
            "No stretch changes P.",
            lambda at: all(at(stretch=stretch)["change"] < 1e-12 for stretch in evenly(0, 1, 0.05)),
        ),
        Claim(
            "With no pure nodes, a stretch of 0.3 changes Θ by over 5% and leaves no node outside.",
            lambda at: at(stretch=0.3)["moved"] > 0.05 and at(stretch=0.3)["outside"] == 0,
        ),
        Claim(
            "With pure nodes, the smallest stretch pushes all three of them outside.",
            lambda at: at(stretch=0.05, pure=1)["outside"] == 3,
        ),
    ),
    presets={"No pure nodes": {}},
)
