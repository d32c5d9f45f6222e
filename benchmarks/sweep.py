"""Throughput of `geonmf.sweep` against a plain loop, and the page's time to its first points.

python benchmarks/sweep.py --reference FOLDER [--browser]
"""

import argparse
import runpy
import statistics
import sys
import time
from itertools import product
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from geonmf import sweep

GRID = {"rho": np.geomspace(0.01, 1, 12), "alpha": np.geomspace(0.03, 3, 12)}
DRAWS, NODES, COMMUNITIES = 3, 1000, 3
POINTS = """() => document.querySelector(".st-key-study .scatterlayer .point")"""


def timed(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def throughput(trial, rounds):
    runs = list(product(*GRID.values(), range(DRAWS)))

    def plain_loop():
        for rho, alpha, seed in runs:
            trial(NODES, COMMUNITIES, rho, alpha, seed)

    def swept():  # each call starts its own workers
        table = sweep(GRID, n=NODES, k=COMMUNITIES, methods=["geonmf"], repeats=DRAWS)
        assert table.error.count() == len(runs)

    def one_thread_loop():  # BLAS's threads can slow the plain loop, which would flatter the sweep
        with threadpool_limits(1):
            plain_loop()

    ways = {"plain loop": plain_loop, "on one thread": one_thread_loop, "geonmf.sweep": swept}
    times = [[timed(work) for work in ways.values()] for _ in range(rounds)]
    for name, seconds in zip(ways, zip(*times, strict=True), strict=True):
        middle = statistics.median(seconds)
        print(f"{name:<14}{middle:6.2f} s{len(runs) / middle:7.0f} runs a second")
    ratios = sorted(min(loops) / ours for *loops, ours in times)
    print(f"ratio {statistics.median(ratios):.2f}, {ratios[0]:.2f} to {ratios[-1]:.2f} (target: 3)")


def first_points(rounds):
    """From a click on Sensitivity in the Playground, on a new server, so with no workers yet."""
    sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
    from driving import chromium, new_page, plot, serve

    seconds = []
    with chromium() as browser:
        for _ in range(rounds):
            with serve() as (url, _):
                page = new_page(browser)
                page.goto(url)
                plot(page, "main-simplex")
                page.wait_for_timeout(3000)  # a visitor looks at the Playground first
                link = page.get_by_role("link", name="Sensitivity").first
                started = time.perf_counter()
                link.click()
                page.wait_for_function(POINTS)
                seconds.append(time.perf_counter() - started)
                page.context.close()
    print(
        f"first points {statistics.median(seconds):.2f} s, at most {max(seconds):.2f} (target: 1)"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reference", type=Path, help="a folder that holds speed/naive_page.py")
    parser.add_argument("--browser", action="store_true", help="also time the page in Chromium")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if options.reference and (baseline := options.reference / "speed" / "naive_page.py").exists():
        throughput(runpy.run_path(str(baseline))["trial"], options.rounds)
    else:
        print("Throughput skipped: it needs --reference FOLDER.")
    if options.browser:
        first_points(options.rounds)
