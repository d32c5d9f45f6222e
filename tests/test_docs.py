"""The manual's examples run, and its links lead somewhere."""

import re
import subprocess
import sys

import pytest
from driving import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda x: x.name)
def test_python_examples_run(page, tmp_path):
    # Workers of a cluster import the script again, so a guarded example is a script of its own.
    guarded = [block for block in examples(page) if "__main__" in block]
    for script in ["\n".join(block for block in examples(page) if block not in guarded), *guarded]:
        (tmp_path / "example.py").write_text(script, encoding="utf-8")
        subprocess.run([sys.executable, "example.py"], cwd=tmp_path, check=True, timeout=600)


@pytest.mark.parametrize("page", ["files.md", "sweeps.md"])
def test_shell_examples_run(page, tmp_path):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    commands = re.findall(r"^geonmf (.*)", text, re.M)
    assert commands
    for command in commands:
        line = f'"{sys.executable}" -m geonmf {command}'
        subprocess.run(line, shell=True, cwd=tmp_path, check=True, timeout=600)


@pytest.mark.parametrize("page", PAGES, ids=lambda x: x.name)
def test_links_lead_to_files_and_headings(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = target.partition("#")
        linked = page.parent / name if name else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", x.lower()).replace(" ", "-") for x in headings]
