import re

import networkx as nx
import pandas as pd
from driving import metric, new_page, plot, slider
from playwright.sync_api import expect

import geonmf

HOSTILE = [
    "<img src=x onerror=alert(1)>",
    "</script><b>bold</b>",
    "![a](http://127.0.0.1/a.png)",
    ":red[x] :smile: $x$ **y**",
    "www.example.org a@example.org",
    "=1+1",
    "%{x} `z` -> (c)",
]


KARATE = nx.karate_club_graph()
EDGES = nx.to_pandas_edgelist(KARATE).to_csv(index=False)


def upload(page, purpose, name, content):
    if purpose == "open":
        page.get_by_role("radio", name="Upload").click()
    data = content.encode() if isinstance(content, str) else content
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    page.locator(f"[class*=st-key-upload_{purpose}] input").set_input_files(file)


def name_box(page, number):
    return page.get_by_role("textbox", name=f"Name of community {number}", exact=True)


def move_k(page, key, k):
    slider(page, "K").press(key)
    expect(page.locator(".st-key-community_list input")).to_have_count(k)


def asks_before_closing(page, expected):
    page.wait_for_function(
        "expected => expected !== dispatchEvent(new Event('beforeunload', {cancelable: true}))",
        arg=expected,
    )


def saved(page, label, path):
    with page.expect_download(timeout=120_000) as download:
        page.get_by_role("button", name=label).first.click()
    download.value.save_as(path)
    return path


def opened_offline(browser, path):
    report, faults = new_page(browser, offline=True), []
    report.on("pageerror", faults.append)
    report.on("console", lambda message: message.type == "error" and faults.append(message.text))
    report.goto(path.as_uri())
    return report, faults


def simplex(page):
    """It is below the first screen, and is only drawn while in view."""
    page.locator("[data-chart=own-simplex]").scroll_into_view_if_needed()
    return plot(page, "own-simplex")


def test_names_stay_text_from_upload_to_report(page, browser, url, tmp_path):
    graph = nx.relabel_nodes(nx.ring_of_cliques(3, 4), dict(enumerate(HOSTILE)))
    page.goto(f"{url}/network")
    upload(page, "open", "**edges**.csv", nx.to_pandas_edgelist(graph).to_csv(index=False))
    expect(page.get_by_text("**edges**.csv · 12 nodes, 21 edges")).to_be_visible()
    listed = page.locator(".st-key-community_list")
    expect(listed).to_contain_text("=1+1")
    name_box(page, 1).fill("<i>=A1</i>")
    page.keyboard.press("Enter")
    expect(simplex(page)).to_contain_text("<i>=A1</i>")
    shown = listed.inner_text().replace("\u2060", "")
    assert [name for name in HOSTILE if name not in shown] == []
    expect(listed.locator("a, img")).to_have_count(0)

    page.get_by_role("tab", name="Save and send").click()
    table = pd.read_csv(saved(page, "Memberships (CSV)", tmp_path / "m.csv"))
    assert "'=1+1" in set(table["node"]) and "<i>=A1</i> low 90%" in table
    exported = geonmf.read_graph(saved(page, "The graph (GEXF)", tmp_path / "g.gexf"))
    assert set(exported.nodes) == set(map(str, graph))
    report, faults = opened_offline(browser, saved(page, "Report", tmp_path / "r.html"))
    expect(report.locator(".js-plotly-plot")).to_have_count(5)
    expect(report.locator("table").first).to_contain_text("<i>=A1</i>")
    expect(report.locator("dl").first).to_contain_text("Does it predict edges")
    expect(report.locator("img, table b, table i")).to_have_count(0)
    assert not faults and "edges" not in page.url


def test_a_bad_upload_leaves_the_picture_and_a_twin_opens_in_the_playground(page, url):
    page.goto(f"{url}/network")
    upload(page, "open", "cut.gml", "graph [ node [ id 1")
    expect(page.get_by_text("cut.gml was not read")).to_be_in_viewport()
    expect(page.get_by_text("77 nodes, 254 edges")).to_be_visible()
    page.get_by_role("tab", name="Can I trust this?").click()
    expect(page.get_by_text("in 5 twins")).to_be_visible()
    page.get_by_role("link", name="Open a twin").first.click()
    expect(metric(page, "Recovery error")).to_have_text(re.compile(r"0\.\d+"))
    expect(page).to_have_url(re.compile("n=77&.*twin="))
    page.get_by_role("button", name="Leave the twin").click()
    expect(page).not_to_have_url(re.compile("twin="))


