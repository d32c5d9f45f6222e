import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from geonmf.settings import DEFAULTS
from geonmf.study.estimators import FLOOR
from geonmf.study.outcome import Outcome
from geonmf.study.ranges import SLIDING
from geonmf.study.summary import MEASURES, effects, median_draws
from geonmf.study.table import to_table
from geonmf.ui.study.panels import view_chart
from geonmf.ui.study.plan import VIEWS, read_plan, study_of

FAILED = Outcome(failed=True, failure="No corners.", signal_to_noise=2)


def made_up(outcome, **query):
    """The plan, the table and the chart, with each run's outcome a function of its row."""
    plan = read_plan(query, DEFAULTS)
    study = study_of(plan)
    rows = to_table(study, {}).itertuples()
    table = to_table(study, {key: outcome(x) for key, x in zip(study.runs(), rows, strict=True)})
    return plan, table, view_chart(plan, table)


def named(chart, start):
    return next(trace for trace in chart.data if trace.get("name", "").startswith(start))


@given(
    some.lists(
        some.tuples(some.integers(0, 3), some.sampled_from([*range(5), "failed", None])), min_size=1
    )
)
def test_a_median_draw_is_one_real_run_and_failures_are_counted(draws):
    table = pd.DataFrame(
        [(x, y if isinstance(y, int) else np.nan, y == "failed", 1) for x, y in draws],
        columns=["rho", "error", "failed", "signal_to_noise"],
        index=range(10, 10 + len(draws)),
    )
    for point in median_draws(table, ["rho"], "error").itertuples():
        values = sorted(y for x, y in draws if x == point.rho and isinstance(y, int))
        assert point.failed == draws.count((point.rho, "failed")) == point.finished - len(values)
        if values:
            assert (point.low, point.high) == (values[0], values[-1])
            assert point.value == values[len(values) // 2] == table.error[point.row]
        else:
            assert np.isnan(point.value)
            assert table.failed[point.row] if point.failed else point.row == -1


def test_the_slope_is_fitted_above_the_threshold_and_points_name_their_runs():
    def outcome(row):
        error = 0.01 * max(row.rho, 0.05) ** -0.75 * (1 + row.seed % 7 / 100)
        return Outcome(error, guessing=0.7, signal_to_noise=row.rho / 0.05)

    _, table, chart = made_up(outcome)
    line, theory = named(chart, "GeoNMF"), named(chart, "Theory")
    assert line["name"] == "GeoNMF, slope −0.75"
    assert table.error[line["meta"]["ids"]].tolist() == line["y"].tolist()
    assert table.rho[line["meta"]["ids"]].tolist() == line["x"]
    assert np.polyfit(np.log(theory["x"]), np.log(theory["y"]), 1)[0] == pytest.approx(-0.5)
    assert set(named(chart, "Guessing")["y"]) == {0.7} and named(chart, "Bayes floor")


@pytest.mark.parametrize("view", VIEWS)
def test_failed_fits_are_marked_with_their_count(view):
    def outcome(row):
        fails = row.rho > 0.5 and row.method != FLOOR and row.seed == 0
        return FAILED if fails else Outcome(0.1, signal_to_noise=2)

    _, table, chart = made_up(outcome, view=view, draws="3")
    marks = chart.data[-1]
    assert "failed" in marks["name"].lower()
    assert marks["text"] == ["1/3"] * table.failed.sum() != []


def test_cells_hold_ratios_on_the_same_graph_and_the_threshold_is_where_signal_meets_noise():
    def outcome(row):
        luck = 1 + row.seed % 5
        error = luck * (row.rho if row.method == "geonmf" else row.alpha)
        return Outcome(error, signal_to_noise=row.rho / row.alpha)

    _, table, chart = made_up(outcome, view="phase", versus="spacl", detail="coarse")
    cells = chart.data[1]
    runs = table.loc[np.ravel(cells["meta"]["ids"])]
    assert set(runs.method) == {"geonmf"}
    assert 10 ** cells["z"].ravel() == pytest.approx(runs.rho / runs.alpha)
    assert runs.alpha.is_monotonic_increasing  # a row of cells for each α
    threshold = named(chart, "Predicted threshold")
    assert np.array_equal(
        threshold["z"].ravel() > threshold["contours"]["start"], runs.rho > runs.alpha
    )


def test_parameters_are_ranked_by_their_larger_change():
    plan, table, chart = made_up(
        lambda row: Outcome(row.alpha**2 / row.rho * row.n**0.1 * row.k**1.5), view="ranking"
    )
    ranked = effects(table, plan.base, "error")
    assert list(ranked.parameter.unique()[:5]) == ["", "alpha", "k", "rho", "n"]
    bars = named(chart, "Doubled")
    assert np.add(bars["base"], bars["x"]) == pytest.approx(table.error[bars["meta"]["ids"]])
    assert bars["x"][0] == pytest.approx(3 * bars["base"])


@settings(max_examples=60)
@given(
    some.fixed_dictionaries(
        {
            "view": some.sampled_from(list(VIEWS)),
            "x": some.sampled_from(list(SLIDING)),
            "y": some.sampled_from(list(SLIDING)),
            "measure": some.sampled_from(list(MEASURES)),
            "versus": some.sampled_from(["none", "refined", FLOOR]),
            "methods": some.sampled_from(["geonmf", "symnmf,spacl"]),
            "log": some.sampled_from(["true", "false"]),
        }
    ),
    some.lists(
        some.sampled_from([Outcome(), FAILED, *(Outcome(*[x] * 8) for x in (0, 1e-16, 0.3, 40))]),
        min_size=1,
        max_size=7,
    ),
)
@pytest.mark.filterwarnings("error")
def test_every_chart_is_valid_at_any_stage_of_any_study(query, outcomes):
    chart = made_up(
        lambda row: outcomes[row.Index % len(outcomes)], detail="coarse", draws="3", **query
    )[2]
    assert len(chart.figure().data) == len(json.loads(chart.to_json())["data"])
