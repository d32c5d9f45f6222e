"""One mode or two, and direction, for graphs that are already in memory."""

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from files.graphs import assert_promises, edges, says
from scipy.sparse import csr_array

from geonmf import InputError, as_graph, simulate
from geonmf.graph.ambiguity import ChoiceNeeded
from geonmf.graph.components import keep_largest_component
from geonmf.graph.conversion import as_network
from geonmf.graph.examples import EXAMPLES
from geonmf.graph.graph import Graph
from geonmf.graph.noise_free import NoiseFree

TABLE = np.array([[1, 0, 2, 1], [0, 3, 1, 0], [0, 0, 0, 0]])
CALLS = {"source": list("abbc"), "target": list("bacd"), "weight": [1, 5, 2, 3]}
JOINED = {("a", "b"): 5, ("b", "c"): 2, ("c", "d"): 3}


def table_of(graph):
    assert_promises(graph)
    first = np.count_nonzero(graph.sides == 0)
    assert (np.diff(graph.sides) >= 0).all()
    assert graph.adjacency[:first, first:].nnz == graph.edge_count
    return graph.adjacency[:first, first:].toarray()


def ratings(users, films, count, seed=0):
    random = np.random.default_rng(seed)
    return np.unique(random.integers(1, [users + 1, films + 1], (count, 2)), axis=0)


@pytest.mark.parametrize("form", [np.array, csr_array, pd.DataFrame])
def test_a_rectangular_matrix_has_two_modes_and_its_rows_come_first(form):
    graph = as_graph(form(TABLE))
    assert (table_of(graph) == TABLE).all()
    assert graph.nodes[2:4] == ["row 2", "column 0"]
    assert graph.given_names[2:4] == [2, 0]


def test_a_square_matrix_has_two_modes_when_told_and_keeps_its_diagonal():
    assert (table_of(as_graph(TABLE[:, :3], two_mode=True)) == TABLE[:, :3]).all()


def test_southern_women_has_two_modes_however_it_comes():
    women = nx.davis_southern_women_graph()
    expected = nx.bipartite.biadjacency_matrix(women, women.graph["top"], women.graph["bottom"])
    other = igraph.Graph.Biadjacency(expected.toarray().tolist())
    turned = nx.Graph()
    turned.add_nodes_from(sorted(women.nodes(data=True), key=lambda node: -node[1]["bipartite"]))
    turned.add_edges_from(women.edges)
    for graph in (EXAMPLES["southern-women"].graph(), *map(as_graph, (women, other, turned))):
        assert (table_of(graph) == expected.toarray()).all()
    assert as_graph(women, two_mode=False).sides is None
    assert as_graph(nx.bipartite.projected_graph(women, women.graph["top"])).sides is None


def test_direction_gives_each_node_two_rows():
    arcs = nx.from_pandas_edgelist(pd.DataFrame(CALLS), edge_attr=True, create_using=nx.DiGraph)
    arcs.add_edges_from(["aa", "yz"])
    nx.set_node_attributes(arcs, {"a": 1}, "age")
    matrix = nx.to_numpy_array(arcs)
    expected = matrix - np.diag(matrix.diagonal())
    for source in (matrix, nx.to_pandas_adjacency(arcs), arcs):
        graph = as_graph(source, directed=True)
        assert (table_of(graph) == expected).all() and graph.directed
    assert graph.nodes[::6] == ["sender a", "receiver a"]
    assert graph.attributes["age"][::6] == [1, 1]
    assert keep_largest_component(graph).given_names == list("abcdabcd")
    with pytest.raises(InputError, match="undirected"):
        as_graph(nx.path_graph(3), directed=True)
    with pytest.raises(InputError, match="no direction"):
        as_graph(as_graph(arcs), directed=True)


@pytest.mark.parametrize(
    "source",
    [
        pd.DataFrame(CALLS),
        pd.DataFrame(CALLS).convert_dtypes(),
        pd.DataFrame(CALLS).astype({"source": "category", "target": "category"}),
        pd.DataFrame(CALLS).set_axis(["From", "To", "Weight"], axis=1).iloc[:, ::-1],
        pl.DataFrame(CALLS),
        pa.table(CALLS),
        igraph.Graph.TupleList(zip(*CALLS.values(), strict=True), directed=True, weights=True),
        pd.DataFrame(CALLS).pivot(index="source", columns="target", values="weight"),
        pd.DataFrame(CALLS)
        .pivot(index="source", columns="target", values="weight")
        .convert_dtypes(),
    ],
)
def test_tables_of_edges_and_other_libraries(source):
    assert edges(as_graph(source)) == JOINED
    assert edges(as_graph(source, weight=None)) == dict.fromkeys(JOINED, 1)


def test_a_crosstab_of_unnamed_ids_that_collide_has_two_modes():
    assert table_of(as_graph(pd.crosstab(*ratings(40, 25, 500).T))).shape == (40, 25)


def test_a_frame_of_numbers_that_could_list_edges_is_not_taken_for_a_matrix():
    frame = pd.DataFrame(ratings(30, 20, 200), columns=["user", "item"]).assign(stars=3, day=1)
    with pytest.raises(InputError, match="could list edges or be a matrix"):
        as_graph(frame)
    assert table_of(as_graph(frame.rename_axis("row"))).shape == frame.shape


