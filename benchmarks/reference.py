"""Loads the reference regimes and labelled networks from a folder given on the command line."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import geonmf

TOLERANCE = 0.001  # a small α puts many true values at 1e-20, which no interval needs to resolve


class Labelled(NamedTuple):
    name: str
    figures: Any  # its row of the table
    graph: geonmf.Graph
    known: np.ndarray  # the rows that have a truth
    truth: np.ndarray


def regimes(folder, table="regimes.csv"):
    """The rows of regimes.csv, hubs.csv or teams.csv."""
    return list(pd.read_csv(folder / table).itertuples())


def draw(regime, seed):
    hubs = getattr(regime, "hubs", 0)
    if hasattr(regime, "team_size"):
        teams = {"teams_per_node": regime.teams_per_node, "team_size": regime.team_size}
        return geonmf.simulate(
            regime.n, regime.k, alpha=regime.alpha, seed=seed, hubs=hubs, **teams
        )
    alpha = np.array(regime.alpha.split(), dtype=float)
    block = np.full((len(alpha), len(alpha)), float(regime.off_diagonal))
    np.fill_diagonal(block, np.array(regime.diagonal.split(), dtype=float))
    return geonmf.simulate(regime.n, len(alpha), regime.rho, alpha, block, seed=seed, hubs=hubs)


def networks(folder, table="networks.csv"):
    """Each network that networks.csv or peers.csv lists."""
    return [network(folder, row.network, row) for row in pd.read_csv(folder / table).itertuples()]


def network(folder, name, figures=None, two_mode=False):
    graph = geonmf.read_graph(folder / "networks" / name / "edges.csv", two_mode=two_mode)
    table = pd.read_csv(folder / "networks" / name / "truth.csv", dtype={"node": str})
    truth = table.pivot_table("weight", "node", "community", fill_value=0)
    labelled = np.count_nonzero(graph.sides == 0) if two_mode else len(graph.nodes)
    names = graph.given_names if two_mode else graph.nodes
    known = pd.Index(map(str, names[:labelled])).get_indexer(truth.index)
    assert known.min() >= 0
    return Labelled(name, figures, graph, known, truth.div(truth.sum(axis=1), axis=0).to_numpy())


def ami(fit, labelled):
    """The adjusted mutual information of the labels and the main communities."""
    from sklearn.metrics import adjusted_mutual_info_score

    main = getattr(fit, "memberships", fit)[labelled.known].argmax(axis=1)
    return adjusted_mutual_info_score(labelled.truth.argmax(axis=1), main)


def folder_from(argument):
    """The folder that holds regimes.csv: the one given, or its accuracy/."""
    folder = Path(argument)
    folder = folder / "accuracy" if (folder / "accuracy").is_dir() else folder
    if not (folder / "regimes.csv").exists():
        print(f"Skipped: {folder} has no regimes.csv.")
        raise SystemExit
    return folder


def print_table(title, frame):
    """As Markdown, with three decimals."""

    def cell(value):
        if isinstance(value, float):
            return "–" if np.isnan(value) else f"{value:.3f}"
        return str(value)

    lines = [[frame.index.name or "", *frame.columns], ["---"] * (1 + frame.shape[1])]
    lines += [list(map(cell, row)) for row in frame.itertuples()]
    print(f"\n### {title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)


def coverage(fit, truth):
    """The share of the true memberships that their 90% intervals hold."""
    low, high = fit.reordered(geonmf.match_columns(fit.memberships, truth)).intervals(0.9)
    return np.mean((low - TOLERANCE <= truth) & (truth <= high + TOLERANCE))
