import numpy as np
import pandas as pd
import pytest
from scipy import stats

import geonmf
from geonmf.charts.study_curves import curve_chart
from geonmf.charts.study_phases import phase_chart
from geonmf.settings import DEFAULTS
from geonmf.study.design import design
from geonmf.study.estimators import FLOOR
from geonmf.study.table import to_table

pytest.importorskip("matplotlib")
RHOS = [0.1, 0.2, 0.4]


def made_up(grid, methods=("geonmf", "mine"), floor=True):
    """A table in which a hard graph is hard for every method, and hubs make all worse."""
    named = {name: name if name in geonmf.METHODS else len for name in methods}
    table = to_table(design(grid, DEFAULTS, named, 6, floor), {})
    noise = np.random.default_rng(0).random(len(table))
    return table.assign(error=0.1 + table.seed % 7 / 10 + noise * (0.01 + table.hubs), guessing=2)


@pytest.fixture(scope="module")
def table():
    return made_up({"hubs": [0, 0.7], "rho": RHOS})


def drawn(bars):
    """The points of a curve, and the two ends of each one's bar."""
    ends = np.array(bars.lines[2][0].get_segments())[:, :, 1]
    return np.column_stack([bars.lines[0].get_ydata().astype(float), ends])


def test_panels_hold_means_standard_errors_and_the_paired_interval(table):
    panels = geonmf.plot(table.sample(frac=1, random_state=0), methods=["geonmf", "mine"]).axes
    for hubs, top, bottom in ((0, *panels[:2]), (0.7, *panels[2:])):
        assert top.get_title() == f"hubs = {hubs}" and bottom.get_xlabel() == "density ρ"
        ours, mine = (
            table.error[(table.hubs == hubs) & (table.method == name)].to_numpy().reshape(3, 6)
            for name in ("geonmf", "mine")
        )
        mean, error = mine.mean(axis=1), stats.sem(mine, axis=1)
        assert (
            pytest.approx(np.array([mean, mean - error, mean + error]))
            == drawn(top.containers[1]).T
        )
        interval = stats.ttest_rel(ours, mine, axis=1).confidence_interval()
        shown = drawn(bottom.containers[0])
        assert pytest.approx(np.array([(ours - mine).mean(axis=1), *interval])) == shown.T
        assert bottom.get_ylim()[0] < shown.min() and shown.max() < bottom.get_ylim()[1]


def test_every_curve_differs_without_colour_and_the_legend_fits():
    names = [*geonmf.METHODS, "mine", "_another of mine with a long name"]
    figure = geonmf.plot(made_up({"rho": RHOS}, names))
    lines = [bars.lines[0] for bars in figure.axes[0].containers]
    assert len({line.get_marker() for line in lines}) == len(lines) == len(names) + 1
    figure.draw_without_rendering()
    (legend,) = figure.legends
    assert len(legend.texts) == len(names) + 2
    assert legend.get_window_extent().width <= figure.bbox.width


def test_it_is_saved_as_vectors_at_a_columns_width(table, tmp_path):
    geonmf.plot(table, file=tmp_path / "a.pdf").savefig(tmp_path / "a.svg")
    pdf, svg = (tmp_path / "a.pdf").read_bytes(), (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert b"/MediaBox [ 0 0 234 " in pdf and b"/Type3" not in pdf and b"/Subtype /Image" not in pdf
    assert 'width="234pt"' in svg and "<image" not in svg


def test_failures_and_a_missing_floor_are_said(tmp_path):
    table = made_up({"n": [100, 200, 400], "teams_per_node": [0, 3]})
    table.loc[table.index[table.method == "mine"][:4], ["error", "failed"]] = np.nan, True
    table.loc[(table.method == FLOOR) & (table.teams_per_node > 0), "error"] = np.nan
    table.to_csv(tmp_path / "study.csv", index=False)
    figure = geonmf.plot(pd.read_csv(tmp_path / "study.csv"), difference=())
    assert "mine (4 failed)" in [text.get_text() for text in figure.legends[0].texts]
    assert [[text.get_text() for text in axes.texts] for axes in figure.axes] == [
        [],
        ["no floor is known"],
    ]


def test_parameters_that_were_varied_alone_are_not_pooled():
    table = made_up([{"rho": RHOS}, {"k": [2, 3, 4, 5]}], ["geonmf"], floor=False)
    (axes,) = geonmf.plot(table).axes
    assert axes.get_title() == "rho = 0.3" and len(drawn(axes.containers[0])) == 4


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"measure": "speed"}, "with the column 'speed'"),
        ({"measure": "purity"}, "holds no numbers"),
        ({"kind": "alpha"}, r"varies \(rho, hubs\), not 'alpha'"),
        ({"methods": ["spacl"]}, "no method 'spacl', only geonmf, mine"),
        ({"difference": ("mine", "spacl")}, "no method 'spacl'"),
        ({"difference": "mine"}, "two methods' names"),
        ({"width": 0}, "width must be"),
    ],
)
def test_bad_input_is_named(table, arguments, words):
    with pytest.raises(geonmf.InputError, match=words):
        geonmf.plot(table, **arguments)


def test_the_pages_charts_take_a_users_method_and_measure():
    table = made_up({"rho": RHOS, "alpha": [0.1, 1]}, ["geonmf", "<b>", "other"]).assign(own=1.5)
    lines = [x for x in curve_chart(table, "rho", "own").data if x["mode"] == "lines+markers"]
    assert [line["name"] for line in lines] == ["GeoNMF", "&lt;b&gt;", "other"]
    assert len({line["line"]["color"] for line in lines}) == 3
    assert "other ÷ <b>" in phase_chart(table, "rho", "alpha", "other", versus="<b>").description
