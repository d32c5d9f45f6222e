import io
import json
import zipfile
from dataclasses import fields, is_dataclass, replace

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import issparse

import geonmf
from geonmf import InputError, Project, open_project
from geonmf.files.groups import groups_from_attribute
from geonmf.files.limits import APP_LIMITS, Limits
from geonmf.methods import run_method


def array(number):
    return {"array": f"{number}.npy"}


def record(name, **values):
    return {"record": name, "fields": values}


# Format version 1, written out. Every later release must open this.
NODES = ["a", 7, {"tuple": [1, "b"]}]
SHARES = [[1.0, 0.0], [0.25, 0.75], [0.0, 1.0]]
ARRAYS = [[0, 1], [1, 2], [2.5, 1.0], SHARES, SHARES, [[1.0, 0.1], [0.1, 0.5]], [0, 2], [0, 2]]
ARRAYS += [SHARES, [2.0, 1.0], [False] * 3, [[1.0], [1.0], [0.0]], [True, True, False]]
VERSION_1 = record(
    "Project",
    graph=record(
        "Graph",
        adjacency={"symmetric": 3, "rows": array(0), "columns": array(1), "values": array(2)},
        nodes=NODES,
        notes={"tuple": ["A note."]},
        attributes={"dict": [["name", ["Ana", None, "Cy"]]]},
        sides=None,
        side_names={"tuple": ["row", "column"]},
        directed=False,
        given_names=NODES,
    ),
    fit=record(
        "Fit",
        memberships=array(3),
        coordinates=array(4),
        block=array(5),
        rho=0.5,
        pure_nodes=array(6),
        candidates=array(7),
        embedding=array(8),
        eigenvalues=array(9),
        unplaced=array(10),
        corners_found=True,
        alpha=None,
        deviations=None,
        degree_factors=None,
        sides=None,
        notes={"tuple": []},
        method="refined",
        nodes=NODES,
    ),
    names={"tuple": ["Left", ""]},
    title="edges.csv",
    label="name",
    groups=record("Groups", names={"tuple": ["g"]}, memberships=array(11), known=array(12)),
    groups_column=None,
    colours={"tuple": [4, 0]},
    reading={"dict": [["header", True]]},
    joining={"dict": [["table", "nodes.csv"]]},
    seed=3,
    extra={"dict": [["rows", {"range": [0, 3, 1]}]]},
)


def written(*edits, arrays=(), version=1):
    text = json.dumps({"version": version, "content": VERSION_1})
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        archive.writestr("project.json", text)
        for number, values in (dict(enumerate(ARRAYS)) | dict(arrays)).items():
            with archive.open(f"{number}.npy", "w") as stream:
                np.save(stream, values)
    return output.getvalue()


def assert_same(one, other):
    if is_dataclass(one):
        for field in fields(one):
            assert_same(getattr(one, field.name), getattr(other, field.name))
    elif issparse(one):
        for part in ("indptr", "indices", "data"):
            assert np.array_equal(getattr(one, part), getattr(other, part))
    elif isinstance(one, np.ndarray):
        assert one.dtype == other.dtype and np.array_equal(one, other)
    else:
        assert one == other


def test_format_version_1_opens_and_is_what_is_written():
    project = open_project(written())
    assert project.graph.adjacency.toarray().tolist() == [[0, 2.5, 0], [2.5, 0, 1], [0, 1, 0]]
    assert project.fit.nodes == ["a", 7, (1, "b")] and project.fit.memberships.tolist() == SHARES
    assert project.labels == ["Ana", "7", "Cy"] and project.extra == {"rows": range(3)}
    assert project.community_names == ["Left", "community 2"] and project.colours == (4, 0)
    saved = json.loads(zipfile.ZipFile(io.BytesIO(project.to_bytes())).read("project.json"))
    assert saved["version"] == 1
    assert saved["content"]["fields"]["graph"] == VERSION_1["fields"]["graph"]


@pytest.mark.parametrize("method", geonmf.METHODS)
def test_every_field_reopens_exactly(method, tmp_path):
    graph = nx.relabel_nodes(nx.karate_club_graph(), {0: "É\udc80", 1: (1, 2), 2: np.int64(2)})
    fit = run_method(graph, 2, method)
    project = Project(graph, fit, ["=a", ""], "t", "club", groups_column="club", extra={1: [None]})
    project.save(tmp_path / "p.geonmf")
    assert_same(project, opened := open_project(tmp_path / "p.geonmf"))
    assert opened.to_bytes() == project.to_bytes()


