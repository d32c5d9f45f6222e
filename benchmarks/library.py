"""Times the library: fits against a default `eigsh`, the work around them, and their growth."""

import argparse
import statistics
import time
import tracemalloc
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.sparse import triu
from scipy.sparse.linalg import eigsh

import geonmf
from geonmf.cli import main as command
from geonmf.methods import run_method


def seconds(work, repeats):
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def drawn(n, k, degree):
    return geonmf.simulate(n, k, min(1, degree * k / n), seed=11)


def against_eigsh(sizes, methods):
    print("| n | K | mean degree | eigsh | " + " | ".join(methods) + " |")
    print("|---" * (4 + len(methods)) + "|")
    for n, k, degree in sizes:
        adjacency, repeats = drawn(n, k, degree).adjacency, 7 if n < 100_000 else 3
        base = seconds(partial(eigsh, adjacency, k, which="LA"), repeats)
        time.sleep(0.3)  # BLAS's threads spin on after a call
        fits = [partial(run_method, adjacency, k, method) for method in methods]
        ratios = " | ".join(f"{seconds(fit, repeats) / base:.2f} ×" for fit in fits)
        print(f"| {n:,} | {k} | {degree} | {1000 * base:,.0f} ms | {ratios} |", flush=True)
    print()


def around_the_fit(sizes):
    print("| n | K | fit | choose_k | intervals |\n|---|---|---|---|---|")
    for n, k, degree in sizes:
        graph = drawn(n, k, degree).as_graph()
        fit = seconds(partial(geonmf.fit, graph, k), 3)
        others = partial(geonmf.choose_k, graph), geonmf.fit(graph, k).intervals
        ratios = " | ".join(f"{seconds(work, 3) / fit:.2f} ×" for work in others)
        print(f"| {n:,} | {k} | {fit:.2f} s | {ratios} |", flush=True)
    print()


def whole_command(n):
    """`geonmf fit` with no K, in this process so that start-up does not count."""
    adjacency = drawn(n, 4, 30).adjacency
    edges = np.random.default_rng(0).permutation(np.transpose(triu(adjacency).coords))
    with TemporaryDirectory() as folder:
        given, out = Path(folder) / "edges.csv", Path(folder) / "out.csv"
        pd.DataFrame(edges, columns=["source", "target"]).to_csv(given, index=False)
        base = seconds(partial(pd.read_csv, given), 3)
        base += seconds(partial(eigsh, adjacency, 4, which="LA"), 3)
        time.sleep(0.3)
        ours = seconds(partial(command, ["fit", str(given), "-qo", str(out)]), 3)
    print(f"geonmf fit on {len(edges):,} edges: {ours:.1f} s, or {ours / base:.2f} × ", end="")
    print("read_csv and eigsh.\n")


def growth(n):
    print(f"| from {n:,} to {10 * n:,} nodes | time | memory | peak at the larger |")
    print("|---|---|---|---|")

    def teams(size):
        return geonmf.simulate(size, 3, alpha=0.1, hubs=0.5, teams_per_node=4, team_size=4)

    def fitting(make, **options):
        return lambda size: partial(run_method, make(size).adjacency, 3, **options)

    plain = partial(drawn, k=3, degree=30)
    jobs = {
        "simulate": lambda size: partial(plain, size),
        "simulate with hubs": lambda size: partial(geonmf.simulate, size, 3, 90 / size, hubs=0.8),
        "simulate with teams": lambda size: partial(teams, size),
        "eigsh, for comparison": lambda size: partial(eigsh, plain(size).adjacency, 3, which="LA"),
        "geonmf": fitting(plain, method="geonmf"),
        "refined": fitting(plain),
        "refined, directed": fitting(lambda size: plain(size // 2), directed=True),
        "refined from clusterings, a fifth of the nodes": fitting(
            lambda size: teams(size // 5), start="clustering"
        ),
        "choose_k": lambda size: partial(geonmf.choose_k, plain(size).as_graph()),
    }
    for name, make in jobs.items():
        small, large = make(n), make(10 * n)
        slower, peak = seconds(large, 3) / seconds(small, 3), peak_bytes(large)
        more = peak / peak_bytes(small)
        print(f"| {name} | {slower:.1f} × | {more:.1f} × | {peak / 1e6:,.0f} MB |", flush=True)
    print()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="stop at 200,000 nodes")
    quick = parser.parse_args().quick
    for method in geonmf.METHODS:
        geonmf.fit(drawn(300, 3, 30), 3, method)
    small = [(200, 2, 30), (2000, 3, 200), (2000, 12, 150), (5000, 4, 20)]
    against_eigsh(small, list(geonmf.METHODS))
    large = [(20_000, k, 60) for k in (2, 3, 4, 8, 12)] + [(200_000, 3, 30), (1_000_000, 3, 30)]
    against_eigsh(large[:-1] if quick else large, ["geonmf", "refined"])
    around_the_fit([(200_000, 3, 30), (200_000, 8, 40)] + [(1_000_000, 3, 30)] * (not quick))
    whole_command(33_000 if quick else 333_000)
    growth(20_000 if quick else 100_000)


if __name__ == "__main__":
    main()
