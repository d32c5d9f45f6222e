"""How often `corners_found` is false, for fits that failed and for fits that did well.

Each graph has random settings, of one of several kinds. A fit's error is measured against that of
guessing the average membership.
"""

import argparse
from contextlib import suppress

import numpy as np
import pandas as pd

import geonmf
from geonmf.methods import run_method

KINDS = ("plain", "weak", "unequal", "cross", "disassortative", "hubs")
BANDS = (0, 0.4, 0.6, 0.85, np.inf)  # of error / guessing error


def random_sample(seed: int) -> geonmf.Sample:
    random, kind = np.random.default_rng(seed), KINDS[seed % len(KINDS)]
    k, n = int(random.choice([2, 3, 3, 4, 6])), int(random.choice([100, 300, 600, 1000]))
    alpha, block = np.full(k, random.choice([0.05, 0.15, 0.3, 1])), np.eye(k)
    if kind == "weak":
        block *= np.linspace(random.uniform(0.05, 0.4), 1, k)
    elif kind == "unequal":
        alpha *= np.geomspace(random.uniform(0.4, 0.7), 2, k)
    elif kind == "cross":
        block += (1 - block) * random.uniform(0.1, 0.5)
    elif kind == "disassortative":
        block = 1 - 0.9 * block
    hubs = random.uniform(0.3, 0.9) * (kind == "hubs")
    return geonmf.simulate(n, k, 0.05 ** random.random(), alpha, block, seed=seed, hubs=hubs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graphs", type=int, default=240)
    rows = []
    for seed in range(1000, 1000 + parser.parse_args().graphs):
        sample = random_sample(seed)
        for method in geonmf.METHODS:
            with suppress(geonmf.FitError):
                fit = run_method(sample, len(sample.alpha), method)
                error = geonmf.score(fit, sample).error / geonmf.guessing_error(sample.memberships)
                rows.append((method, error, not fit.corners_found))
    table = pd.DataFrame(rows, columns=["method", "error", "doubtful"])
    table = pd.concat([table, table.assign(method="all")])
    bands = pd.cut(table.error, BANDS).rename("error / guessing")
    counts = table.groupby(["method", bands], observed=False).doubtful
    print(counts.agg(lambda flags: f"{flags.sum()} of {len(flags)}").unstack().to_string())


if __name__ == "__main__":
    main()
