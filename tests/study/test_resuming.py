import os
import runpy
import shlex
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from driving import ROOT
from hypothesis import given
from hypothesis import strategies as some
from waiting import ended, until, workers_of

import geonmf
from geonmf.charts.study_phases import phase_chart
from geonmf.charts.study_ranking import ranking_chart
from geonmf.cli import main
from geonmf.settings import DEFAULTS, Settings
from geonmf.study.design import ADDED_AXES, design, settings_of
from geonmf.study.fingerprint import fingerprint
from geonmf.study.recipe import as_command
from geonmf.study.resuming import resume
from geonmf.ui.study.panels import view_script
from geonmf.ui.study.plan import read_plan, study_of

pytestmark = pytest.mark.filterwarnings("ignore:.*runs failed")
GRID = {"rho": [1e-9, 0.1 + 0.2, 0.5]}  # a fit that fails, and a value that needs all its digits
FIRST_RELEASE = ROOT / "tests" / "study" / "table_version_1.csv"  # as that release wrote it
SMALL = {"n": 300, "repeats": 2}


class Counting(ThreadPoolExecutor):
    calls = 0

    def submit(self, *call):
        self.calls += 1
        return super().submit(*call)


def swept(path, grid=GRID):
    """The table, and how many graphs were drawn for it."""
    with Counting(1) as pool:
        return geonmf.sweep(grid, file=path, executor=pool, **SMALL), pool.calls


def steady(table):
    return (
        table.drop(columns=["seconds", "failure", "fingerprint"])
        .sort_values(["rho", "seed"])
        .to_csv(index=False)
    )


def read(path):
    return pd.read_csv(path, engine="pyarrow", na_values=[""])


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    path = tmp_path_factory.mktemp("whole") / "study.csv"
    return swept(path)[0], path.read_bytes()


def test_a_finished_file_is_read_back_exactly_and_can_be_extended(whole, tmp_path):
    (path := tmp_path / "study.csv").write_bytes(whole[1])
    assert steady(read(path)) == steady(whole[0])
    table, calls = swept(path)
    pd.testing.assert_frame_equal(table, whole[0], check_exact=True)
    assert calls == 0 and path.read_bytes() == whole[1]
    assert swept(path, {"rho": [*GRID["rho"], 1]})[1] == 2
    assert path.read_bytes().startswith(whole[1]) and len(read(path)) == 8


@given(some.data())
def test_a_file_cut_anywhere_keeps_its_whole_lines(whole, tmp_path_factory, data):
    kept = whole[1][: data.draw(some.integers(0, len(whole[1])))]
    (path := tmp_path_factory.mktemp("cut") / "study.csv").write_bytes(kept)
    table, calls = swept(path)
    assert calls == 6 - max(kept.count(b"\n") - 1, 0)
    assert steady(table) == steady(read(path)) == steady(whole[0])
    assert path.read_bytes().startswith(kept.rpartition(b"\n")[0])
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda _: b"source,target\na,b\n", "not a sweep's table"),
        (lambda _: b"my only notes", "not a sweep's table"),
        (lambda _: b"\x89PNG\xff\x00", "not a sweep's table"),
        (lambda text: text.replace(b",300,", b",400,", 1), "another study: line 2"),
        (lambda text: text + b"a remark\n", "Line 8 .* 'a remark'"),
        (lambda text: text + b"a remark", "last line"),
        (lambda text: text.replace(b"False", b"Maybe", 1), "Line 2"),
    ],
)
def test_any_other_file_is_refused_and_left_alone(whole, tmp_path, change, words):
    (path := tmp_path / "study.csv").write_bytes(content := change(whole[1]))
    with pytest.raises(geonmf.InputError, match=words):
        swept(path)
    assert path.read_bytes() == content


@pytest.mark.parametrize("cut", [0, 40])
def test_a_table_of_the_first_release_is_continued(cut, tmp_path):
    (path := tmp_path / "study.csv").write_text(FIRST_RELEASE.read_text()[: -cut or None])
    before = read(FIRST_RELEASE)[: 4 - bool(cut)]
    options = {"n": 200, "repeats": 1, "floor": True, "file": path}
    with Counting(1) as pool:
        table = geonmf.sweep({"rho": [0.2, 0.4], "hubs": [0, 0.5]}, executor=pool, **options)
    assert pool.calls == 2 + bool(cut) and len(table) == len(read(path)) == 8
    kept = read(path)[: len(before)]
    pd.testing.assert_frame_equal(kept[before.columns], before, check_exact=True)
    assert all(set(kept[name]) == {getattr(DEFAULTS, name)} for name in ADDED_AXES)


def test_a_table_of_the_first_release_gives_its_graphs_and_charts():
    table = pd.read_csv(FIRST_RELEASE)
    for _, row in table.iterrows():
        assert settings_of(row) == Settings(n=200, rho=row.rho)
        truth = settings_of(row).draw().memberships
        assert geonmf.guessing_error(truth) == pytest.approx(row.guessing)
    assert phase_chart(table, "rho", "alpha", "geonmf", versus="bayes-floor").data[1]["z"].size == 2
    ranking = ranking_chart(table[table.method == "geonmf"], Settings(n=200, rho=0.2))
    assert ranking.description.endswith("In order: ρ · density.")


