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
        return float(planted[0] / planted[-1])

    return Exhibit(
        {
            "Before dividing by √degree": against(formula, before, truth),
            "After: the embedding X": against(formula, after, truth),
        },
        {
            "before": Reading("Weak ÷ strong, before", weak_over_strong(before), ".2f"),
            "after": Reading("Weak ÷ strong, after", weak_over_strong(after), ".2f"),
            "gap": Reading("Gap to the formula", np.median(np.abs(after / formula - 1)), ".0%"),
        },
        "“Weak ÷ strong” compares the squared lengths of the pure nodes of communities 1 (blue) "
        "and 3 (green). The gap is the median over all nodes, after dividing.",
    )


def against(formula: Floats, measured: Floats, truth: Floats) -> Chart:
    dots = Nodes.of(truth).dots(np.column_stack([formula, measured]), size=5)
    return plot(
        [dots, series("Measured = formula", [0, 2], [0, 2], None)],
        axis("the lemma's formula: 1 is pure", 0.25, 1.05),
        axis("squared length, rescaled", 0, 1.6),
        "Each node's measured squared length against the lemma's formula",
    )


LESSON = Lesson(
    place=3,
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
            "At β_min = 0.4, weak ÷ strong is about 0.4 before dividing (within 0.1).",
            lambda at: abs(at(beta_min=0.4)["before"] - 0.4) < 0.1,
        ),
        Claim(
            "After dividing it is about 1 (within 0.2).",
            lambda at: abs(at(beta_min=0.4)["after"] - 1) < 0.2,
        ),
        Claim(
            "The gap to the formula is under 10% at ρ = 0.9, and over twice as large at ρ = 0.1.",
            lambda at: at(rho=0.9)["gap"] < min(0.1, at(rho=0.1)["gap"] / 2),
        ),
    ),
)
