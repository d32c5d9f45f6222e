"""Hard clustering against mixed membership, on Zachary's karate club as networkx ships it."""

import numpy as np

from geonmf._support.arrays import Floats
from geonmf.charts.chart import Trace
from geonmf.charts.nodes import Nodes, ringed
from geonmf.charts.plots import axis, network_plot, plot, series
from geonmf.methods import run_method
from geonmf.methods.matching import match_columns
from geonmf.settings import Settings
from geonmf.teaching.exhibit import Exhibit, Reading, evenly, slider
from geonmf.teaching.lesson import Claim, Lesson, Trial

TORN = 0.7  # a member's larger share is below this
SIDES = ("Mr. Hi", "Officer")


def experiment(trial: Trial) -> Exhibit:
    import networkx as nx

    club = nx.karate_club_graph()
    adjacency = nx.to_scipy_sparse_array(club, weight=None)
    joined = np.array(
        [[club.nodes[node]["club"] == side for side in SIDES] for node in club], float
    )
    found = run_method(adjacency, 2, "geonmf", trial.settings.seed)
    found = found.reordered(match_columns(found.memberships, joined))

    hard, mixing = np.eye(2)[found.memberships.argmax(axis=1)], trial.values["mixing"]
    shown = (1 - mixing) * hard + mixing * found.memberships
    friends = (adjacency @ joined)[:, 1] / adjacency.sum(axis=1)
    wrong = (hard != joined).any(axis=1)

    def members(points: Floats) -> list[Trace]:
        ring = ringed(points[wrong], "Joined the other side", size=24)
        return [Nodes.of(shown).dots(points, size=15, opacity=1), ring]

    places = np.array(list(nx.kamada_kawai_layout(club, weight=None).values()))[:, ::-1]
    description = "The club's friendships, with each member coloured by the estimate."
    drawing = network_plot(places, np.array(club.edges), members(places), description)
    against = plot(
        [
            series("Estimate = share of friends", [0, 1], [0, 1], None),
            *members(np.column_stack([friends, shown[:, 1]])),
        ],
        axis("friends who joined the officer", -0.05, 1.05),
        axis("estimated share with the officer", -0.08, 1.08),
        "Each member's estimated membership against the share of their friends on that side.",
    )
    return Exhibit(
        {
            "The club · blue: instructor, orange: officer": drawing,
            "The estimate against what happened": against,
        },
        {
            "wrong": Reading("Members misplaced", wrong.sum(), ".0f"),
            "sure": Reading("How sure of that mistake", shown[wrong].max(initial=0), ".0%"),
            "torn": Reading("Members shown as torn", np.sum(shown.max(axis=1) < TORN), ".0f"),
        },
        "GeoNMF saw the friendships, but not who joined which side. A torn member has under "
        f"{TORN:.0%} on either side. The data are from Zachary (1977).",
    )


LESSON = Lesson(
    place=1,
    question="Why mixed at all?",
    setup="A real karate club of 34 members split in two, between its instructor and its officer. "
    "Hard clustering of their friendships gives each member one side. Mixed membership gives "
    "shares.",
    prediction="What do the shares tell you that the sides do not?",
    choices=("Nothing: they are noise", "Who is torn between the sides", "Who has most friends"),
    answer="Who is torn between the sides",
    settings=Settings(k=2, n=34, alpha=0.1, rho=0.27),
    knobs=(
        slider(
            "mixing",
            "From hard (0) to mixed (1)",
            "At 0, each member is put wholly on the side of their larger share.",
            evenly(0, 1, 0.1),
            0,
        ),
    ),
    task="Slide from hard to mixed, and watch the members who stand between the two camps.",
    experiment=experiment,
    source="an illustration, with no theorem",
    result="Hard clustering is the special case where every node is pure. It gets nearly "
    "everyone's side right, but is just as sure of its mistake. The shares follow how each "
    "member's friends divided, and so they show where the call is close.",
    assumes="Two communities, and friendships without weights. One small network illustrates the "
    "idea; it proves nothing.",
    claims=(
        Claim("Hard clustering puts one member on the wrong side.", lambda at: at()["wrong"] == 1),
        Claim(
            "That member's share on the wrong side is 100% when hard, but under 70% when mixed.",
            lambda at: at()["sure"] == 1 and at(mixing=1)["sure"] < 0.7,
        ),
        Claim(
            "Hard clustering shows nobody as torn. The shares show three members or more.",
            lambda at: at()["torn"] == 0 and at(mixing=1)["torn"] >= 3,
        ),
    ),
    simulated=False,
    opens="one like it",
)
