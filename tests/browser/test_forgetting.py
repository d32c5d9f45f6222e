import re
import sys
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from driving import new_page, plot, serve
from playwright.sync_api import expect
from waiting import until

# The real app, which also leaves a file behind when an upload's graph is freed.
WATCHED = """
import gc, pathlib, sys, threading, time, weakref
from geonmf.cli import main
from geonmf.ui import internals, upkeep
from geonmf.ui.network import workspace

def read(data, real=workspace.read_input, mark=sys.argv[1]):
    analysis = real(data)
    if data.title == "private.csv":
        weakref.finalize(analysis.graph.adjacency, pathlib.Path(mark).touch)
    return analysis

def collect():  # with so short a TTL, the session's last run can outlive the server's collection
    while not time.sleep(0.5):
        gc.collect()

threading.Thread(target=collect, daemon=True).start()
workspace.read_input, upkeep.TIDY_SECONDS, internals.DOWNLOAD_SECONDS = read, 0.2, 10
main(["--server.disconnectedSessionTTL=1", *sys.argv[2:]])
"""


def is_served(address):
    try:
        return build_opener(ProxyHandler({})).open(address).status == 200
    except HTTPError:
        return False


def test_a_download_outlasts_other_visitors_runs(page, browser, url):
    page.goto(f"{url}/?n=200")
    page.get_by_text("Download", exact=True).click()
    other = new_page(browser)
    other.goto(f"{url}/glossary")
    expect(other.get_by_text("The notation follows")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="The graph (CSV)").click()
    for _ in range(3):
        other.reload()
        expect(other.get_by_text("The notation follows")).to_be_visible()
    other.context.close()
    assert is_served(download.value.url)


def test_an_upload_and_its_downloads_are_dropped_after_its_visitor_leaves(browser, tmp_path):
    freed = tmp_path / "freed"
    with serve((sys.executable, "-c", WATCHED, str(freed))) as (url, _):
        page = new_page(browser)
        page.goto(f"{url}/network")
        page.get_by_text("Upload", exact=True).click()
        file = {"name": "private.csv", "mimeType": "text/csv", "buffer": b"1,2\n2,3\n3,1\n3,4\n"}
        page.locator(".st-key-upload_open input").set_input_files(file)
        expect(page.get_by_text("4 nodes, 4 edges")).to_be_visible()
        expect(plot(page, "own-network")).to_have_attribute("aria-label", re.compile("4 nodes"))
        page.get_by_role("tab", name="Save and send").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Memberships (CSV)").click()
        assert is_served(download.value.url) and not freed.exists()
        page.context.close()
        until(lambda: freed.exists() and not is_served(download.value.url))
