"""Loads the reference regimes and labelled networks from a folder given on the command line."""

import numpy as np
import pandas as pd

import geonmf
from geonmf.graph.conversion import from_edges


def regimes(folder):
    """The rows of regimes.csv."""
    return list(pd.read_csv(folder / "regimes.csv").itertuples())


def draw(regime, seed):
    alpha = np.array(regime.alpha.split(), dtype=float)
    block = np.full((len(alpha), len(alpha)), float(regime.off_diagonal))
    np.fill_diagonal(block, np.array(regime.diagonal.split(), dtype=float))
    return geonmf.simulate(regime.n, len(alpha), regime.rho, alpha, block, seed=seed)


def networks(folder):
    """For each row of networks.csv: the row, the graph, the nodes with a truth, and that truth."""
    for row in pd.read_csv(folder / "networks.csv").itertuples():
        edges = pd.read_csv(folder / "networks" / row.network / "edges.csv")
        ends, nodes = pd.factorize(edges.to_numpy().ravel())
        graph = from_edges(ends[::2], ends[1::2], None, nodes.tolist())
        table = pd.read_csv(folder / "networks" / row.network / "truth.csv")
        truth = table.pivot_table("weight", "node", "community", fill_value=0)
        known = pd.Index(nodes).get_indexer(truth.index)
        yield row, graph, known, truth.div(truth.sum(axis=1), axis=0).to_numpy()
