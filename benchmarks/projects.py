"""Times the node table, the profiles, projects and the report at two sizes.

python benchmarks/projects.py [--edges 2000000] [--repeats 3]

Each figure is the best of the repeats. Memory is the rise in a fresh process's peak (Linux only).
"""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
from files import cost, sample_of

import geonmf


def jobs(edges):
    sample = sample_of(edges)
    bare, nodes = geonmf.as_graph(sample), np.arange(len(sample.memberships))
    columns = {
        "id": nodes,
        "name": [f"person {node}" for node in nodes],
        "team": [f"team {a}" for a in sample.memberships.argmax(axis=1)],
        "age": np.random.default_rng(0).normal(40, 10, len(nodes)).round(1),
    }
    table = pd.DataFrame(columns).to_csv(index=False).encode()
    graph = geonmf.join_nodes(bare, table)
    project = geonmf.Project(graph, geonmf.fit(graph, 3), label="name", groups_column="team")
    return {
        "join a node table": partial(geonmf.join_nodes, bare, table),
        "profiles": partial(geonmf.profiles, project.fit, graph),
        "save a project": project.to_bytes,
        "open a project": partial(geonmf.open_project, project.to_bytes()),
        "report, with checks": partial(geonmf.project_report, project),
    }


def growth(edges, repeats):
    print(f"From {edges // 10:,} to {edges:,} edges. Target: ≤ 13 × the time, ≤ 11 × the memory.")
    small, large = jobs(edges // 10), jobs(edges)
    fresh = {"mp_context": multiprocessing.get_context("spawn"), "max_tasks_per_child": 1}
    with ProcessPoolExecutor(1, **fresh) as pool:
        for name in small:
            before, after = (pool.submit(cost, x[name], repeats).result() for x in (small, large))
            memory, time = np.divide(after, np.maximum(before, (0.1, 0)))
            print(
                f"{name:21}{after[1]:6.2f} s, × {time:4.1f}   {after[0]:5.0f} MB, × {memory:4.1f}"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--edges", type=int, default=2_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    growth(**vars(parser.parse_args()))
