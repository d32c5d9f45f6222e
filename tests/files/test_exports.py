import csv
import io
import os
import tempfile
from dataclasses import replace
from functools import partial

import igraph
import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest

import geonmf
from geonmf import InputError, read_graph
from geonmf.files import exports
from geonmf.files.groups import read_groups
from geonmf.files.reading import parse_file
from geonmf.files.workbook import workbook
from geonmf.files.writing import write_whole
from geonmf.methods import run_method

ODD = ["=1+1", "+1", "-7", "@a", "'=x", "'tis", "007", "7", "NA", 'a,"b"', "<é>&\nb", "# x", "#N/A"]
ODD += ["_x0041_"]
NAMES = ["=left", "right & <co>"]


@pytest.fixture(scope="module")
def fitted():
    graph = geonmf.as_graph(nx.karate_club_graph())
    graph = replace(graph, nodes=ODD + [f"n{row}" for row in range(len(ODD), 34)])
    return graph, geonmf.fit(graph, 2)


def test_csv_has_exact_values_and_no_formula(fitted):
    _, fit = fitted
    data = exports.memberships_csv(fit, NAMES, level=0.8)
    header, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig")))
    assert header == [
        *("node", "'=left", NAMES[1], "'=left low 80%", "'=left high 80%"),
        *(f"{NAMES[1]} low 80%", f"{NAMES[1]} high 80%", "main community", "close second"),
    ]
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)
    values = np.array([row[1:7] for row in rows], dtype=float)
    low, high = fit.intervals(0.8)
    expected = np.c_[fit.memberships, low[:, 0], high[:, 0], low[:, 1], high[:, 1]]
    assert np.allclose(values, expected, rtol=0, atol=1e-300)


def test_xlsx_holds_names_as_text(fitted):
    graph, fit = fitted
    sheet = openpyxl.load_workbook(io.BytesIO(exports.export_fit("xlsx", graph, fit, NAMES))).active
    assert [cell.value for cell in sheet["A"]][1:14] == graph.nodes[:13]
    assert {cell.data_type for cell in (*sheet["A"], *sheet["H"], *sheet[1])} == {"s"}


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_tables_read_back_with_the_original_names(fitted, format):
    graph, fit = fitted
    fit = replace(fit, nodes=[*graph.nodes[:-1], "a\x1bb"])
    groups = read_groups(exports.export_fit(format, graph.adjacency, fit, NAMES), fit.nodes)
    assert groups.names == tuple(NAMES)
    assert np.allclose(groups.memberships, fit.memberships, rtol=0, atol=1e-14)


@pytest.mark.parametrize("format", ["graphml", "gexf"])
def test_graphs_for_gephi_read_back(fitted, format):
    graph, fit = fitted
    data = exports.export_fit(format, graph, fit, ["club", NAMES[1]])
    back = read_graph(data)
    assert back.nodes == graph.nodes
    assert (back.adjacency != graph.adjacency).nnz == 0
    assert back.attributes["club"] == fit.memberships[:, 0].tolist()
    assert back.attributes["original club"] == graph.attributes["club"]


@pytest.mark.parametrize("format", exports.FIT_FORMATS)
def test_nothing_passes_through_a_temporary_file(fitted, format, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    assert parse_file(exports.export_fit(format, *fitted)).format.lower() in (format, "text")


def test_a_sheet_with_more_columns_than_letters():
    columns = {f"c{index}": np.array([index / 2]) for index in range(800)}
    table = pd.read_excel(io.BytesIO(workbook("wide", columns)), engine="openpyxl")
    assert table.iloc[0].to_dict() == {name: values[0] for name, values in columns.items()}


def test_a_second_library_reads_the_graphml(fitted, tmp_path):
    graph, fit = fitted
    fit = replace(fit, memberships=np.tile([1e-320, 1], (34, 1)))
    write_whole(tmp_path / "out.graphml", exports.export_fit("graphml", graph, fit))
    other = igraph.Graph.Read_GraphML(str(tmp_path / "out.graphml"))
    assert other.vs["label"] == graph.nodes
    assert sum(other.es["weight"]) == graph.adjacency.sum() / 2


def test_no_intervals_and_no_main_community_where_there_are_none():
    graph = nx.karate_club_graph()
    graph.add_node("alone")
    table = pd.read_csv(io.BytesIO(exports.memberships_csv(geonmf.fit(graph, 2, "geonmf"))))
    assert list(table) == ["node", "community 1", "community 2", "main community", "close second"]
    assert table["main community"].isna().tolist() == [False] * 34 + [True]


@pytest.mark.parametrize("names", [["a"], ["a", "a"], ["a", " "], ["node", "b"]])
def test_names_that_would_lose_a_column_are_refused(fitted, names):
    with pytest.raises(InputError, match="name"):
        exports.memberships_csv(fitted[1], names)


@pytest.mark.parametrize("format", exports.SAMPLE_FORMATS)
def test_a_sample_reads_back_to_the_very_same_fit(format):
    sample = geonmf.simulate(200, 3, 0.05, 0.1, seed=1)
    graph = read_graph(exports.export_sample(format, sample))
    assert (graph.degrees == 0).any()
    assert graph.nodes == list(map(str, range(200)))
    assert np.array_equal(run_method(graph, 3).memberships, run_method(sample, 3).memberships)
    truth = read_groups(exports.truth_csv(sample), graph.nodes)
    assert np.allclose(truth.memberships, sample.memberships, rtol=0, atol=1e-15)


@pytest.mark.parametrize("n", [2, 3, 5])
@pytest.mark.parametrize("rho", [1e-9, 1])
def test_tiny_and_empty_samples_read_back(n, rho):
    sample = geonmf.simulate(n, 2, rho, block=np.ones((2, 2)))
    graph = read_graph(exports.export_sample("csv", sample))
    assert np.array_equal(graph.adjacency.toarray(), sample.adjacency.toarray())
    assert np.allclose(
        read_groups(exports.truth_csv(sample), range(n)).memberships, sample.memberships
    )


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "out.csv").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*out\.csv"):
        write_whole(path, b"new")
    assert [(x.name, x.read_bytes()) for x in tmp_path.iterdir()] == [("out.csv", b"old")]


