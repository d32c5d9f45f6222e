"""What the tests of reading and writing share."""

from scipy.sparse import triu


def edges(graph):
    """{(name, name): weight}, with the names of each pair in alphabetical order."""
    upper = triu(graph.adjacency)
    return {
        tuple(sorted((graph.nodes[u], graph.nodes[v]))): weight
        for u, v, weight in zip(upper.row, upper.col, upper.data.tolist(), strict=True)
    }


def says(graph, text):
    return any(text in note for note in graph.notes)


def assert_promises(graph):
    matrix = graph.adjacency.copy()
    matrix.check_format()
    assert matrix.shape == (len(graph.nodes),) * 2 == (len(set(graph.nodes)),) * 2
    assert (matrix != matrix.T).nnz == 0
    assert not matrix.diagonal().any()
    assert ((matrix.data > 0) & (matrix.data < float("inf"))).all()
    rows = [
        matrix.indices[a:b].tolist() for a, b in zip(matrix.indptr, matrix.indptr[1:], strict=False)
    ]
    assert all(row == sorted(set(row)) for row in rows)
