"""The formats that a library parses in a process of its own, and the limits on every file."""

import gzip
import io
import json
import pickle
import zipfile
from dataclasses import replace

import networkx as nx
import numpy as np
import openpyxl
import pytest
import scipy.io
import scipy.sparse
from files.graphs import edges, says

from geonmf import InputError, read_graph
from geonmf.files.limits import APP_LIMITS

EDGES = {("007", "7"): 1.5, ("7", "José & <Bo>"): 2}
MATRIX = np.array([[0, 1.5, 0], [1.5, 0, 2], [0, 2, 0]])


def saved(write):
    write(output := io.BytesIO())
    return output.getvalue()


def sample():
    graph = nx.Graph([(*pair, {"weight": float(weight)}) for pair, weight in EDGES.items()])
    graph.add_node("NA", club="x")
    return graph


def workbook(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


DOCUMENTS = {
    "gml": saved(lambda to: nx.write_gml(sample(), to)),
    "graphml": saved(lambda to: nx.write_graphml(sample(), to)),
    "gexf": saved(lambda to: nx.write_gexf(sample(), to)),
    "json": json.dumps(nx.node_link_data(sample(), edges="edges")).encode(),
    "cytoscape": json.dumps(nx.cytoscape_data(sample())).encode(),
}
MATRICES = {
    "mtx": saved(lambda to: scipy.io.mmwrite(to, scipy.sparse.coo_array(MATRIX))),
    "npz": saved(lambda to: scipy.sparse.save_npz(to, scipy.sparse.csr_array(MATRIX))),
    "dense": saved(lambda to: np.savez(to, A=MATRIX)),
    "mat": saved(
        lambda to: scipy.io.savemat(to, {"Problem": {"A": scipy.sparse.csc_array(MATRIX)}})
    ),
}


@pytest.mark.parametrize("kind", DOCUMENTS)
def test_names_weights_isolated_nodes_and_attributes(kind):
    graph = read_graph(DOCUMENTS[kind])
    assert edges(graph) == EDGES
    assert graph.nodes == ["007", "7", "José & <Bo>", "NA"]
    assert graph.attributes["club"] == [None, None, None, "x"]


@pytest.mark.parametrize("kind", MATRICES)
def test_matrices(kind):
    assert (read_graph(MATRICES[kind]).adjacency.toarray() == MATRIX).all()


@pytest.mark.parametrize("kind", ["gml", "graphml", "json", "mtx", "npz", "mat"])
def test_a_file_cut_short_is_refused(kind):
    data = (DOCUMENTS | MATRICES)[kind]
    with pytest.raises(InputError, match="cut short"):
        read_graph(data[:-12])


def test_pajek_with_shared_labels_lists_and_a_weight_left_out():
    text = '*Vertices 4\n1 "Li, Bo"\n2 "Li, Bo"\n3 "Cy"\n4 "Di"\n*Edges\n1 2 2.5\n2 3\n'
    graph = read_graph(text.encode())
    assert edges(graph) == {("Li, Bo (1)", "Li, Bo (2)"): 2.5, ("Cy", "Li, Bo (2)"): 1}
    assert read_graph(b"*Vertices 3\n*Edgeslist\n1 2 3\n").degrees.tolist() == [2, 1, 1]


def test_an_undirected_file_that_lists_both_directions_doubles_nothing():
    both = read_graph(b"*Vertices 3\n*Edges\n1 2 4\n2 1 4\n2 3 5\n3 2 5\n")
    assert edges(both) == {("1", "2"): 4, ("2", "3"): 5}
    repeated = read_graph(b"*Vertices 3\n*Edges\n1 2 4\n2 1 3\n2 3 5\n")
    assert edges(repeated) == {("1", "2"): 7, ("2", "3"): 5}


def test_a_symmetric_matrix_market_file_that_lists_both_directions_doubles_nothing():
    for field, entries in (("real", "2 1 1\n1 2 1\n3 1 1"), ("pattern", "2 1\n2 1\n1 2")):
        text = f"%MatrixMarket matrix coordinate {field} symmetric\n3 3 3\n{entries}"
        assert read_graph(text.encode()).adjacency.max() == 1


def test_directed_gml_with_repeats():
    arcs = "edge [ source 1 target 2 ] " * 2
    graph = read_graph(f"graph [ directed 1 node [ id 1 ] node [ id 2 ] {arcs} ]".encode())
    assert edges(graph) == {("1", "2"): 1}
    assert says(graph, "direction")
    assert says(graph, "counted once: 1")


def test_d3_links_by_position_and_an_edge_of_weight_zero():
    links = [{"source": 0, "target": 1, "value": 2}, {"source": 1, "target": 2, "value": 0}]
    data = json.dumps({"nodes": [{"name": x} for x in "abc"], "links": links}).encode()
    assert edges(read_graph(data)) == {("a", "b"): 2, ("b", "c"): 2e-6}
    assert edges(read_graph(data, weighted=False)) == {("a", "b"): 1, ("b", "c"): 1}


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ({"source": "a", "target": "z"}, "Link 1 names 'z'"),
        ({"source": "a"}, "Link 1 has no target"),
        ({"source": "a", "target": "b", "weight": None}, "Edge 1, from 'a' to 'b'"),
        ({"source": "a", "target": "b", "weight": -1}, "from 'a' to 'b' has weight -1"),
    ],
)
def test_a_bad_link_is_named(link, message):
    with pytest.raises(InputError, match=message):
        read_graph(json.dumps({"nodes": [{"id": "a"}, {"id": "b"}], "links": [link]}).encode())


