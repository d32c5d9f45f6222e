"""Prints how often refined's intervals hold the true membership, as a Markdown table.

python benchmarks/intervals.py FOLDER [--draws 10]

FOLDER holds regimes.csv, or has it under accuracy/.
"""

import argparse
from pathlib import Path

import numpy as np
import reference

import geonmf

LEVEL = 0.9
TOLERANCE = 0.001  # a small α puts many true values at 1e-20, which no interval needs to resolve


def measure(sample, seed):
    """The share of true values that their intervals hold, and the mean width."""
    truth = sample.memberships
    fit = geonmf.fit(sample, truth.shape[1], seed=seed)
    fit = fit.reordered(geonmf.match_columns(fit.memberships, truth))
    low, high = fit.intervals(LEVEL)
    held = (low - TOLERANCE <= truth) & (truth <= high + TOLERANCE)
    return held.mean(), (high - low).mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--draws", type=int, default=10)
    options = parser.parse_args()
    found = [
        at for at in (options.folder, options.folder / "accuracy") if (at / "regimes.csv").exists()
    ]
    if not found:
        print(f"Skipped: no regimes.csv in {options.folder}.")
        return
    print("| regime | true values held | mean width |\n|---|---|---|")
    for regime in reference.regimes(found[0]):
        rows = [measure(reference.draw(regime, seed), seed) for seed in range(options.draws)]
        held, width = np.mean(rows, axis=0)
        print(f"| {regime.regime} | {held:.1%} | {width:.3f} |", flush=True)


if __name__ == "__main__":
    main()
