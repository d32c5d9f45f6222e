import gzip
import io

import networkx as nx
import pandas as pd
import pytest
from files.graphs import edges, says

from geonmf import InputError, read_graph
from geonmf.files.reading import build_graph, columns_of, parse_file

TRIANGLE = {("a", "b"): 1.5, ("b", "c"): 2, ("a", "c"): 3}
PLAIN = dict.fromkeys(TRIANGLE, 1)


def read(text, **choices):
    return read_graph(text.encode(), **choices)


@pytest.mark.parametrize(
    "text",
    [
        "a,b,1.5\nb,c,2\nc,a,3",
        "source,target,weight\r\na,b,1.5\r\nb,c,2\r\nc,a,3\r\n\r\n",
        "\ufeffSource,Target,Type,Weight\ra,b,Undirected,1.5\rb,c,Undirected,2\rc,a,Undirected,3",
        "weight\ttarget\tsource\n1.5\tb\ta\n2\tc\tb\n3\ta\tc\n",
        "from;to;value\na;b;1,5\nb;c;2\nc;a;3\n;;\n",
        "a|b|15e-1\nb|c|2\nc|a|3\n",
        "  a   b 1.5 \nb c 2\n\n   \nc\ta  3\n",
        "a -> b 1.5\nb -> c 2\nc -> a 3\n",
        "| from | to | count |\n|---|---|--:|\n| a | b | 1.5 |\n| b | c | 2 |\n| c | a | 3 |\n",
        "# time from to weight\n7 a b 1.5\n8 b c 2\n9 c a 3\n",
        '"from" "to" "weight"\n"1" "a" "b" 1.5\n"2" "b" "c" 2\n"3" "c" "a" 3\n',
        '"a", "b", "1.5"\n"b", "c", 2\n c , a , 3 \n',
        "# a comment, with commas, two\n% another\na b 1.5\n# b a 9\nb c 2\nc a 3\n",
        "```csv\na,b,1.5\nb,c,2\nc,a,3\n```\n",
        "sep=;\na;b;1.5\nb;c;2\nc;a;3\n",
        "My survey\n\nsource,target,weight,\na,b,1.5,\nb,c,2,\nc,a,3,\n",
        "Made by,Ann,2024\nsource,target,weight\na,b,1.5\nb,c,2\nc,a,3\n",
        "#source,target,weight\na,b,1.5\nb,c,2\nc,a,3\n",
        ",who,whom,count\n0,a,b,1.5\n1,b,c,2\n2,c,a,3\n",
        "a b {'weight': 1.5}\nb c {'kind': 'x', 'weight': 2}\nc a {'weight': 3, 'day': 4}\n",
    ],
)
def test_styles_of_edge_list(text):
    assert edges(read(text)) == TRIANGLE


def test_paths_streams_and_gzip_read_alike(tmp_path):
    data = b"a,b,1.5\nb,c,2\nc,a,3\n"
    (path := tmp_path / "é dges.txt.gz").write_bytes(gzip.compress(data))
    for source in (path, str(path), io.BytesIO(data), path.read_bytes()):
        assert edges(read_graph(source)) == TRIANGLE


def test_names_stay_as_they_are():
    names = [
        "#python",
        "007",
        "7",
        "NA",
        "Li, Bo",
        "José Ñ",
        "7.0",
        "nan",
        "C#",
        "%d",
        'a "b"',
        "0x7",
    ]
    frame = pd.DataFrame({"source": names, "target": names[1:] + names[:1]})
    for header in (True, False):
        for separator in ",\t; ":
            graph = read(frame.to_csv(index=False, header=header, sep=separator))
            assert graph.nodes == names
            assert graph.edge_count == len(names)


@pytest.mark.parametrize("odd", ["007", "+7", "-7", "0x7", "7e0", "00", "7" * 30])
def test_a_number_spelled_otherwise_is_another_node(odd):
    assert set(read(f"0 7\n7 {odd}\n").nodes) == {"0", "7", odd}


@pytest.mark.parametrize("last", ["30", "900000", "123456789012345678"])
def test_numbers_with_gaps_come_in_order_and_add_no_nodes(last):
    graph = read(f"{last} 4\n10 4\n")
    assert graph.nodes == ["4", "10", last]
    assert graph.degrees.tolist() == [2, 1, 1]


