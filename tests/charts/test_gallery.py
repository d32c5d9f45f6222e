import networkx as nx
import pytest

import geonmf


@pytest.mark.parametrize("kind", ["simplex", "memberships", "block", "network"])
def test_each_chart_of_a_fit_is_one_call(kind):
    for graph in (nx.les_miserables_graph(), geonmf.simulate(200)):
        assert geonmf.plot(geonmf.fit(graph, 3, "geonmf"), kind, graph).data


def test_a_fit_prints_a_short_summary():
    text = repr(geonmf.fit(nx.les_miserables_graph(), 3, "geonmf"))
    assert text.startswith("Fit by geonmf: 77 nodes, K=3") and len(text) < 400


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["pie"], "'pie'"), (["network"], "not None"), (["simplex", nx.path_graph(3)], "3 nodes")],
)
def test_bad_arguments_are_quoted(arguments, message):
    with pytest.raises(geonmf.InputError, match=message):
        geonmf.plot(geonmf.fit(nx.karate_club_graph(), 2, "geonmf"), *arguments)
