import html
import re
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import geonmf
from geonmf.cli import main
from geonmf.evaluate.held_out import Prediction
from geonmf.graph.examples import EXAMPLES
from geonmf.report.recipe import as_python
from geonmf.run.twins import TWINS, Twins

CHECKS = {
    "prediction": Prediction(0.9, 0.777, 0.01, 1000),
    "twins": Twins((0.321,) * TWINS, (0.8,) * TWINS),
}


def repeated(script):
    exec(script, names := {})
    return names["project"]


def test_the_reports_python_repeats_the_commands_fit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    club = nx.karate_club_graph()
    edges = 'it\'s "x".csv'
    Path(edges).write_text("a,b,n\n" + "".join(f"{u},{v},{1 + u % 2}\n" for u, v in club.edges))
    rows = (f"{x},member {x},{side}\n" for x, side in club.nodes(data="club"))
    Path("n.csv").write_text("id,name,club\n" + "".join(rows))
    flags = (
        "-k 2 --seed 5 --columns a b --weight n --nodes n.csv --groups club --method mixed-score"
    )
    assert main(["fit", edges, *flags.split(), "-qo", "p.geonmf", "--report", "r.html"]) == 0
    page = Path("r.html").read_text(encoding="utf-8")
    again = repeated(html.unescape(re.search("<pre>(.*?)</pre>", page, re.S)[1]))
    saved = geonmf.open_project("p.geonmf")
    assert again.to_frame().equals(saved.to_frame()) and again.groups.names == saved.groups.names
    assert all(
        x in page for x in ("member 33", "club = Mr. Hi", "In the right group", "hidden edges")
    )


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_the_python_of_an_example_needs_no_file(example):
    graph = geonmf.as_graph(example.graph(), weight=None)
    project = geonmf.Project(graph, geonmf.fit(graph, 2), title=example.title)
    project = replace(project, reading={"weighted": False, "x=print(1)": 1}, names=["a'b", ""])
    again = repeated(as_python(project))
    assert np.array_equal(again.fit.memberships, project.fit.memberships)
    assert again.names == project.names
    assert b"0.321" in geonmf.project_report(project, **CHECKS) or graph.sides is not None


def test_users_text_stays_text_and_checks_are_not_made_twice(monkeypatch):
    monkeypatch.delattr("geonmf.report.network.predict_held_out")
    monkeypatch.delattr(Twins, "with_another")
    bad = "</script><img src=x>$title"
    graph = nx.relabel_nodes(nx.karate_club_graph(), {0: bad})
    table = {"id": list(graph), bad: [bad + club for _, club in graph.nodes(data="club")]}
    table["private"] = [f"secret{row}" for row in range(34)]
    graph = geonmf.join_nodes(graph, table)
    project = geonmf.Project(graph, geonmf.fit(graph, 2), [bad, ""], bad, groups_column=bad)
    page = geonmf.project_report(project, [bad], **CHECKS).decode()
    assert "<img src=x" not in page and page.count(html.escape(bad)) >= 4
    assert "+0.123" in page and "0.321" in page and "secret1" not in page


def test_the_python_repeats_a_methods_options():
    graph = EXAMPLES["karate"].graph()
    fit = geonmf.fit(graph, 2, "symnmf", max_iterations=2, weight=None)
    again = repeated(as_python(geonmf.Project(graph, fit, title=EXAMPLES["karate"].title)))
    assert np.array_equal(again.fit.memberships, fit.memberships)
