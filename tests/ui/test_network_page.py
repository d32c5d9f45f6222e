import io
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from driving import ROOT
from streamlit.testing.v1 import AppTest

import geonmf
from geonmf.graph.examples import EXAMPLES

CLIQUES = nx.ring_of_cliques(3, 6)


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
    shown = [*app.markdown, *app.caption, *app.warning, *app.info, *app.success]
    return " ".join(element.value for element in shown).replace("\\", "").replace("\u2060", "")


def listed(graph):
    return "\n".join(f"n{u},n{v}" for u, v in graph.edges)


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def click(app, label):
    return checked(labelled(app.button, label).click().run())


def upload(app, label, name, content):
    data = content.encode() if isinstance(content, str) else content
    if label == "A graph":
        app.get("button_group")[0].set_value("Upload")
    app.session_state["node_table"] = True
    labelled(app.run().file_uploader, label).set_value((name, data, "text/csv"))
    return checked(app.run())


def read_with(app, choices):
    """Send the refusal's form, or else that of "How it is read"."""
    if not app.session_state["network session"].refusal:
        app.session_state["how_read"] = True
        app.run()
    for label, words in choices.items():
        menu = labelled(app.selectbox, label)
        menu.select_index(next(i for i, option in enumerate(menu.options) if words in option))
    return click(app, "Read it this way")


def names(app):
    return [box.value for box in app.text_input if box.label.startswith("Name of")]


def graph_of(app):
    return app.session_state["network session"].shown.graph


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_tab_of_every_example(example):
    app, graph = visit(example=example), EXAMPLES[example].graph()
    assert f"{graph.edge_count} edges" in words(app) and len(names(app)) >= 2
    assert len(tab(app, "Nodes").dataframe[0].value) == len(graph.nodes)
    tab(app, "Links")
    assert len(tab(app, "Save and send").get("download_button")) == 6
    if example in ("karate", "southern-women"):
        assert "Click a bar" in words(tab(app, "Choose K"))
        metrics = {x.label for x in tab(app, "Can I trust this?").metric}
        assert "Degrees only" in metrics and ("Error to expect" in metrics) == (graph.sides is None)


def test_the_first_example_shows_the_circles_of_the_novel():
    app = visit()
    circles = [box.placeholder for box in app.text_input if box.label.startswith("Name of")]
    for leader in ("Valjean", "Enjolras", "Thenardier", "Cosette", "Myriel", "Fantine"):
        assert any(name.startswith(f"around {leader}") for name in circles)
    assert not app.warning


def test_southern_women_are_two_mode():
    app = visit(example="southern-women")
    assert "two-mode: 18 “woman” and 14 “event” nodes" in words(app) and "*event:* E" in words(app)
    assert "SPACL" not in labelled(app.selectbox, "Method").options


@pytest.mark.parametrize("query", [{"k": "999"}, {"k": "²", "method": "?"}, {"example": "../x"}])
def test_a_bad_link_falls_back_to_the_suggestion(query):
    assert "77 nodes, 254 edges" in words(visit(**query))


def test_it_says_what_it_read_and_a_bad_file_leaves_the_last_result():
    app = paste(visit(), listed(CLIQUES) + "\nn0,n0\nn0,n1\nx,y")
    assert "20 nodes, 49 edges, 2 components" in words(app)
    assert "Self-loops removed: 1" in words(app) and "Repeated edges" in words(app)
    assert "example" not in app.query_params
    app = paste(app, "a,b,weight\nx,y,1\ny,z,-2")
    assert "was not read" in words(app) and "line 3" in words(app).lower()
    assert "20 nodes, 49 edges" in words(app) and "-2" in app.dataframe[0].value.to_numpy()
    assert "was not read" not in words(click(app, "Dismiss"))
    assert "18 nodes, 48 edges, 1 component" in words(read_with(app, {"Components": "largest"}))
    assert "77 nodes" in words(visit())  # another visitor


