import gc

import pytest
import streamlit as st
from driving import ROOT
from hypothesis import given, settings
from strategies import any_settings
from streamlit.testing.v1 import AppTest

from geonmf.model.mmsb import Sample
from geonmf.run import run
from geonmf.settings import DEFAULTS, Settings


def visit(**query):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    app.query_params.update(query)
    app.run()
    assert not app.exception
    return app


def figures(app):
    return {metric.label: metric.value for metric in app.metric}


def test_it_opens_on_a_finished_result_with_its_state_in_the_url():
    app = visit()
    shown = {label: float(value) for label, value in figures(app).items()}
    assert shown["Bayes floor"] < shown["Recovery error"] < 0.1 < shown["Guessing"]
    assert app.query_params == {
        "n": "2000", "k": "3", "rho": "0.3", "alpha": "0.3", "seed": "0", "method": "geonmf"
    }  # fmt: skip


@pytest.mark.parametrize(
    ("link", "error"),
    [
        ("k=3&rho=0.3&alpha=0.3&n=2000&seed=0&method=geonmf", "0.076"),
        (
            "k=4&rho=0.02&alpha=0.1&n=6000&seed=7&beta_min=0.8&cross=0.02&imbalance=1.2&pure=2",
            "0.220",
        ),
    ],
)
def test_released_links_show_what_they_showed(link, error):
    app = visit(**dict(part.split("=") for part in link.split("&")))
    assert figures(app)["Recovery error"] == error


@settings(max_examples=12)
@given(any_settings(most_nodes=150))
def test_any_position_of_the_controls_shows_the_librarys_result(chosen):
    app, scores = visit(**chosen.to_query()), run(chosen).scores
    if scores is None:
        assert app.warning
    else:
        assert float(app.metric[0].value) == pytest.approx(scores.error, abs=6e-4)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({"rho": "abc"}, "abc"),
        ({"rho": "nan", "k": "-1"}, "not nan"),
        ({"method": "![x](http://x)"}, r"\!\[x\]"),
        ({"rho": "5e-324"}, "no edges"),
        ({"n": "2", "k": "3"}, "too few"),
        ({"pure": "5000"}, "too few"),
        ({"cross": "10", "noise_free": "true"}, "Cannot find 3 corners"),
    ],
)
def test_a_bad_link_gets_a_message(query, words):
    assert any(words in warning.value for warning in visit(**query).warning)


@pytest.mark.parametrize("query", [{"alpha": "5e-324"}, {"alpha": "1e6"}, {"pair": "9-9", "k": 5}])
def test_extreme_links_still_draw(query):
    assert "Recovery error" in figures(visit(n="300", **query))


@pytest.mark.parametrize(
    ("query", "limit"),
    [
        ({"n": "100001", "rho": "1e-5"}, "100"),
        ({"n": "50000"}, r"5\,000\,000"),
        ({"k": "99"}, "24"),
    ],
)
def test_a_request_past_a_limit_is_refused_before_any_work(query, limit, monkeypatch):
    monkeypatch.setattr(Settings, "draw", lambda _: pytest.fail("a graph was drawn"))
    assert f"limit is {limit}" in visit(**query).warning[0].value


def test_the_folded_controls_change_the_run_and_the_url():
    app = visit(n="300")
    for use in (
        lambda: next(button for button in app.button if button.label == "New draw").click(),
        lambda: app.selectbox(key="widget_method").select("spacl"),
        lambda: app.selectbox(key="widget_rival").select("geonmf"),
    ):
        app.session_state["more_controls"] = True
        app.run()
        use().run()
    chosen = Settings(n=300, seed=1, method="spacl", rival="geonmf")
    assert app.query_params == chosen.to_query()
    errors = [metric.value for metric in app.metric if metric.label == "Recovery error"]
    runs = run(chosen), run(Settings(n=300, seed=1))
    assert errors == [f"{each.scores.error:.3f}" for each in runs]


def test_visitors_do_not_share_settings():
    visit(k="5", n="200")
    assert visit().query_params == DEFAULTS.to_query()


def test_a_visitor_keeps_no_large_graph_so_only_the_bounded_cache_does():
    def kept():
        gc.collect()
        return any(type(x) is Sample and len(x.memberships) == 61_234 for x in gc.get_objects())

    app = visit(n="61234", rho="0.002")
    assert kept() and "Recovery error" in figures(app)
    st.cache_resource.clear()
    assert not kept()