def test_workbooks():
    rows = [[], [None, "Source", "Target", "Weight"], [None, "007", 7, 1.5], [None, 7.0, "b", 2]]
    data = workbook(nodes=[["Id", "Label"], [7, "x"]], links=rows)
    assert edges(read_graph(data)) == {("007", "7"): 1.5, ("7", "b"): 2}
    with pytest.raises(InputError, match="Row 5 has the weight '-1'"):
        read_graph(workbook(links=[*rows, [None, "b", "c", -1]]))
    two = workbook(old=[[1, 2]], new=[[3, 4]])
    with pytest.raises(InputError, match=r"part='old' if .* or part='new'"):
        read_graph(two)
    assert read_graph(two, part="new").nodes == ["3", "4"]


def test_one_of_several_matrices_must_be_chosen():
    data = saved(lambda to: scipy.io.savemat(to, {"x": MATRIX, "y": 2 * MATRIX, "club": [1, 1, 2]}))
    with pytest.raises(InputError, match=r"part='x' if .* or part='y'"):
        read_graph(data)
    graph = read_graph(data, part="y")
    assert graph.adjacency.max() == 4
    assert graph.attributes == {"club": [1, 1, 2]}


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_nothing_is_unpickled(tmp_path):
    trap = np.array([Trap(tmp_path / "sprung")])
    assert read_graph(saved(lambda to: np.savez(to, A=MATRIX, names=trap))).edge_count == 2
    for data in (pickle.dumps(trap), saved(lambda to: np.savez(to, A=trap))):
        with pytest.raises(InputError, match="pickle"):
            read_graph(data)
    assert not (tmp_path / "sprung").exists()


def zipped(name, data):
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return output.getvalue()


