"""Prints accuracy and time on real networks, beside Leiden, guessing and scikit-learn.

python benchmarks/real_networks.py FOLDER [--runs 5]

FOLDER holds peers.csv, networks.csv and networks/, or has them under accuracy/.
"""

import argparse
import timeit
import warnings
from time import perf_counter

import igraph
import numpy as np
import pandas as pd
import reference
from scipy.sparse import csr_array, triu
from sklearn.decomposition import NMF, LatentDirichletAllocation

import geonmf
from geonmf.methods import run_method

RIVALS = {
    "NMF": lambda k: NMF(k, beta_loss="kullback-leibler", solver="mu", random_state=0),
    "LDA": lambda k: LatentDirichletAllocation(k, random_state=0),
}


def error(fit, row):
    return geonmf.recovery_error(fit.memberships[row.known], row.truth)


def peers(row, seed):
    k = geonmf.choose_k(row.graph, seed=seed).k
    chosen, told = (run_method(row.graph, each, seed=seed) for each in (k, row.figures.k))
    return {
        "groups": row.figures.k,
        "choose_k": k,
        "AMI": reference.ami(chosen, row),
        "Leiden": row.figures.leiden_ami,
        "AMI, told K": reference.ami(told, row),
        "Leiden, told K": row.figures.leiden_k_ami,
        "error, told K": error(told, row),
        "Leiden's error": row.figures.leiden_k_error,
        "guessing": row.figures.guessing_error,
    }


def overlapping(row, seed):
    fit = run_method(row.graph, row.figures.k, seed=seed)
    return {
        "error": error(fit, row),
        "guessing": geonmf.guessing_error(row.truth),
        "authors' error": row.figures.authors_error,
        "rank correlation": geonmf.rank_correlation(fit.memberships[row.known], row.truth),
        "authors'": row.figures.authors_rank_correlation,
    }


def tabulate(title, rows, measure, runs):
    results = [{"network": row.name, **measure(row, seed)} for row in rows for seed in range(runs)]
    means = pd.DataFrame(results).groupby("network", sort=False).mean()
    means.loc["mean"] = means.mean()
    reference.print_table(title, means)


def timed(work):
    started = perf_counter()
    return work(), perf_counter() - started


def two_modes(folder):
    cora = reference.network(folder, "cora_words", two_mode=True)
    rows = np.count_nonzero(cora.graph.sides == 0)
    table, results = cora.graph.adjacency[:rows, rows:], {}
    random = np.random.default_rng(0)
    truth, words = random.dirichlet([0.2] * 4, 1500), random.dirichlet([0.2] * 4, 800)
    simulated = csr_array(random.random((1500, 800)) < 0.2 * truth @ words.T).astype(float)
    methods = {"refined": lambda x, k: run_method(x, k).memberships[: x.shape[0]]}
    methods |= {
        name: lambda x, k, make=make: make(k).fit_transform(x) for name, make in RIVALS.items()
    }
    for name, method in methods.items():
        found = method(simulated, 4)
        shares = found / found.sum(axis=1, keepdims=True)
        papers, seconds = timed(lambda method=method: method(table, 7))
        results[name] = reference.ami(papers, cora), seconds, geonmf.recovery_error(shares, truth)
    columns = ["AMI on cora_words", "seconds", "error on a simulated table"]
    reference.print_table("Two modes", pd.DataFrame(results, columns).T)


def time_beside_leiden(graph):
    edges = triu(graph.adjacency)
    same = igraph.Graph(
        len(graph.nodes), list(zip(edges.row.tolist(), edges.col.tolist(), strict=True))
    )
    leiden = np.median(timeit.repeat(lambda: same.community_leiden("modularity"), number=1))
    ours = np.median(
        timeit.repeat(lambda: run_method(graph, geonmf.choose_k(graph).k).intervals(), number=1)
    )
    print(f"\n{graph!r}: choose_k, fit and intervals take {ours:.2f} s.")
    print(f"That is {ours / leiden:.1f} times one run of Leiden, which takes {leiden:.2f} s.")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=reference.folder_from)
    parser.add_argument("--runs", type=int, default=5, help="seeds on each network")
    options = parser.parse_args()
    warnings.filterwarnings("ignore", module="sklearn")
    tabulate(
        "One label a node", reference.networks(options.folder, "peers.csv"), peers, options.runs
    )
    mixed = [row for row in reference.networks(options.folder) if row.figures.truth == "mixed"]
    tabulate("Overlapping labels", mixed, overlapping, options.runs)
    two_modes(options.folder)
    time_beside_leiden(max((row.graph for row in mixed), key=lambda graph: graph.edge_count))


if __name__ == "__main__":
    main()
