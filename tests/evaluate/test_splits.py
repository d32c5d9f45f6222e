import json

import networkx as nx
import numpy as np
import pytest

import geonmf
from geonmf.charts.splits import splits_chart
from geonmf.charts.view import View
from geonmf.evaluate.splits import STABLE, ks_around, split_levels, split_steps


@pytest.fixture(scope="module")
def planted():
    graph = geonmf.as_graph(geonmf.simulate(300, 3, rho=0.3, alpha=0.03))
    return graph, list(split_levels(graph, [2, 3, 6], "spacl", resamples=2))


def test_levels_stream_and_only_real_communities_are_stable(planted):
    _, steps = planted
    assert len(steps) == split_steps([2, 3, 6], 2)
    assert [len(levels) for levels in steps[:4]] == [1, 2, 3, 3] and steps[2][0].stability is None
    too_few, right, too_many = steps[-1]
    assert right.evidence > max(too_few.evidence, too_many.evidence)
    assert right.stability.min() > 0.9 and too_many.stability.min() < STABLE


def test_a_k_with_no_fit_is_left_out():
    *_, levels = split_levels(geonmf.as_graph(nx.karate_club_graph()), [2, 40], "spacl")
    assert [level.k for level in levels] == [2]


def test_bars_do_not_overlap_and_a_click_gives_their_k(planted):
    graph, steps = planted
    view = View(geonmf.fit(graph, 3, "spacl"), [7, 0, 30])
    for levels in [(), *steps]:
        chart = splits_chart(levels, None, view)
        assert json.loads(chart.to_json()) and chart.figure() is not None
    for level, bars in zip(levels, chart.data, strict=False):
        assert bars["meta"]["ids"] == [level.k] * level.k
        order = np.argsort(bars["base"])
        starts, ends = np.array(bars["base"])[order], (bars["base"] + bars["x"])[order]
        assert (starts[1:] > ends[:-1]).all() and ends[-1] == pytest.approx(1)


@pytest.mark.parametrize("k", [2, 5, 7, 20, 50])
def test_the_ks_shown_hold_the_present_and_the_suggested_one(k):
    ks = ks_around(k, 50, 4)
    assert {2, 4, k} <= set(ks) and len(ks) <= 12 and max(ks) <= 50
    assert ks_around(2, 2) == [2]