WILD_INDICES = {
    "format": "csr",
    "shape": [2, 2],
    "data": [1],
    "indices": [9**9],
    "indptr": [0, 1, 1],
}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (b"%PDF-1.7", "PDF"),
        (b"\x89PNG\r\n", "image"),
        (b"<!doctype html><html lang=en><body>404", "web page"),
        (b'{"name": "package"}', '"links" or "edges"'),
        (b"[" * 100_000, "not read"),
        (b"1 2\n\0\0\0", "Line 2 holds a NUL"),
        (b'<?xml version="1.0"?><!DOCTYPE g [<!ENTITY a "aa">]><graphml>&a;</graphml>', "entities"),
        (gzip.compress(b"1 2\n" * 99)[:-9], "cut short"),
        (zipped("edges.csv", "1,2"), "zip archive, of edges.csv"),
        (saved(lambda to: np.savez(to, A=np.ones(3))), "no matrix"),
        (saved(lambda to: np.savez(to, **WILD_INDICES)), "not read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_kind_of_file_is_named(data, message):
    with pytest.raises(InputError, match=message):
        read_graph(data)


SMALL = replace(
    APP_LIMITS, file_bytes=20_000, unpacked_bytes=50_000, nodes=100, edges=1000, cells=3000
)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"1 2\n" * 6000, "20,000 bytes,"),
        (gzip.compress(b"1 2\n" * 10**6), "50,000 bytes once unpacked"),
        (zipped("A.npy", bytes(10**6)), "50,000 bytes once unpacked"),
        (b"1 2\n" * 2000, "1,000 edges"),
        (b"a,b,,,,,,,,,\n" * 400, "3,000 cells"),
        ("".join(f"0 {x}\n" for x in range(200)).encode(), "100 nodes"),
        (b"*Vertices 2000000000\n", "100 nodes"),
        (b"%%MatrixMarket matrix coordinate real general\n2000000000 2000000000 1\n", "100 nodes"),
        (b"%%MatrixMarket matrix coordinate real general\n9 9 2000000000\n", "1,000 edges"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits(data, message):
    with pytest.raises(InputError, match=f"more than {message}"):
        read_graph(io.BytesIO(data), limits=SMALL)


def test_a_parser_that_wants_too_much_memory_or_time_ends_alone():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ100000"] = 1  # the library would fill in all between
    with pytest.raises(InputError, match="stopped its parser"):
        read_graph(saved(book.save), limits=APP_LIMITS)
    with pytest.raises(InputError, match="seconds, which is the limit"):
        read_graph(DOCUMENTS["gml"], limits=replace(APP_LIMITS, parser_seconds=0))


def graphml(body, keys=""):
    nodes = '<node id="a"/><node id="b"/><node id="c"/>'
    graph = f'<graph edgedefault="undirected">{nodes}{body}</graph>'
    return (
        f'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">{keys}{graph}</graphml>'.encode()
    )


def gexf(body, attributes="", values=""):
    nodes = f'<nodes><node id="a">{values}</node><node id="b"/><node id="c"/></nodes>'
    graph = f"<graph>{attributes}{nodes}<edges>{body}</edges></graph>"
    return f'<gexf xmlns="http://gexf.net/1.3" version="1.3">{graph}</gexf>'.encode()


AB, BC = '<edge source="a" target="b"/>', '<edge source="b" target="c"/>'
WEIGHT = '<key id="w" for="all" attr.name="weight" attr.type="int"><default>7</default></key>'
HEAVY = '<edge id="0" source="a" target="b"><data key="w">5</data></edge>'
SHORT = '<attributes class="node"><attribute id="0" title="age" type="short"/></attributes>'


@pytest.mark.parametrize(
    ("data", "expected", "note"),
    [
        (saved(lambda to: nx.write_gexf(nx.Graph(["ab"]), to)), {("a", "b"): 1}, ""),
        (
            graphml(f'<node id="g"><graph><node id="d"/>{BC}</graph></node>{AB}'),
            {("a", "b"): 1, ("b", "c"): 1},
            "",
        ),
        (graphml(AB + HEAVY + HEAVY + BC, WEIGHT), {("a", "b"): 17, ("b", "c"): 7}, "Repeated"),
        (graphml(HEAVY.replace('"w"', '"weight"'), '<key id="weight"/>'), {("a", "b"): 5}, ""),
        (
            graphml(AB + BC.replace("/>", ' directed="true"/>')),
            {("a", "b"): 1, ("b", "c"): 1},
            "direction",
        ),
        (graphml(AB.replace('"b"', '"z"')), {("a", "z"): 1}, "does not declare: 1"),
        (graphml(f"{AB}</graph><graph>{BC}"), {("a", "b"): 1}, "first of the file's 2 graphs"),
        (
            gexf(AB + BC.replace("/>", ' type="directed" weight="2.5"/>')),
            {("a", "b"): 1, ("b", "c"): 2.5},
            "direction",
        ),
        (
            gexf(AB, SHORT, '<attvalues><attvalue for="0" value="9"/></attvalues>'),
            {("a", "b"): 1},
            "",
        ),
        (
            b'graph [ node [ id 1 label "&eacute;" ] node [ id 2 label "a&#xE9;" ] '
            b"edge [ source 1 target 2 ] ]",
            {("aé", "é"): 1},
            "",
        ),
    ],
)
def test_what_a_format_allows_is_read_whole(data, expected, note):
    graph = read_graph(data)
    assert edges(graph) == expected and note in " ".join(graph.notes)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (graphml(AB + '<edge source="a"/>'), "<edge> has no target"),
        (graphml(AB + "<hyperedge/>"), "hyperedges"),
        (b"<graphml></graphml>", "no <graph>"),
        (b"graph [ node [ id 9007199254740993 ] ]", "would be rounded"),
        (b"graph [ node [ id 1 label 1234567890123456789 ] ]", "would be rounded"),
    ],
)
def test_what_would_be_misread_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        read_graph(data)


