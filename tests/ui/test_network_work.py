"""The record of a visitor's work, without Streamlit."""

import subprocess
import sys
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from driving import ROOT
from hypothesis import given
from hypothesis import strategies as some

import geonmf
from geonmf.files.project import open_project
from geonmf.report.recipe import as_python
from geonmf.ui.network import analysis, workspace
from geonmf.ui.network.analysis import InputData
from geonmf.ui.network.labelling import Labellings
from geonmf.ui.network.session import MAX_OWN_NETWORKS, Session

KARATE = nx.karate_club_graph()
EDGES = nx.to_pandas_edgelist(KARATE).to_csv(index=False) + "x,y,1\n"
TABLE = "id,name,club\n" + "".join(f"{i},Member {i},{x}\n" for i, x in KARATE.nodes(data="club"))
GROUPS = "node,group\n" + "".join(f"{i},{x}\n" for i, x in KARATE.nodes(data="club"))
CLIQUES = geonmf.as_graph(nx.ring_of_cliques(3, 4))
SMALL = geonmf.fit(CLIQUES, 3, "geonmf")


def read(session, purpose, title, content, **choices):
    data = content.encode() if isinstance(content, str) else content
    session.ask(purpose, InputData(title, data, choices))
    session.answer()
    return session.shown


@pytest.fixture
def session():
    """With the karate club open at K = 2, and its factions named for their leaders."""
    made = Session()
    work = read(made, "open", "club.csv", EDGES)
    work.chosen_k = 2
    for node, name in (("0", "Instructor"), ("33", "Officer")):
        work.rename(work.result(), community_of(work, node), name)
    return made


def community_of(work, node):
    return int(work.result().fit.memberships[list(work.graph.nodes).index(node)].argmax())


def look(work):
    project = work.project(work.result())
    return project.names, project.colours, project.fit.memberships.tolist()


def name_of(work, node):
    return look(work)[0][community_of(work, node)]


def partition(main):
    return replace(SMALL, memberships=np.eye(max(main) + 1)[list(main)]), CLIQUES


def test_the_record_needs_no_streamlit():
    script = "import sys, geonmf.ui.network.session; assert 'streamlit' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


@pytest.mark.parametrize("kept", [0, analysis.MAX_KEPT_SHARES])
def test_going_back_brings_back_names_colours_and_order(session, monkeypatch, kept):
    monkeypatch.setattr(analysis, "MAX_KEPT_SHARES", kept)
    work, first = session.shown, {}
    for key in [(2, "refined"), (5, "refined"), (6, "refined"), (3, "spacl")] * 2:
        work.chosen_k, work.chosen_method = key
        assert look(work) == first.setdefault(key, look(work))
        assert name_of(work, "0") != "Officer" and name_of(work, "33") != "Instructor"
    assert len(work.analysis.results) == (4 if kept else 1)


def test_numbers_are_those_of_the_library(session):
    for k in (3, 5, 4):
        session.shown.chosen_k = k
        expected = geonmf.methods.run_method(geonmf.read_graph(EDGES.encode()), k)
        assert look(session.shown)[2] == expected.memberships.tolist()


def test_a_name_and_a_colour_follow_members_into_another_order():
    labellings = Labellings()
    two = labellings.of(*partition([0] * 7 + [1] * 5))
    labellings.rename(two, 0, "Split")
    labellings.rename(two, 1, "Hwole")
    four = labellings.of(*partition([1, 1, 1, 2, 2, 3, 3, 0, 0, 0, 0, 0]))
    assert labellings.names_of(four) == ("Hwole", "", "", "") and four.colours[:2] == (1, 0)
    labellings.rename(two, 1, "Whole")
    assert labellings.names_of(four)[0] == "Whole"
    for name in ("Its own", ""):
        labellings.rename(four, 0, name)
        assert labellings.names_of(four)[0] == name
        assert labellings.names_of(two) == ("Split", "Whole")


