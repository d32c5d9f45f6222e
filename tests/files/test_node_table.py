import io

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest

import geonmf
from geonmf import InputError, join_nodes
from geonmf.evaluate.attributes import display_names, label_column
from geonmf.files.limits import Limits
from geonmf.files.node_table import groups_of_column
from geonmf.graph.ambiguity import ChoiceNeeded

GRAPH = geonmf.as_graph(nx.path_graph([3, 1, 2, 0]))
TEXT = "age,id,town,zip\n31,1,Ayr,007\nNA,3,Bath,120\n2,0,,007\n27,9,Cork,555\n"
FRAME = pd.read_csv(io.StringIO(TEXT), dtype={"zip": str, "age": "Int64"})


def as_xlsx(frame):
    frame.to_excel(output := io.BytesIO(), index=False)
    return output.getvalue()


@pytest.mark.parametrize(
    "table",
    [
        TEXT.encode(),
        TEXT.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        as_xlsx(FRAME),
        FRAME,
        FRAME.set_index("id"),
        FRAME.iloc[::-1],
        pl.read_csv(TEXT.encode(), null_values="NA", schema_overrides={"zip": pl.String}),
    ],
    ids=["csv", "excel csv", "xlsx", "pandas", "indexed", "reversed", "polars"],
)
def test_every_kind_of_table_joins_by_id_and_counts_what_did_not_match(table):
    joined = join_nodes(GRAPH, table)
    assert joined.attributes == {
        "age": [None, 31, None, 2],
        "town": ["Bath", "Ayr", None, None],
        "zip": ["120", "007", None, "007"],
    }
    assert joined.notes[-1].endswith("'id'. Rows that match no node: 1 of 4. Nodes with no row: 1.")
    assert joined.nodes is GRAPH.nodes and joined.adjacency is GRAPH.adjacency


def test_na_is_a_value_among_codes_of_two_letters():
    joined = join_nodes(GRAPH, b"id,continent,sex\n3,NA,NA\n1,EU,male\n")
    assert joined.attributes == {
        "continent": ["NA", "EU", None, None],
        "sex": [None, "male", None, None],
    }


@pytest.mark.parametrize("heading", ["id", "person"])
def test_row_numbers_that_r_or_pandas_wrote_are_not_taken_for_ids(heading):
    table = pd.DataFrame({heading: [2, 0, 3], "x": [*"abc"]})
    for source in (table, table.to_csv().encode()):
        assert join_nodes(GRAPH, source).attributes["x"] == ["c", None, "a", "b"]


def test_decimal_commas_are_numbers_and_letter_case_makes_no_second_group():
    joined = join_nodes(GRAPH, b"id;height;team\n3;1,75;Red\n1;2;red\n2;1,6;Tan\n")
    assert joined.attributes["height"] == [1.75, 2, 1.6, None]
    assert groups_of_column(joined, "team").names == ("Red", "Tan")


def test_a_table_that_mostly_lists_other_nodes_still_joins():
    table = pd.DataFrame({"who": [7, 8, 9, 2], "x": [*"abcd"]}, index=[*"wxyz"])
    assert join_nodes(GRAPH, table).attributes == {"x": [None, None, "d", None]}


def test_repeated_ids_are_counted_and_an_existing_attribute_is_not_lost():
    first = join_nodes(GRAPH, {"id": [3, 1, 3], "x": ["a", "b", "c"]})
    assert "earlier one has their id: 1." in first.notes[-1]
    filled = join_nodes(first, {"id": [2, 1], "x": ["d", "b"]})
    assert filled.attributes == {"x": ["a", "b", "d", None]}
    assert list(join_nodes(first, {"id": [3, 1], "x": ["e", "b"]}).attributes) == ["x", "x (table)"]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (b"id,x\nq,7\n", {}, "none of the ids"),
        (b"3,a\n1,b\n2,c\n", {}, "headings"),
        (b"id,x\n1,7\n", {"key": "name"}, "no column 'name'"),
        (b"who,age\nAl,1\nBo,44\nCy,50\nDi,61\n", {}, "clearly holds"),
        (b"id,x\n1,7\n", {"limits": Limits(cells=7)}, "more than 7 cells"),
        ({"id": [1], "x": [1, 2]}, {}, "one length"),
        ({3: 7, 1: 8}, {}, "columns under their names"),
    ],
)
def test_a_table_that_cannot_be_joined_says_why(table, options, message):
    with pytest.raises(InputError, match=message):
        join_nodes(GRAPH, table, **options)