PATH = {("a", "b"): 2, ("b", "c"): 3}
VERTICES = '*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n'
PERIODS = '<attvalue for="weight" value="0.5" start="1"/><attvalue for="weight" value="1.5"/>'
DIALECTS = {
    "graph-tool": graphml(
        '<edge source="a" target="b"><data key="w">0x1p+1</data><data key="v">1, 2</data></edge>'
        '<edge source="b" target="c"><data key="w">0x1.8p+1</data></edge>',
        '<key id="w" attr.name="weight" attr.type="float"/><key id="v" attr.type="vector_float"/>',
    ),
    "Neo4j": graphml(
        '<key id="w" for="edge" attr.name="weight"/>'
        '<edge source="a" target="b"><data key="w">2</data><data key="kind">x</data></edge>'
        '<edge source="b" target="c"><data key="w">3</data></edge>'
    ),
    "changing weights": gexf(
        f'<edge source="a" target="b"><attvalues>{PERIODS}</attvalues></edge>'
        '<edge source="b" target="c" weight="3"/>',
        '<attributes class="edge" mode="dynamic">'
        '<attribute id="weight" title="Weight" type="float"/></attributes>',
    ),
    "Pajek": f'# me\n\n{VERTICES}*Arcs :1 "x"\n1 2 2 "o k"\n*Arcs :2 "y"\n2: 2 3 3\n*Edges\n',
    "old line ends": f"{VERTICES}*Edges\n1 2 2\n2 3 3\n".replace("\n", "\r"),
    "NumPy in GML": 'graph [ node [ id 0 label "a" ] node [ id 1 label "b" ] '
    'node [ id 2 label "c" ]'
    " edge [ source 0 target 1 weight NP.INT64(2) ] edge [ source 1 target 2 weight 3 ] ]",
    "saved DL": 'DL\nN=3\nFORMAT = FULLMATRIX DIAGONAL PRESENT\nROW LABELS:\n"a"\n"b"\n"c"\n'
    'COLUMN LABELS:\n"a"\n"b"\n"c"\nLEVEL LABELS:\n"Page 1"\nDATA:\n0 2 0\n2 0 3\n0 3 0\n',
    "DL list": "dl n=3, format=edgelist1\nlabels embedded:\ndata:\na b 2\nb c 3\n",
    "DL matrix": "dl n = 3\nlabels embedded\ndata:\na b c\na 0 2 0\nb 0 0 3\nc 0 0 0\n",
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_other_programs_ways_of_writing_a_format(dialect):
    data = DIALECTS[dialect]
    assert edges(read_graph(data if isinstance(data, bytes) else data.encode())) == PATH


def test_a_gml_name_is_decoded_once():
    names = ["&#65;", "&amp;", "A & é"]
    assert read_graph(saved(lambda to: nx.write_gml(nx.path_graph(names), to))).nodes == names
    assert read_graph(b'graph [ node [ id 1 label "&amp;#65;" ] ]').nodes == ["&#65;"]


TABLE = np.array([[1, 0, 1, 0], [0, 1, 1, 1]])


@pytest.mark.parametrize(
    "data",
    [
        b"*Vertices 6 2\n*Edges\n1 3\n5 1\n2 4\n2 5\n2 6\n",
        b"dl nr=2 nc=4 format=nodelist2\ndata:\n1 1 3\n2 2 3 4\n",
        saved(lambda to: scipy.io.mmwrite(to, scipy.sparse.coo_array(TABLE))),
        saved(lambda to: np.savez(to, X=TABLE)),
    ],
    ids=["Pajek", "DL", "Matrix Market", "npz"],
)
def test_files_that_declare_two_modes(data):
    graph = read_graph(data)
    assert graph.sides.tolist() == [0, 0, 1, 1, 1, 1]
    assert (graph.adjacency[:2, 2:].toarray() == TABLE).all()


def test_a_saved_array_that_could_be_edges_is_asked_about():
    data = saved(lambda to: np.savez(to, edges=[[0, 1], [1, 2], [2, 3]]))
    with pytest.raises(InputError, match="list of edges or a table"):
        read_graph(data)
    assert read_graph(data, two_mode=False).nodes == ["0", "1", "2", "3"]


def test_direction_is_kept_only_if_the_file_has_it():
    arcs = read_graph(DIALECTS["Pajek"].encode(), directed=True)
    assert edges(arcs) == {("receiver b", "sender a"): 2, ("receiver c", "sender b"): 3}
    with pytest.raises(InputError, match="no direction"):
        read_graph(DOCUMENTS["gml"], directed=True)


@pytest.mark.parametrize(
    "data",
    [
        b'*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n*Arcs\n2 3\n*Edges\n1 2\n',
        b'*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n*Edgeslist\n1 2\n*Arcs\n2 3\n',
        graphml(AB + BC.replace("/>", ' directed="true"/>')),
    ],
    ids=["edges last", "arcs last", "GraphML"],
)
def test_among_arcs_an_edge_goes_both_ways(data):
    arcs = read_graph(data, directed=True).adjacency[:3, 3:]
    assert arcs.toarray().tolist() == [[0, 1, 0], [1, 0, 1], [0, 0, 0]]
