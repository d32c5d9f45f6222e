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


def upload(page, url, name, text):
    page.goto(f"{url}/network")
    page.get_by_text("Upload", exact=True).click()
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)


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


def test_names_stay_text_from_upload_to_report(page, browser, url, tmp_path):
    graph = nx.relabel_nodes(nx.ring_of_cliques(3, 4), dict(enumerate(HOSTILE)))
    upload(page, url, "**edges**.csv", nx.to_pandas_edgelist(graph).to_csv(index=False))
    expect(page.get_by_text("**edges**.csv · 12 nodes, 21 edges")).to_be_visible()
    slider(page, "K").press("Home")
    page.get_by_text("Rename communities").click()
    page.get_by_label("Community 1").fill("<i>=A1</i>")
    page.keyboard.press("Enter")
    expect(plot(page, "own-simplex")).to_contain_text("<i>=A1</i>")

    page.get_by_role("tab", name="Members").click()
    members = page.get_by_role("tabpanel", name="Members")
    expect(members).to_contain_text("purest members")
    expect(members).to_contain_text("=A1</i>:")
    shown = members.inner_text().replace("\u2060", "")
    assert [name for name in HOSTILE if name not in shown] == []
    expect(members.locator("a, img")).to_have_count(0)

    page.get_by_role("tab", name="Download").click()
    table = pd.read_csv(saved(page, "Memberships (CSV)", tmp_path / "m.csv"))
    assert "'=1+1" in set(table["node"]) and "<i>=A1</i> low 90%" in table
    exported = geonmf.read_graph(saved(page, "The graph (GEXF)", tmp_path / "g.gexf"))
    assert set(exported.nodes) == set(map(str, graph))
    report, faults = opened_offline(browser, saved(page, "Report", tmp_path / "r.html"))
    expect(report.locator(".js-plotly-plot")).to_have_count(4)
    expect(report.locator("dl").first).to_contain_text("Purest in <i>=A1</i>")
    expect(report.locator("dl").nth(1)).to_contain_text("Does it predict edges")
    expect(report.locator("img, dl b")).to_have_count(0)
    assert not faults and "edges" not in page.url


def test_a_bad_upload_leaves_the_picture_and_a_twin_opens_in_the_playground(page, url):
    upload(page, url, "cut.gml", "graph [ node [ id 1")
    expect(page.get_by_text("cut.gml was not read")).to_be_visible()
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
    points = "plot => JSON.stringify(plot.data[0].x)"
    before = report.locator(".js-plotly-plot").first.evaluate(points)
    report.locator("input").press("End")
    expect(report.locator("output")).to_contain_text("ρ = 1,")
    assert report.locator(".js-plotly-plot").first.evaluate(points) != before and not faults

    graph = geonmf.read_graph(saved(page, "The graph", tmp_path / "edges.csv"))
    assert (graph.adjacency != geonmf.simulate(300).adjacency).nnz == 0


def test_looking_at_how_a_file_is_read_changes_nothing(page, url):
    edges = nx.to_pandas_edgelist(nx.karate_club_graph()).to_csv(index=False)
    upload(page, url, "club.csv", edges)
    expect(page.get_by_text("34 nodes, 78 edges")).to_be_visible()
    slider(page, "K").press("ArrowRight")
    expect(page).to_have_url(re.compile("k=3"))
    page.get_by_role("button", name="How it is read").first.click()
    expect(page.get_by_label("The first row names the columns")).to_be_checked()
    page.keyboard.press("Escape")
    slider(page, "K").press("ArrowRight")
    expect(page).to_have_url(re.compile("k=4"))
    expect(page.get_by_text("34 nodes, 78 edges")).to_be_visible()

    page.get_by_role("combobox", name="Known groups").click()
    page.get_by_role("option", name="From a second file").click()
    clubs = "".join(f"{node},{club}\n" for node, club in nx.karate_club_graph().nodes(data="club"))
    expect(page.locator("input[type=file]")).to_have_count(2)
    file = {"name": "clubs.csv", "mimeType": "text/csv", "buffer": clubs.encode()}
    page.locator("input[type=file]").last.set_input_files(file)
    expect(metric(page, "In the right group")).to_contain_text("%")
    expect(plot(page, "own-simplex")).to_contain_text("Officer")
