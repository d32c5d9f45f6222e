"""Files of many kinds, made from graphs whose edges are known, are read right or asked about."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from files.graphs import edges, says

from geonmf import InputError, read_graph
from geonmf.graph.ambiguity import ChoiceNeeded

NAMES = [a + b + c for a in "BDKLMRST" for b in ("a", "e", "io", "u") for c in ("n", "ra", "l")]
GRAPHS = {
    "club": nx.Graph(nx.karate_club_graph().edges),
    "random": nx.gnm_random_graph(60, 400, seed=1),
    "sparse": nx.gnm_random_graph(60, 45, seed=1),
    "hubs": nx.barabasi_albert_graph(80, 2, seed=1),
    "tree": nx.random_labeled_tree(50, seed=1),
    "binary tree": nx.balanced_tree(2, 4),
    "shallow tree": nx.balanced_tree(6, 2),
    "star": nx.star_graph(30),
    "path": nx.path_graph(30),
    "tiny": nx.Graph([(0, 1), (1, 2), (0, 2), (2, 3)]),
    "tiny star": nx.star_graph(3),
}
BUSY = ["club", "random", "hubs"]


def frame_of(kind, text=False, order="rising"):
    random = np.random.default_rng(0)
    ends = np.array(sorted(map(sorted, GRAPHS[kind].edges)))
    if order == "falling":
        ends = ends[np.argsort(ends[:, 1], kind="stable"), ::-1]
    elif order == "shuffled":
        ends = random.permuted(random.permutation(ends), axis=1)
    return pd.DataFrame(np.array(NAMES)[ends] if text else ends + 1, columns=["u", "v"])


def pairs(frame, weights=None):
    named = (tuple(sorted(map(str, pair))) for pair in zip(frame.u, frame.v, strict=True))
    return dict(zip(named, [1] * len(frame) if weights is None else weights, strict=True))


def read(text, **choices):
    return read_graph(text.encode(), **choices)


def readings(text):
    """The graph, or if the reader asks, each graph that an answer gives."""
    try:
        return [read(text)]
    except ChoiceNeeded as refusal:
        assert refusal.rows
        return [read(text, **choice) for choice in refusal.readings.values()]


@pytest.mark.parametrize("kind", GRAPHS)
@pytest.mark.parametrize("text", [False, True])
@pytest.mark.parametrize("order", ["rising", "falling", "shuffled"])
def test_an_ordinary_list_has_one_mode_and_raises_no_question(kind, text, order):
    frame = frame_of(kind, text, order)
    weights = np.random.default_rng(1).integers(1, 6, len(frame)).tolist()
    for header in (False, ["from", "to", "weight"], ["node1", "node2", "count"]):
        plain = read(frame.to_csv(index=False, header=header and header[:2]))
        weighted = read(frame.assign(w=weights).to_csv(index=False, header=header))
        assert (edges(plain), edges(weighted)) == (pairs(frame), pairs(frame, weights))
        assert plain.sides is None and weighted.sides is None


def extra_columns(m):
    random = np.random.default_rng(2)
    return {
        "id": np.arange(1, m + 1),
        "ticket": [f"T{x}" for x in random.permutation(m)],
        "serial": 900 + np.cumsum(random.integers(1, 9, m)),
        "seconds": 20 * np.cumsum(random.integers(0, 3, m)),
        "unix": 1_600_000_000 + random.integers(0, 10**6, m),
        "date": [f"2024-03-{x:02}" for x in random.integers(1, 29, m)],
        "year": random.integers(1990, 2020, m),
        "layer": random.integers(1, 4, m),
        "channel": random.choice(["mail", "phone"], m),
    }


@pytest.mark.parametrize("kind", BUSY)
@pytest.mark.parametrize("text", [False, True])
@pytest.mark.parametrize("extra", extra_columns(1))
def test_another_column_before_the_ends(kind, text, extra):
    frame = frame_of(kind, text, "shuffled")
    frame.insert(0, extra, extra_columns(len(frame))[extra])
    for header in (False, [extra, "Interactor A", "Interactor B"]):
        assert edges(read(frame.to_csv(index=False, header=header, sep="\t"))) == pairs(frame)


@pytest.mark.parametrize("text", [False, True])
def test_columns_that_describe_the_ends_are_not_the_ends(text):
    frame = frame_of("random", text)
    roles = dict(
        zip(sorted({*frame.u, *frame.v}), ["nurse", "doctor", "patient"] * 20, strict=True)
    )
    table = frame.assign(a=frame.u.map(roles), b=frame.v.map(roles))
    for order in ("uvab", "uavb", "abuv"):
        assert edges(read(table[list(order)].to_csv(index=False, header=False))) == pairs(frame)


@pytest.mark.parametrize("kind", ["club", "hubs", "tree"])
@pytest.mark.parametrize("text", [False, True])
def test_adjacency_lists_and_sif(kind, text):
    frame = frame_of(kind, text)
    graph = nx.from_pandas_edgelist(frame, "u", "v")
    rows = [[str(x) for x in (node, *graph[node])] for node in graph]
    padded = pd.DataFrame(map(pd.Series, rows))
    for written in (
        "\n".join(nx.generate_adjlist(graph)),
        "\n".join(map(";".join, rows)),
        padded.to_csv(index=False, header=False),
        padded.add_prefix("friend ").to_csv(index=False),
        "\n".join(f"{node}: {' '.join(others)}" for node, *others in rows),
        "\n".join(f"{node} binds {' '.join(others)}" for node, *others in rows),
    ):
        assert edges(read(written)) == pairs(frame)


def ratings(users, films, count, seed=0):
    random = np.random.default_rng(seed)
    ends = np.unique(random.integers(1, [users + 1, films + 1], (count, 2)), axis=0)
    frame = pd.DataFrame(random.permutation(ends), columns=["user", "film"])
    return frame.assign(rating=random.integers(1, 6, len(frame)), time=880_000_000 + frame.index)


def assert_two_mode(graph, frame):
    assert np.bincount(graph.sides).tolist() == [frame.user.nunique(), frame.film.nunique()]
    assert graph.edge_count == len(frame)


@pytest.mark.parametrize("sizes", [(90, 160, 3000), (60, 35, 700), (40, 400, 600)])
@pytest.mark.parametrize("header", [False, True, ["userId", "movieId", "rating", "timestamp"]])
@pytest.mark.parametrize("width", [2, 4])
def test_ids_that_collide_are_never_merged(sizes, header, width):
    frame = ratings(*sizes).iloc[:, :width]
    header = header[:width] if isinstance(header, list) else header
    found = readings(frame.to_csv(index=False, header=header))
    assert_two_mode(found[0], frame)
    assert len(found) == 1 or sizes == (40, 400, 600)


@pytest.mark.parametrize("header", [False, True, ["Source", "Target", "Weight", "Time"]])
@pytest.mark.parametrize("text", [(), ("user",), ("film",), ("user", "film")])
def test_columns_that_share_no_names_are_two_modes(header, text):
    frame = ratings(30, 12, 150)
    frame["film"] += 100
    frame = frame.assign(**{name: name[0] + frame[name].astype(str) for name in text})
    assert_two_mode(read(frame.to_csv(index=False, header=header)), frame)
    assert_two_mode(read(frame.to_csv(header=header or True)), frame)
    assert read(frame.to_csv(index=False, header=header), two_mode=False).sides is None


@pytest.mark.parametrize("order", ["rising", "shuffled"])
def test_numbered_nodes_under_a_header_of_unknown_words(order):
    frame = frame_of("random", order=order)
    graph = read(frame.to_csv(index=False, header=["winner", "loser"]))
    assert edges(graph) == pairs(frame) and graph.sides is None


def test_a_film_with_an_actors_name_is_asked_about():
    frame = ratings(30, 12, 150).map(lambda x: NAMES[x % 50])[["user", "film"]]
    frame["film"] = ("The " + frame.film).replace(f"The {NAMES[1]}", NAMES[1])
    apart, merged = readings(frame.to_csv(index=False, header=["actor", "film"]))
    assert len(apart.nodes) == len(merged.nodes) + 1


def adjacency(kind="club", text=True, weights=True):
    frame = frame_of(kind, text)
    frame["weight"] = np.random.default_rng(0).integers(1, 9, len(frame)) if weights else 1
    table = nx.to_pandas_adjacency(nx.from_pandas_edgelist(frame, "u", "v", True), dtype=int)
    return table, pairs(frame, frame.weight)


def with_totals(table, label):
    table = table.assign(**{label: table.sum(axis=1)})
    return pd.concat([table, table.sum().to_frame(label).T])


def lower_triangle(table):
    lines = table.to_csv().splitlines()
    return "\n".join(
        [lines[0], *(",".join(x.split(",")[: i + 2]) for i, x in enumerate(lines[1:]))]
    )


SAVED_MATRICES = {
    "corner": lambda x: x.to_csv(index_label="From / To"),
    "no corner": lambda x: x.to_csv(index_label=False, sep=" "),
    "blanks": lambda x: x.replace(0, "").to_csv(),
    "NA": lambda x: x.replace(0, "NA").to_csv(sep=";"),
    "capitals": lambda x: x.rename(columns=lambda name: str(name).upper()).to_csv(),
    "R's X": lambda x: x.add_prefix("X").to_csv(),
    "R's V": lambda x: x.set_axis([f"V{i + 1}" for i in range(len(x))], axis=1).to_csv(),
    "titles": lambda x: f"Who meets whom\nSpring, 2024\n\n{x.to_csv()}",
    "padded title": lambda x: f"Survey{',' * len(x)}\n{x.to_csv()}",
    "totals": lambda x: with_totals(x, "Grand Total").to_csv(),
    "pivot table": lambda x: (
        f"Sum of n,Column Labels{',' * len(x)}\n"
        + with_totals(x, "Gesamt").replace(0, "").to_csv(index_label="Row Labels")
    ),
    "margins": lambda x: with_totals(x, "All").to_csv(),
    "column of totals": lambda x: x.assign(Sum=x.sum(axis=1)).to_csv(),
    "notes": lambda x: x.assign(notes="left early").to_csv(),
    "row numbers": lambda x: x.reset_index(names="name").to_csv(),
    "other order": lambda x: x.iloc[::-1].to_csv(),
    "names last": lambda x: x.reset_index(names="").iloc[:, ::-1].to_csv(index=False),
    "triangle": lower_triangle,
}


@pytest.mark.parametrize("kind", ["club", "tiny"])
@pytest.mark.parametrize("text", [False, True])
@pytest.mark.parametrize("way", SAVED_MATRICES)
def test_adjacency_tables_as_people_save_them(kind, text, way):
    table, expected = adjacency(kind, text)
    graph = read(SAVED_MATRICES[way](table))
    assert edges(graph) == expected and graph.sides is None and len(graph.nodes) == len(table)


@pytest.mark.parametrize("marks", [("", "x"), ("FALSE", "TRUE"), ("no", "Yes"), (".", "1")])
def test_marks(marks):
    table, expected = adjacency(weights=False)
    assert edges(read(table.map(marks.__getitem__).to_csv())) == expected
    two_mode = table.iloc[:9, 9:].map(marks.__getitem__)
    assert read(two_mode.to_csv()).edge_count == table.iloc[:9, 9:].sum().sum()


@pytest.mark.parametrize("shape", [(30, 4), (6, 25), (8, 8), (40, 12)])
@pytest.mark.parametrize("top", [2, 5])
@pytest.mark.parametrize("way", ["labels", "corner", "totals", "attribute", "numbered", "bare"])
def test_two_mode_tables(shape, top, way):
    random = np.random.default_rng(0)
    values = random.integers(1, top, shape) * (random.random(shape) < 0.5)
    table = pd.DataFrame(values, NAMES[: shape[0]]).add_prefix("event ")
    written = {
        "labels": table.to_csv(),
        "corner": table.to_csv(index_label="person"),
        "totals": with_totals(table, "Total").to_csv(),
        "attribute": table.assign(town="Oslo").to_csv(),
        "numbered": table.reset_index(drop=True).to_csv(),
        "bare": table.to_csv(index=False, header=False),
    }[way]
    graph = read(written, two_mode=True if way == "bare" and shape == (8, 8) else None)
    assert np.bincount(graph.sides).tolist() == list(shape)
    assert (graph.adjacency[: shape[0], shape[0] :].toarray() == values).all()


def test_a_column_of_numbers_beside_an_adjacency_table_is_not_taken_for_a_node():
    with pytest.raises(InputError, match="more columns, from 'age' on"):
        read(adjacency()[0].assign(age=30).to_csv())


def test_years_above_a_table_are_its_columns():
    graph = read("team,2019,2020,2021\nred,3,0,2\nblue,0,1,4\ngreen,5,0,0\ngrey,0,0,1\n")
    assert graph.nodes[3:] == ["grey", "2019", "2020", "2021"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",p,q,r\nAna,1,0,1\nBo,0,1,1\nCy,1,1,0\nAna,0,0,1\n", "same name, 'Ana'"),
        ("to,weight\na,1\nb,2\n", "seems to hold weights"),
        ("a activates b\na activates c\na activates d\n", "Two pairs of columns"),
        ("3 3\n1 2\n2 3\n1 3\n", "counts the nodes and the edges"),
    ],
)
def test_what_would_be_misread_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_few_sorted_pairs_that_happen_to_share_no_ids_have_one_mode():
    assert read("source,target\n0,2\n0,5\n1,2\n1,5\n3,5\n4,\n").nodes == list("012345")


def test_a_crosstab_is_matched_by_name():
    frame = frame_of("club", text=True)
    assert edges(read(pd.crosstab(frame.u, frame.v).to_csv())) == pairs(frame)


def test_direction_and_pairs_listed_both_ways():
    for text in ("a,b,2\nb,a,3\nb,c,1\n", ",a,b,c\na,0,2,0\nb,3,0,1\nc,0,0,0\n"):
        assert edges(read(text)) == {("a", "b"): 3, ("b", "c"): 1}
        summed = read(text, mutual="sum")
        assert edges(summed) == {("a", "b"): 5, ("b", "c"): 1} and says(summed, "add their weights")
        assert edges(read(text, directed=True)) == {
            ("receiver b", "sender a"): 2,
            ("receiver a", "sender b"): 3,
            ("receiver c", "sender b"): 1,
        }


TRIANGLE = {("1", "2"): 1, ("2", "3"): 1, ("1", "3"): 1, ("3", "4"): 1}


@pytest.mark.parametrize(
    "text",
    [
        "20 1 2\n20 2 3\n40 1 3\n60 3 4\n",
        "t,i,j\n20,1,2\n40,2,3\n60,1,3\n80,3,4\n",
        "id,a,b\n1,1,2\n2,2,3\n3,3,1\n4,3,4\n",
        "e1 1 2\ne2 2 3\ne3 3 1\ne4 3 4\n",
        "source,from,to\nweb,1,2\nmail,2,3\nweb,3,1\nweb,3,4\n",
        "a\tb\n1\t1\t2\n2\t2\t3\n3\t3\t1\n4\t3\t4\n",
        "1.0,2\n2.0,3\n3.0,1\n3,4.0\n4,NA\n",
        "4\n1 2\n2 3\n3 1\n3 4\n",
        "4 4\n1 2 1\n2 3 1\n3 1 1\n3 4 1\n",
        "#/usr/bin/run.py -v\n# GMT\n1 2 3\n2 3\n3 4\n4\n",
        "Who talks to whom here\nfrom to\n1 2\n2 3\n3 1\n3 4\n",
        '"u" "v"\n"7" 1 2\n"3" 2 3\n"9" 3 1\n"4" 3 4\n',
        "1.0e+00 2.0e+00\n2.0e+00 3.0e+00\n3.0e+00 1.0e+00\n3.0e+00 4.0e+00\n",
        "1::2\n2::3\n3::1\n3::4\n",
        "from,to,remark\n1,2\n2,3,new\n3,1\n3,4\n",
        "Calls in week 2\n1 2\n2 3\n3 1\n3 4\n",
        "from,to,count\n1,2,1\n2,3,1\n3,1,1\n3,4,1\nTotal,,4\n",
        "1 2 {}\n2 3 {'weight': np.int64(1)}\n3 1 {'kind': 'x'}\n3 4 {}\n",
    ],
)
def test_small_lists(text):
    graph = read(text)
    assert edges(graph) == TRIANGLE and len(graph.nodes) == 4


FRIENDS = "Ana,Bo\nBo,Cy\nCy,Ana\nCy,Di\n"


@pytest.mark.parametrize("title", ["Class 4b, 2024", "Friends, May", "Survey\nFriends, May"])
@pytest.mark.parametrize("rows", [FRIENDS, "1,2\n2,3\n3,1\n3,4\n"])
def test_a_title_with_a_comma_above_an_unknown_header(title, rows):
    found = readings(f"{title}\npupil,friend\n{rows}")[:1]
    assert {name.removeprefix("pupil ").removeprefix("friend ") for name in found[0].nodes} == set(
        rows.replace(",", " ").split()
    )


@pytest.mark.parametrize(
    "footer",
    [
        "Source: survey,\n",
        "Collected at school in May,\nConfidential,\n",
        "\nSource: survey\n",
        "\nSource: survey, 2024\n",
        "Total,4\n,\nn = 4,\n",
    ],
)
def test_a_footer_is_no_node(footer):
    graph = read(f"from,to\n{FRIENDS}Mary Jo,Di\nEd Wu,\n{footer}")
    assert graph.nodes == ["Ana", "Bo", "Cy", "Mary Jo", "Ed Wu", "Di"]
    assert says(graph, "below the table")


@pytest.mark.parametrize("footer", [",\nConfidential,\n", "School survey,\n"])
def test_a_last_row_that_may_be_a_footer_or_a_node_is_asked_about(footer):
    with pytest.raises(ChoiceNeeded, match="stands alone below the edges"):
        read(text := f"from,to\n{FRIENDS}{footer}")
    assert len(read(text, layout="edges").nodes) == 5


def test_a_footer_below_a_matrix():
    table, expected = adjacency()
    padding = "," * len(table)
    assert edges(read(f"{table.to_csv()}{padding}\nSource: survey{padding}\n")) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Ana Li Bo Wu\nBo Wu Cy Ng\nCy Ng Ana Li\nCy Ng Di Oz\n",
        "from to\nAna Li Bo Wu 2\nBo Wu Cy Li 1\nCy Li Ana Li 1\n",
        "New York Boston\nNew York Chicago\nBoston San Diego\nChicago San Diego\n",
        "Pupil 1 Pupil 2\nPupil 2 Pupil 3\nPupil 3 Pupil 1\n",
        "Ana Li park\nAna Li pool\nBo Wu park\nBo Wu gym\n",
    ],
)
def test_names_are_not_split_at_their_spaces(text):
    with pytest.raises(ChoiceNeeded, match="inside names"):
        read(text)


def test_a_cell_that_lists_neighbors_is_no_name():
    with pytest.raises(ChoiceNeeded, match="'Bo; Cy' seems to list several"):
        read("name,friends\nAna,Bo; Cy\nBo,Ana\nCy,Ana; Bo\n")


@pytest.mark.parametrize(
    "text",
    [
        "n0,n4\nn0,n3\nn1,n4\nn2,n3\nn2,n5\nn1,n5\n",
        "Ana,Bo\nAna,Ed\nCy,Di\nCy,Ed\nAl,Di\nAl,Bo\n",
        "node1,node2\nn1,n2\nn2,n3\nn3,n4\nn4,n5\nn5,n6\nn6,n1\n",
        "from,to,score\n1,2,-\n2,3,-\n3,4,-\n4,5,-\n5,6,-\n6,1,-\n",
    ],
)
def test_six_plain_edges(text):
    graph = read(text)
    assert graph.sides is None and graph.adjacency.data.tolist() == [1] * 12
