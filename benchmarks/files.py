"""Times every reader and export, and a long edge list against pandas and SciPy.

python benchmarks/files.py [--edges 5000000] [--repeats 3] [--only pandas formats growth]

Each figure is the best of the repeats. Memory is the rise in a fresh process's peak (Linux only).
"""

import argparse
import io
import json
import multiprocessing
import re
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import igraph
import numpy as np
import pandas as pd
import scipy.io
from scipy.sparse import coo_array, triu

import geonmf
from geonmf.files import exports
from geonmf.files.groups import read_groups

MEAN_DEGREE = 20


def best(work, repeats):
    """Wall and CPU seconds; the latter counts every thread and child."""

    def clocks():
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        busy = time.process_time() + children.ru_utime + children.ru_stime
        return np.array([time.perf_counter(), busy])

    times = []
    for _ in range(repeats):
        started = clocks()
        work()
        times.append(clocks() - started)
    return np.min(times, axis=0)


def edge_list(path, edges, kind):
    """Edges in random order, which is the slowest for numbering and sorting them."""
    random = np.random.default_rng(0)
    ends = random.integers(0, 2 * edges // MEAN_DEGREE, (edges, 2))
    table = pd.DataFrame(ends, columns=["source", "target"])
    if kind == "string":
        table = "user" + table.astype(str)
    if kind == "weighted":
        table["weight"] = random.random(edges).round(4) + 1
    table.to_csv(path, index=False)
    return path


def by_hand(path):
    """The same job in the usual way, with none of the checks."""
    table = pd.read_csv(path)
    codes, names = pd.factorize(pd.concat([table.source, table.target]))
    weights = table.get("weight", np.ones(len(table)))
    matrix = coo_array((weights, codes.reshape(2, -1)), shape=(len(names),) * 2).tocsr()
    return matrix.maximum(matrix.T), names.tolist()


def against_pandas(folder, edges, repeats):
    print(f"\n{edges:,} edges: wall (CPU) seconds. Target: ≤ 1.25 × the same job by hand.")
    for kind in ("integer", "string", "weighted"):
        path = edge_list(folder / "edges.csv", edges, kind)
        ours, usual = (best(partial(read, path), repeats) for read in (geonmf.read_graph, by_hand))
        print(
            f"{kind:9} read_graph {ours[0]:.2f} ({ours[1]:.2f})   "
            f"read_csv + factorize + SciPy {usual[0]:.2f} ({usual[1]:.2f})   "
            f"ratio {ours[0] / usual[0]:.2f} ({ours[1] / usual[1]:.2f})"
        )


def sample_of(edges):
    n = 2 * edges // MEAN_DEGREE
    return geonmf.simulate(n, 3, min(1, 3 * MEAN_DEGREE / n), 0.1)


def export_jobs(edges):
    sample = sample_of(edges)
    graph = geonmf.as_graph(sample)
    fit = geonmf.fit(graph, 3)
    jobs = {f"fit {x}": partial(exports.export_fit, x, graph, fit) for x in exports.FIT_FORMATS}
    jobs |= {
        f"sample {x}": partial(exports.export_sample, x, sample) for x in exports.SAMPLE_FORMATS
    }
    return jobs | {"truth csv": partial(exports.truth_csv, sample)}


def input_files(folder, edges):
    sample = sample_of(edges)
    upper, n = triu(sample.adjacency), len(sample.memberships)
    table = pd.DataFrame({"source": upper.row, "target": upper.col})
    for format in exports.SAMPLE_FORMATS:
        (folder / f"g.{format}").write_bytes(exports.export_sample(format, sample))
    table.to_csv(folder / "g.tsv", sep="\t", index=False)
    (folder / "ragged.txt").write_text(table.to_string(index=False, header=False))
    table.to_excel(folder / "g.xlsx", index=False)
    other = igraph.Graph(n, table.to_numpy())
    other.write_gml(str(folder / "g.gml"))
    other.write_pajek(str(folder / "g.net"))
    scipy.io.mmwrite(folder / "g.mtx", sample.adjacency)
    scipy.io.savemat(folder / "g.mat", {"A": sample.adjacency})
    links = {"nodes": [{"id": node} for node in range(n)], "links": table.to_dict("records")}
    (folder / "g.json").write_text(json.dumps(links))
    side = min(n, 2000)
    pd.DataFrame(sample.adjacency[:side, :side].toarray()).to_csv(folder / f"matrix {side}.csv")
    return sorted(folder.iterdir()), exports.truth_csv(sample), range(n)


def every_format(folder, repeats):
    results = {}
    for edges in (2_600, 260_000):
        (inside := folder / str(edges)).mkdir()
        paths, truth, nodes = input_files(inside, edges)
        jobs = {f"read {path.name.split()[0]}": partial(geonmf.read_graph, path) for path in paths}
        jobs["read groups"] = partial(read_groups, truth, nodes)
        jobs |= {f"write {name}": job for name, job in export_jobs(edges).items()}
        results[f"{edges:,} edges"] = {name: best(job, repeats)[0] for name, job in jobs.items()}
    print("\nWall seconds. The matrix has at most 2,000 rows.")
    print(pd.DataFrame(results).round(3).to_string())


def resident(field):
    return 1024 * int(re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[1])


def cost(job, repeats):
    """Runs in a process of its own, which has never held the job's memory before."""
    geonmf.read_graph(io.BytesIO(b"a,b\nb,c"))  # imports are not the job's
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = resident("VmRSS")
    first = best(job, 1)[0]
    memory = (resident("VmHWM") - before) / 1e6
    return memory, first if first > 3 else best(job, repeats)[0]


def growth(folder, edges, repeats):
    print(f"\nFrom {edges // 10:,} to {edges:,} edges. Target: ≤ 13 × the time, ≤ 11 × the memory.")
    costs = {}
    for size in (edges // 10, edges):
        jobs = {
            f"read {kind}": partial(geonmf.read_graph, edge_list(folder / kind, size, kind))
            for kind in ("integer", "string", "weighted")
        }
        jobs |= {f"write {name}": job for name, job in export_jobs(size).items()}
        for name, job in jobs.items():
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                costs.setdefault(name, []).append(pool.submit(cost, job, repeats).result())
    for name, ((small_memory, small_time), (memory, seconds)) in costs.items():
        print(
            f"{name:21}{seconds:6.2f} s, × {seconds / small_time:4.1f}   "
            f"{memory:5.0f} MB, × {memory / max(small_memory, 0.1):4.1f}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parts = ["pandas", "formats", "growth"]
    parser.add_argument("--edges", type=int, default=5_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if "pandas" in options.only:
            against_pandas(Path(name), options.edges, options.repeats)
        if "formats" in options.only:
            every_format(Path(name), options.repeats)
        if "growth" in options.only:
            growth(Path(name), options.edges, options.repeats)
