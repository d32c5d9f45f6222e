import networkx as nx
from driving import new_page
from playwright.sync_api import expect

import geonmf
from geonmf.run.twins import TWINS, Twins


def test_the_table_of_nodes_is_searched_offline(browser, tmp_path):
    graph = nx.relabel_nodes(nx.karate_club_graph(), {16: "<b>Tromsø É</b>"})
    project = geonmf.Project(graph, geonmf.fit(graph, 2, "spacl"), ["left", "right"])
    twins = Twins((0.3,) * TWINS, (0.8,) * TWINS)
    (path := tmp_path / "r.html").write_bytes(geonmf.project_report(project, twins=twins))
    page = new_page(browser, offline=True)
    page.goto(path.as_uri())
    names = page.locator("table").last.locator("td:first-child")
    expect(page.get_by_role("status")).to_contain_text("The first 25 of 34")
    page.get_by_role("searchbox").fill("TROMSO e")
    expect(names).to_have_text(["<b>Tromsø É</b>"])
    page.get_by_role("searchbox").fill("1")
    expect(names.first).to_have_text("1")
    page.close()
