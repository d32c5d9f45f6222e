"""Prints every method's accuracy on simulated graphs, as Markdown tables.

python benchmarks/accuracy.py FOLDER [--methods geonmf refined] [--draws 10]

FOLDER holds regimes.csv, hubs.csv and teams.csv, or has them under accuracy/.
"""

import argparse

import networkx as nx
import numpy as np
import pandas as pd
import reference

import geonmf
from geonmf.methods import run_method

GIVEN = {"floor_error": "floor", "oracle_error": "oracle", "authors_error": "authors"}


def measure(regime, seed, methods):
    """One draw. A method's column holds its error, or NaN if it had no answer."""
    sample = reference.draw(regime, seed)
    truth, k = sample.memberships, len(sample.alpha)
    row = {label: getattr(regime, name) for name, label in GIVEN.items() if hasattr(regime, name)}
    if "floor" in row:
        row["bayes_floor"] = geonmf.bayes_floor(sample)
    row["right K"] = float(geonmf.choose_k(sample).k == k)
    for method in methods:
        try:
            fit = run_method(sample, k, method, seed)
        except geonmf.FitError:
            row[method] = np.nan
            continue
        row[method] = geonmf.recovery_error(fit.memberships, truth)
        if method == "refined":
            row["held"] = reference.coverage(fit, truth)
    return {"regime": regime.regime, **row}


def noise(kind, seed, n=2000, degree=10):
    if kind == "Barabási–Albert":
        return nx.barabasi_albert_graph(n, degree // 2, seed)
    weights = 1 + np.random.default_rng(seed).pareto(1.1, n) * (kind != "even degrees")
    return nx.expected_degree_graph(weights * degree / weights.mean(), seed, selfloops=False)


def measure_noise(kind, seed):
    graph = geonmf.as_graph(noise(kind, seed))
    doubted = not run_method(graph, 3, seed=seed).corners_found
    return {"noise": kind, "K = 1": geonmf.choose_k(graph).k == 1, "fit at K = 3 doubted": doubted}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=reference.folder_from)
    parser.add_argument("--methods", nargs="+", choices=geonmf.METHODS, default=[*geonmf.METHODS])
    parser.add_argument("--draws", type=int, default=10)
    options, ratios = parser.parse_args(), {}
    for table in ("regimes.csv", "hubs.csv", "teams.csv"):
        rows = [
            measure(regime, seed, options.methods)
            for regime in reference.regimes(options.folder, table)
            for seed in range(options.draws)
        ]
        means = pd.DataFrame(rows).groupby("regime", sort=False).mean()
        reference.print_table(f"{table}: the mean of {options.draws} draws", means)
        if "refined" in means:
            ratios[table] = means["refined"] / means.iloc[:, 0]
    if ratios:
        ratios["regimes and hubs"] = pd.concat([ratios["regimes.csv"], ratios["hubs.csv"]])
        spans = {name: (x.min(), np.exp(np.log(x).mean()), x.max()) for name, x in ratios.items()}
        summary = pd.DataFrame(spans, ["least", "geometric mean", "most"]).T
        reference.print_table("refined over the floor, or the oracle", summary)
    kinds = ("even degrees", "Chung–Lu, exponent 2.1", "Barabási–Albert")
    rows = [measure_noise(kind, seed) for kind in kinds for seed in range(options.draws)]
    reference.print_table(f"Noise, of {options.draws}", pd.DataFrame(rows).groupby("noise").sum())


if __name__ == "__main__":
    main()
