import numpy as np
import pytest

from geonmf.teaching.story import FINISHED, MOMENTS, PAIRS, draw_graphs, story


def readings(position, seed=0):
    return {name: reading.value for name, reading in story(position, seed).readings.items()}


@pytest.mark.parametrize("seed", range(3))
def test_the_counts_settle_on_p(seed):
    draws = draw_graphs(seed)
    chances = draws.memberships @ draws.rates @ draws.memberships.T
    assert draws.heads.mean(axis=0) == pytest.approx(chances[tuple(draws.pairs.T)], abs=0.025)
    assert readings(FINISHED, seed)["miss"] > 0.2
    assert readings(len(MOMENTS) - 1, seed)["miss"] < 0.005


def test_each_pair_has_one_turn_and_a_node_takes_only_roles_that_it_has():
    draws = draw_graphs(0)
    assert len({(i, j) for i, j in draws.pairs.tolist() if i < j}) == PAIRS
    assert draws.memberships[draws.pairs, draws.roles].min() > 0


def test_the_roles_light_their_cell_and_an_edge_appears_just_when_the_coin_is_heads():
    draws, edges = draw_graphs(0), 0
    for position, moment in enumerate(MOMENTS[1:FINISHED], 1):
        exhibit = story(position)
        coin = list(exhibit.charts.values())[1].layout
        lit = [[cell["y0"] - 0.5, cell["x0"] - 0.5] for cell in coin["shapes"]]
        assert lit == [draws.roles[moment.pairs - 1].tolist()] * (moment.part != "roles")
        heads = "Heads" in coin["annotations"][0]["text"]
        assert heads == ("Heads" in exhibit.remark)
        edges += heads
        assert exhibit.readings["edges"].value == edges
    assert edges == readings(FINISHED)["edges"] == np.sum(draws.heads[0])


@pytest.mark.parametrize("position", [0, 1, 3, FINISHED, len(MOMENTS) - 1])
def test_charts_are_valid_plotly(position):
    assert all(x.figure().data and x.to_json() for x in story(position).charts.values())