def test_a_rewritten_file_keeps_its_links_and_permissions(tmp_path):
    (path := tmp_path / "private.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(path)
    write_whole(link, b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)


def test_an_unclear_main_community_is_marked_and_attributes_keep_their_kind(fitted):
    graph, fit = fitted
    shares = np.array([[0.48, 0.52]] + [[0.9, 0.1]] * 33)
    fit = replace(fit, memberships=shares, deviations=None)
    graph = replace(graph, attributes={"lat": [-1.5, None] * 17, "note": ["=x", 3] * 17})
    for format, read in (("csv", pd.read_csv), ("xlsx", partial(pd.read_excel, engine="openpyxl"))):
        table = read(io.BytesIO(exports.export_fit(format, graph, fit, ["a", "b"])))
        table = table.astype(object).fillna("")
        assert table.iloc[:2, 3:6].to_numpy().tolist() == [["b", "a", -1.5], ["a", "", ""]]
        assert table.note[0] == ("'=x" if format == "csv" else "=x")


def test_a_table_of_the_first_release_is_still_read_as_shares():
    old = b'"node","a","b","a low 90%","a high 90%","b low 90%","b high 90%","main community"\n'
    groups = read_groups(old + b'"x",1,0,0.9,1,0,0.1,"a"\n"y",0.25,0.75,0,1,0,1,"b"\n', "xy")
    assert groups.names == ("a", "b") and groups.memberships.tolist() == [[1, 0], [0.25, 0.75]]


@pytest.mark.parametrize("format", ["graphml", "gexf"])
def test_no_column_has_a_name_that_gephi_takes_for_its_own(fitted, format):
    graph, fit = fitted
    graph = replace(graph, attributes={name: [0.5] * 34 for name in ("x", "size", "color")})
    names = set(read_graph(exports.export_fit(format, graph, fit, ["r", "G"])).attributes)
    assert {"r_", "G_", "x_", "size_", "color_"} <= names and not {"r", "x", "size"} & names


def test_a_two_mode_graph_reads_back_with_its_sides():
    graph = geonmf.as_graph(nx.davis_southern_women_graph())
    back = read_graph(exports.export_fit("graphml", graph, run_method(graph, 2)))
    assert back.sides.tolist() == graph.sides.tolist() and back.nodes == graph.nodes


@pytest.mark.parametrize("format", ["csv", "xlsx"])
@pytest.mark.parametrize("names", [("NA", "EU"), ("Red", "red"), ("-", "?")])
def test_any_names_of_communities_read_back_as_groups(format, names):
    graph = geonmf.as_graph(nx.karate_club_graph())
    fit = geonmf.fit(graph, 2)
    groups = read_groups(exports.export_fit(format, graph, fit, names), graph)
    assert groups.names == names and np.allclose(groups.memberships, fit.memberships)


def test_numpys_numbers_and_pandass_gaps_are_written_as_numbers_and_gaps():
    graph = nx.karate_club_graph()
    odd = [np.float64(-0.25), np.int64(7), np.float32("nan"), pd.NA]
    nx.set_node_attributes(graph, dict(enumerate(odd)), "score")
    lines = exports.export_fit("csv", graph, geonmf.fit(graph, 2)).decode().splitlines()
    assert [line.rpartition(",")[2] for line in lines[1:5]] == ["-0.25", "7", "", ""]
