"""Prints the accuracy of every method, the Bayes floor and choose_k as Markdown tables.

python benchmarks/accuracy.py FOLDER [--methods geonmf refined] [--draws 10] [--runs 3]

FOLDER holds regimes.csv, networks.csv and networks/, or has them under accuracy/.
"""

import argparse
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import reference

import geonmf

ACCEPTED_K = {"karate": [2], "polblogs": [2], "football": [10, 11, 12]}
NOISE_NODES = 2000
NOISE_DEGREES = (3, 10, 100)


def attempt(graph, k, method, seed):
    try:
        return geonmf.fit(graph, k, method, seed)
    except geonmf.FitError:
        return None


def coverage(fit, truth):
    low, high = fit.reordered(geonmf.match_columns(fit.memberships, truth)).intervals(0.9)
    return np.mean((low - 0.001 <= truth) & (truth <= high + 0.001))


def measure_regimes(folder, methods, draws):
    """A row for each draw. A method's column holds its error, or NaN if it had no answer."""
    rows = []
    for regime in reference.regimes(folder):
        for seed in range(draws):
            sample = reference.draw(regime, seed)
            truth, k = sample.memberships, len(sample.alpha)
            row = {
                "name": regime.regime,
                "reference floor": regime.floor_error,
                "bayes_floor": geonmf.bayes_floor(sample),
                "authors": regime.authors_error,
                "right K": geonmf.choose_k(sample).k == k,
            }
            for method in methods:
                fit = attempt(sample, k, method, seed)
                row[method] = geonmf.recovery_error(fit.memberships, truth) if fit else np.nan
                if method == "refined":
                    row["coverage"] = coverage(fit, truth) if fit else np.nan
            rows.append(row)
    return pd.DataFrame(rows).set_index("name")


def measure_networks(folder, methods, runs):
    """Errors and rank correlations with a row for each run, and the K chosen for each network."""
    errors, correlations, choices = [], [], []
    for network, graph, known, truth in reference.networks(folder):
        label = {"name": network.network, "truth": network.truth}
        choice = geonmf.choose_k(graph)
        others = ", ".join(map(str, choice.runners_up))
        choices.append({**label, "groups": network.k, "choose_k": choice.k, "runners-up": others})
        for seed in range(runs):
            fits = {method: attempt(graph, network.k, method, seed) for method in methods}
            for rows, measure, authors in (
                (errors, geonmf.recovery_error, network.authors_error),
                (correlations, geonmf.rank_correlation, network.authors_rank_correlation),
            ):
                scores = {
                    method: measure(fit.memberships[known], truth) if fit else np.nan
                    for method, fit in fits.items()
                }
                rows.append({**label, "authors": authors, **scores})
    return [pd.DataFrame(rows).set_index("name") for rows in (errors, correlations, choices)]


def measure_noise(draws):
    """How often choose_k finds one community in graphs that have no more."""
    rows = []
    for degree in NOISE_DEGREES:
        for seed in range(draws):
            even = geonmf.simulate(NOISE_NODES, 1, degree / NOISE_NODES, seed=seed)
            # Expected degrees on a power law, cut off before any pair's chance reaches 1.
            pulls = 1 + np.random.default_rng(seed).pareto(2, NOISE_NODES)
            pulls = np.minimum(pulls * degree / 2, 0.9 * np.sqrt(degree * NOISE_NODES))
            hubs = nx.expected_degree_graph(pulls.tolist(), seed, selfloops=False)
            for kind, graph in (("even degrees", even), ("hubs", hubs)):
                one = geonmf.choose_k(graph).k == 1
                rows.append({"name": f"{kind}, mean about {degree}", "K = 1": one})
    return pd.DataFrame(rows).set_index("name")


def summarised(runs):
    """One run's worth of text: the mean of the runs that gave an answer, and how many did not."""
    if runs.dtype == bool:
        return f"{runs.sum()} of {len(runs)}"
    if runs.dtype.kind != "f":
        return str(runs.iloc[0])
    failed = runs.isna().sum()
    mean = "–" if failed == len(runs) else f"{runs.mean():.3f}"
    return f"{mean} ({failed} failed)" if failed else mean


def print_table(title, first, frame):
    lines = [[first, *frame.columns], ["---"] * (1 + frame.shape[1])]
    for name, runs in frame.groupby("name", sort=False):
        lines.append([name, *(summarised(runs[column]) for column in frame)])
    print(f"\n### {title}\n")
    print("\n".join(f"| {' | '.join(line)} |" for line in lines), flush=True)


