"""Edges that come in teams are not independent, so intervals that count edges are too narrow."""

from dataclasses import replace

import numpy as np

from geonmf._support.arrays import Floats, Mask
from geonmf.charts.chart import RULE, Chart
from geonmf.charts.nodes import Nodes, ringed
from geonmf.charts.palette import HIGHLIGHT
from geonmf.charts.plots import axis, network_plot, plot
from geonmf.charts.projection import scatter, segments
from geonmf.model.mmsb import Sample
from geonmf.settings import Settings
from geonmf.teaching.exhibit import Exhibit, Reading, buttons, setting_knob
from geonmf.teaching.lesson import Claim, Lesson, Trial, Values

DEGREE = 24  # whatever the teams' size, so that the number of edges gives nothing away
SHOWN = 40  # intervals


def arrange(settings: Settings, _: Values) -> Settings:
    return replace(settings, teams_per_node=DEGREE / (settings.team_size - 1))


def experiment(trial: Trial) -> Exhibit:
    from scipy.special import betaincinv

    sample = trial.settings.draw()
    assert sample.team_counts is not None
    truth, counts = sample.memberships[:, 0], sample.team_counts
    if trial.values["unit"] == 0:
        counts = counts * (trial.settings.team_size - 1)  # a team gives each member this many edges
    # With α = 1 the share is uniform before any count, and Beta(1 + c₁, 1 + c₂) after them.
    low, high = (betaincinv(*(1 + counts.T), tail) for tail in (0.05, 0.95))
    missed = (truth < low) | (truth > high)
    return Exhibit(
        {
            "One node and its neighbours": neighbourhood(sample),
            f"90% intervals for {SHOWN} nodes": intervals(truth, low, high, missed),
        },
        {
            "right": Reading("Intervals that hold the truth", 1 - missed.mean(), ".0%"),
            "width": Reading("Their average width", np.mean(high - low), ".2f"),
        },
        f"A node has about {DEGREE} edges at every size of team. The estimate is even told which "
        "community each edge came from.",
    )


def neighbourhood(sample: Sample) -> Chart:
    import networkx as nx

    centre = np.abs(sample.as_graph().degrees - DEGREE).argmin()
    rows = np.append(centre, sample.adjacency[[centre]].indices)
    graph = nx.from_scipy_sparse_array(sample.adjacency[rows][:, rows])
    places = np.array(list(nx.kamada_kawai_layout(graph).values()))
    dots = Nodes.of(sample.memberships[rows]).dots(places, size=13, opacity=1)
    return network_plot(
        places,
        np.array(graph.edges),
        [dots, ringed(places[:1], "The node", size=22)],
        f"One node, its {len(rows) - 1} neighbours, and the {len(graph.edges)} edges among them.",
    )


def intervals(truth: Floats, low: Floats, high: Floats, missed: Mask) -> Chart:
    rows, x = np.argsort(truth[:SHOWN]), np.arange(SHOWN)
    starts, ends, true = (np.column_stack([x, y[rows]]) for y in (low, high, truth))
    kinds = (("Holds it", ~missed[rows], RULE), ("Misses it", missed[rows], HIGHLIGHT))
    bars = [
        segments(starts[kept], ends[kept], name=name, showlegend=True, line={"color": colour})
        for name, kept, colour in kinds
    ]
    return plot(
        [*bars, scatter(true, name="The truth", hovertemplate="%{y:.2f}<extra></extra>")],
        axis("nodes, by their true share", -1, SHOWN) | {"showticklabels": False},
        axis("share in community 1", -0.02, 1.02),
        f"Of {SHOWN} intervals, {missed[rows].sum()} miss the truth.",
    )


LESSON = Lesson(
    place=10,
    question="Why do teams make a fit too sure?",
    setup="The model tosses a separate coin for each edge. But a paper with five authors joins all "
    "five at once. Here every edge comes from such a team, and each node gets an interval that "
    "should hold its true share 90% of the time.",
    prediction="Teams grow, and each node keeps its number of edges. How often do the intervals "
    "hold the truth?",
    choices=("More often", "Still 90% of the time", "Far less often"),
    answer="Far less often",
    settings=Settings(k=2, alpha=1, pure=0),
    knobs=(
        setting_knob("team_size", (2, 3, 4, 5, 7, 9), 2),
        buttons("unit", "One piece of evidence is", ("An edge", "A team")),
    ),
    task="Make the teams larger, and watch the pink intervals. Then count teams in place of edges.",
    experiment=experiment,
    source="the design effect of a clustered sample",
    result="A team of m gives a node m − 1 edges, but only one draw from its memberships. A fit "
    "that counts edges hears each draw m − 1 times, so its intervals stay narrow while its "
    "estimate gets worse. Counting teams widens them by up to √(m − 1).",
    formula=r"\text{independent draws} = \frac{\text{edges}}{m - 1}",
    assumes="Teams are known here. In a real network they show only as extra triangles.",
    claims=(
        Claim(
            "Teams of 2 are single edges, and 87% to 93% of the intervals hold the truth.",
            lambda at: 0.87 < at()["right"] < 0.93,
        ),
        Claim(
            "With teams of 7, the intervals are no wider (within 0.02), and under 60% hold it.",
            lambda at: (
                at(team_size=7)["right"] < 0.6 and at(team_size=7)["width"] < at()["width"] + 0.02
            ),
        ),
        Claim(
            "Counting teams brings that back to between 87% and 93%.",
            lambda at: 0.87 < at(team_size=7, unit=1)["right"] < 0.93,
        ),
    ),
    arrange=arrange,
    presets={"Teams": {"team_size": 5}},
)
