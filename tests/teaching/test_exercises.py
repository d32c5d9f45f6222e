"""The answers printed in docs/teaching.md, against what the library measures."""

import re
from dataclasses import replace
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from scipy.optimize import brentq

import geonmf
from geonmf.graph.noise_free import NoiseFree
from geonmf.methods.geonmf import embed_graph
from geonmf.run import run
from geonmf.run.theory import signal_to_noise
from geonmf.settings import Settings
from geonmf.teaching.catalogue import lessons
from geonmf.teaching.story import draw_graphs

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "teaching.md").read_text(encoding="utf-8")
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


def test_chance_of_an_edge_by_roles():
    draws = draw_graphs(0)
    halves = replace(
        draws, memberships=np.array([[1, 1, 0], [0, 1, 1]]) / 2, pairs=np.array([[0, 1]])
    )
    assert halves.chances == pytest.approx([ANSWERS[6]])


def test_draws_from_teams_of_five():
    sample = lessons()["teams"].trial({"team_size": 5}).settings.draw()
    assert sample.as_graph().degrees.mean() == pytest.approx(24, rel=0.02)
    assert sample.team_counts.sum(axis=1).mean() == pytest.approx(ANSWERS[7], rel=0.02)


def test_the_handout_has_every_exercise_and_no_answer():
    handout = (DOCS / "exercises.md").read_text(encoding="utf-8")
    assert [int(number) for number in re.findall(r"^(\d)\. ", handout, re.M)] == list(ANSWERS)
    assert "**" not in handout


def test_the_notebook_passes_its_own_checks():
    NotebookClient(nbformat.read(DOCS / "geonmf_in_numpy.ipynb", 4), timeout=600).execute(
        cwd=DOCS.parent
    )


def test_the_notebook_can_be_handed_out_without_its_solutions():
    whole = (DOCS / "geonmf_in_numpy.ipynb").read_text(encoding="utf-8")
    handout, cuts = re.subn(r".*BEGIN SOLUTION(?s:.*?)END SOLUTION.*\n", "", whole)  # as sed does
    code = [cell.source for cell in nbformat.reads(handout, 4).cells if cell.cell_type == "code"]
    assert cuts == 5
    with pytest.raises(TypeError, match="NoneType"):
        exec("\n".join(code), {})


def test_lessons_are_in_the_order_of_the_class_plan():
    planned = re.findall(r"lesson=([\w-]+)", MANUAL)
    assert planned == [name for name in lessons() if name in planned]
    assert next(iter(lessons())) == planned[0] == "why-mixed"


def test_the_class_plan_fills_fifty_minutes():
    spans = np.array(re.findall(r"^\| (\d+)–(\d+) \|", MANUAL, re.M), dtype=int)
    assert [0, *spans[:, 1]] == [*spans[:, 0], 50]
