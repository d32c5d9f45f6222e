"""Prints the CPU time of the Bayes floor, choose_k and the rivals, and the floor's own error.

OMP_NUM_THREADS=1 python benchmarks/judging.py
"""

from dataclasses import replace
from time import process_time

import networkx as nx
import numpy as np

import geonmf
from geonmf.methods import run_method
from geonmf.settings import Settings

RIVALS = ("spacl", "mixed-score", "symnmf")
CASES = [
    {},
    {"alpha": 0.01},
    {"rho": 0.001},
    {"k": 2, "rho": 1},
    {"k": 6, "alpha": 0.17, "rho": 0.4},
    {"k": 12, "alpha": 10, "rho": 1},
    {"k": 12, "alpha": 0.01, "rho": 1},
    {"k": 12, "alpha": 0.01, "rho": 0.05, "cross": 10},
    {"k": 12, "imbalance": 30, "beta_min": 0.01},
    {"n": 100_000, "rho": 0.003},
    {"n": 100_000, "k": 12, "alpha": 0.1, "rho": 0.012},
]


def milliseconds(function, *arguments):
    started = process_time()
    try:
        function(*arguments)
    except geonmf.FitError:
        return "no fit"
    return f"{(process_time() - started) * 1000:,.0f}"


def main():
    print(f"| settings | edges | floor's relative SD | floor | choose_k | {' | '.join(RIVALS)} |")
    print("| --- " * (5 + len(RIVALS)) + "|")
    for case in CASES:
        sample = Settings(**case).draw()
        # The seed of a sample that is already drawn moves only the floor's Monte Carlo.
        floors = [geonmf.bayes_floor(replace(sample, seed=seed)) for seed in range(20)]
        cells = [
            ", ".join(f"{name}={value}" for name, value in case.items()) or "default",
            f"{sample.adjacency.nnz // 2:,}",
            f"{np.std(floors, ddof=1) / np.mean(floors):.1%}",
            milliseconds(geonmf.bayes_floor, sample),
            milliseconds(geonmf.choose_k, sample),
            *(milliseconds(run_method, sample, len(sample.alpha), name) for name in RIVALS),
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
    graph = geonmf.as_graph(nx.powerlaw_cluster_graph(65_000, 4, 0.5, seed=0))
    print(f"\nTimes are in ms. choose_k on {graph}: {milliseconds(geonmf.choose_k, graph)}.")


if __name__ == "__main__":
    main()
