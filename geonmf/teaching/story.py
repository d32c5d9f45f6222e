"""The model's own story: for each pair, two roles and a coin. On average, that gives P.

Airoldi, Blei, Fienberg and Xing, "Mixed Membership Stochastic Blockmodels", JMLR 2008.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from geonmf._support.arrays import Floats, Indices, Mask
from geonmf.charts.nodes import on_simplex
from geonmf.charts.story import coin_chart, pie_network, share_chart
from geonmf.settings import Settings
from geonmf.teaching.exhibit import Exhibit, Reading, slider

TITLE = "Watch a graph being made"
TEXT = (
    "Each node is a pie of shares θ in three communities. For one pair at a time, each node takes "
    "a **role** z at random from its shares. The two roles pick a cell of B, and a coin with that "
    "chance decides the edge."
)
FORMULA = (
    r"\begin{array}{c} z \sim \theta_i, \;\; z' \sim \theta_j, \;\; "
    r"A_{ij} \sim \operatorname{Bernoulli}(\rho B_{z z'}) \\ "
    r"\Rightarrow \quad P_{ij} = \rho\, \theta_i B \theta_j^{\top} \end{array}"
)
SOURCE = (
    "This is the MMSB of Airoldi, Blei, Fienberg and Xing, *Mixed Membership Stochastic "
    "Blockmodels* (JMLR 2008)."
)
SECONDS_PER_MOMENT = 0.7

NODES = 12
PAIRS = NODES * (NODES - 1) // 2
SLOW_PAIRS = 5  # the first ones, whose roles, cell and coin each get a moment
REPEATS = (2, 3, 5, 10, 30, 100, 300, 1000, 10_000)


class Moment(NamedTuple):
    """How far the story has got: the pairs begun, the last one's part, and the graphs drawn."""

    pairs: int
    part: Literal["roles", "cell", "coin"] | None = None
    graphs: int = 1


MOMENTS = (
    Moment(0),
    *(Moment(i + 1, part) for i in range(SLOW_PAIRS) for part in ("roles", "cell", "coin")),
    *(Moment(i + 1, "coin") for i in range(SLOW_PAIRS, PAIRS)),
    *(Moment(PAIRS, graphs=graphs) for graphs in (1, *REPEATS)),
)
FINISHED = MOMENTS.index(Moment(PAIRS))  # the first graph is whole
MOMENT = slider("moment", "Moment", "How far the story has got.", tuple(range(len(MOMENTS))), 0)


@dataclass(frozen=True, eq=False)
class Draws:
    """Many graphs on the same nodes, each drawn by roles and coins.

    Attributes
    ----------
    memberships : (n, K) array
        Θ.
    rates : (K, K) array
        ρB.
    pairs : (pairs, 2) array
        Each i < j, in the order of their turns.
    roles : (pairs, 2) array
        The roles in the first graph.
    heads : (graphs, pairs) array of bool
        Each pair's coin in each graph.
    """

    memberships: Floats
    rates: Floats
    pairs: Indices
    roles: Indices
    heads: Mask

    @property
    def chances(self) -> Floats:
        """Each pair's entry of P."""
        first, second = self.memberships[self.pairs.T]
        return np.vecdot(first @ self.rates, second)


@lru_cache(maxsize=16)
def draw_graphs(seed: int) -> Draws:
    """Follow the story for every pair of every graph."""
    sample = Settings(n=NODES, rho=0.9, alpha=0.4, cross=1 / 9, seed=seed).draw()
    x, y = on_simplex(sample.memberships).T
    memberships = sample.memberships[np.argsort(np.arctan2(y, x))]  # like nodes side by side
    rates, random = sample.rho * sample.block, np.random.default_rng(seed)
    pairs = random.permutation(np.column_stack(np.triu_indices(NODES, 1)))

    # A role is the slice of its node's pie that a uniform number falls in.
    slice_ends = memberships.cumsum(axis=1)[:, :-1]
    roles = (random.random((REPEATS[-1], PAIRS, 2, 1)) > slice_ends[pairs]).sum(axis=3)
    heads = random.random((REPEATS[-1], PAIRS)) < rates[roles[..., 0], roles[..., 1]]
    return Draws(memberships, rates, pairs, roles[0].copy(), heads)


def story(position: int, seed: int = 0) -> Exhibit:
    """The pictures and words at this position in `MOMENTS`."""
    draws, moment = draw_graphs(seed), MOMENTS[position]
    decided = moment.pairs - (moment.part in ("roles", "cell"))
    heads, chances = draws.heads[: moment.graphs, :decided], draws.chances[:decided]
    edges, shares = draws.pairs[:decided][heads[-1]], heads.mean(axis=0)
    pair, (role, other_role) = draws.pairs[moment.pairs - 1], draws.roles[moment.pairs - 1].tolist()
    roles = dict(zip(pair.tolist(), (role, other_role), strict=True)) if moment.part else {}
    cell = (role, other_role) if moment.part in ("cell", "coin") else None
    coin = bool(heads[0, -1]) if moment.part == "coin" else None
    readings = {
        "pairs": Reading(f"Pairs, of {PAIRS}", decided, ".0f"),
        "edges": Reading("Edges", len(edges), ".0f"),
        "graphs": Reading("Graphs", moment.graphs, ",.0f"),
    }
    if position >= FINISHED:
        readings["miss"] = Reading("Counts miss P by", np.abs(shares - chances).mean(), ".1%")
    words = _narration(draws, moment)
    return Exhibit(
        {
            "The graph · a ring shows a role": pie_network(draws.memberships, edges, roles, words),
            "The chance of heads · ρB": coin_chart(draws.rates, cell, coin),
            "The counts · a dot for each pair": share_chart(
                chances, shares, f"How often each of {decided} pairs had an edge, against its P."
            ),
        },
        readings,
        words,
    )


def _narration(draws: Draws, moment: Moment) -> str:
    if moment.pairs == 0:
        return f"{NODES} nodes, and no edges yet. Press Step for the first pair."
    if moment.part is None and moment.graphs == 1:
        return "The graph is finished. Each pair has an edge or has none, which says little of P."
    if moment.part is None:
        return (
            f"The same nodes, with new roles and coins, {moment.graphs:,} times. The share of "
            "graphs in which a pair has an edge settles on its P."
        )
    turn = moment.pairs - 1
    (i, j), (a, b) = draws.pairs[turn], draws.roles[turn]
    sentences = [
        f"Node {i + 1} takes role {a + 1} (chance {draws.memberships[i, a]:.0%}), and node {j + 1} "
        f"takes role {b + 1} ({draws.memberships[j, b]:.0%}).",
        f"For those roles, the chance of heads is {draws.rates[a, b]:.0%}.",
        "Heads: an edge." if draws.heads[0, turn] else "Tails: no edge.",
    ]
    return " ".join(sentences[: ("roles", "cell", "coin").index(moment.part) + 1])
