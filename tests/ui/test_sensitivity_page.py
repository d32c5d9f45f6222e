import pytest
from driving import ROOT
from hypothesis import given, settings
from hypothesis import strategies as some
from streamlit.testing.v1 import AppTest
from waiting import until

from geonmf.errors import InputError
from geonmf.report.study import study_report
from geonmf.settings import DEFAULTS, Settings
from geonmf.study.ranges import SLIDING
from geonmf.study.table import to_table
from geonmf.ui.study.panels import view_caption, view_chart
from geonmf.ui.study.plan import VIEWS, read_plan, refusal, study_of

SMALL = {"n": "200", "draws": "1", "detail": "coarse", "measure": "purity"}


def visit(**query):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120).run()
    app.switch_page("pages/sensitivity.py")
    app.query_params = query
    assert not app.run().exception
    return app


def finish(app):
    job = app.session_state["study job"]
    until(lambda: job.keep_going() or job.finished)
    assert not app.run().exception
    return job


def warnings(app):
    return " ".join(shown.value for shown in app.warning).replace("\\", "").replace("\u2060", "")


def test_choices_go_into_the_url_and_reuse_the_runs_so_far():
    app = visit(**SMALL)
    first = finish(app)
    app.selectbox(key="widget_study_draws").select(3).run()
    app.multiselect(key="widget_study_methods").select("spacl").run()
    assert (app.query_params["draws"], app.query_params["methods"]) == ("3", "geonmf,spacl")
    larger = finish(app)
    assert first.stopped and larger.done == 6 * first.done
    assert all(larger.results[key] is first.results[key] for key in first.study.runs())
    assert visit(**app.query_params).session_state["study job"].study == larger.study


def test_stop_holds_until_continue():
    app = visit(draws="25", detail="fine")
    app.button(key="study_button").click().run().run()
    job = app.session_state["study job"]
    assert job.stopped and app.button(key="study_button").label == "Continue"
    app.button(key="study_button").click().run()
    assert app.button(key="study_button").label == "Stop"
    app.session_state["study job"].stop()


def test_choosing_the_other_axis_swaps_the_two():
    app = visit(view="phase", **SMALL)
    app.selectbox(key="widget_study_x").select("alpha").run()
    assert (app.query_params["x"], app.query_params["y"]) == ("alpha", "rho") and not app.warning


def test_failures_are_counted_in_words():
    app = visit(rho_from="1e-9", rho_to="1e-8", **SMALL)
    finish(app)
    assert "7 of 7 runs failed" in warnings(app)


def test_with_teams_the_page_varies_them_and_says_that_no_floor_is_known():
    app = visit(**SMALL | {"measure": "error"}, teams_per_node="4")
    study = finish(app).study
    assert study.varied == ["teams_per_node"] and not study.floor
    assert any("No floor is known" in caption.value for caption in app.caption)
    app.selectbox(key="widget_study_x").select("rho").run()
    assert "“ρ · density” has no effect here" in warnings(app)
    app.session_state["study job"].stop()
    assert "bayes-floor" not in read_plan({"view": "phase"}, study.base).divisors


def test_a_report_gives_the_rankings_starting_point_and_owns_up_to_being_unfinished():
    plan = read_plan({"view": "ranking"}, DEFAULTS)
    study = study_of(plan)
    chart = view_chart(plan, to_table(study, {}))
    early, late = (
        study_report(study, made, chart, view_caption(plan, made == study.size), "").decode()
        for made in (7, study.size)
    )
    settings, steps = late.split("Varied, one at a time")
    assert "<dt>ρ · density</dt><dd>0.3</dd>" in settings and "<dd>0.15, 0.6</dd>" in steps
    for claim in ("<dt>Draws</dt><dd>5</dd>", "median of 5 draws"):
        assert claim in late and claim not in early
    assert f"<dd>7 of {study.size}</dd>" in early


@pytest.mark.parametrize(
    ("query", "words", "runs"),
    [
        ({"x": "density"}, "not 'density'. Using rho.", True),
        ({"methods": "[a](b)"}, "not '[a](b)'. Using geonmf.", True),
        ({"rho_to": "7"}, "rho_to must be a number above 0 and at most 1, not 7.0", True),
        ({"rho_from": "0.5", "rho_to": "0.1"}, "rho, from 0.5 to 0.1, is reversed", False),
        ({"x": "k", "k_from": "4", "k_to": "4"}, "k, from 4 to 4, is empty", False),
        ({"x": "n", "n_from": "2"}, "n=2 is too few nodes", False),
    ],
)
def test_a_bad_link_gets_a_message_that_names_the_value(query, words, runs):
    app = visit(**SMALL, **query)
    assert words in warnings(app) and ("study job" in app.session_state) == runs


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({"view": "phase", "detail": "fine", "draws": "25"}, "12,650 runs, about"),
        (
            {
                "n": "5000",
                "methods": "refined,spacl,symnmf,mixed-score",
                "detail": "fine",
                "draws": "25",
            },
            "minutes of work for one core",
        ),
        ({"x": "n", "n_to": "50000"}, "graphs is too large"),
    ],
)
def test_a_study_past_the_budget_is_refused_with_its_cost_and_command(query, words):
    app = visit(**query)
    assert words in warnings(app) and "study job" not in app.session_state
    assert app.code[0].value.startswith("geonmf sweep --vary ")


@pytest.mark.parametrize("base", [DEFAULTS, Settings(n=100_000, rho=0.001), Settings(n=50, k=12)])
def test_the_page_opens_on_a_study_that_it_will_run(base):
    queries = [{}, {"view": "ranking", "draws": "3"}]
    if base == DEFAULTS:
        queries += [{"x": x, "view": view} for x in SLIDING for view in ("curve", "phase")]
    for query in queries:
        assert refusal(study_of(read_plan(query, base))) == ""


TEXTS = some.sampled_from(
    ["", "none", "nan", "-1", "0", "1e-320", "0.5", "2", "500", "1e6", "1e400"]
)
ENDS = [f"{name}_{end}" for name in SLIDING for end in ("from", "to")]


@settings(max_examples=200)
@given(
    some.sampled_from(list(VIEWS)),
    some.sampled_from(list(SLIDING)),
    some.dictionaries(some.sampled_from([*ENDS, "y", "draws", "versus"]), TEXTS, min_size=8),
    some.sampled_from([DEFAULTS, Settings(n=2, k=2, pure=0, alpha=5e-324), Settings(n=50_000_000)]),
)
def test_any_link_gives_a_study_or_a_clear_error(view, x, query, base):
    plan = read_plan({"view": view, "x": x, **query}, base)
    try:
        study = study_of(plan)
    except InputError as error:
        assert any(name in str(error) for name in SLIDING)
    else:
        assert refusal(study) or 0 < study.size <= 5000
