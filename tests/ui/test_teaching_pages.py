import re
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
from streamlit.testing.v1 import AppTest

from geonmf.run import run
from geonmf.settings import Settings
from geonmf.teaching.catalogue import lessons, presets
from geonmf.ui.text import error_text

ROOT = Path(__file__).parents[2]
MANUAL = "".join((ROOT / "docs" / f"{x}.md").read_text("utf-8") for x in ("teaching", "exercises"))
LINKS = re.findall(r"\(http://localhost:8501/(\w+)\??(.*?)\)", MANUAL)


def visit(page, query=""):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    app.switch_page(f"pages/{page}.py").query_params = dict(parse_qsl(query))
    assert not app.run().exception
    return app


def said(elements):
    return " ".join(element.value for element in elements).replace("\\", "").replace("\u2060", "")


def metrics(app):
    return {metric.label: metric.value for metric in app.metric}


def press(app, label):
    next(button for button in app.button if label in button.label).click().run()
    assert not app.exception


@pytest.mark.parametrize(("page", "query"), LINKS)
def test_the_manuals_links_open_and_finish_measuring(page, query):
    app = visit(page, query)
    assert not app.warning
    assert "…" not in metrics(app).values()


def test_the_manual_links_to_every_lesson():
    assert {dict(parse_qsl(query)).get("lesson") for _, query in LINKS} >= lessons().keys()


def test_next_leads_to_the_playgrounds_result():
    app = visit("steps", "n=400&method=spacl")
    for number in range(2, 9):
        press(app, "Next")
        assert app.subheader[0].value.startswith(f"{number}. ")
    assert metrics(app)["Recovery error"] == error_text(run(Settings(n=400)).scores.error)
    assert "These cards show GeoNMF" in said(app.caption)


def test_the_switch_shows_what_the_split_costs():
    app = visit("steps", "step=8&n=400")
    app.toggle(key="widget_split").set_value(True).run()
    split, whole = (run(Settings(n=400, method=m)).scores.error for m in ("geonmf-split", "geonmf"))
    assert metrics(app)["Recovery error"] == error_text(split)
    assert f"**{error_text(split)}** with the split, and **{error_text(whole)}** without" in said(
        app.markdown
    )


def test_a_slack_that_finds_no_corners_can_be_handed_back():
    app = visit("steps", "step=8&n=400&slack=0")
    assert "Raise ε₀" in said(app.warning)
    press(app, "Let GeoNMF choose")
    assert not app.warning


@pytest.mark.parametrize(
    ("page", "query", "words"),
    [
        ("steps", "step=99", "not 99"),
        ("steps", "step=5&slack=nan", "not nan"),
        ("steps", "step=2&sorted=7", "not 7"),
        ("steps", "step=5&n=1000000&method=geonmf-split", "limit"),
        ("steps", "step=5&n=50&rho=0.00001", "Raise ρ"),
        ("steps", "step=6&n=2&k=2&method=geonmf-split", "Raise n"),
        ("steps", "step=7&n=100&cross=10&noise_free=true", "links between"),
        ("lessons", "lesson=**bold**", "no lesson called '**bold**'"),
        ("lessons", "lesson=longest&rho=1e9&seed=-1", "not 1000000000"),
    ],
)
def test_trouble_is_explained(page, query, words):
    assert words in said(visit(page, query).warning)


def test_a_student_who_obeys_every_hint_in_order_is_shown_the_way_back():
    # Step 1 raised α, step 3 lowered ρ, and step 4 lowers β_min.
    app = visit("steps", "step=3&n=1000&alpha=3&rho=0.003&beta_min=0.4")
    assert metrics(app)["Eigenvalues above the noise"] == "0"
    assert "Lost in the noise: 3" in said(app.markdown)
    press(app, "Next")
    assert "With ρ = 0.003 and α = 3, the signal is too weak" in said(app.warning)
    press(app, "Go back to ρ = 0.3 and α = 0.3")
    for _ in range(4):
        assert not app.warning
        press(app, "Next")
    assert float(metrics(app)["Recovery error"]) < float(metrics(app)["Guessing"]) / 2


def test_the_last_card_blames_the_students_slack():
    words = said(visit("steps", "step=8&slack=0.04").markdown)
    assert "Your ε₀ = 0.04 makes it worse" in words
    assert "raise ρ" not in words


def test_the_story_steps_and_finishes(monkeypatch):
    monkeypatch.setattr("geonmf.ui.teaching.story.SECONDS_PER_MOMENT", 0)
    app = visit("model")
    assert "Airoldi, Blei, Fienberg and Xing" in said(app.caption)
    for words, pairs in (("takes role", "0"), ("chance of heads is", "0"), (" edge.", "1")):
        press(app, "Step")
        assert words in next(x for x in app.markdown if x.value.startswith("Node ")).value
        assert metrics(app)["Pairs, of 66"] == pairs
    press(app, "Finish")
    assert metrics(app)["Graphs"] == "10,000"
    press(app, "New draw")
    assert metrics(app)["Edges"] == "0"


def test_a_prediction_is_answered():
    app = visit("lessons", "lesson=pure-nodes")
    app.button_group(key="widget_guess_pure-nodes").set_value("Yes, exactly").run()
    assert "You predicted “Yes, exactly”. The answer is “No”." in said(app.info)
    app.button_group(key="widget_guess_pure-nodes").set_value("No").run()
    assert "that is right" in said(app.success)


def test_a_preset_replaces_the_settings():
    app = visit("steps", "step=3&n=300")
    assert app.selectbox(key="widget_preset").value is None
    app.selectbox(key="widget_preset").select("Too sparse").run()
    assert app.session_state["address"].settings == presets()["Too sparse"]
    assert app.selectbox(key="widget_preset").value == "Too sparse"
