import re
from dataclasses import replace

import hypothesis
import numpy as np
import pytest
from hypothesis import given
from strategies import any_settings

from geonmf.evaluate.scores import guessing_error
from geonmf.run import run
from geonmf.run.diagnosis import VISIBLE, cause_and_moves, diagnose
from geonmf.settings import CONTROLS, Settings
from geonmf.ui.limits import check_size

CASES = [
    ({}, "Fine.*raise ρ or n"),
    ({"rho": 1}, "Fine.*raise n[.]"),
    ({"noise_free": True}, "Exact"),
    ({"rho": 0.05}, "Too sparse.*scatter.*raise ρ"),
    ({"rho": 0.004}, "Too sparse.*no eigenvector.*raise ρ"),
    ({"rho": 1e-9}, "The graph has no edges.* Raise ρ"),
    ({"rho": 1, "n": 50}, "Too few nodes[^ρ]*raise n[^ρ]*$"),
    ({"beta_min": 0.05}, "A weak community.*raise β_min[.]"),
    ({"alpha": 3}, "Too much overlap.*lower α"),
    ({"k": 12}, "Too many communities.*lower K"),
    ({"pure": 0, "alpha": 3, "noise_free": True}, "No pure nodes.*plant"),
    ({"fitted_k": 2}, "Wrong K.*Fitted K"),
    ({"cross": 1}, "Nothing to find.*links between"),
    ({"cross": 0.8, "method": "spacl"}, "Communities too alike.*links between"),
    ({"cross": 10}, "Outside GeoNMF's assumptions.* negative eigenvalues"),
    ({"cross": 10, "noise_free": True}, "Cannot find 3 corners.* Remove the links"),
    ({"cross": 0.2}, "Outside GeoNMF's assumptions.* diagonal"),
    ({"imbalance": 6}, "Outside GeoNMF's assumptions.* equal size.*lower Unequal"),
    ({"beta_min": 0.1, "rho": 0.8}, "Outside GeoNMF's assumptions.* weak.*raise β_min"),
    ({"hubs": 1}, "Outside GeoNMF's assumptions.*lower Hubs"),
    ({"method": "occam"}, "Outside OCCAM's assumptions.*lower α"),
    ({"teams_per_node": 3, "cross": 1}, "Too few teams[^ρ]*raise the teams[^ρ]*$"),
    ({"imbalance": 3, "rho": 0.6, "method": "spacl"}, "Fine"),
]


def against_guessing(result):
    """The error as a share of guessing's, which can be compared when K or α changes."""
    return result.scores.error / guessing_error(result.sample.memberships) if result.fit else np.inf


@pytest.mark.parametrize(("changes", "words"), CASES)
def test_it_names_the_cause_and_each_move_that_it_names_helps(changes, words):
    result = run(Settings(**{"n": 800, **changes}))
    assert re.match(words, diagnose(result))
    for place, move in enumerate(cause_and_moves(result)[1]):
        before, after = map(against_guessing, (result, run(move.applied(result.settings))))
        # While a fit is no better than guessing, only the best move is sure to show.
        assert after < before or (place > 0 and before > 0.9), move


@hypothesis.settings(max_examples=12, phases=["generate"])  # shrinking would take minutes
@given(any_settings(most_nodes=200))
def test_following_the_advice_ends_in_a_good_fit(settings):
    result = run(settings)
    for _ in range(12):
        if result.scores and result.scores.error <= VISIBLE:
            return
        moves = cause_and_moves(result)[1]
        if not moves:  # nothing is left but teams, which limit what any method can know
            assert result.settings.teams_per_node and against_guessing(result) < 0.5
            return
        result = run(moves[0].applied(result.settings))
    pytest.fail(diagnose(result))


@hypothesis.settings(max_examples=15)
@given(any_settings(most_nodes=100))
def test_no_control_is_named_at_its_limit(settings):
    result = run(settings)
    extremes = [{}, {"rho": 1, "alpha": 0.01}, {"n": 100_000, "rho": 0.001}, {"n": 5000, "rho": 1}]
    for chosen in (replace(settings, **extreme) for extreme in extremes):
        for move in cause_and_moves(replace(result, settings=chosen))[1]:
            now, stops = getattr(chosen, move.control), CONTROLS[move.control].stops
            assert move.value != now
            if move.verb in ("raise", "lower"):
                assert stops[0] <= move.value <= stops[-1]
                assert (move.value > now) == (move.verb == "raise")
                check_size(move.applied(chosen))