@given(some.lists(some.lists(some.integers(0, 3), min_size=12, max_size=12), max_size=6))
def test_a_name_is_shown_only_on_most_of_the_members_it_was_given_to(mains):
    labellings, members, seen = Labellings(), {}, []
    for main in mains:
        labelling = labellings.of(*partition(main))
        for community, name in enumerate(labellings.names_of(labelling)):
            here = set(np.flatnonzero(np.equal(main, community)))
            if name:
                assert 2 * len(here & members[name]) > len(here | members[name])
            elif here:
                members[name := f"name {len(members)}"] = here
                labellings.rename(labelling, community, name)
        assert len(set(labelling.colours)) == labelling.k
        seen.append((labelling.texts, labelling.colours))
    again = [labellings.of(*partition(main)) for main in mains]
    assert [(labellings.names_of(x), x.colours) for x in again] == seen


def test_another_reading_keeps_the_names_the_table_and_the_groups(session):
    read(session, "node table", "members.csv", TABLE)
    work = read(session, "groups", "clubs.csv", GROUPS)
    first = look(work)
    for choices in ({"weighted": False}, {"largest_component": True}, {}):
        assert read(session, "read again", "club.csv", EDGES, **choices) is work
        assert (name_of(work, "0"), name_of(work, "33")) == ("Instructor", "Officer")
        assert work.project(work.result()).labels[0] == "Member 0"
        assert work.groups.known.sum() == 34 and len(work.groups.known) == len(work.graph.nodes)
    read(session, "read again", "club.csv", EDGES, directed=True)
    assert work.result().fit.sides is not None
    assert look(read(session, "read again", "club.csv", EDGES)) == first


def test_the_same_data_again_is_the_same_work(session):
    work = read(session, "read again", "club.csv", EDGES, weighted=False)
    session.show(session.example("karate"))
    assert read(session, "open", "copy.csv", EDGES) is work and name_of(work, "0") == "Instructor"


def test_a_second_file_has_its_own_choices_and_leaves_the_first_open(session):
    first = read(session, "read again", "club.csv", EDGES, weighted=False, header=True)
    second = read(session, "open", "other.csv", "1,2,5\n2,3,1\n3,1,1\n3,4,2\n")
    assert second.graph.edge_count == 4 and second.graph.adjacency.max() == 5
    third = read(session, "open", "third.csv", "1,2\n2,3\n3,1\n")
    assert session.own == [first, third] and session.has_unsaved_names


def test_unsaved_names_are_never_dropped_for_want_of_room(session):
    for extra in range(MAX_OWN_NETWORKS):
        work = read(session, "open", "more.csv", f"{EDGES}0,n{extra},1\n")
        work.chosen_k, work.chosen_method = 2, "spacl"
        work.rename(work.result(), 0, "Named")
    assert "Save one first" in str(session.refusal.error)
    assert len(session.own) == MAX_OWN_NETWORKS and name_of(session.own[0], "0") == "Instructor"


@pytest.mark.parametrize("purpose", ["open", "read again", "node table", "groups"])
def test_a_refusal_changes_nothing_and_has_the_first_rows(session, purpose):
    work = read(session, "node table", "members.csv", TABLE)
    before = dict(vars(work))
    assert read(session, purpose, "bad.csv", "a,b,weight\np,q,99\nq,r,-2\n") is work
    assert vars(work) == before and session.request is None
    assert ["p", "q", "99"] in session.refusal.rows


@pytest.mark.parametrize("by", ["club", "file"])
def test_a_project_reopens_as_it_was_with_no_refit(session, monkeypatch, by):
    read(session, "node table", "members.csv", TABLE)
    work = read(session, "groups", "clubs.csv", GROUPS)
    work.colour(work.groups_file if by == "file" else by)
    at_two = look(work)
    work.chosen_k = 5
    work.rename(work.result(), 4, "Smallest")
    assert work.has_unsaved_names
    saved = work.save(work.result())
    assert not work.has_unsaved_names

    with monkeypatch.context() as patch:
        patch.delattr(workspace, "run_method")
        again = read(Session(), "open", "club.geonmf", saved)
        assert look(again) == look(work) and not again.has_unsaved_names
    assert (again.label, again.groups.names) == ("name", work.groups.names)
    assert open_project(again.save(again.result())).names[4] == "Smallest"
    again.chosen_k = 2
    assert look(again) == at_two


