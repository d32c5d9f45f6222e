from dataclasses import replace

import numpy as np
import pytest
import streamlit as st
from driving import ROOT
from hypothesis import given
from strategies import any_settings
from streamlit.testing.v1 import AppTest

from geonmf import InputError
from geonmf.settings import Settings
from geonmf.ui.block_editor import SIZE, block_editor, changes_for, table_of


@given(any_settings())
def test_an_edit_changes_its_own_cells_and_no_others(settings):
    table = table_of(settings)
    table.loc["1", "2"] = table.loc["2", "1"] = 0.123
    edited = replace(settings, **changes_for(settings, table))
    assert table_of(edited).equals(table)
    table.loc["2", SIZE] = 7
    assert table_of(replace(edited, **changes_for(edited, table))).equals(table)


def test_a_size_leaves_the_shape_free_to_follow_k():
    settings = Settings(block="chain", beta_min=0.5)
    table = table_of(settings)
    table.loc["1", SIZE] = 2
    assert changes_for(settings, table) == {"sizes": "2_1_1", "imbalance": 1}
    table.loc["1", SIZE] = 0
    with pytest.raises(InputError, match="above 0"):
        changes_for(settings, table)


def test_typed_cells_are_mirrored_and_never_outlive_a_later_change(monkeypatch):
    tables, settings = [], [Settings(k=2)]
    monkeypatch.setattr(st, "session_state", {})
    monkeypatch.setattr(st, "data_editor", lambda _, **widget: tables.append(widget))

    def show():
        block_editor(settings[-1], lambda new: settings.append(replace(settings[-1], **new)))

    def type_in(edits):  # the browser sends all the edits that a table has had
        st.session_state[tables[-1]["key"]] = {"edited_rows": edits}
        tables[-1]["on_change"]()
        show()
        return settings[-1].block, tables[-1]["key"] == tables[-2]["key"]

    show()
    assert type_in({0: {"2": 0.3}}) == ("1_0.3~0.3_1", True)
    assert type_in({0: {"2": 0.3}, 1: {"1": 0.5}}) == ("1_0.5~0.5_1", False)
    assert type_in({0: {SIZE: 0}}) == ("1_0.5~0.5_1", False)
    assert type_in({1: {"2": 0.123456}})[0] == "1_0.5~0.5_0.123456"
    settings.append(Settings(k=3))
    show()
    assert type_in({2: {"3": 0.5}}) == ("1_0_0~0_1_0~0_0_0.5", True)


def test_it_is_drawn_only_when_open_and_a_shape_keeps_a_twins_sizes():
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    app.query_params.update(k="2", n="100", twin="0.25_0.75~1_0.2_0.5")
    assert "widget_shape" not in [menu.key for menu in app.run().selectbox]
    app.session_state["b_and_sizes"] = True
    assert app.run().selectbox(key="widget_shape").value is None
    assert np.array_equal(app.dataframe[-1].value, [[0.5, 1, 0.2], [1.5, 0.2, 0.5]])
    app.session_state["b_and_sizes"] = True
    app.selectbox(key="widget_shape").select("opposites").run()
    assert not app.exception and "twin" not in app.query_params
    assert (app.query_params["block"], app.query_params["sizes"]) == ("opposites", "0.5_1.5")
