import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Lock

import numpy as np
import pandas as pd
import pytest
from driving import ROOT

import geonmf
from geonmf.cli import main
from geonmf.run import run
from geonmf.settings import Settings, from_query, written
from geonmf.study import estimators
from geonmf.study.design import design, settings_of
from geonmf.study.recipe import as_command
from geonmf.ui.study.panels import view_script
from geonmf.ui.study.plan import read_plan, study_of

pytestmark = pytest.mark.filterwarnings("ignore:.*runs failed", "ignore::geonmf.FitWarning")
SOURCE = """
def hubs_of(adjacency, k, power=1):
    return (adjacency @ adjacency[:, adjacency.sum(axis=0).argsort()[-k:]]) ** power
"""


def defined(source=SOURCE, name="hubs_of"):
    """A function as a notebook holds it: no other process can import it."""
    exec(source, scope := {"__name__": "__main__"})
    return scope[name]


def swept(methods, grid=None, **options):
    with ThreadPoolExecutor(1) as pool:
        return geonmf.sweep(grid or {}, methods=methods, n=200, repeats=2, executor=pool, **options)


def test_on_workers_a_function_that_fails_or_crashes_costs_only_its_own_runs():
    mine, nan, end, lock = defined(), float("nan"), os._exit, Lock()
    methods = {
        "geonmf": "geonmf",
        "raises": lambda adjacency, k: 1 / 0,
        "crashes": lambda adjacency, k: end(1),
        "shape": lambda adjacency, k: [[1.0]],
        "blank": lambda adjacency, k: [[nan] * k] * adjacency.shape[0],
        "unsent": lambda adjacency, k: lock,
        "mine": mine,
    }
    with pytest.warns(UserWarning, match=r"5 of 7 runs failed \(raises, crashes, shape, blank, u"):
        table = geonmf.sweep({}, methods=methods, n=200, repeats=1, workers=1)
    reasons = ["", "ZeroDivisionError", "terminated", "shape (200, 3)", "NaN", "_thread.lock", ""]
    assert all(map(str.__contains__, table.failure, reasons))
    assert table.failed.tolist() == list(map(bool, reasons))
    sample = Settings(n=200).draw()
    assert table.error[6] == pytest.approx(geonmf.score(geonmf.fit(sample, 3, mine), sample).error)


def test_options_and_names_in_every_form():
    mine = defined()
    listed = swept([mine, (mine, {"power": 3}), ("geonmf", {"slack": 0.5}), "geonmf", "geonmf"])
    assert list(listed.method.unique()) == [
        "hubs_of",
        "hubs_of(power=3)",
        "geonmf(slack=0.5)",
        "geonmf",
    ]
    assert listed.error.nunique() == 8
    named = swept({"a": mine, "b": partial(mine, power=3), "c": ("geonmf", {"slack": 0.5})})
    assert named.error[:3].tolist() == listed.error[:3].tolist()
    with pytest.warns(UserWarning, match="not its method: pass c to run"):
        assert (
            run(settings_of(named.iloc[2]), None, "geonmf", slack=0.5).scores.error
            == named.error[2]
        )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"methods": [lambda a, k: a, lambda a, k: k]}, "Two methods are called '<lambda>'"),
        ({"methods": {"refined": len}}, "'refined' is the name of another method"),
        ({"methods": {"geonmf": ("geonmf", {"slack": 0.5})}}, "name of another method"),
        ({"methods": {"bayes-floor": len}}, "name of another method"),
        ({"methods": {"two\nlines": len}}, "one line of text"),
        ({"methods": ("geonmf", {"slak": 0.5})}, "no option 'slak'"),
        ({"methods": ["os:getcwd"]}, "must be one of"),
        ({"measures": {"error": len}}, "already has a column 'error'"),
        ({"measures": ["error"]}, r"f\(fit, sample\), not 'error'"),
    ],
)
def test_bad_methods_and_measures_are_named_before_any_work(options, words):
    with pytest.raises(geonmf.InputError, match=words):
        geonmf.sweep({}, **options)