def means(frame):
    """Each row's means. One failure makes a mean NaN, which meets no target."""
    return frame.select_dtypes("number").groupby("name", sort=False).mean(skipna=False)


def overall(values, low=-np.inf, high=np.inf):
    return f"{values:.3f}", low <= values <= high


def on_every_row(values, low=-np.inf, high=np.inf):
    missed = values[~values.between(low, high)]
    misses = ", ".join(f"{name} {value:.3f}" for name, value in missed.fillna(np.inf).items())
    text = f"{values.min():.3f} to {values.max():.3f}" + (f"; out: {misses}" if misses else "")
    return text.replace(" inf", " (failed)"), missed.empty


def refined_targets(regimes, errors, correlations):
    over_floor = regimes["refined"] / regimes["reference floor"]
    mixed = means(correlations[correlations["truth"] == "mixed"])
    disjoint = means(errors[errors["truth"] == "disjoint"])
    return {
        "error over the floor, each regime ≤ 1.15": on_every_row(over_floor, high=1.15),
        "error over the floor, geometric mean ≤ 1.08": overall(
            np.exp(np.log(over_floor).mean(skipna=False)), high=1.08
        ),
        "mean rank correlation over the authors', mixed networks ≥ 1.3": overall(
            mixed["refined"].mean(skipna=False) / mixed["authors"].mean(), low=1.3
        ),
        "rank correlation over the authors', each mixed network > 1": on_every_row(
            mixed["refined"] / mixed["authors"], low=np.nextafter(1, 2)
        ),
        "mean error over the authors', disjoint networks ≤ 0.9": overall(
            disjoint["refined"].mean(skipna=False) / disjoint["authors"].mean(), high=0.9
        ),
        "error over the authors', each network ≤ 1.1": on_every_row(
            means(errors)["refined"] / means(errors)["authors"], high=1.1
        ),
        "coverage of 90% intervals, each regime 0.85–0.96": on_every_row(
            regimes["coverage"], 0.85, 0.96
        ),
    }


def targets(draws, errors, correlations, choices, noise):
    """For each target: what was measured, and whether that meets it."""
    regimes, found = means(draws), {}
    if "geonmf" in regimes:
        working = regimes[regimes["authors"] < 0.3]
        found["geonmf: error over the authors', each regime where theirs works ≤ 1.05"] = (
            on_every_row(working["geonmf"] / working["authors"], high=1.05)
        )
    if "refined" in regimes:
        for target, result in refined_targets(regimes, errors, correlations).items():
            found[f"refined: {target}"] = result
    found["bayes_floor: over the reference floor, each regime 0.95–1.05"] = on_every_row(
        regimes["bayes_floor"] / regimes["reference floor"], 0.95, 1.05
    )
    found["choose_k: share of draws with the right K ≥ 0.95"] = overall(
        draws["right K"].mean(), low=0.95
    )
    found["choose_k: share of noise with K = 1 ≥ 0.95"] = overall(noise["K = 1"].mean(), low=0.95)
    for name in choices.index.intersection(list(ACCEPTED_K)):
        k, accepted = choices.loc[name, "choose_k"], ACCEPTED_K[name]
        found[f"choose_k: {' or '.join(map(str, accepted))} for {name}"] = str(k), k in accepted
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--methods", nargs="+", choices=geonmf.METHODS, default=[*geonmf.METHODS])
    parser.add_argument("--draws", type=int, default=10, help="of each regime and kind of noise")
    parser.add_argument("--runs", type=int, default=3, help="seeds on each real network")
    options = parser.parse_args()
    if min(options.draws, options.runs) < 1:
        parser.error("--draws and --runs must be at least 1")
    folder = options.folder / "accuracy"
    folder = folder if folder.is_dir() else options.folder
    if not (folder / "regimes.csv").exists():
        print(f"Skipped: {folder} has no regimes.csv.")
        return

    draws = measure_regimes(folder, options.methods, options.draws)
    print_table(f"Recovery error on simulated graphs, mean of {options.draws}", "regime", draws)
    errors, correlations, choices = measure_networks(folder, options.methods, options.runs)
    print_table(f"Recovery error on real networks, mean of {options.runs}", "network", errors)
    print_table("Rank correlation on real networks", "network", correlations)
    print_table("The choice of K on real networks", "network", choices)
    noise = measure_noise(options.draws)
    print_table(f"The choice of K on noise, {NOISE_NODES:,} nodes", "graph", noise)
    print("\n### Targets\n")
    for target, (measured, met) in targets(draws, errors, correlations, choices, noise).items():
        print(f"- {target}: {measured} ({'met' if met else '**missed**'})")


if __name__ == "__main__":
    main()
