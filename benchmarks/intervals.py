"""Prints how often refined's intervals hold the true membership, as a Markdown table.

python benchmarks/intervals.py FOLDER [--draws 10]

FOLDER holds regimes.csv, or has it under accuracy/.
"""

import argparse
from pathlib import Path

import numpy as np
import reference

import geonmf

LEVELS = (0.5, 0.9)
TOLERANCE = 0.001  # a small α puts many true values at 1e-20, which no interval needs to resolve


def measure(sample, seed):
    """The coverage at each level, then the mean width at the last."""
    truth = sample.memberships
    fit = geonmf.fit(sample, truth.shape[1], seed=seed)
    fit = fit.reordered(geonmf.match_columns(fit.memberships, truth))
    intervals = [fit.intervals(level) for level in LEVELS]
    held = [
        np.mean((low - TOLERANCE <= truth) & (truth <= high + TOLERANCE)) for low, high in intervals
    ]
    return *held, np.diff(intervals[-1], axis=0).mean()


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
    print(
        "| regime | 50% interval holds | 90% interval holds | its mean width |\n|---|---|---|---|"
    )
    for regime in reference.regimes(found[0]):
        rows = [measure(reference.draw(regime, seed), seed) for seed in range(options.draws)]
        half, most, width = np.mean(rows, axis=0)
        print(f"| {regime.regime} | {half:.0%} | {most:.1%} | {width:.3f} |", flush=True)


if __name__ == "__main__":
    main()