def test_a_directed_project_and_one_of_a_users_method_reopen():
    graph = geonmf.as_graph(nx.karate_club_graph().to_directed(), directed=True)
    own = run_method(nx.path_graph(5), 2, lambda adjacency, k: np.eye(5, k) + 0.1)
    for project in (Project(graph, run_method(graph, 2)), Project(nx.path_graph(5), own)):
        assert_same(project, open_project(project.to_bytes()))


def test_damage_anywhere_gives_a_clear_error_or_changes_nothing():
    project = open_project(written())
    data, random = project.to_bytes(), np.random.default_rng(0)
    refused = 0
    for place in random.integers(len(data), size=150):
        with pytest.raises(InputError, match="damaged"):
            open_project(data[:place])
        try:
            flipped = bytes([data[place] ^ 1 << random.integers(8)])
            assert_same(project, open_project(data[:place] + flipped + data[place + 1 :]))
        except InputError:
            refused += 1
    assert refused > 50


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"source,target\na,b\n", "not a geonmf project"),
        (written(version=2), "newer geonmf"),
        (written(('"seed"', '"novelty"')), "newer geonmf"),
        (written(('"Groups"', '"Popen"')), "damaged"),
        (written(('"4.npy"', '"3.npy"')), "damaged"),
        (written(('"edges.csv"', "[1]")), "its text"),
        (written(('"symmetric": 3', '"symmetric": 4')), "its edges"),
        (written(arrays={1: [1, 99]}), "damaged"),
        (written(arrays={2: [np.nan, 1]}), "its edges"),
        (written(arrays={3: SHARES[:2]}), "its memberships"),
        (written(arrays={6: [0, 3]}), "its pure nodes"),
        (written(arrays={3: np.array([{}], dtype=object)}), "allow_pickle"),
    ],
    ids=lambda x: x if isinstance(x, str) else "",
)
def test_a_file_that_is_not_sound_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        open_project(data)


@pytest.mark.parametrize("limit", ["file_bytes", "unpacked_bytes", "nodes", "edges", "cells"])
def test_the_readers_limits_hold(limit):
    with pytest.raises(InputError, match="limit"):
        open_project(written(), Limits(**{limit: 1}))


def test_names_become_headings_that_never_clash():
    project = open_project(written())
    for names in (["x", "x"], ["node", "node (1)"], ["community 2", ""]):
        frame = replace(project, names=names).to_frame()
        assert frame.columns.is_unique and frame.shape == (3, 7) and frame.columns[0] == "name"
    for wrong in ({"names": ["one"]}, {"colours": [1, 1]}, {"label": "absent"}):
        with pytest.raises(InputError):
            replace(project, **wrong)


def test_what_would_not_reopen_is_not_saved():
    with pytest.raises(InputError, match="can't be saved"):
        replace(open_project(written()), seed=np.random.default_rng(0)).to_bytes()


def test_groups_follow_their_nodes_into_the_fits_order():
    club, shuffled = nx.karate_club_graph(), nx.Graph()
    shuffled.add_nodes_from(sorted(club.nodes(data=True), key=str))
    shuffled.add_edges_from(club.edges(data=True))
    fit, graph = geonmf.fit(club, 2), geonmf.as_graph(shuffled)
    given = Project(graph, fit, groups=groups_from_attribute(graph, "club")).groups
    assert [given.names[a] for a in given.memberships.argmax(axis=1)] == [
        club.nodes[node]["club"] for node in fit.nodes
    ]


def test_any_keyword_of_the_reader_or_the_method_is_saved_and_opens():
    graph = nx.karate_club_graph()
    fit = geonmf.fit(graph, 2, "geonmf", slack=0.5, weight=None)
    opened = open_project(Project(graph, fit, reading={"limits": APP_LIMITS}).to_bytes())
    assert opened.fit.options == {"slack": 0.5, "weight": None}
    assert opened.reading == {"limits": str(APP_LIMITS)}
