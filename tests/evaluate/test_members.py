from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import geonmf
from geonmf.evaluate.flows import observed_flows
from geonmf.evaluate.members import bridges, close_seconds, leaders, main_communities, story
from geonmf.evaluate.search import search_nodes


def with_shares(graph, shares, **fields):
    shares = np.array(shares, dtype=float)
    fit = geonmf.fit(nx.karate_club_graph(), 2, "spacl")
    plain = {"unplaced": np.zeros(len(shares), bool), "sides": graph.sides}
    return replace(fit, memberships=shares, nodes=graph.nodes, **plain | fields)


@pytest.fixture(scope="module")
def barbell():
    graph = geonmf.as_graph(nx.relabel_nodes(nx.barbell_graph(8, 1), {8: "Bridge"}))
    shares = [[0.5, 0.5] if x == "Bridge" else [x < 8, x > 8] for x in graph.nodes]
    return graph, with_shares(graph, shares)


def test_leaders_are_ranked_as_ldavis_ranks_terms():
    random = np.random.default_rng(0)
    shares, degrees = random.dirichlet([0.4, 0.4], 60), random.pareto(1, 60) + 1
    fit = with_shares(geonmf.as_graph(nx.path_graph(60)), shares)
    in_topic = degrees[:, None] * shares / (degrees @ shares)
    relevance = 0.6 * np.log(in_topic) + 0.4 * np.log(in_topic / degrees[:, None])
    for a, rows in enumerate(leaders(fit, degrees, 5)):
        assert rows.tolist() == [i for i in np.argsort(-relevance[:, a]) if shares[i, a] > 0.5][:5]
    assert leaders(fit, degrees, 1, prominence=0)[0] == shares[:, 0].argmax()


def test_a_bridge_is_found_and_its_story_names_both_pulls(barbell):
    graph, fit = barbell
    (row,) = bridges(fit, graph.degrees, 3)
    assert graph.nodes[row] == "Bridge"
    told = [(x.share, x.edge_share, graph.nodes[x.neighbours[0]]) for x in story(fit, graph, row)]
    assert told == [(0.5, 0.5, 7), (0.5, 0.5, 9)]
    (only,) = story(fit, graph, graph.nodes.index(0), count=2)
    assert graph.nodes[only.neighbours[0]] == 7 and len(only.neighbours) == 2 and only.low is None


def test_a_story_has_intervals_and_survives_a_node_with_no_edge():
    graph = nx.karate_club_graph()
    graph.add_node("alone")
    graph = geonmf.as_graph(graph)
    fit = geonmf.fit(graph, 2)
    assert all(x.low <= x.share <= x.high for x in story(fit, graph, 2))
    assert [x.edge_share for x in story(fit, graph, 34)] == [0, 0]


def test_a_main_community_is_unclear_when_its_lead_is_small_or_within_the_error():
    graph = geonmf.as_graph(nx.path_graph(5))
    shares = [[0.48, 0.52], [0.58, 0.42], [0.58, 0.42], [0.5, 0.5], [0.9, 0.1]]
    fit = with_shares(graph, shares, unplaced=np.arange(5) == 3)
    assert close_seconds(fit).tolist() == [0, -1, -1, -1, -1]
    assert main_communities(fit).tolist() == [1, 0, 0, -1, 0]
    deviations = np.repeat([[0], [0.1], [0.05], [0.3], [0.45]], 2, axis=1)
    assert close_seconds(replace(fit, deviations=deviations)).tolist() == [0, 1, -1, -1, -1]
    assert (close_seconds(with_shares(graph, np.ones((5, 1)))) == -1).all()


def test_flows_count_each_edge_once(barbell):
    graph, fit = barbell
    assert observed_flows(fit, graph).tolist() == [[29, 1], [1, 28]]
    table = geonmf.as_graph(np.array([[5, 1, 0, 0], [0, 2, 3, 4]]), two_mode=True)
    fit = with_shares(table, [[1, 0], [0, 1], [1, 0], [1, 0], [0, 1], [0, 1]])
    assert observed_flows(fit, table).tolist() == [[6, 0], [2, 7]]


@pytest.mark.parametrize(
    ("text", "rows"),
    [("sao", [0]), ("SÃO", [0]), ("tromso", [1]), ("lodz", [2]), ("strasse", [3]), (" ", [])],
)
def test_search_ignores_accents_and_case(text, rows):
    assert search_nodes(text, ["São Paulo", "Tromsø", "Łódź", "Straße"]).rows.tolist() == rows


def test_search_puts_whole_names_first_and_says_when_it_stops_short():
    found = search_nodes("1", [*range(10, 20), 1], ["1x"] * 11, count=3)
    assert (found.rows.tolist(), found.exact, found.total) == ([10, 0, 1], 1, 11)
    assert "first 3 of 11" in found.remark and not search_nodes("1", [1, 10]).remark
