"""What is in a file beside its data is left out, asked about or noted, and never just read."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from files.graphs import edges, says

from geonmf import InputError, read_graph
from geonmf.files.reading import build_graph, columns_of, parse_file, read_columns
from geonmf.graph.ambiguity import ChoiceNeeded

PAIRS = list(nx.gnm_random_graph(10, 24, seed=1).edges)
NUMBERS = "".join(f"{u + 1},{v + 1}\n" for u, v in PAIRS)
NAMES = ["Ana", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo"]
WORDS = "".join(f"{NAMES[u]},{NAMES[v]}\n" for u, v in PAIRS)
LISTS = pytest.mark.parametrize("rows", [NUMBERS, WORDS], ids=["numbers", "words"])


def read(text, **choices):
    return read_graph(text.encode(), **choices)


@LISTS
@pytest.mark.parametrize("footer", ["Total,24", "Source: survey,2021", "\nYear,2021", "// end"])
def test_a_footer_that_fills_both_columns_is_left_out(rows, footer):
    graph = read(f"from,to\n{rows}{footer}\n")
    assert edges(graph) == edges(read(rows)) and says(graph, "left out")


@LISTS
@pytest.mark.parametrize(
    ("before", "after", "line"),
    [
        ("", "Gesamt,24\n", 26),
        ("", "Total,24 edges\n", 26),
        ("", "Source,School survey 2021\n", 26),
        ("", "From,To\n{rows}", 26),
        ("", "#part,two\n{rows}", 26),
        ("----,----\n", "", 2),
    ],
)
def test_a_row_that_may_be_no_edge_is_asked_about(rows, before, after, line):
    data = f"from,to\n{before}{rows}{after.format(rows=rows)}".encode()
    with pytest.raises(ChoiceNeeded, match=f"Line {line} .*remove"):
        read_graph(data)
    parsed = parse_file(data)
    assert len(build_graph(parsed, columns_of(parsed, layout="edges")).nodes) > 10


@pytest.mark.parametrize(
    "text",
    [
        f"{WORDS}\nAna,1984\n",
        f"{WORDS}Star Wars: IV,Ana\n",
        f"{WORDS}Kim,Lu\n".replace("\n", "\n\n"),
        f"{NUMBERS}11,12\n",
        f"{NUMBERS}x,y\n",
        f"{NUMBERS}1,guest\n",
    ],
    ids=["blank row", "colon", "double-spaced", "numbers", "letters", "known source"],
)
def test_an_unusual_last_edge_stays(text):
    assert read(text).edge_count == 25


def test_what_only_its_meaning_could_tell_is_noted():
    assert says(read(f"{WORDS}Notes,none\n"), "'Notes' and 'none' are in no other row")
    assert says(read(f"{WORDS}Kim,NA\nLu,NA\n"), "'NA' is a node")


def test_the_header_that_pandas_makes_up():
    assert edges(read(f"0,1\n{WORDS}")) == edges(read(WORDS))
    frame = pd.DataFrame(PAIRS) + 1
    for table in (frame, pd.concat([frame, frame[0] % 3 + 1], axis=1, ignore_index=True)):
        with pytest.raises(ChoiceNeeded, match="matrix or a list"):
            read(table.to_csv())
        listed = read(table.to_csv(), layout="edges")
        assert edges(listed) == edges(read(table.to_csv(header=False, index=False)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("from,to\na,b\n,c\n,d\nb,c\n,d\nc,d\n", "Line 3 .* has no source"),
        ("a,a,a,b,b,c,d\nb,c,d,c,d,d,e\n", "transpose"),
        ('"a,b"\n"b,c"\n', "saved as one cell"),
        ("from;to;weight\na;b;950\nb;c;1.200\n", "Line 3 .* thousands"),
        ("from,to,weight\na,b,60%\nb,c,40\n", "Line 2 has the weight '60%'"),
        ("a b 1\nsecond part\nb c 1\nc a 2\n", "Line 2 .* remark, remove it; if not, fill"),
        ("c a graph\np edge 3 2\ne 1 2\ne 2 3\n", "DIMACS"),
        ("p sp 3 2\na 1 2 5\na 2 3 7\n", "DIMACS"),
        ("4 6\n2 3 4\n1 3 4\n1 2 4\n1 2 3\n", "METIS"),
        ("% weights\n4 2 001\n2 5\n1 5 4 7\n\n2 7\n", "METIS"),
        ("1 Ana\n2 Bo\n#\n1 2\n", "TGF"),
        ("nodedef>name VARCHAR\na\nb\nedgedef>node1,node2\na,b\n", "GDF"),
        ("*node data\nID age\na 3\n*tie data\nfrom to\na b\n", "VNA"),
        ("/* by igraph */\ngraph{\n1 -- 2;\n}\n", "Graphviz"),
    ],
)
def test_a_refusal_names_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_weights_as_percentages_and_with_three_decimals():
    assert edges(read("a;b;60%\nb;c;2,5 %\n")) == {("a", "b"): 0.6, ("b", "c"): 0.025}
    assert edges(read("a;b;1.125\nb;c;2\n")) == {("a", "b"): 1.125, ("b", "c"): 2}


VALUES = np.random.default_rng(0).integers(0, 3, (10, 6)) * (np.arange(60).reshape(10, 6) % 5 > 0)
TABLE = pd.DataFrame(VALUES, NAMES).add_prefix("event ")


def below(table, **rows):
    return pd.concat([table, pd.DataFrame(rows).T])


@pytest.mark.parametrize(
    "text",
    [
        below(TABLE, Total=TABLE.sum(), Average=TABLE.mean().round(1)).to_csv(),
        below(TABLE, Total=TABLE.sum()).iloc[::-1].to_csv(),
        TABLE.assign(Total=TABLE.sum(axis=1)).iloc[:, ::-1].to_csv(),
        below(TABLE, Indegree=TABLE.sum()).assign(Outdegree=TABLE.sum(axis=1)).to_csv(),
        TABLE.to_csv() + "Source: survey,2021,,,,,\n",
        TABLE.assign(person=NAMES).to_csv(index=False),
    ],
    ids=["means", "totals above", "totals left", "empty corner", "footer", "names last"],
)
def test_the_margins_of_a_two_mode_table(text):
    assert edges(read(text)) == edges(read(TABLE.to_csv()))


def test_a_column_that_dwarfs_a_table_is_noted():
    assert says(read(TABLE.assign(age=range(30, 40)).to_csv()), "'age' dwarfs")


def test_a_matrix_as_r_prints_it():
    text = "     [,1] [,2] [,3]\n[1,]    0    2    0\n[2,]    2    0    1\n[3,]    0    1    0\n"
    assert edges(read(text)) == {("1", "2"): 2, ("2", "3"): 1}


@pytest.mark.parametrize("headings", ["Who,Facts,\nid,age,town", "id,age,town\n,years,"])
def test_a_second_row_of_headings_in_a_node_table(headings):
    with pytest.raises(InputError, match="Line 2 seems to be a second row of headings"):
        read_columns(f"{headings}\nAna,31,Oslo\nBo,45,Rome\n".encode())


def test_a_row_that_only_names_a_matrixs_index_is_no_node():
    text = "film,v,w,x,y,z\nuser,,,,,\na,1,0,2,0,0\nb,0,3,1,0,1\nc,0,0,1,1,0\nd,4,0,0,1,1\n"
    assert read_graph(text.encode()).nodes == list("abcdvwxyz")
