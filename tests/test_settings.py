from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import any_settings

from geonmf import InputError, simulate
from geonmf.model.shapes import SHAPES
from geonmf.settings import CONTROLS, DEFAULTS, Settings, from_query, from_values, written


@given(any_settings())
def test_a_link_holds_the_settings_exactly(settings):
    assert from_query(settings.to_query()) == (settings, [])


@given(st.sampled_from(list(CONTROLS)), st.text() | st.floats().map(str) | st.integers().map(str))
def test_any_text_in_a_link_is_a_value_or_a_message(name, text):
    settings, problems = from_query({name: text})
    if problems:
        assert settings == DEFAULTS and len(problems) == 1
    else:
        assert from_query(settings.to_query()) == (settings, [])


def test_values_as_people_type_them():
    typed = {"method": " SPACL", "n": "1e3", "noise_free": "1", "rho": ".25", "k": "4.0"}
    expected = Settings(method="spacl", n=1000, noise_free=True, rho=0.25, k=4)
    assert from_query(typed) == (expected, [])
    assert from_query({"rho": "2"})[1] == [
        "rho must be a number above 0 and at most 1, not 2.0. Using 0.3."
    ]


def test_every_stop_is_allowed_and_each_default_is_a_stop():
    for name, control in CONTROLS.items():
        assert [control.checked(name, stop) for stop in control.stops] == sorted({*control.stops})
        assert control.default in (None, *control.stops) or not control.stops
        assert control.parsed(name, written(control.default)) == getattr(DEFAULTS, name)


@pytest.mark.parametrize("text", ["1", "0.5_0.5~1_0", "0_1~1_0_1", "1~0", "1~nan", "1~2", "a~b"])
def test_a_bad_twin_is_refused(text):
    with pytest.raises(InputError, match="twin must be"):
        Settings(twin=text)


def test_the_other_controls_act_on_top_of_a_twin():
    twin = Settings(k=2, twin="0.25_0.75~1_0.2_0.5")
    assert np.allclose(twin.block_matrix, [[1, 0.2], [0.2, 0.5]])
    assert np.allclose(twin.alphas, [0.15, 0.45])
    moved = Settings(k=3, twin=twin.twin, cross=0.1)
    assert np.allclose(moved.block_matrix, [[1, 0.3, 0.1], [0.3, 0.5, 0.1], [0.1, 0.1, 1]])


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_is_a_block_of_full_rank_at_every_k(shape):
    for k in range(2, 25):
        block = Settings(k=k, block=shape).block_matrix
        assert np.array_equal(block, block.T) and block.min() >= 0 and block.max() == 1
        assert np.linalg.matrix_rank(block) == k


def test_a_matrix_draws_the_graph_that_simulate_draws_from_it():
    block = np.array([[0.6, 1 / 30], [1 / 30, 0.2]])
    settings = from_values({"n": 300, "alpha": 0.5, "block": block, "sizes": [3, 1]})
    assert np.array_equal(settings.block_matrix, block)
    direct = simulate(300, 2, 0.3, [0.75, 0.25], block)
    assert (settings.draw().adjacency != direct.adjacency).nnz == 0
    assert direct.adjacency.nnz / 300 == pytest.approx(settings.mean_degree, rel=0.15)


def test_a_matrix_and_sizes_are_cut_or_filled_when_k_changes_and_come_back():
    given = from_query({"block": "0.5_0.1_0~0.1_0.4_0.2~0_0.2_0.3", "sizes": "4_1_1"})[0]
    fewer, more = replace(given, k=2), replace(given, k=4)
    assert fewer.block_matrix.tolist() == [[0.5, 0.1], [0.1, 0.4]]
    assert fewer.shares.tolist() == [0.8, 0.2]
    assert more.block_matrix[3].tolist() == [0, 0, 0, 0.5] and more.shares[3] == 0.25
    assert replace(fewer, k=3) == given


@pytest.mark.parametrize("text", ["1_.5~.5_0", "1, 0.5; 0.5, 0", "[[1.0, 0.5], [0.5, 0.0]]"])
def test_a_matrix_as_people_type_it(text):
    assert from_query({"block": text}) == (Settings(k=2, block="1_0.5~0.5_0"), [])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("block", "ring", "one of assortative, .* not 'ring'"),
        ("block", "1_0~0", "a matrix"),
        ("block", "1_0_0~0_1_0", "shape"),
        ("block", "1_0.2~0.3_1", "symmetric"),
        ("block", "2_0~0_1", "at most 1, not 2"),
        ("block", "0_0~0_0", "above 0"),
        ("sizes", "1_0", "above 0 .* not 1_0"),
        ("sizes", "1_nan", "above 0 .* not 1_nan"),
        ("sizes", "1_2~3_4", "a number for each community"),
    ],
)
def test_a_bad_matrix_or_size_is_explained(name, text, message):
    with pytest.raises(InputError, match=message):
        CONTROLS[name].parsed(name, text)