def test_a_measure_is_a_column_that_is_resumed_and_cannot_change_other_runs(tmp_path):
    def largest_gap(fit, sample):
        gaps = sample.memberships
        gaps -= fit.memberships
        return np.abs(gaps).max()

    options = {"file": tmp_path / "study.csv", "measures": [largest_gap]}
    table = swept(["geonmf", "spacl"], **options)
    result = run(settings_of(table.iloc[1]))
    assert table.largest_gap[1] == largest_gap(result.fit, result.sample)
    pd.testing.assert_frame_equal(swept(["geonmf", "spacl"], **options), table)
    with pytest.raises(geonmf.InputError, match="has the column 'largest_gap'"):
        swept(["geonmf", "spacl"], file=options["file"])
    broken = swept("geonmf", measures={"odd": lambda fit, sample: "high"})
    assert broken.failure.str.startswith("The measure odd raised ValueError").all()


def test_a_file_redoes_a_mended_function_and_never_mixes_two_versions(tmp_path):
    def study(source, **options):
        return swept({"geonmf": "geonmf", "mine": (defined(source), options)}, file=path)

    path, helped = tmp_path / "study.csv", SOURCE.replace("** power", "** (power * helper())")
    helped += "ONE = 1\ndef helper(): return ONE"
    broken, mended = study(SOURCE.replace("power\n", "missing\n")), study(helped)
    assert broken.failed.tolist() == [False, True] * 2 and not mended.failed.any()
    assert mended.seconds[0] == broken.seconds[0]
    pd.testing.assert_frame_equal(study(f"# a comment\n{helped}"), mended)

    saved = path.read_bytes()
    for old, new, options in (
        ("-k:", ":k", {}),
        ("power=1", "power=2", {}),
        ("ONE = 1", "ONE = 2", {}),
        ("return ONE", "return 2 * ONE", {}),
        ("", "", {"power": 2}),
    ):
        with pytest.raises(geonmf.InputError, match="runs of mine that were made with other code"):
            study(helped.replace(old, new), **options)
    assert path.read_bytes() == saved


@pytest.fixture
def module(tmp_path, monkeypatch):
    """A user's file in the current folder. What the command registers is forgotten afterwards."""
    (tmp_path / "own_estimators.py").write_text(SOURCE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    monkeypatch.delitem(sys.modules, "own_estimators", raising=False)
    yield "own_estimators"
    sys.modules.pop("own_estimators", None)
    for name in list(estimators.ORIGINS):
        del estimators.ORIGINS[name], geonmf.METHODS[name]


def test_the_command_loads_a_function_and_another_process_resumes_its_file(module, tmp_path):
    words = (
        f"sweep --vary rho=0.3 --n 200 --methods geonmf,{module}:hubs_of --workers 1 --out a.csv"
    )
    assert main(words.split()) == 0
    saved = (tmp_path / "a.csv").read_bytes()
    table = pd.read_csv("a.csv")
    assert table.method.value_counts().to_dict() == {"geonmf": 3, "hubs_of": 3}
    assert not table.failed.any()
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, "-m", "geonmf", *words.split()], check=True, env=environment)
    assert (tmp_path / "a.csv").read_bytes() == saved
    assert f"--methods {module}:hubs_of " in as_command(design({}, Settings(), "hubs_of", 1))


def test_the_page_and_its_script_take_a_loaded_function_with_capitals(module, tmp_path):
    (tmp_path / f"{module}.py").write_text(f"{SOURCE}\nMine = hubs_of")
    assert estimators.load_methods(f"{module}:Mine") == ["Mine"]
    plan = read_plan({"view": "phase", "versus": written("Mine")}, Settings())
    script = view_script(plan, study_of(plan))
    assert plan.versus == "Mine" and f'register_method("{module}:Mine", "Mine")' in script
    assert design({}, Settings(method="Mine"), "Mine", 1).base == Settings()  # as a worker reads it


def test_a_link_cannot_name_code_to_load(module):
    named = f"{module}:hubs_of"
    settings, problems = from_query({"method": named, "rival": named})
    plan = read_plan({"view": "phase", "methods": named, "versus": named}, settings)
    assert len(problems) == len(plan.problems) == 2 and module not in sys.modules