def test_ids_that_both_sides_have_go_to_the_right_side_or_are_asked_about():
    edges = pd.DataFrame({"user": [0, 1, 2, 3, 3], "film": [0, 0, 1, 1, 0]})
    graph = geonmf.read_graph(edges.to_csv(index=False).encode(), two_mode=True)
    users, films = [*"abcd", None, None], [None] * 4 + [*"ab"]
    assert join_nodes(graph, {"id": range(4), "x": [*"abcd"]}).attributes["x"] == users
    assert join_nodes(graph, {"Film": range(4), "x": [*"abcd"]}).attributes["x"] == films
    with pytest.raises(ChoiceNeeded, match="side='film'"):
        join_nodes(graph, {"id": range(3), "x": [*"abc"]})
    assert join_nodes(graph, {"id": range(3), "x": [*"abc"]}, side="film").attributes["x"] == films


def test_both_rows_of_a_directed_node_get_its_values():
    graph = geonmf.as_graph(nx.DiGraph(["ab", "bc", "ca"]), directed=True)
    assert join_nodes(graph, {"id": [*"cab"], "x": [3, 1, 2]}).attributes["x"] == [1, 2, 3] * 2
    named = join_nodes(graph, {"id": [*"abc"], "name": ["Al", "Bo", "Cy"]})
    assert display_names(named, label_column(named))[::3] == ["sender Al", "receiver Al"]
    assert join_nodes(graph, {"id": [*"ab"]}).notes[-1].endswith("no row: 1.")


def test_any_column_gives_groups():
    table = {"id": range(200), "height": np.arange(200) / 2, "town": [x % 60 for x in range(200)]}
    graph = join_nodes(nx.path_graph(201), table)
    heights = groups_of_column(graph, "height")
    assert heights.names[::4] == ("0 to 19.5", "80 to 99.5") and not heights.known[-1]
    assert heights.memberships.sum(axis=0).tolist() == [40] * 5
    towns = groups_of_column(graph, "town")
    assert len(towns.names) == 50 and "50 commonest of 60" in " ".join(towns.notes)
    assert towns.names[towns.memberships[71].argmax()] == "11"
    with pytest.raises(InputError, match="'height', 'town'"):
        groups_of_column(graph, "age")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["31", "-", "27"], [31, None, 27]),
        (["1.5", "#DIV/0!", "2"], [1.5, None, 2.0]),
        (["60%", "", "5 %"], [0.6, None, 0.05]),
        (["+", "-", "+"], ["+", "-", "+"]),
    ],
)
def test_a_spreadsheets_gaps_and_percentages_leave_a_column_of_numbers(cells, values):
    graph = join_nodes(nx.path_graph("abc"), {"id": list("abc"), "x": cells})
    assert graph.attributes["x"] == values and len(graph.notes) == 1


@pytest.mark.parametrize("odd", ["20,971.25", "1,200", "$5", "twelve"])
def test_the_cell_that_keeps_amounts_as_text_is_named(odd):
    graph = join_nodes(nx.path_graph("abc"), {"id": list("abc"), "pay": ["950", odd, "800"]})
    assert graph.attributes["pay"][1] == odd and repr(odd) in graph.notes[0]


def test_ids_from_one_are_not_joined_to_nodes_from_zero():
    with pytest.raises(InputError, match="from 1, but the graph from 0"):
        join_nodes(nx.path_graph(5), {"id": range(1, 6), "x": list("abcde")})
