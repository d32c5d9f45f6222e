import networkx as nx
import pytest

from geonmf import InputError, as_graph, read_graph
from geonmf.files.groups import groups_from_attribute, read_groups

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
        ("node,sex,town\n7,m,Oslo\n", "column='sex' if"),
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
    graph = as_graph(club)
    groups = groups_from_attribute(graph, "club")
    assert groups.names == ("Mr. Hi", "Officer")
    assert groups.memberships.sum(axis=0).tolist() == [17, 17]
    assert groups.known.tolist() == [True] * 34 + [False]


PEOPLE = [str(number) for number in range(1, 13)]
TEAMS = [{1}] * 4 + [{2}] * 4 + [{3}] * 4
OVERLAPPING = [{1, 2}, {1, 2, 3}, *TEAMS[2:]]
COLOURS = ["", "red", "blue", "green"]


def lines(row, teams=TEAMS, header=""):
    return header + "\n".join(row(n, sorted(x)) for n, x in zip(PEOPLE, teams, strict=True))


def members(team, teams):
    return [node for node, each in zip(PEOPLE, teams, strict=True) if team in each]


@pytest.mark.parametrize(
    ("text", "teams"),
    [
        (lines(lambda n, x: f"{n},{x[0]},{20 + int(n)}", header="name,department,age\n"), TEAMS),
        (lines(lambda n, x: f"{n}.0,{x[0]}.0"), TEAMS),
        (lines(lambda n, x: f"{n},{(str.upper, str)[int(n) % 2](COLOURS[x[0]])}"), TEAMS),
        (lines(lambda n, x: f"{int(n) - 1},{n},{x[0]}", header=",node,team\n"), TEAMS),
        (lines(lambda n, x: f'"{n}",{x[0]}', header='"","x"\n'), TEAMS),
        (lines(lambda n, x: f"{n};{x[0]}", header="Teams in 2024\n\nWho;Team\n"), TEAMS),
        (lines(lambda n, x: f"{n},{x[0]}") + "\nTotal,12", TEAMS),
        (lines(lambda n, x: f"{n}\t{' '.join(map(str, x))} ", OVERLAPPING), OVERLAPPING),
        (lines(lambda n, x: " ".join(map(str, [n, *x])), OVERLAPPING), OVERLAPPING),
        (lines(lambda n, x: f"{n},{'; '.join(COLOURS[a] for a in x)}", OVERLAPPING), OVERLAPPING),
        (
            lines(
                lambda n, x: f"{n},{','.join('x' * (a in x) for a in (1, 2, 3))}",
                OVERLAPPING,
                "id,p,q,r\n",
            ),
            OVERLAPPING,
        ),
        ("\n".join("\t".join(members(team, TEAMS)) for team in (1, 2, 3)), TEAMS),
        ("\n".join(" ".join(members(team, OVERLAPPING)) for team in (1, 2, 3)), OVERLAPPING),
        ("\n".join(" ".join([f"circle{x}", *members(x, TEAMS)]) for x in (1, 2, 3)), TEAMS),
        ("p,q,r\n" + "\n".join(",".join(PEOPLE[row::4]) for row in range(4)), TEAMS),
        (
            lines(
                lambda n, x: f"{n},{','.join(str(int(a in x)) for a in (1, 2, 3))},1",
                header="id,p,q,r,Total\n",
            ),
            TEAMS,
        ),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_groups_as_people_save_them(text, teams):
    expected = [[(team in each) / len(each) for team in (1, 2, 3)] for each in teams]
    assert read_groups(text.encode(), PEOPLE).memberships.tolist() == expected


def test_numbered_departments_and_ages_are_not_shares():
    text = lines(lambda n, x: f"{n},{x[0]},{20 + int(n) % 5}", header="name,department,age\n")
    with pytest.raises(InputError, match="column='department' if"):
        read_groups(text.encode(), PEOPLE)


def test_a_groups_name_is_not_split_at_its_space():
    towns = ["", "New York", "Boston", "Los Angeles"]
    with pytest.raises(InputError, match="inside names, such as 'New York'"):
        read_groups(lines(lambda n, x: f"{n} {towns[x[0]]}").encode(), PEOPLE)


def test_a_missing_value_is_no_group():
    groups = read_groups(b"node,group\n007,x\n7,y\nNA,y\nd,NA\n", NODES)
    assert groups.memberships.tolist() == HARD


def test_groups_reach_both_rows_of_a_directed_graph_and_one_side_of_two_modes():
    arcs = read_graph(b"1,2\n2,3\n", directed=True)
    assert read_groups(b"1,x\n3,y\n", arcs).known.tolist() == [True, False, True] * 2
    films = read_graph(b"user,film\n1,1\n2,1\n2,2\n", two_mode=True)
    assert read_groups(b"film,genre\n1,x\n2,y\n", films).known.tolist() == [0, 0, 1, 1]
    with pytest.raises(InputError, match="side='film'"):
        read_groups(b"1,x\n2,y\n", films)
    assert read_groups(b"1,x\n2,y\n", films, side="user").known.tolist() == [1, 1, 0, 0]


@pytest.mark.parametrize(
    "text",
    [
        "node,p,q\n007,25%,75%\n7,-,100%\nNA,100 %,0\nd,-,-\n",
        "node,group,share\n007,p,25%\n007,q,75%\n7,q,100%\nNA,p,100%\n",
        "node,group,probability\n007,p,0.25\n007,q,0.75\n7,q,1\nNA,p,1\n",
        "p,q,Total,node\n0.25,0.75,1,007\n0,1,1,7\n1,0,1,NA\n",
    ],
)
def test_shares_as_people_write_them(text):
    groups = read_groups(text.encode(), NODES)
    assert groups.names == ("p", "q") and groups.memberships.tolist() == SOFT


@pytest.mark.parametrize("gap", ["-", "–", ".", "n.a."])
def test_a_dash_is_no_group(gap):
    assert read_groups(f"007,x\n7,y\nNA,y\nd,{gap}\n".encode(), NODES).memberships.tolist() == HARD


def test_a_minus_beside_a_plus_is_a_group():
    assert read_groups(b"007,+\n7,-\n", NODES).names == ("+", "-")


@pytest.mark.parametrize(
    "text",
    [
        "node,group\na,x;y\nb,x\n",
        "node,group\na,\"['x', 'y']\"\nb,['x']\n",
        "x: a, b, c\ny: a, d\n",
    ],
)
def test_several_groups_of_one_node(text):
    groups = read_groups(text.encode(), "abcd")
    assert groups.names == ("x", "y") and groups.memberships[:2].tolist() == [[0.5, 0.5], [1, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lines(lambda n, x: f"{n},{x[0]}0%", header="node,red\n"), "seems to hold shares"),
        (
            lines(lambda n, x: f"{n},red 60%; blue 40%", header="node,group\n"),
            "seems to hold shares",
        ),
        (lines(lambda n, x: f"{int(n) - 1},{COLOURS[x[0]]}"), "from 0, but the graph from 1"),
        (",".join(PEOPLE) + "\n" + ",".join("xy" * 6), "transpose"),
        (
            lines(lambda n, x: f"{n},0.2{'x' * (n == '5')},0.3,0.5", header="node,p,q,r\n"),
            "Line 6 has the share '0.2x'",
        ),
    ],
    ids=["one share", "shares in a cell", "numbering", "transposed", "typing error"],
)
def test_groups_that_would_be_misread_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_groups(text.encode(), PEOPLE)