def test_two_spellings_of_an_accent_are_one_node_but_lookalikes_are_two():
    assert read("José,b\nJose\u0301,c\n").nodes == ["José", "b", "c"]
    for twin in ("ANA", "Ana.", "Ａｎａ"):
        assert says(read(f"Ana,b\n{twin},b\n"), f"'Ana' and '{twin}'")


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("1,2\n3,4\n", 2),
        ("a,b\n", 1),
        ("Ann,Bob\n", 1),
        ("a,b\nc,d\nd,e\n", 3),
        ("Ann,Bob\nCy,Di\nDi,Bob\n", 3),
        ("Ann,Bob,1\nCy,Di,2\nDi,Ed,2\n", 3),
        ("from,to\nto,be\nbe,from\n", 3),
        ("node1,node2\nnode2,node3\n", 2),
        ("n17,n23\nn4,n5\nn5,n6\n", 3),
        ("#a,#b\n#b,#c\n", 2),
        ("#a,b\nb,c\nc,d\n", 3),
        ("hub,1\n1,2\n2,3\n", 3),
        ("hub,rim\n1,2\n2,3\n" + "3,4\n" * 60 + "4,hub\n", 5),
        ("1 2\n2\t3\n3\t4\n", 3),
        ("the,cat\ncat,sat\nfrom,to\n", 3),
        ("source,target\n1,2\n", 1),
        ("left,right\n1,2\n2,3\n", 2),
        ("from,to\nAnn,Bob\nBob,Cy\n", 2),
        ("gene_a,gene_b\nTP53,MDM2\nMDM2,ATM\n", 2),
        ("node1 node2\nAnn Bob\nBob Cy\n", 2),
        ("u,v\nAnn,Bob\nBob,Cy\n", 2),
        ("who,whom,calls\nAnn,Bob,3\nBob,Cy,4\n", 2),
        ("#Nodes 3\n1 2\n2 3\n", 2),
        (",0,1\n0,Ann,Bob\n1,Bob,Cy\n", 2),
    ],
)
def test_the_first_edge_is_never_eaten_and_a_header_is_never_an_edge(text, count):
    assert read(text).edge_count == count


def test_a_first_row_that_could_be_either_is_asked_about():
    text = "pupil,friend\nann,bob\nbob,cy\n"
    with pytest.raises(InputError, match=r"Line 1 .* could be a header or an edge"):
        read(text)
    assert read(text, header=True).edge_count == 2
    assert read(text, header=False).edge_count == 3
    assert read(text, columns=("pupil", "friend")).edge_count == 2


def test_both_directions_repeats_and_loops():
    both = read("a,b,2\nb,a,2\nb,c,3\nc,b,3\n")
    assert edges(both) == {("a", "b"): 2, ("b", "c"): 3}
    assert says(both, "both directions")
    mixed = read("a,b,2\na,b,3\nb,a,1\nb,c,1\nc,c,1\nc,d,0\n")
    assert edges(mixed) == {("a", "b"): 5, ("b", "c"): 1}
    for note in ("adding their weights: 1", "Self-loops removed: 1", "Direction", "0 left out: 1"):
        assert says(mixed, note)
    assert edges(read("a,b\na,b\nb,a\n")) == {("a", "b"): 1}


@pytest.mark.parametrize("time", ["1082040961", "1700000000123", "2019", "20240131", "2024-01-31"])
def test_time_stamps_are_not_weights(time):
    assert edges(read(f"a b {time}\nb c {time}\nc a {time}\n")) == PLAIN
    assert edges(read(f"source,target,time\na,b,{time}\nb,c,{time}\nc,a,{time}\n")) == PLAIN


def test_konect_with_weights_times_and_two_sides():
    graph = read("% bip posweighted\n% 2 1 2\n1 1\t4 1082040961 \n1 2\t5 1082040962 \n")
    assert edges(graph) == {("left 1", "right 1"): 4, ("left 1", "right 2"): 5}