@pytest.mark.parametrize("name", [int, "n{}".format])
def test_a_column_before_ends_that_are_not_named_is_not_taken_for_one(name):
    frame = pd.DataFrame(nx.karate_club_graph().edges, columns=["i", "j"]).map(name)
    frame.insert(0, "t", range(100, 178))
    with pytest.raises(InputError, match="'i' and 'j', which share their names"):
        as_graph(frame)


def test_the_margins_of_a_crosstab_are_no_node():
    frame = pd.DataFrame(CALLS)
    assert edges(as_graph(pd.crosstab(frame.source, frame.target, margins=True))).keys() == {
        *JOINED
    }


def test_a_weight_that_is_named_must_exist():
    frame = pd.DataFrame(CALLS).rename(columns={"weight": "calls"})
    assert edges(as_graph(frame, "calls")) == JOINED
    assert says(as_graph(frame), "not used: 'calls'")
    for source in (frame, nx.path_graph(3)):
        with pytest.raises(InputError, match="'cost'"):
            as_graph(source, "cost")


@pytest.mark.parametrize("names", ["abcd", [3, 5, 7, 9], range(4)])
@pytest.mark.parametrize("titles", [(None, None), ("s", "t"), ("from", "to")])
def test_a_crosstab_is_matched_by_name(names, titles):
    ends = [pd.Series(list(x), name=y) for x, y in zip((names[:3], names[1:]), titles, strict=True)]
    graph = as_graph(pd.crosstab(*ends))
    assert edges(graph) == dict.fromkeys(zip(*ends, strict=True), 1)


def test_a_matrix_read_from_csv_is_matched_though_its_labels_changed_type():
    frame = nx.to_pandas_adjacency(nx.path_graph(4)).rename(columns=str)
    assert edges(as_graph(frame[list("2031")])) == {(0, 1): 1, (1, 2): 1, (2, 3): 1}
    named = nx.to_pandas_adjacency(nx.path_graph("abc")).reset_index(drop=True)
    assert edges(as_graph(named)) == {("a", "b"): 1, ("b", "c"): 1}


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("sizes", [(30, 20, 200), (40, 40, 400), (20, 300, 400), (3, 4, 6)])
def test_ids_that_collide_are_never_merged(sizes, seed):
    frame = pd.DataFrame(ratings(*sizes, seed), columns=["user", "item"])
    expected = pd.crosstab(frame.user, frame.item)
    for source in (frame, expected):
        try:
            graph = as_graph(source)
        except ChoiceNeeded as refusal:
            assert "two_mode=True if" in str(refusal)
            graph = as_graph(source, two_mode=True)
        assert (table_of(graph) == expected.to_numpy()).all()
        assert graph.side_names == ("user", "item")


@pytest.mark.parametrize("turn", [np.asarray, np.transpose])
def test_an_array_that_could_be_edges_is_asked_about(turn):
    array = turn([[0, 1], [1, 2], [2, 5], [5, 0]])
    with pytest.raises(ChoiceNeeded, match="list of edges or a table") as refusal:
        as_graph(array)
    listed, table = (as_graph(array, **choice) for choice in refusal.value.readings.values())
    assert edges(listed) == {(0, 1): 1, (1, 2): 1, (2, 5): 1, (0, 5): 1}
    assert (table_of(table) == array).all()


def test_a_matrix_is_noise_free_only_if_its_rank_is_at_most_k():
    sample = simulate(100, 3)
    exact = sample.memberships @ sample.block @ sample.memberships.T
    assert [type(as_network(exact, k)) for k in (2, 3, 4)] == [Graph, NoiseFree, NoiseFree]
    observations = np.random.default_rng(0).standard_normal((100, 40))
    assert isinstance(as_network((np.corrcoef(observations) + 1) / 2, 3), Graph)


@pytest.mark.parametrize(
    "listed",
    [
        [(0, 1)],
        [(0, 1), (1, 2)],
        [(0, 1, 0.5), (1, 2, 2)],
        [(0, 1, 5), (1, 2, 3)],
        [(0, 1, 1), (1, 2, 4), (0, 2, 1)],
    ],
)
def test_a_few_pairs_or_triples_are_not_taken_for_a_matrix(listed):
    with pytest.raises(ChoiceNeeded, match="list of edges"):
        as_graph(listed)
    expected = {(u, v): (*weight, 1)[0] for u, v, *weight in listed}
    assert edges(as_graph(listed, two_mode=False)) == expected
    frame = pd.DataFrame(listed, columns=["u", "v", "weight"][: len(listed[0])])
    assert edges(as_graph(frame)) == expected


@pytest.mark.parametrize(
    ("matrix", "expected"),
    [
        ([[0, 2], [2, 0]], {(0, 1): 2}),
        ([[0, 2, 0], [3, 0, 1], [1, 2, 0]], {(0, 1): 3, (0, 2): 1, (1, 2): 2}),
    ],
)
def test_a_small_adjacency_matrix_raises_no_question(matrix, expected):
    assert edges(as_graph(np.array(matrix))) == expected
