"""Starts the real server on loopback and drives it in Chromium, for tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[1]
CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@contextmanager
def serve(command=(sys.executable, "-m", "geonmf"), cwd=ROOT, port=None):
    """Yields the address and the process."""
    if port is None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
    flags = ["--server.headless=true", f"--server.port={port}"]
    server = subprocess.Popen([*command, *flags], cwd=cwd, stdout=subprocess.DEVNULL)
    try:
        for _ in range(3000):
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            assert server.poll() is None, "the server did not start"
            time.sleep(0.02)
        yield f"http://127.0.0.1:{port}", server
    finally:
        server.terminate()
        server.wait()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield browser
        browser.close()


def new_page(browser, width=1440, height=900, **options):
    context = browser.new_context(viewport={"width": width, "height": height}, **options)
    context.set_default_timeout(60_000)
    return context.new_page()


def plot(page, key):
    """The chart with this key, once it is drawn."""
    found = page.locator(f"[data-chart={key}] .js-plotly-plot")
    found.locator(".main-svg").first.wait_for()
    return found


def slider(page, label):
    return page.locator(f'input[type=range][aria-label^="{label}"]').first


def metric(page, label):
    found = page.get_by_test_id("stMetric").filter(has_text=label).first
    return found.get_by_test_id("stMetricValue")
