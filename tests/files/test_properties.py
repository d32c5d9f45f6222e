"""Whatever the bytes, the answer is a sound graph or an InputError."""

import csv
import io
from contextlib import suppress
from unittest.mock import patch

import numpy as np
from files.graphs import assert_promises, edges
from hypothesis import given, settings
from hypothesis import strategies as st

from geonmf import InputError, read_graph
from geonmf.files.groups import read_groups
from geonmf.files.limits import APP_LIMITS
from geonmf.files.names import guarded, tidy_name, unguarded

CELLS = ["0", "1", "2", "007", "1.5", "-1", "1,5", "a", "b", "é", "", " ", "NA", "#", "# x", "%b"]
CELLS += ['"', '"a"', '"a\nb"', ' "a"', "source", "target", "weight", "node", "group", "'=", "\t"]
CELLS += ["\xa0", "\ufeff"]


@st.composite
def tables(draw):
    width = draw(st.integers(1, 5))
    cell = st.sampled_from(draw(st.lists(st.sampled_from(CELLS), min_size=2, max_size=7)))
    rows = draw(st.lists(st.lists(cell, min_size=width, max_size=width), max_size=7))
    separator, end = draw(st.sampled_from(",\t; ")), draw(st.sampled_from(["\n", "\r\n", "\r"]))
    return (draw(cell) * draw(st.booleans()) + end.join(map(separator.join, rows))).encode()


def outcome(data):
    try:
        graph = read_graph(data, limits=APP_LIMITS)
    except InputError as error:
        return str(error)
    assert_promises(graph)
    return graph.nodes, edges(graph), graph.notes


@settings(max_examples=300)
@given(tables())
def test_the_quick_reader_agrees_with_the_general_one(data):
    quick = outcome(data)
    with patch("geonmf.files.tables._plain_columns", return_value=None):
        assert outcome(data) == quick


@settings(max_examples=200)
@given(tables())
def test_groups_sum_to_one_or_are_refused(data):
    with suppress(InputError):
        groups = read_groups(data, ["0", "1", "a"])
        assert np.allclose(groups.memberships.sum(axis=1), groups.known)


names = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=5)


@settings(max_examples=100)
@given(st.lists(names.map(tidy_name).filter(bool), min_size=2, max_size=6, unique=True))
def test_any_names_come_back(nodes):
    text = io.StringIO()
    rows = [("source", "target"), *((guarded(nodes[0]), guarded(node)) for node in nodes[1:])]
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    assert sorted(read_graph(text.getvalue().encode()).nodes) == sorted(nodes)


@given(st.text("'=+-@\ta", max_size=4))
def test_a_guard_can_be_undone(name):
    assert unguarded(guarded(name)) == name
    assert not guarded(name).startswith(tuple("=+-@\t"))
