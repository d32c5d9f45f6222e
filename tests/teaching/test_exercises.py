"""The answers printed in docs/teaching.md, against what the library measures."""

import re
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import brentq

import geonmf
from geonmf.graph.noise_free import NoiseFree
from geonmf.methods.geonmf import embed_graph
from geonmf.run import run
from geonmf.run.theory import signal_to_noise
from geonmf.settings import Settings
from geonmf.teaching.catalogue import lessons

MANUAL = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
ANSWERS = {int(n): float(x) for n, x in re.findall(r"^(\d)\. \*\*([\d.]+)\*\*", MANUAL, re.M)}


def test_mean_degree():
    assert geonmf.simulate(1200, 4, 0.2).adjacency.nnz / 1200 == pytest.approx(ANSWERS[1], rel=0.02)


def test_slack_that_admits_an_even_mixture_of_two():
    truth = geonmf.simulate(20_000, 3, 1e-4).memberships.copy()
    truth[-1] = [0.5, 0.5, 0]
    embedded = embed_graph(NoiseFree.from_factors(truth, np.eye(3)), 3, np.random.default_rng(0))
    lengths = np.linalg.norm(embedded.embedding, axis=1)
    assert 1 - lengths[-1] / lengths.max() == pytest.approx(ANSWERS[2], abs=0.01)


def test_density_at_which_signal_equals_noise():
    found = brentq(lambda rho: signal_to_noise(Settings(n=800, alpha=1, rho=rho)) - 1, 0.001, 1)
    assert found == pytest.approx(ANSWERS[3], abs=0.005)


def test_room_to_turn():
    lesson = lessons()["uniqueness"]
    assert float(str(lesson.exhibit(lesson.trial({"cross": 0.7})).readings["room"])) == ANSWERS[4]


def test_four_times_the_nodes():
    small, large = (
        np.mean([run(Settings(n=n, seed=seed)).scores.error for seed in range(3)])
        for n in (1000, 4000)
    )
    assert large / small == pytest.approx(ANSWERS[5], abs=0.05)


def test_the_class_plan_fills_fifty_minutes():
    spans = np.array(re.findall(r"^\| (\d+)–(\d+) \|", MANUAL, re.M), dtype=int)
    assert [0, *spans[:, 1]] == [*spans[:, 0], 50]
