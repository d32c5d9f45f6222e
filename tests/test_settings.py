import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import any_settings

from geonmf.run import run
from geonmf.run.diagnosis import diagnose
from geonmf.settings import CONTROLS, DEFAULTS, Settings, from_query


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
        assert getattr(DEFAULTS, name) in (None, *control.stops) or not control.stops


@pytest.mark.parametrize(
    ("changes", "start"),
    [
        ({}, "Fine"),
        ({"noise_free": True}, "Exact"),
        ({"rho": 0.05}, "Sparse"),
        ({"rho": 0.005}, "Too sparse"),
        ({"rho": 1e-9}, "The graph has no edges.* Raise ρ or n"),
        ({"pure": 0, "alpha": 3, "noise_free": True}, "No pure nodes"),
        ({"alpha": 3}, "Too much overlap"),
        ({"k": 7, "rho": 1, "alpha": 0.01, "n": 100, "method": "geonmf-split"}, "Rough"),
        ({"fitted_k": 2}, "Wrong K"),
        ({"cross": 1}, "Nothing to find"),
        ({"cross": 10}, "Outside GeoNMF's assumptions.* negative eigenvalues"),
        ({"cross": 10, "noise_free": True}, "Cannot find 3 corners.* Lower the links"),
        ({"cross": 0.2}, "Outside GeoNMF's assumptions.* diagonal"),
        ({"imbalance": 6}, "Outside GeoNMF's assumptions.* equal size"),
        ({"beta_min": 0.1, "rho": 0.8}, "Outside GeoNMF's assumptions.* weak"),
        ({"imbalance": 3, "rho": 0.6, "method": "spacl"}, "Fine"),
    ],
)
def test_the_diagnosis_names_the_cause(changes, start):
    assert re.match(start, diagnose(run(Settings(**{"n": 1000, **changes}))))
