"""Times the library: fits against a default `eigsh`, and growth with ten times the edges."""

import argparse
import statistics
import time
import tracemalloc
from functools import partial

from scipy.sparse.linalg import eigsh

import geonmf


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
        fits = [partial(geonmf.fit, adjacency, k, method) for method in methods]
        ratios = " | ".join(f"{seconds(fit, repeats) / base:.2f} ×" for fit in fits)
        print(f"| {n:,} | {k} | {degree} | {1000 * base:,.0f} ms | {ratios} |", flush=True)
    print()


def growth(n):
    print(f"| from {n:,} to {10 * n:,} nodes | time | memory | peak at the larger |")
    print("|---|---|---|---|")
    samples = [drawn(size, 3, 30) for size in (n, 10 * n)]
    jobs = {"simulate": [partial(drawn, size, 3, 30) for size in (n, 10 * n)]}
    for method in ("geonmf", "refined"):
        jobs[method] = [partial(geonmf.fit, sample, 3, method) for sample in samples]
    for name, (small, large) in jobs.items():
        slower, peak = seconds(large, 3) / seconds(small, 3), peak_bytes(large)
        print(
            f"| {name} | {slower:.1f} × | {peak / peak_bytes(small):.1f} × | {peak / 1e6:,.0f} MB |"
        )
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
    growth(20_000 if quick else 100_000)


if __name__ == "__main__":
    main()
