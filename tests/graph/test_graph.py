import networkx as nx
import numpy as np
import pandas as pd
import pytest
from files.graphs import assert_promises, edges, says
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import block_diag, csr_array

import geonmf
from geonmf import FitError, InputError, as_graph
from geonmf.graph.edges import Edges

records = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6), st.integers(0, 4)), max_size=40)


def from_edges(*records):
    return Edges(*records).one_mode()


@given(records, st.booleans())
def test_records_merge_as_a_dense_matrix_would(listed, weighted):
    u, v, weights = np.array(listed, dtype=int).reshape(-1, 3).T
    dense = np.zeros((7, 7))
    np.add.at(dense, (u, v), weights if weighted else 1)
    dense = np.maximum(dense, dense.T) if weighted else 1.0 * (dense + dense.T > 0)
    np.fill_diagonal(dense, 0)
    graph = from_edges(u, v, weights if weighted else None, range(7))
    assert_promises(graph)
    assert (graph.adjacency.toarray() == dense).all()


@given(records)
def test_notes_count_the_same_with_and_without_weights(listed):
    u, v, _ = np.array(listed, dtype=int).reshape(-1, 3).T
    plain = from_edges(u, v, None, range(7))
    pairs = set(zip(u.tolist(), v.tolist(), strict=True))
    repeats, loops = len(u) - len(pairs), sum(a == b for a, b in pairs)
    assert says(plain, f"once: {repeats}.") == (repeats > 0)
    assert says(plain, f"removed: {loops}.") == (loops > 0)
    u, v = np.array(sorted(pairs), dtype=int).reshape(-1, 2).T
    ones = from_edges(u, v, np.ones(len(u)), range(7))
    assert plain.notes[repeats > 0 :] == ones.notes


def test_both_directions_count_as_one_listing_only_if_their_weights_agree():
    u, v = np.array([0, 1, 1]), np.array([1, 0, 0])
    assert says(from_edges(u, v, np.array([3, 1, 2 + 1e-9]), "ab"), "listed in both directions")
    assert says(from_edges(u, v, np.array([3, 1, 1]), "ab"), "keep the larger weight: 1 of 1")


@pytest.mark.parametrize("weight", [-1, np.nan, np.inf])
def test_a_bad_weight_is_named_with_its_edge(weight):
    with pytest.raises(InputError, match="'b' to 'c'"):
        from_edges(np.array([0, 1]), np.array([1, 2]), np.array([1, weight]), "abc")


def test_repeats_cannot_add_up_to_infinity():
    with pytest.raises(InputError, match="add up"):
        from_edges(np.array([0, 0]), np.array([1, 1]), np.array([1e308, 1e308]), "ab")


def test_asymmetry_by_rounding_is_mended_without_a_word():
    matrix = nx.to_numpy_array(nx.karate_club_graph())
    rounded = matrix * (1 + 1e-7 * np.random.default_rng(0).random(matrix.shape))
    graph = as_graph(rounded)
    assert_promises(graph)
    assert graph.notes == ()
    assert np.allclose(graph.adjacency.toarray(), matrix)


def test_a_directed_matrix_is_said_to_be_and_stays_as_it_was():
    matrix = csr_array(np.array([[1.0, 2, 0], [5, 0, 1], [0, 0, 0]]))
    graph = as_graph(matrix)
    assert edges(graph) == {(0, 1): 5, (1, 2): 1}
    assert says(graph, "linked both ways keep the larger weight: 1 of 2")
    assert says(graph, "Self-loops removed: 1")
    assert matrix.toarray().tolist() == [[1, 2, 0], [5, 0, 1], [0, 0, 0]]


def test_networkx_and_pandas_keep_their_names():
    multi = nx.MultiGraph([("a", "b", {"weight": 2}), ("b", "a", {"weight": 3}), ("b", "c")])
    multi.add_node("d", club="x")
    graph = as_graph(multi)
    assert edges(graph) == {("a", "b"): 5, ("b", "c"): 1}
    assert graph.attributes == {"club": [None, None, None, "x"]}
    assert as_graph(pd.DataFrame([[0, 1], [1, 0]], ["p", "q"], ["p", "q"])).nodes == ["p", "q"]


def test_a_frame_whose_columns_are_in_another_order_is_matched_by_name():
    frame = nx.to_pandas_adjacency(nx.path_graph("abcd"))
    assert edges(as_graph(frame[list("cadb")])) == edges(as_graph(frame))


@pytest.mark.parametrize(
    "source", ["edges.csv", None, np.ones((2, 3, 4)), np.ones((2, 2), complex)]
)
def test_what_is_no_graph_is_refused(source):
    with pytest.raises(InputError):
        as_graph(source)


def assert_valid(fit):
    assert (fit.memberships >= 0).all()
    assert np.allclose(fit.memberships.sum(axis=1), 1)


@pytest.mark.parametrize("method", geonmf.METHODS)
@pytest.mark.filterwarnings("ignore::geonmf.FitWarning")
class TestAwkwardGraphsFit:
    def test_isolated_nodes_and_many_components_fit_the_same_every_time(self, method):
        main = geonmf.simulate(300, 3, 0.4, 0.1).adjacency
        matrix = block_diag([main, *[[[0, 1], [1, 0]]] * 40, np.zeros((25, 25))], format="csr")
        first, second = (geonmf.fit(matrix, 3, method) for _ in range(2))
        assert_valid(first)
        assert np.array_equal(first.memberships, second.memberships)
        assert first.unplaced[-25:].all()
        assert set(first.memberships[:300].argmax(axis=1)) == {0, 1, 2}

    def test_64_bit_indices_change_nothing(self, method):
        narrow = geonmf.simulate(300, 3, 0.4, 0.1).adjacency
        wide = narrow.copy()
        wide.indices, wide.indptr = wide.indices.astype(np.int64), wide.indptr.astype(np.int64)
        fits = [geonmf.fit(matrix, 3, method).memberships for matrix in (narrow, wide)]
        assert np.allclose(*fits)

    @pytest.mark.parametrize(
        "graph", [nx.cycle_graph(600), nx.ring_of_cliques(60, 8), nx.caveman_graph(60, 8)]
    )
    def test_clustered_eigenvalues_give_a_repeatable_fit(self, method, graph):
        first, second = (geonmf.fit(graph, 4, method) for _ in range(2))
        assert_valid(first)
        assert np.array_equal(first.memberships, second.memberships)

    def test_k_too_large_is_refused(self, method):
        with pytest.raises(FitError, match="k=6 is too large"):
            geonmf.fit(nx.union(nx.path_graph(5), nx.empty_graph("abc")), 6, method)