def test_two_sweeps_cannot_write_one_file(tmp_path):
    path, refusals = tmp_path / "study.csv", []
    (link := tmp_path / "link.csv").symlink_to(path)

    class Intruding(ThreadPoolExecutor):
        def submit(self, *call):
            with pytest.raises(geonmf.InputError, match="Another sweep is writing") as refusal:
                swept(link)
            refusals.append(refusal)
            return super().submit(*call)

    with Intruding(1) as pool:
        geonmf.sweep(GRID, file=path, executor=pool, **SMALL)
    assert len(refusals) == len(read(path)) == 6 and swept(link)[1] == 0


@pytest.mark.parametrize(
    "query",
    [{"methods": "spacl,geonmf"}, {"view": "phase", "versus": "spacl"}, {"view": "ranking"}],
)
def test_the_command_and_the_python_both_repeat_a_study(query, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    few = {"draws": "1", "rho_from": "0.9", "alpha_from": "0.1", "alpha_to": "0.11"}
    plan = read_plan(query | few, Settings(n=150, cross=0.05, seed=4, fitted_k=2))
    study = study_of(plan)
    (tmp_path / "study.py").write_text(view_script(plan, study))
    table = runpy.run_path("study.py")["table"]
    (saved,), (chart,) = tmp_path.glob("study-*.csv"), tmp_path.glob("study-*.html")
    said = capsys.readouterr().out
    assert f"{table.error[0]:.6f}" in said and saved.name in said and chart.name in said
    assert sorted(read(saved).error) == sorted(table.error)

    assert main(shlex.split(as_command(study))[1:]) == 0
    results = resume(tmp_path / "study.csv", study)
    assert [results[key].error for key in study.runs()] == table.error.tolist()
    said = capsys.readouterr()
    assert f"holds {study.size} runs" in said.out and f"{study.size}/{study.size}" in said.err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--vary density=1,2", "'density' is not a parameter"),
        ("--vary rho=1:0.1:5", "rho, from 1 to 0.1, is reversed"),
        ("--vary rho=0.1:0.1:5", "rho, from 0.1 to 0.1, is empty"),
        ("--vary rho=0.1:1:0", "values of rho must be a whole number"),
        ("--vary rho=0.1:2:5", "not 2.0"),
        ("--vary rho=", "rho needs a list"),
        ("--vary rho=0.1:1", "not '0.1:1'"),
        ("--vary fitted-k=none:4:3", "fitted_k cannot range from none"),
        ("--vary k=2 --vary k=3", "k is varied twice"),
        ("--vary k=2 --k 3", "k is both varied and fixed"),
        ("--vary k=2 --n many", "not 'many'"),
    ],
)
def test_the_command_names_bad_input(words, message, tmp_path, capsys):
    assert main(["sweep", *words.split(), "--out", str(tmp_path / "study.csv")]) == 1
    said = capsys.readouterr().err
    assert message in said and said.count("\n") == 1 and not list(tmp_path.iterdir())


DYING_ONCE = """
import os, pathlib

def method(adjacency, k):
    if not (mark := pathlib.Path("died")).exists():
        mark.touch()
        os._exit(1)
    return adjacency[:, :k]
"""


def test_a_worker_that_dies_loses_its_own_run_and_resuming_makes_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    (tmp_path / "dying.py").write_text(DYING_ONCE)
    words = "sweep --vary rho=0.5,1 --n 100 --methods dying:method --workers 1 --out study.csv"
    command = [sys.executable, "-m", "geonmf", *words.split()]
    first = subprocess.run(command, capture_output=True, text=True)
    assert first.returncode == 1 and "tries them again" in first.stderr
    before = read(tmp_path / "study.csv")
    assert len(before) == 6 and before.failed.sum() == 1 and "terminated" in before.failure[0]
    subprocess.run(command, check=True)
    after = read(tmp_path / "study.csv")
    assert len(after) == 6 and not after.failed.any()
    assert after.seconds[:5].tolist() == before.seconds.dropna().tolist()


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
@pytest.mark.parametrize("ending", ["Ctrl+C", "killed"])
def test_an_interrupted_command_keeps_its_rows_and_leaves_no_process(ending, tmp_path):
    words = [
        "sweep",
        "--vary",
        "rho=0.1:1:4",
        "--n",
        "300",
        "--repeats",
        "5000",
        "--workers",
        "2",
        "--out",
    ]
    command = subprocess.Popen(
        [sys.executable, "-m", "geonmf", *words, path := tmp_path / "study.csv"],
        cwd=ROOT,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    try:
        worker = until(lambda: workers_of(command))[0]
        until(lambda: path.read_text().count("\n") > 30)
        if ending == "Ctrl+C":
            os.killpg(command.pid, signal.SIGINT)
            assert command.communicate()[1].endswith("geonmf: interrupted\n")
    finally:
        with command:
            command.kill()
    until(lambda: ended(worker))
    study = design({"rho": [0.1, 0.215443, 0.464159, 1]}, Settings(n=300), "geonmf", 5000)
    assert len(resume(path, study)) >= 30


@pytest.mark.parametrize("use", ["[POWER for _ in 'a']", "(lambda: helper())()", "POWER"])
def test_a_number_changes_the_fingerprint_wherever_the_function_reads_it(use):
    def digest(power):
        code = f"POWER = {power}\ndef helper(): return POWER\ndef mine(adjacency, k): return {use}"
        exec(code, module := {"__name__": "estimators"})
        return fingerprint(module["mine"])

    assert digest(1) == digest(1) != digest(9)
