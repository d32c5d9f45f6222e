import json
import re
from dataclasses import replace
from itertools import product

import pytest

from geonmf.cli import course as command
from geonmf.cli import main
from geonmf.errors import InputError
from geonmf.report.course import MATHML_CORRECTIONS, _mathml, write_course
from geonmf.report.course import pages as content
from geonmf.report.course.pages import course_pages
from geonmf.teaching.catalogue import lessons


@pytest.fixture(scope="module")
def pages():
    return {page.file: page for page in course_pages()}


@pytest.fixture
def small(pages):
    return [pages["lesson-topics.html"], pages["glossary.html"]]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def stored_frames(folder, file):
    """The frames as course.js reads them."""
    frames = {}
    for script in re.findall(r"frames/\w+\.js", (folder / file).read_text("utf-8")):
        arguments = re.match(r"addFrames\((.*)\);", (folder / script).read_text("utf-8"))[1]
        stored, shared = json.loads(f"[{arguments}]")

        def expanded(value, shared=shared):
            return json.loads(
                json.dumps(value), object_hook=lambda x: expanded(shared[x["$"]]) if "$" in x else x
            )

        frames |= expanded(stored)
    return frames


def test_the_frames_are_the_lessons_own_charts(small, tmp_path, monkeypatch):
    monkeypatch.setattr("geonmf.report.course.frames.SCRIPT_BYTES", 20_000)
    write_course(tmp_path, small)
    frames, lesson = stored_frames(tmp_path, small[0].file), lessons()["topics"]
    assert len(list(tmp_path.glob("frames/*"))) > 1
    grid = list(product(*(knob.stops for knob in lesson.knobs)))
    assert len(frames) == len(grid)
    for position, (view, words) in enumerate(grid):
        charts = lesson.exhibit(lesson.trial({"view": view, "words": words})).charts.values()
        stored = [each["chart"] for each in frames[str(position)]["charts"]]
        assert stored == [json.loads(chart.to_json()) for chart in charts]


def test_relations_and_norms_are_spaced_as_in_latex():
    mathml = _mathml(r"z \sim \{ i : \lVert X \rVert^{1/2} \}")
    assert all(corrected in mathml for corrected in MATHML_CORRECTIONS.values())


def test_every_page_has_its_formulas_rendered_and_links_only_to_the_site(pages, tmp_path):
    write_course(tmp_path, [replace(page, exhibit=None) for page in pages.values()])
    for file, page in pages.items():
        text = (tmp_path / file).read_text("utf-8")
        assert set(re.findall(r'(?:href|src)="(.*?)"', text)) <= {*pages, "course.css", "data:,"}
        assert "\\" not in text, "LaTeX is left"
        assert "**" not in text, "Markdown is left"
        assert "<math" in text or page.section in ("Lessons", "Playground")


def test_the_cards_and_the_playground_have_a_frame_at_the_low_end_of_their_controls(pages):
    for page in pages.values():
        if page.section == "Playground" or page.words.get("split") is False:
            exhibit = page.exhibit(page.grid[0])
            assert exhibit.charts, page.file


def test_a_new_lesson_appears_with_its_text_as_text(tmp_path, monkeypatch):
    new = replace(lessons()["topics"], question="<script>?", setup="a <b> and **c**")
    monkeypatch.setattr(content, "lessons", lambda: {"new": new})
    write_course(tmp_path, [page for page in course_pages() if page.section == "Lessons"])
    text = (tmp_path / "lesson-new.html").read_text("utf-8")
    assert "<h1>&lt;script&gt;?</h1>" in text
    assert "a &lt;b&gt; and <strong>c</strong>" in text


def test_a_second_build_replaces_only_the_first(small, tmp_path):
    write_course(tmp_path, small)
    (tmp_path / "syllabus.html").write_text("mine")
    (tmp_path / "frames" / "mine.js").write_text("mine")
    (tmp_path / "my-copy.html").write_bytes((tmp_path / "glossary.html").read_bytes())
    write_course(tmp_path, small[1:])
    site = {"glossary.html", "course.js", "course.css", "plotly.min.js"}
    mine = {"syllabus.html", "mine.js", "my-copy.html"}
    assert {path.name for path in contents(tmp_path)} == site | mine


@pytest.mark.parametrize("edited", [False, True])
def test_a_users_file_with_a_pages_name_stops_the_build_before_any_work(small, tmp_path, edited):
    path = tmp_path / "glossary.html"
    if edited:
        write_course(tmp_path, small[1:])
    path.write_bytes(path.read_bytes().replace(b"Hub", b"Star") if edited else b"mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=r"would overwrite .*glossary\.html"):
        write_course(tmp_path, small, pytest.fail)
    assert contents(tmp_path) == before


def test_the_command(small, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(command, "course_pages", lambda: small)
    assert main(["course", str(tmp_path / "new" / "site")]) == 0
    assert "Wrote 2 pages" in capsys.readouterr().err
    assert main(["course", str(tmp_path / "new" / "site" / "course.js")]) == 1
    assert "course.js" in capsys.readouterr().err
