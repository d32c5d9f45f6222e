"""Hubs scale each row of the eigenvectors. Ratios of eigenvectors cancel that scale."""

import numpy as np

from geonmf._support.arrays import Floats
from geonmf.charts.nodes import Nodes, on_simplex, simplex_plot
from geonmf.methods.simplex import in_basis
from geonmf.methods.spectral import leading_eigenpairs
from geonmf.settings import Settings
from geonmf.teaching.exhibit import Exhibit, Reading, buttons, evenly, setting_knob
from geonmf.teaching.lesson import Claim, Lesson, Trial

FAR = 0.2 * np.sqrt(3)  # a fifth of the triangle's side
CORNERS_IN_VIEW = 1.45 * on_simplex(np.eye(3))


def experiment(trial: Trial) -> Exhibit:
    settings, sample = trial.settings, trial.settings.draw()
    network = sample.noise_free() if settings.noise_free else sample.as_graph()
    _, vectors = leading_eigenpairs(network, 3, np.random.default_rng(settings.seed))
    vectors = vectors * np.sign(vectors[:, 0].sum())
    first = np.maximum(vectors[:, :1], 1e-12)

    # For the picture only: find M from the truth, and draw both charts against its triangle.
    factors = np.ones(settings.n) if sample.degree_factors is None else sample.degree_factors
    corners = np.linalg.lstsq(factors[:, None] * sample.memberships, vectors)[0]

    def drawn(rows: Floats, divisor: Floats) -> Floats:
        ratios = np.column_stack([np.ones(len(rows)), rows[:, 1:] / divisor])
        return on_simplex(in_basis(ratios, corners / corners[:, :1]))

    exact = sample.memberships @ corners
    places = drawn(exact, exact[:, :1])
    before, after = drawn(vectors, first.mean()), drawn(vectors, first)
    far = [np.mean(np.linalg.norm(points - places, axis=1) > FAR) for points in (before, after)]

    degrees, nodes = network.degrees, Nodes.of(sample.memberships)
    titles = {
        "Eigenvectors 2 and 3": (before, far[0]),
        "Each divided by eigenvector 1": (after, far[1]),
    }
    return Exhibit(
        {
            title: simplex_plot(
                nodes, points, f"{share:.0%} of the nodes are out of place.", (), CORNERS_IN_VIEW
            )
            for title, (points, share) in titles.items()
        },
        {
            "hub": Reading("Top degree ÷ average", degrees.max() / degrees.mean(), ".1f"),
            "before": Reading("Out of place, before", far[0], ".0%"),
            "after": Reading("Out of place, after", far[1], ".0%"),
        },
        "A node is out of place if it is over a fifth of a side from where its true memberships "
        "put it. The largest hubs may be beyond the edge of the left chart.",
    )


LESSON = Lesson(
    place=9,
    question="Why do hubs bend the simplex?",
    setup="Real networks have hubs. Give each node a factor s that multiplies its chance of every "
    "edge. Two nodes can then have the same memberships and very different degrees.",
    prediction="A hub and a quiet node have the same memberships. Where are their rows of the "
    "eigenvectors?",
    choices=("On the same spot", "On one ray, the hub farther out", "At different corners"),
    answer="On one ray, the hub farther out",
    settings=Settings(n=1200, rho=0.25),
    knobs=(
        setting_knob("hubs", evenly(0, 0.8, 0.1), 0),
        buttons("noise_free", "Eigenvectors of", ("The graph", "P, with no noise")),
    ),
    task="Raise Hubs, and compare the two triangles. Then take the noise away.",
    experiment=experiment,
    source="Mixed-SCORE (Jin, Ke and Luo)",
    result="Node i's whole row is multiplied by s, so the triangle spreads into a cone, and the "
    "longest rows are hubs, not pure nodes. The first eigenvector carries the same s. Dividing by "
    "it cancels s, and the triangle is back.",
    formula=r"V_i = s_i\, \theta_i M \quad\Rightarrow\quad "
    r"\frac{V_{ia}}{V_{i1}} = \frac{\theta_i M_a}{\theta_i M_1}",
    assumes="M is a K × K matrix that all nodes share. The graph is connected, and no hub's chance "
    "of an edge reaches 1. Ratios do not remove the noise of a node with few edges.",
    claims=(
        Claim(
            "With no hubs, under 5% of the nodes are out of place in either chart.",
            lambda at: max(at()["before"], at()["after"]) < 0.05,
        ),
        Claim(
            "With hubs at 0.7, over 25% are out of place before dividing, and under 10% after.",
            lambda at: at(hubs=0.7)["before"] > 0.25 and at(hubs=0.7)["after"] < 0.1,
        ),
        Claim(
            "With no noise, dividing puts every node in its place.",
            lambda at: at(hubs=0.7, noise_free=1)["after"] == 0,
        ),
    ),
    presets={"Hubs": {"hubs": 0.7}},
)
