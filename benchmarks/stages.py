"""Prints what each stage and rule of refined gains, by switching it off.

python benchmarks/stages.py FOLDER [--draws 3]
"""

import argparse
from contextlib import nullcontext
from functools import partial
from importlib import import_module
from unittest.mock import patch

import numpy as np
import pandas as pd
import reference

import geonmf
from geonmf.methods import refined, run_method
from geonmf.methods.refined import checks, combination, embedding


def constant(module, name, value):
    return partial(patch.object, module, name, value)


def option(**options):
    return partial(patch.object, refined, "estimate", partial(refined.estimate, **options))


def without_start(place):
    combine = refined.combine
    return constant(
        refined,
        "combine",
        lambda graph, starts, c: combine(graph, starts[:place] + starts[place + 1 :] or starts, c),
    )


SIMPLEX = {
    "nothing": nullcontext,
    "the simplex start": option(start="clustering"),
    "the second, lower δ": constant(embedding, "NOISY_INFLATION", 9),
    "the filled diagonal": constant(embedding, "FILLED_NODES", 0),
    "the likelihood of the simplex": constant(
        import_module(f"{refined.__name__}.simplex_start"), "TOLERANCES", ()
    ),
    "degree factors": option(degree_correction=False),
    "posterior updates": constant(
        refined, "update_posterior", lambda graph, parameters, start: start
    ),
    "the design effect": constant(checks, "assortativity", lambda *_: 0),
}
CLUSTERING = {
    "nothing": nullcontext,
    "the clustering starts": option(start="simplex"),
    "Leiden": without_start(0),
    "k-means": without_start(1),
    "the rotation": without_start(2),
    "keeping other starts near the first": constant(
        combination, "_kept_near", lambda graph, first, others: others
    ),
    "smoothing": option(smoothing=0),
    "removing the background": constant(
        combination, "background", lambda graph, average, *_: average < 0
    ),
}


def simulated(cases, hard):
    ratios, held = {"mmsb": {}, "teams": {}}, []
    for regime, sample in cases:
        fit = run_method(sample, len(sample.alpha))
        error = geonmf.recovery_error(fit.memberships, sample.memberships)
        if hasattr(regime, "oracle_error"):
            ratios["teams"].setdefault(regime.regime, []).append(error / regime.oracle_error)
            held.append(reference.coverage(fit, sample.memberships))
        else:
            ratios["mmsb"].setdefault(regime.regime, []).append(error / regime.floor_error)
    mmsb, teams = (np.mean(list(each.values()), axis=1) for each in ratios.values())
    errors = {
        name: np.mean([geonmf.score(run_method(x, len(x.alpha)), x).error for x in samples])
        for name, samples in hard.items()
    }
    return {
        "error ÷ floor": np.exp(np.log(mmsb).mean()),
        **errors,
        "teams: error ÷ oracle": teams.mean(),
        "teams: held": np.mean(held),
    }


def real(peers, mixed, seeds):
    def scores(rows, *measures):
        fits = [(run_method(row.graph, row.figures.k, seed=s), row) for row in rows for s in seeds]
        return [np.mean([measure(*each) for each in fits]) for measure in measures]

    def by(score):
        return lambda fit, row: score(fit.memberships[row.known], row.truth)

    values = scores(peers, reference.ami, by(geonmf.recovery_error))
    values += scores(mixed, by(geonmf.recovery_error), by(geonmf.rank_correlation))
    return dict(
        zip(("AMI", "error", "overlapping: error", "rank correlation"), values, strict=True)
    )


def tabulate(title, switches, measure):
    rows = {}
    for name, switched_off in switches.items():
        with switched_off():
            rows[name] = measure()
    reference.print_table(title, pd.DataFrame(rows).T.rename_axis("without"))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=reference.folder_from)
    parser.add_argument("--draws", type=int, default=3)
    options = parser.parse_args()
    folder, seeds = options.folder, range(options.draws)
    regimes = [
        row
        for table in ("regimes.csv", "hubs.csv", "teams.csv")
        for row in reference.regimes(folder, table)
    ]
    cases = [(regime, reference.draw(regime, seed)) for regime in regimes for seed in seeds]
    weak = np.diag([0.05, 0.5, 1])
    hard = {
        "60 nodes: error": [
            geonmf.simulate(60, k, 0.5, seed=s) for k in (2, 3, 4) for s in range(15)
        ],
        "β_min = 0.05: error": [
            geonmf.simulate(1500, 3, 0.7, block=weak, seed=s) for s in range(5)
        ],
    }
    tabulate("Simulated graphs", SIMPLEX, partial(simulated, cases, hard))
    mixed = [row for row in reference.networks(folder) if row.figures.truth == "mixed"]
    tabulate(
        "Real networks",
        CLUSTERING,
        partial(real, reference.networks(folder, "peers.csv"), mixed, seeds),
    )


if __name__ == "__main__":
    main()