@pytest.mark.parametrize(
    "fault", [{"main": [0]}, {"main": [2] * 36}, {"colours": [0, 0]}, {"names": 1}]
)
def test_damaged_names_in_a_project_get_a_clear_error(session, fault):
    work = session.shown
    record = work.labellings.to_json(work.graph)[0] | fault
    project = replace(work.project(work.result()), extra={"labellings": [record]})
    assert read(session, "open", "club.geonmf", project.to_bytes()) is work
    assert "damaged" in str(session.refusal.error)


def test_a_waiting_file_goes_to_the_network_that_it_was_meant_for(session):
    work = session.shown
    session.ask("node table", InputData("members.csv", TABLE.encode()))
    session.show(session.example("karate"))
    session.answer()
    assert work.label == "name" and session.shown.label is None


def test_a_link_says_nothing_of_the_data(session):
    assert session.link == {"own": "1", "k": "2"}
    session.follow({"example": "karate", "k": "3", "method": "spacl"})
    assert session.link == {"example": "karate", "k": "3", "method": "spacl"}
    session.follow({"own": "1", "k": "2"})
    assert name_of(session.shown, "0") == "Instructor"


def test_a_project_reopens_though_it_is_larger_than_a_graph_file_may_be(session, monkeypatch):
    small = replace(workspace.APP_LIMITS, file_bytes=1000, unpacked_bytes=1000)
    monkeypatch.setattr("geonmf.ui.network.session.APP_LIMITS", small)
    saved = session.shown.save(session.shown.result())
    assert len(saved) > 1000 and read(Session(), "open", "club.geonmf", saved).opened


def test_a_table_that_would_keep_a_project_from_opening_is_left_out(session, monkeypatch):
    limits = replace(workspace.PROJECT_LIMITS, unpacked_bytes=50_000)
    monkeypatch.setattr(workspace, "PROJECT_LIMITS", limits)
    work = read(session, "node table", "t.csv", TABLE.replace("Member", "M" * 2000))
    work.colour("club")
    project = open_project(work.save(work.result()), limits)
    assert set(project.names) == {"Instructor", "Officer"} and project.groups
    assert not project.graph.attributes and project.graph.notes[-1] == workspace.TABLE_LEFT_OUT


def test_k_stops_where_the_fit_would_be_too_large_for_a_project(monkeypatch):
    monkeypatch.setattr(analysis, "MAX_FITTED_SHARES", 34 * 5)
    assert analysis.Analysis(geonmf.as_graph(KARATE)).max_k == 5


def test_names_follow_into_a_directed_fit_its_project_and_back_to_the_file():
    both_ways = nx.to_pandas_edgelist(KARATE.to_directed()).to_csv(index=False)
    work = read(session := Session(), "open", "club.csv", both_ways)
    work.chosen_k = 2
    work.rename(work.result(), community_of(work, "0"), "Instructor")
    read(session, "read again", "club.csv", both_ways, directed=True)
    assert name_of(work, "sender 0") == "Instructor" and work.analysis.components == 1

    opened = read(tomorrow := Session(), "open", "club.geonmf", work.save(work.result()))
    assert name_of(opened, "sender 0") == "Instructor"
    assert read(tomorrow, "open", "club.csv", both_ways).graph.directed
    work = read(tomorrow, "read again", "club.csv", both_ways)
    assert name_of(work, "0") == "Instructor" and not work.has_unsaved_names


def test_another_file_of_a_projects_name_gets_none_of_its_names(session):
    project = session.shown.save(session.shown.result())
    read(tomorrow := Session(), "open", "club.geonmf", project)
    assert not any(look(read(tomorrow, "open", "club.csv", EDGES + "0,33,9\n"))[0])


def test_the_python_joins_a_projects_table_and_one_added_later(session, tmp_path, monkeypatch):
    files = {"club.csv": EDGES, "nodes.csv": TABLE, "more.csv": "id,age\n0,40\n33,50\n"}
    monkeypatch.chdir(tmp_path)
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    work = read(session, "node table", "nodes.csv", TABLE)
    read(tomorrow := Session(), "open", "club.geonmf", work.save(work.result()))
    work = read(tomorrow, "node table", "more.csv", files["more.csv"])
    exec(as_python(project := work.project(work.result())), made := {})
    assert made["project"].to_frame().equals(project.to_frame())
