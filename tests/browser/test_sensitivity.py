import re
import runpy
import sys
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest
from driving import ROOT, metric, new_page, plot, serve
from playwright.sync_api import expect
from waiting import ended, until, workers_of

SMALL = "n=400&draws=3&detail=coarse"
ENDLESS = "view=phase&detail=fine&draws=5"
# The real app, with a file that is empty during a job, and then holds the share that was done.
WATCHED = """
import pathlib, sys
from geonmf.cli import main
from geonmf.study.job import Job

def work(job, real=Job._work, mark=pathlib.Path(sys.argv[1])):
    mark.write_text("")
    real(job)
    mark.write_text(str(job.done / job.study.size))

Job._work = work
main(sys.argv[2:])
"""


def finished(page, link):
    page.goto(link)
    expect(page.get_by_text("Done:")).to_be_visible()
    return plot(page, "study")


@pytest.mark.parametrize(
    ("query", "target"),
    [
        ("measure=error&methods=spacl", ".scatterlayer .point"),
        ("view=phase&rho_from=0.2&alpha_to=0.1", ".nsewdrag"),
        ("view=ranking", ".barlayer .point"),
    ],
)
def test_a_click_opens_that_run_with_the_same_error(page, url, query, target):
    chart = finished(page, f"{url}/sensitivity?{SMALL}&{query}")
    box = chart.locator(target).first.bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.43, box["y"] + box["height"] * 0.43)
    hover = chart.locator(".hovertext")
    expect(hover).to_contain_text("median of 3 draws")
    error = re.search(r"(\d\.\d{3})median", hover.text_content())[1]
    page.mouse.down()
    page.mouse.up()
    expect(metric(page, "Recovery error")).to_have_text(error)
    page.go_back()
    expect(page.get_by_text("Done:")).to_be_visible()
    expect(page).to_have_url(re.compile(f"(?=.*{query.split('&')[0]})(?=.*seed=0)"))


def test_a_run_opens_by_keyboard_and_the_top_tab_returns_to_the_study_as_it_was(page, url):
    finished(page, f"{url}/sensitivity?{SMALL}&measure=purity")
    expect(page).to_have_url(re.compile("seed=0"))  # the page has written its whole state
    before = parse_qs(urlsplit(page.url).query)
    page.locator("summary", has_text="Every run, as a table").press("Enter")
    page.get_by_test_id("data-grid-canvas").focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Shift+Space")
    expect(metric(page, "Recovery error")).to_be_visible()
    expect(page).to_have_url(re.compile(r"^(?!.*(seed=0|sensitivity)).*rho=0\.01&"))
    page.get_by_role("link", name="Sensitivity").first.click()
    expect(page.get_by_text("Done:")).to_be_visible()
    page.wait_for_url(lambda now: parse_qs(urlsplit(now).query) == before)


def test_the_downloads_hold_the_study(page, url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    chart = finished(page, f"{url}/sensitivity?{SMALL}&measure=purity")
    chart.hover()
    saved = []
    for name in ("as SVG", "as PNG", "The table", "The Python", "Report"):
        if name == "The table":
            page.get_by_role("button", name="Download").first.click()
        with page.expect_download() as download:
            page.get_by_role("button", name=name).first.click()
        saved.append(tmp_path / download.value.suggested_filename)
        download.value.save_as(saved[-1])
    svg, png, table, script, report = saved
    assert "geonmf sweep --vary" in report.read_text(encoding="utf-8")
    repeated = runpy.run_path(script)["table"]
    assert pd.read_csv(table).error.tolist() == pytest.approx(repeated.error.tolist(), rel=1e-12)
    assert "Purity" in svg.read_text(encoding="utf-8") and png.read_bytes().startswith(b"\x89PNG")


def test_a_study_streams_stops_continues_and_gives_way_to_another(page, url):
    page.goto(f"{url}/sensitivity?{ENDLESS}")
    expect(page.get_by_text(re.compile(r"runs · about .* left"))).to_be_visible()
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
    expect(page.get_by_text(re.compile(r"Stopped at [1-9]"))).to_be_visible()
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_text(re.compile(r"^[1-9][\d,]* of 2,530 runs"))).to_be_visible()
    page.get_by_text("What matters most").click()
    expect(plot(page, "study")).to_contain_text("Doubled")
    expect(page).to_have_url(re.compile("view=ranking"))


def test_a_flag_brings_a_users_function_to_the_pages_and_their_workers(
    browser, tmp_path, monkeypatch
):
    (tmp_path / "own.py").write_text("def firstColumns(a, k): return (a @ a)[:, :k]")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    command = sys.executable, "-m", "geonmf", "--methods", "own:firstColumns"
    with serve(command, cwd=tmp_path) as (url, _):
        page = new_page(browser)
        chart = finished(page, f"{url}/sensitivity?{SMALL}&view=ranking&methods=firstColumns")
        assert not page.get_by_text("failed").all_inner_texts()
        chart.locator(".barlayer .point").first.click(force=True)
        expect(metric(page, "Recovery error")).to_be_visible()
        expect(page).to_have_url(re.compile("method=firstcolumns", re.IGNORECASE))
        page.context.close()


def start_endless_study(browser, url, seed):
    visitor = new_page(browser)
    visitor.goto(f"{url}/sensitivity?{ENDLESS}&seed={seed}")
    expect(visitor.get_by_text(re.compile(r"^\d\d+ of"))).to_be_visible()
    return visitor


def test_work_ends_with_the_tab(browser, tmp_path):
    share_done = tmp_path / "share"
    with serve((sys.executable, "-c", WATCHED, str(share_done))) as (url, _):
        start_endless_study(browser, url, seed=0).context.close()
        assert 0 < float(until(share_done.read_text)) < 1


def test_visitors_share_a_few_workers_and_none_outlives_the_server(browser):
    with serve() as (url, server):
        visitors = [start_endless_study(browser, url, seed) for seed in range(2)]
        workers = until(lambda: workers_of(server))
        assert len(workers) <= 4
        until(lambda: all(worker.nice() == 19 for worker in workers_of(server)))
        server.kill()
    for visitor in visitors:
        visitor.context.close()
    until(lambda: all(map(ended, workers)))
