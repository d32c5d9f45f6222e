"""Real files, with the counts that their manifest gives."""

import csv
import json

import pytest

from geonmf import InputError, read_graph
from geonmf.files.limits import APP_LIMITS
from geonmf.graph.ambiguity import ChoiceNeeded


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


def test_one_small_file_of_each_kind(reference):
    for case in json.loads((reference / "formats" / "small.json").read_text(encoding="utf-8")):
        data = case["text"].encode(case.get("encoding", "utf-8"))
        try:
            graphs = [read_graph(data)]
        except ChoiceNeeded as refusal:
            assert case["expect"] == "read or ask", case["kind"]
            graphs = [read_graph(data, **choice) for choice in refusal.readings.values()]
        expected = case["nodes"], case["edges"], case.get("total_weight", case["edges"])
        found = [(len(x.nodes), x.edge_count, x.adjacency.sum() / 2) for x in graphs]
        assert expected in found, case["kind"]