def test_columns_and_weights_can_be_changed():
    app = paste(visit(), "source,target,other,weight\na,b,x,1\nb,c,x,2\nc,a,y,3\nc,d,y,4")
    assert "4 nodes, 4 edges" in words(app)
    assert set(graph_of(read_with(app, {"Target": "other"})).nodes) == set("abcxy")
    assert graph_of(app).adjacency.max() > 1
    assert set(graph_of(read_with(app, {"Weight": "None"})).adjacency.data) == {1}
    assert "x" in graph_of(app).nodes


def test_direction_gives_each_node_two_rows_and_mutual_pairs_can_be_summed():
    app = paste(visit(), listed(CLIQUES.to_directed()))
    assert graph_of(read_with(app, {"A pair": "sum"})).adjacency.max() == 2
    app = tab(read_with(app, {"Direction": "Senders"}), "Nodes")
    app.text_input(key="widget_search").set_value("N7").run()
    assert "**sender n7**" in words(app) and "**receiver n7**" in words(app)


def test_a_refusal_offers_its_readings():
    app = paste(visit(), "Zoe,Yan\nAnn,Ben\nBen,Cleo\nCleo,Ann")
    assert "was not read" in words(app) and "header=" not in words(app)
    assert list(app.dataframe[0].value.iloc[0]) == ["Zoe", "Yan"]
    assert "5 nodes, 4 edges" in words(click(app, "It is an edge"))
    assert "3 nodes, 3 edges" in words(read_with(app, {"The first row": "Names the columns"}))

    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        for sheet, count in (("Spring", 3), ("Autumn", 4)):
            edges = pd.DataFrame(nx.ring_of_cliques(count, 4).edges)
            edges.to_excel(writer, sheet_name=sheet, index=False, header=False)
    app = upload(app, "A graph", "terms.xlsx", book.getvalue())
    assert "16 nodes" in words(click(app, "It is the sheet \\'Autumn"))
    assert "12 nodes" in words(read_with(app, {"Sheet": "Spring"}))


def test_a_refused_groups_file_can_be_answered():
    rows = "".join(
        f"{node},é{node % 2},{club}\n" for node, club in nx.karate_club_graph().nodes("club")
    )
    data = f"node,floor,wing\n{rows}".encode("windows-1252")
    app = upload(visit(example="karate", k="2"), "Or a file", "groups.csv", data)
    assert "groups.csv was not read" in words(app)
    read_with(app, {"Encoding": "Windows-1252"})
    assert float(read_with(app, {"The groups": "wing"}).metric[0].value.strip("%")) > 90


def test_a_graph_with_no_structure_says_so():
    app = paste(visit(), listed(nx.gnp_random_graph(300, 0.05, seed=1)))
    assert "no community structure" in words(app)
    assert "No sign of structure" in words(tab(app, "Can I trust this?"))


def test_a_node_table_names_describes_and_scores():
    rows = "".join(f"n{i},Zoë {i},{('Red', 'Green', 'Blue')[i // 6]}\n" for i in range(18))
    app = paste(visit(), listed(CLIQUES))
    app = upload(app, "A table of nodes", "people.csv", f"id,name,team\n{rows}n99,Nobody,Red\n")
    assert "match no node: 1 of 19" in words(app)
    assert "Zoë 7" in words(app) and "Red: 100%" in words(app)
    assert sorted(names(click(app, "Use the suggestions"))) == ["Blue", "Green", "Red"]
    assert app.selectbox(key="widget_groups").select("=team").run().metric[0].value == "100%"

    tab(app, "Nodes").text_input(key="widget_search").set_value("zoe 7").run()
    assert "**Zoë 7** · n7" in words(app) and "90% interval" in words(app)
    assert "of its edges: Zoë" in words(app)
    assert len(app.text_input(key="widget_search").set_value("ZOE").run().dataframe[0].value) == 18
    assert "No node's name" in words(app.text_input(key="widget_search").set_value("zz").run())


def test_a_search_says_when_it_stops_short():
    app = tab(paste(visit(method="geonmf"), listed(nx.ring_of_cliques(3, 70))), "Nodes")
    app.text_input(key="widget_search").set_value("n").run()
    assert "first 200 of 210" in words(app) and len(app.dataframe[0].value) == 200


