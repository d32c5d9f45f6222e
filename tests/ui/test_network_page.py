import networkx as nx
import numpy as np
import pytest
from driving import ROOT
from streamlit.testing.v1 import AppTest

import geonmf
from geonmf.charts.view import View
from geonmf.graph.examples import EXAMPLES
from geonmf.ui.network.communities import Communities, column_names


def visit(**query):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120).run()
    app.switch_page("pages/network.py")
    app.query_params = query
    return checked(app.run())


def checked(app):
    assert not app.exception
    return app


def paste(app, text):
    app.get("button_group")[0].set_value("Paste")
    app.run().text_area[0].set_value(text)
    return checked(next(button for button in app.button if button.label == "Read").click().run())


def tab(app, title):
    app.session_state["network_tab"] = title
    return checked(app.run())


def words(app):
    shown = [*app.markdown, *app.caption, *app.warning, *app.success]
    return " ".join(element.value for element in shown).replace("\\", "").replace("\u2060", "")


def listed(graph):
    return "\n".join(f"n{u},n{v}" for u, v in graph.edges)


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_tab_of_every_example(example):
    app = visit(example=example)
    assert f"{len(EXAMPLES[example].graph().nodes)} nodes" in words(app)
    assert len(tab(app, "Members").dataframe[0].value) == len(EXAMPLES[example].graph().nodes)
    assert {"Degrees only", "Error to expect"} <= {
        x.label for x in tab(app, "Can I trust this?").metric
    }
    assert len(tab(app, "Download").get("download_button")) == 5


@pytest.mark.parametrize("query", [{"k": "999"}, {"k": "x", "method": "?"}, {"example": "../x"}])
def test_a_bad_link_falls_back_to_the_suggestion(query):
    assert "77 nodes, 254 edges" in words(visit(**query))


def test_it_says_what_it_read_and_a_bad_file_leaves_the_last_result():
    app = paste(visit(), listed(nx.ring_of_cliques(3, 6)) + "\nn0,n0\nn0,n1\nx,y")
    assert "20 nodes, 49 edges, 2 components" in words(app)
    assert "Self-loops removed: 1" in words(app) and "Repeated edges" in words(app)
    assert "example" not in app.query_params
    app = paste(app, "a,b,weight\nx,y,1\ny,z,-2")
    assert "was not read" in words(app) and "line 3" in words(app).lower()
    assert "20 nodes, 49 edges" in words(app)
    assert "18 nodes, 48 edges, 1 component" in words(
        app.toggle(key="widget_largest").set_value(True).run()
    )
    assert "77 nodes" in words(visit())  # another visitor


def test_columns_and_weights_can_be_changed():
    app = paste(visit(), "source,target,other,weight\na,b,x,1\nb,c,x,2\nc,a,y,3\nc,d,y,4")
    assert "4 nodes, 4 edges" in words(app)
    assert "5 nodes, 3 edges" in words(app.selectbox(key="widget_to").select("other").run())
    app.selectbox(key="widget_weight").select("").run()
    assert set(app.session_state["network desk"].graphs[True].graph.adjacency.data) == {1}


def test_a_graph_with_no_structure_says_so():
    app = paste(visit(), listed(nx.gnp_random_graph(300, 0.05, seed=1)))
    assert "no community structure" in words(app)
    assert "No sign of structure" in words(tab(app, "Can I trust this?"))


def test_known_groups_give_a_score_and_a_search_gives_intervals():
    app = visit(example="karate")
    checked(app.selectbox(key="widget_groups").select("=club").run())
    assert float(app.metric[0].value.strip("%")) > 90
    app.text_input(key="widget_search").set_value("8").run()
    found = app.dataframe[0].value
    assert list(found.index) == ["8"] and " to " in found.iloc[0, 0]
    assert "No node's name" in words(app.text_input(key="widget_search").set_value("zz").run())


def test_communities_keep_their_slots_as_k_changes():
    graph = geonmf.as_graph(nx.ring_of_cliques(6, 10))
    communities, seen = Communities((), np.zeros((0, 0))), []
    for k in (6, 5, 3, 4, 6):
        seen.append(communities.take(geonmf.fit(graph, k, "geonmf")))
    slots = [set(view.slots) for view in seen]
    assert slots[2] < slots[1] < slots[0] and slots[2] < slots[3]
    agree = seen[0].estimate.argmax(axis=1) == seen[1].estimate.argmax(axis=1)
    assert agree.mean() > 0.6


def test_renamed_communities_make_distinct_headings():
    fit = geonmf.fit(nx.karate_club_graph(), 4, "geonmf")
    names = column_names(View(fit, names=["1", "node", "x", "x"]))
    assert names == ["community 1", "node (2)", "x (3)", "x (4)"]


def test_a_refusal_can_be_answered():
    app = paste(visit(), "Zoe,Yan\nAnn,Ben\nBen,Cleo\nCleo,Ann")
    assert "could be a header or an edge" in words(app)
    next(box for box in app.selectbox if box.label == "The first row").select("is an edge").run()
    assert "5 nodes, 4 edges" in words(app)


def test_an_own_graph_and_its_names_outlast_an_example_and_another_reading():
    app = paste(visit(), listed(nx.ring_of_cliques(3, 6)) + "\nx,y")
    app.session_state["network desk"].graphs[True].kept["communities"].names[0] = "Reds"
    assert "77 nodes" in words(app.get("button_group")[0].set_value("Example").run())
    assert "20 nodes" in words(app.get("button_group")[0].set_value("Paste").run())
    assert app.text_area[0].value.endswith("x,y")
    app.toggle(key="widget_largest").set_value(True).run()
    assert "18 nodes" in words(app) and "**Reds**" in words(tab(app, "Members"))
    assert "bring it in again" in words(visit(**app.query_params))


def test_doubts_come_before_the_picture():
    assert "could not set all 8" in visit(k="8", method="geonmf").warning[0].value
    strays = listed(nx.disjoint_union(nx.ring_of_cliques(3, 9), nx.path_graph(2)))
    assert "average membership: 2 of 29" in words(paste(visit(method="geonmf"), strays))
