import networkx as nx
import pytest

from geonmf import InputError, as_graph
from geonmf.files.groups import group_attributes, groups_from_attribute, read_groups

NODES = ["007", "7", "NA", "d"]
HARD = [[1, 0], [0, 1], [0, 1], [0, 0]]
SOFT = [[0.25, 0.75], [0, 1], [1, 0], [0, 0]]


@pytest.mark.parametrize(
    ("text", "names", "expected"),
    [
        ("007,x\n7,y\nNA,y\n", "xy", HARD),
        ("pupil;room\n007;x\n7;y\nNA;y\nd;\n", "xy", HARD),
        ("stranger y\n007 x\n7 y\nNA y\nother z\n", "yx", [row[::-1] for row in HARD]),
        ("Id,Label,size,modularity_class\n0,007,3,1\n1,7,4,2\n2,NA,5,2\n", "12", HARD),
        ("group,node\nx,007\ny,7\ny,NA\n", "xy", HARD),
        ("node,community,weight\n007,1,1\n007,2,3\n7,2,1\nNA,1,9\n", "12", SOFT),
        ("007 1 0.25\n007 2 0.75\n7 2 1\nNA 1 1\n", "12", SOFT),
        ("node,p,q\n007,0.25,0.75\n7,0,1\nNA,1,0\n", "pq", SOFT),
        ("node,p,q\n007,1,0\n7,0,1\nNA,0,1\n", "pq", HARD),
    ],
)
def test_layouts(text, names, expected):
    groups = read_groups(text.encode(), NODES)
    assert groups.names == tuple(names)
    assert groups.memberships.tolist() == expected
    assert groups.known.tolist() == [True, True, True, False]
    assert "Nodes with no known group: 1." in groups.notes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("node,group\np,x\n", "No node .* 'p'"),
        ("007\n7\n", "a column of nodes and one of groups"),
        ("node,group,weight\n7,x,1\nd,x,-1\n", "Line 3 has the weight '-1'"),
        ("node,sex,town\n7,f,x\n", "choose one"),
        ("".join(f"7,g{x}\n" for x in range(600)), "600 groups"),
    ],
)
def test_what_is_wrong_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read_groups(text.encode(), NODES)


def test_a_column_can_be_chosen():
    assert read_groups(b"node,sex,town\n7,f,x\n", NODES, column="town").names == ("x",)


def test_groups_from_an_attribute():
    club = nx.karate_club_graph()
    club.add_node("new")
    nx.set_node_attributes(club, {node: str(node) for node in club}, "passport")
    graph = as_graph(club)
    assert group_attributes(graph) == ["club"]
    groups = groups_from_attribute(graph, "club")
    assert groups.names == ("Mr. Hi", "Officer")
    assert groups.memberships.sum(axis=0).tolist() == [17, 17]
    assert groups.known.tolist() == [True] * 34 + [False]
