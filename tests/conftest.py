import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """The app's workers run at the lowest priority, where other tests at full speed starve them."""
    if hasattr(os, "nice") and not hasattr(config, "workerinput"):
        os.nice(max(0, 18 - os.nice(0)))


def pytest_addoption(parser):
    parser.addoption("--reference", type=Path, help="a folder that holds accuracy/ and formats/")


@pytest.fixture(scope="session")
def reference(request):
    folder = request.config.getoption("--reference")
    if folder is None or not folder.is_dir():
        pytest.skip("needs --reference=FOLDER")
    return folder


@pytest.fixture(autouse=True)
def pages_run_through_the_app(monkeypatch):
    """As on the real server. Left alone, AppTest runs a file in pages/ without app.py."""
    target = "streamlit.runtime.pages_manager.PagesManager.is_pages_directory_enabled"
    monkeypatch.setattr(target, False)
