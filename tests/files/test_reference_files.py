"""Real files, with the counts that their manifest gives."""

import csv

import pytest

from geonmf import InputError, read_graph
from geonmf.files.limits import APP_LIMITS


def test_every_file_of_the_manifest(reference):
    folder = reference / "formats"
    rows = list(csv.DictReader((folder / "manifest.csv").read_text().splitlines()))
    found, expected = {}, {}
    for row in rows:
        name = row["file"]
        if row["expect"] == "refuse":
            with pytest.raises(InputError, match="cut short"):
                read_graph(folder / name)
            continue
        try:
            graph = read_graph((folder / name).read_bytes(), limits=APP_LIMITS)
        except InputError:
            if row["expect"] == "read or refuse":
                continue
            raise
        weighted = bool((graph.adjacency.data != 1).any())
        found[name] = (len(set(graph.nodes)), graph.edge_count, weighted)
        expected[name] = (int(row["nodes"]), int(row["edges"]), row["weighted"] == "yes")
    assert found == expected
    assert len(found) >= len(rows) - 3