def test_the_playgrounds_report_has_a_working_slider(page, browser, url, tmp_path):
    page.goto(f"{url}/?n=300")
    error = metric(page, "Recovery error").inner_text()
    page.get_by_text("Download", exact=True).click()
    report, faults = opened_offline(browser, saved(page, "Report", tmp_path / "r.html"))
    expect(report.locator("#summary")).to_contain_text(f"recovery error {error}")
    expect(report.locator("footer")).to_contain_text(f"geonmf {geonmf.__version__}")
    points = "plot => JSON.stringify(plot.data.map((trace) => trace.x))"
    before = report.locator(".js-plotly-plot").first.evaluate(points)
    report.locator("input").press("End")
    expect(report.locator("output")).to_contain_text("ρ = 1,")
    assert report.locator(".js-plotly-plot").first.evaluate(points) != before and not faults

    graph = geonmf.read_graph(saved(page, "The graph", tmp_path / "edges.csv"))
    assert (graph.adjacency != geonmf.simulate(300).adjacency).nnz == 0


def test_names_outlast_another_k_a_second_file_and_a_reload(page, url, tmp_path):
    page.goto(f"{url}/network")
    upload(page, "open", "club.csv", EDGES)
    expect(page.get_by_text("34 nodes, 78 edges")).to_be_visible()
    move_k(page, "Home", 2)
    asks_before_closing(page, False)
    name_box(page, 1).click()
    for name in ("North", "South"):  # with no wait for the page in between
        page.keyboard.type(name)
        page.keyboard.press("Tab")
    asks_before_closing(page, True)
    expect(simplex(page)).to_contain_text("South")
    for key, k in (("ArrowRight", 3), ("ArrowRight", 4), ("Home", 2)):
        move_k(page, key, k)

    page.get_by_role("button", name="How it is read").first.click()
    expect(page.get_by_role("button", name="Read it this way")).to_be_visible()
    page.keyboard.press("Escape")
    upload(page, "open", "other.csv", "1,2,5\n2,3,1\n3,1,1\n3,4,2\n")
    expect(page.get_by_text("other.csv · 4 nodes, 4 edges")).to_be_visible()
    page.get_by_role("tab", name="Nodes").click()
    expect(page.get_by_text("bridge most")).to_be_visible()
    expect(page.get_by_text("other.csv · 4 nodes, 4 edges")).to_be_visible()
    page.get_by_role("button", name="Back to club").first.click()

    page.get_by_text("Add a node table").click()
    expect(page.get_by_text("34 nodes, 78 edges")).to_be_visible()
    page.get_by_role("tab", name="Communities").click()
    expect(name_box(page, 2)).to_have_value("South")
    clubs = "".join(f"{node},{club}\n" for node, club in KARATE.nodes(data="club"))
    upload(page, "groups", "clubs.csv", clubs)
    expect(metric(page, "In the right group")).to_contain_text("%")
    page.get_by_role("tab", name="Save and send").click()
    project = saved(page, "Save the project", tmp_path / "club.geonmf")
    asks_before_closing(page, False)

    page.reload()
    expect(page.get_by_text("does not keep your own graph")).to_be_visible()
    upload(page, "open", project.name, project.read_bytes())
    expect(name_box(page, 1)).to_have_value("North")
    expect(name_box(page, 2)).to_have_value("South")
    expect(simplex(page)).to_contain_text("Officer")


def test_a_click_on_the_splits_picks_k(page, url):
    page.goto(f"{url}/network?example=karate&k=2&method=spacl")
    page.get_by_role("tab", name="Choose K").click()
    expect(page.get_by_text("Click a bar to use its K.", exact=True)).to_be_visible()
    rows = plot(page, "own-splits").locator(".barlayer .trace")
    rows.nth(2).locator("path").first.click(force=True)
    expect(page).to_have_url(re.compile("k=4"))