def test_looking_at_another_way_in_changes_nothing():
    app = upload(paste(visit(), "1,2\n2,3\n3,1"), "A graph", "cliques.csv", listed(CLIQUES))
    labelled(app.text_input, "Name of community 2").set_value("Reds").run()
    for way in ("Paste", "Example", "Upload"):
        app.get("button_group")[0].set_value(way).run()
        assert "18 nodes" in words(app) and names(app) == ["", "Reds", ""]
    app.get("button_group")[0].set_value("Example").run()
    assert "34 nodes" in words(app.selectbox(key="widget_example").select("karate").run())
    assert not any(names(app)) and names(click(app, "Back to cliques")) == ["", "Reds", ""]
    assert "bring it in again" in words(visit(**app.query_params))


def test_a_project_by_a_method_that_the_server_lacks_opens():
    def halves(adjacency, k):
        return [[1, 0]] * 12 + [[0, 1]] * 6

    project = geonmf.Project(CLIQUES, geonmf.fit(CLIQUES, 2, halves), names=["Most", "Rest"])
    app = upload(visit(), "A graph", "sent.geonmf", project.to_bytes())
    assert names(app) == ["Most", "Rest"]
    for title in ("Nodes", "Links", "Choose K", "Can I trust this?", "Save and send"):
        tab(app, title)


def test_doubts_come_before_the_picture():
    assert "8 is finer than the suggested" in visit(k="8", method="geonmf").info[0].value
    strays = listed(nx.disjoint_union(nx.ring_of_cliques(3, 9), nx.path_graph(2)))
    assert "average membership: 2 of 29" in words(paste(visit(method="geonmf"), strays))


def test_a_joined_table_can_be_joined_by_another_sheet_and_column():
    nodes, book = [f"n{x}" for x in CLIQUES], io.BytesIO()
    with pd.ExcelWriter(book) as sheets:
        pd.DataFrame({"id": nodes, "age": 30}).to_excel(sheets, sheet_name="old", index=False)
        table = pd.DataFrame({"id": nodes, "partner": nodes[::-1], "seat": range(18)})
        table.to_excel(sheets, sheet_name="new", index=False)
    app = upload(paste(visit(), listed(CLIQUES)), "A table", "people.xlsx", book.getvalue())
    assert "age" in graph_of(click(app, "It is the sheet")).attributes
    for label, option, first_seat in (("Sheet", "new", 0), ("The nodes' ids", "2: partner", 17)):
        app.session_state["node_table"] = True
        menu = labelled(app.run().selectbox, label)
        menu.select_index(menu.options.index(option))
        app.session_state["node_table"] = True
        assert graph_of(click(app, "Read it this way")).attributes["seat"][0] == first_seat
    assert "joined by 'partner'" in words(app)


def test_an_interval_that_says_nothing_is_put_in_words():
    graph = geonmf.as_graph(CLIQUES)
    fit = geonmf.fit(graph, 3)
    shares = np.tile([0.8, 0.1, 0.1], (18, 1))
    deviations = np.repeat([[0.39], [0.02]], [1, 17], axis=0) * np.ones(3)
    project = geonmf.Project(graph, replace(fit, memberships=shares, deviations=deviations))
    app = tab(upload(visit(), "A graph", "ring.geonmf", project.to_bytes()), "Nodes")
    for node, expected in (("0", "**80%** (a rough guess)"), ("1", "**80%** (90% interval 7")):
        labelled(app.text_input, "Find a node").set_value(node)
        assert expected in words(tab(app, "Nodes")) and "No clear main" not in words(app)


def test_choosing_k_ends_for_a_project_of_one_community():
    project = geonmf.Project(CLIQUES, geonmf.fit(CLIQUES, 1))
    app = tab(upload(visit(), "A graph", "one.geonmf", project.to_bytes()), "Choose K")
    assert "Click a bar to use its K." in words(app) and not app.get("progress")