@pytest.mark.parametrize("bad", ["", "NA", "nan", "inf", "-2", "heavy", "1e999", '"1,200"'])
@pytest.mark.parametrize("header", ["source,target,weight", "# no header"])
def test_a_bad_weight_is_named_with_its_line(bad, header):
    text = f'{header}\na,b,1\n\n"b\nb",c,2\nc,a,{bad}\n'
    with pytest.raises(InputError, match=r"Line 6 has .*weight"):
        read(text)
    assert read(text, weighted=False).edge_count == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,NA\nb,c,1\nc,a,2\n", "Line 1 has the weight 'NA'"),
        ("1 2\n2 3\n3", "Line 3 has 1 value .* cut short"),
        ("a,b\nb,c\nLi, Bo,a\n", "Line 3 has 3 values .* quotation marks"),
        ('a,b\nb,c\nc,"d', "Line 3 .* cut short"),
        ("source,target,weight\na,b,1\nc,,1\n", "Line 3 lacks a node's name"),
        ("source,target\na,b\nsource,target\nb,c\n", "Line 3 repeats the header"),
        ("source,target\n", "no edges"),
        ("source target\n1 2 5\n1 3 6\n", "Line 1 has 2 values"),
        ("(1, 2)\n(2, 3)\n", "brackets"),
        ("digraph G {\na -> b\n}", "Graphviz"),
        ("a 2\nb {}\nc {}\nb 0\nc 0\n", "multiline adjacency list"),
        ("# only a comment\n", "no rows"),
        ("Ann\nBob\n", "two columns"),
        (
            "Dear all,\nthe file is attached to this mail.\nBest wishes\n",
            "Line|two columns|Two pairs",
        ),
    ],
)
def test_what_is_wrong_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_columns_can_be_chosen_again_without_parsing_again():
    parsed = parse_file(b"day,from,to,calls,weight\n1,a,b,7,1.5\n2,b,c,8,2\n")
    first = columns_of(parsed)
    assert first.names == ("day", "from", "to", "calls", "weight")
    assert (first.source, first.target, first.weight, first.header) == (
        "from",
        "to",
        "weight",
        True,
    )
    second = columns_of(parsed, columns=("day", 2), weight="Calls")
    assert edges(build_graph(parsed, second)) == {("1", "b"): 7, ("2", "c"): 8}
    with pytest.raises(InputError, match="no column 'cost'"):
        columns_of(parsed, weight="cost")


def test_a_row_with_one_name_is_a_node_without_an_edge():
    graph = read("source,target\n2,0\n1,\n")
    assert graph.nodes == ["0", "1", "2"]
    assert says(graph, "the first is line 3")


def test_largest_component():
    graph = read("x,y\na,b\nb,c\nd,e\ne,f\n", largest_component=True, header=False)
    assert graph.nodes == ["a", "b", "c"]
    assert says(graph, "largest component: 3 of 8 nodes")


def test_another_encoding_is_refused_until_it_is_given():
    data = "a,b\nb,José\n".encode("cp1252")
    with pytest.raises(InputError, match="Line 2 is not utf-8"):
        read_graph(data)
    assert "José" in read_graph(data, encoding="cp1252").nodes
    assert "José" in read_graph("a,b\nb,José\n".encode("utf-16"), encoding="cp1252").nodes


@pytest.mark.parametrize("n", [3, 4, 5, 12])
@pytest.mark.parametrize("names", ["abcdefghijkl", range(12)])
@pytest.mark.parametrize(("header", "index"), [(True, True), (True, False), (False, False)])
def test_adjacency_tables(n, names, header, index):
    frame = 2.5 * nx.to_pandas_adjacency(nx.path_graph(names[:n]))
    graph = read(frame.to_csv(header=header, index=index))
    assert (graph.adjacency.toarray() == frame.to_numpy()).all()
    assert graph.nodes == [str(x) for x in (names[:n] if header else range(1, n + 1))]


@pytest.mark.parametrize(
    "text",
    [
        '"a" "b" "c"\n"a" 0 1.5 3\n"b" 1.5 0 2\n"c" 3 2 0\n',
        "name,a,b,c\nc,3,2,0\na,0,1.5,3\nb,1.5,0,2\n",
        ",a,b,c\na,,1.5,3\nb,,,2\nc,,,\n",
        ",a,b,c\na,-,1.5,3\nb,1.5,NA,2\nc,3,2,-\n",
    ],
)
def test_styles_of_adjacency_table(text):
    assert edges(read(text)) == TRIANGLE


def test_an_adjacency_table_that_is_wrong_is_not_taken_for_an_edge_list():
    with pytest.raises(InputError, match=r"adjacency table.* cut short"):
        read(",a,b,c\na,0,1,1\nb,1,0,1\n")
    with pytest.raises(InputError, match=r"adjacency table.* cut short"):
        read(",0,1,2,3\n0,0,1,1,0\n1,1,0,1,0\n2,1,1,0,1\n")
    with pytest.raises(InputError, match=r"adjacency table.* cut short"):
        read("0 1 1 0 0 1\n1 0 1 0 0 0\n1 1 0 1 0 0\n0 0 1 0 1 0\n")
    with pytest.raises(InputError, match="Line 3 has the weight '-1'"):
        read(",a,b,c\na,0,1,1\nb,-1,0,1\nc,1,1,0\n")


def test_a_matrix_of_distinct_weights_is_not_taken_to_have_names():
    text = "\n".join(" ".join(str(abs(u - v)) for v in range(6)) for u in range(6))
    assert read(text).edge_count == 15


def test_three_weighted_edges_are_not_taken_for_a_matrix():
    assert edges(read("0 1 5\n1 2 6\n2 0 7\n")) == {("0", "1"): 5, ("1", "2"): 6, ("0", "2"): 7}
