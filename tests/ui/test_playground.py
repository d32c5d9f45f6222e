import gc
import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import streamlit as st
from driving import ROOT
from hypothesis import given, settings
from strategies import any_settings
from streamlit.testing.v1 import AppTest

from geonmf.charts.view import view_of
from geonmf.methods import METHODS, Method
from geonmf.model.mmsb import Sample
from geonmf.run import run
from geonmf.settings import DEFAULTS, Settings
from geonmf.ui import downloads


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
    assert app.run().query_params == {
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
    assert visit().run().query_params == DEFAULTS.to_query()


def test_a_visitor_keeps_no_large_graph_so_only_the_bounded_cache_does():
    def kept():
        gc.collect()
        return any(type(x) is Sample and len(x.memberships) == 61_234 for x in gc.get_objects())

    app = visit(n="61234", rho="0.002")
    assert kept() and "Recovery error" in figures(app)
    st.cache_resource.clear()
    assert not kept()


def test_a_wrong_k_gets_its_own_part_of_the_error():
    app = visit(k="4", fitted_k="3", n="400", rho="0.8")
    words = next(caption.value for caption in app.caption if "Of the error" in caption.value)
    data, method, wrong_k = map(float, re.findall(r"\d\.\d+", words))
    assert data + method == pytest.approx(run(Settings(k=4, n=400, rho=0.8)).scores.error, abs=6e-4)
    assert data + method + wrong_k == pytest.approx(float(figures(app)["Recovery error"]))


def test_with_teams_it_says_that_no_floor_is_known():
    app = visit(teams_per_node="5", n="300")
    assert figures(app)["Bayes floor"] == "none"
    assert any("No floor is known" in caption.value for caption in app.caption)


def test_each_methods_download_has_the_screens_numbers_and_the_report_its_pair(monkeypatch):
    files = {}
    monkeypatch.setattr(
        downloads, "download", lambda _, name, make, **__: files.update({name: make})
    )
    chosen = Settings(k=6, fitted_k=5, n=120, rho=0.9, alpha=0.05, beta_min=0.4, rival="spacl")
    app = visit(pair="2-4", **chosen.to_query())
    app.session_state["downloads"] = True
    app.run()
    for method in ("geonmf", "spacl"):
        view = view_of(run(replace(chosen, method=method)))
        assert view.labels != list("12345")
        table = pd.read_csv(io.BytesIO(files[f"memberships-{method}.csv"]()))
        columns = [f"community {label}" for label in view.labels]
        assert np.allclose(table[columns], view.fit.memberships)
    report = files["geonmf-report.html"]().decode()
    assert "pair=2-4" in report and "<b>the rest</b>".replace("<", r"\u003c") in report


def test_a_node_is_picked_by_its_number_and_its_rows_are_text():
    app, result = visit(n="200"), run(Settings(n=200))
    app.number_input(key="widget_node").set_value(17).run()
    table = next(text.value for text in app.markdown if text.value.startswith("| Community"))
    shown = np.array(re.findall(r"\d\.\d\d", table), dtype=float).reshape(3, 2).T
    assert np.allclose(
        shown, [result.sample.memberships[17], result.fit.memberships[17]], atol=0.005
    )
    app.number_input(key="widget_node").set_value(None).run()
    assert not any(text.value.startswith("| Community") for text in app.markdown)


def test_a_users_own_method_is_shown_and_blamed_for_its_own_error(monkeypatch):
    def dice(adjacency, k):
        return np.random.default_rng(0).dirichlet(np.ones(k), adjacency.shape[0])

    monkeypatch.setitem(METHODS, "dice", Method(dice, "*Dice*", "ignore the graph"))
    app = visit(method="dice", rival="geonmf", n="600", rho="1")
    assert app.subheader[0].value == r"\*Dice\*"
    assert any(text.value.startswith("The method falls short") for text in app.markdown)
