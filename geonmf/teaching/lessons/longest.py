"""Lemma 4.1: the length of an embedded row, measured against its formula."""

import numpy as np

from geonmf._support.arrays import Floats
from geonmf.charts.chart import Chart
from geonmf.charts.nodes import Nodes
from geonmf.charts.plots import axis, plot, series
from geonmf.methods.geonmf import degree_scaled
from geonmf.methods.simplex import squared_norms
from geonmf.settings import Settings
from geonmf.teaching.exhibit import Exhibit, Reading, evenly, setting_knob
from geonmf.teaching.lesson import Claim, Lesson, Trial
from geonmf.teaching.stages import Stages

ABOUT = 0.12  # how near to equal two lengths must be to count as “about as long”


def experiment(trial: Trial) -> Exhibit:
    settings = trial.settings
    sample = settings.draw()
    embedded, truth, k = Stages(settings, sample).embeddings[0], sample.memberships, settings.k
    strengths = np.diag(sample.block)
    formula = (truth**2 @ strengths) / (truth @ strengths)
    before = squared_norms(degree_scaled(embedded)) / sample.rho
    after = squared_norms(embedded.embedding) * settings.n / k

    def weak_over_strong(squares: Floats) -> float:
        planted = squares[: settings.pure * k].reshape(-1, k).mean(axis=0)
        return float(np.sqrt(planted[0] / planted[-1]))

    ratio = weak_over_strong(after)
    remark = (
        "The lengths are those of community 1's pure nodes (blue), as a part of community 3's "
        "(green). The charts show squared lengths."
    )
    if abs(ratio - 1) > ABOUT:
        edges = embedded.degrees[: settings.pure * k : k].mean()
        remark = (
            f"The lemma does not hold here. Blue's pure nodes have only about {edges:.0f} edges, "
            "so noise swamps their eigenvector. It needs large degrees: raise ρ or β_min."
        )

    return Exhibit(
        {
            "Before dividing by √degree": against(formula, before, truth),
            "After: the embedding X": against(formula, after, truth),
        },
        {
            "before": Reading("Blue's length, before", weak_over_strong(before), ".0%"),
            "after": Reading("Blue's length, after", ratio, ".0%"),
            "gap": Reading("Formula is off by", np.median(np.abs(after / formula - 1)), ".0%"),
        },
        remark,
    )


def against(formula: Floats, measured: Floats, truth: Floats) -> Chart:
    dots = Nodes.of(truth).dots(np.column_stack([formula, measured]), size=5)
    return plot(
        [dots, series("Measured = formula", [0, 2], [0, 2], None)],
        axis("the lemma's formula: 1 is pure", 0.25, 1.05),
        axis("squared length, rescaled", 0, 1.6),
        "Each node's measured squared length against the lemma's formula.",
    )


LESSON = Lesson(
    place=4,
    question="Why are pure nodes the longest?",
    setup="GeoNMF looks for pure nodes among the longest rows of its embedding, with one threshold "
    "for all communities. But the members of a weak community have fewer edges.",
    prediction="After dividing by √degree, how long are a weak community's pure nodes?",
    choices=("Shorter than a strong one's", "About as long", "Much longer"),
    answer="About as long",
    settings=Settings(n=900, pure=30),
    knobs=(
        setting_knob("beta_min", evenly(0.2, 1, 0.05), 1),
        setting_knob("rho", (0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9), 0.6),
    ),
    task="Weaken community 1 by lowering β_min, and follow its blue dots in both charts. Then "
    "change the noise with ρ.",
    experiment=experiment,
    source="Lemma 4.1",
    result="A share is at most 1, so θ² ≤ θ, and the fraction below is at most 1. It is 1 only "
    "when every share is 0 or 1, which is a pure node. The strength β then cancels, because the "
    "degree supplies the denominator.",
    formula=r"\lVert X_i \rVert^2 \approx \frac{K}{n} \cdot "
    r"\frac{\sum_a \theta_{ia}^2 \beta_a}{\sum_a \theta_{ia} \beta_a}",
    assumes="B is diagonal, the communities are equal in size, and degrees are large. In the "
    "paper's split form the factor is 2K/n.",
    claims=(
        Claim(
            "At β_min = 0.4, blue's length before dividing is √0.4, or 63% (within 8 points).",
            lambda at: abs(at(beta_min=0.4)["before"] - 0.63) < 0.08,
        ),
        Claim(
            "After dividing it is about 100% (within 12 points).",
            lambda at: abs(at(beta_min=0.4)["after"] - 1) < ABOUT,
        ),
        Claim(
            "The formula is off by under 10% at ρ = 0.9, and by over twice as much at ρ = 0.1.",
            lambda at: at(rho=0.9)["gap"] < min(0.1, at(rho=0.1)["gap"] / 2),
        ),
    ),
)
