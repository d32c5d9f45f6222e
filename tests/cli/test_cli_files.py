import io
import re
import shlex
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from waiting import until

import geonmf
from geonmf.cli import main, progress
from geonmf.files.groups import read_groups
from geonmf.settings import Settings


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert (
        main(["simulate", "-n", "300", "--beta-min", "0.8", "--alpha", "0.05", "-qo", "g.csv"]) == 0
    )


def test_simulate_then_fit_gives_what_the_library_gives():
    sample = Settings(n=300, beta_min=0.8, alpha=0.05).draw()
    assert np.allclose(read_groups("g-truth.csv", range(300)).memberships, sample.memberships)
    assert main(["fit", "g.csv", "-k", "3", "--seed", "4", "-o", "out.csv"]) == 0
    table = pd.read_csv("out.csv")
    assert np.allclose(table.iloc[:, 1:4], geonmf.fit(sample, 3, seed=4).memberships, 0, 1e-14)


def test_without_k_or_a_file_the_table_goes_to_standard_output(capsys):
    assert main(["fit", "g.csv", "--method", "geonmf"]) == 0
    printed = capsys.readouterr()
    assert pd.read_csv(io.StringIO(printed.out)).shape == (300, 6)
    assert "K=3 was chosen" in printed.err
    assert "Edges join 'source' and 'target'" in printed.err


@pytest.mark.parametrize(("name", "start"), [("o.XLSX", b"PK"), ("o.gexf", b"<?xml")])
def test_the_name_picks_the_format(name, start):
    assert main(["fit", "g.csv", "-k", "3", "-o", name]) == 0
    assert Path(name).read_bytes().startswith(start)


def test_reading_flags(capsys):
    Path("x.txt").write_text("day p q\n9 a b\n9 b c\n9 c a\n9 c d\n9 y z\n")
    flags = ["--columns", "2", "q", "--header", "--weight", "day", "--largest-component"]
    assert main(["fit", "x.txt", "-k", "1", *flags]) == 0
    printed = capsys.readouterr()
    assert pd.read_csv(io.StringIO(printed.out)).node.tolist() == list("abcd")
    assert "weights from 'day'" in printed.err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("fit g.csv -k 3 -o ./g.csv", "would overwrite"),
        ("fit g.csv -k 3 -o link.csv", "would overwrite"),
        ("fit g.csv -k 3 -o out.txt", "must end in"),
        ("fit g.csv -k 3 -o nowhere/out.csv", "folder is missing"),
        ("fit g.csv -k 400 -o g-truth.csv", "k=400 is too large"),
        ("fit g.csv --nodes g-truth.csv -o g-truth.csv", "would overwrite"),
        ("fit g.csv --label name -o out.csv", "no node column 'name'"),
        ("fit g.csv --method absent -o out.csv", "method must be"),
        ("fit absent.csv -k 3", "absent.csv"),
        ("simulate --rho 2 -o g.csv", "rho must be"),
        ("simulate -o g.csv --truth g.csv", "would overwrite"),
    ],
)
def test_an_error_is_one_line_and_changes_no_file(words, message, capsys):
    Path("link.csv").symlink_to("g.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main([*words.split(), "-q"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(("command", "flag"), [("fit", "--no-header"), ("simulate", "--imbalance")])
def test_help(command, flag, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert flag in capsys.readouterr().out


def test_long_work_reports_and_quick_work_does_not(monkeypatch, capsys):
    with progress.step("Quick", quiet=False):
        pass
    assert not capsys.readouterr().err
    monkeypatch.setattr(progress, "PATIENCE", 0.001)
    with progress.step("Long", quiet=False):
        said = until(lambda: capsys.readouterr().err)
    assert said.lstrip().startswith("Long...")


def test_a_report_is_written_beside_the_table_and_never_over_the_input(capsys):
    assert main(["fit", "g.csv", "-k", "3", "-qo", "out.csv", "--report", "r.html"]) == 0
    page = Path("r.html").read_text(encoding="utf-8")
    assert "<h1>g.csv</h1>" in page and "300 nodes" in page and "ICML 2017" in page
    assert main(["fit", "g.csv", "--report", "g.csv"]) == 1
    assert ".html" in capsys.readouterr().err


def test_input_that_is_redirected_from_the_output_is_not_overwritten(monkeypatch, capsys):
    before = Path("g.csv").read_bytes()
    with Path("g.csv").open() as redirected:
        monkeypatch.setattr("sys.stdin", redirected)
        assert main(["fit", "-", "-k", "3", "-o", "g.csv"]) == 1
    assert "would overwrite" in capsys.readouterr().err and Path("g.csv").read_bytes() == before


def test_every_row_reaches_an_output_that_takes_a_little_at_a_time(monkeypatch):
    class Trickle(io.BytesIO):
        def write(self, data):
            return super().write(data[:100])

    monkeypatch.setattr("sys.stdout", SimpleNamespace(buffer=(output := Trickle())))
    assert main(["fit", "g.csv", "-qk3", "--method", "spacl"]) == 0
    assert output.getvalue().count(b"\n") == 301


def test_a_node_table_describes_the_communities_and_goes_into_the_outputs(capsys):
    truth = pd.read_csv("g-truth.csv", index_col="node").to_numpy().argmax(axis=1)
    ids = [*range(1, 300), 999]
    table = pd.DataFrame({"id": ids, "name": [f"\x1b[2Jp{x}" for x in ids]})
    table.assign(team=np.array(["red", "tan", "sky"])[np.roll(truth, -1)]).to_csv(
        "n.csv", index=False
    )
    words = shlex.split("fit g.csv -k 3 --method spacl --nodes n.csv --groups g-truth.csv -o")
    assert main([*words, "p.geonmf"]) == 0
    said = capsys.readouterr().err
    assert "team = red" in said and "match no node: 1 of 300" in said and "3 known groups" in said
    assert "\x1b" not in said
    project = geonmf.open_project("p.geonmf")
    assert project.label == "name"
    assert main([*words, "out.csv"]) == 0
    saved = pd.read_csv("out.csv")
    assert saved.team[1:].tolist() == project.graph.attributes["team"][1:]
    assert np.allclose(saved.iloc[:, 1:4], project.fit.memberships, 0, 1e-14)


def test_a_directed_fit_gives_each_node_two_rows():
    assert main(["fit", "g.csv", "-k3", "--directed", "-qo", "out.csv", "--report", "r.html"]) == 0
    table = pd.read_csv("out.csv")
    assert (
        table.groupby("id on its side").side.agg(tuple).tolist() == [("sender", "receiver")] * 300
    )
    assert "receiver side" in Path("r.html").read_text(encoding="utf-8")


def test_a_refusal_names_flags_that_settle_it(capsys):
    Path("x.csv").write_text("p,q\n" + "".join(f"a{x % 5},b{x % 7}\n" for x in range(20)))
    Path("n.csv").write_text("who,code\nx,a1\ny,u\nz,v\nw,t\n")
    assert main(["fit", "x.csv", "-qk1", "--nodes", "n.csv"]) == 1
    flags = re.search("Give (.*?) if", capsys.readouterr().err)[1]
    assert main(["fit", "x.csv", "-qk1", "--nodes", "n.csv", *shlex.split(flags)]) == 0


def test_a_users_own_method_and_a_doubtful_fit_even_when_quiet(monkeypatch, capsys):
    Path("mine.py").write_text(
        "import numpy\ndef turns(a, k): return numpy.eye(k)[numpy.arange(300) % k]"
    )
    monkeypatch.setattr("sys.path", list(sys.path))
    try:
        assert main(["fit", "g.csv", "-qk3", "--method", "mine:turns", "-o", "p.geonmf"]) == 0
    finally:
        geonmf.METHODS.pop("turns", None)
    project = geonmf.open_project("p.geonmf")
    assert project.fit.method == "turns" and (project.fit.memberships.max(axis=1) == 1).all()
    assert b"Not measured" in geonmf.project_report(project)
    capsys.readouterr()
    assert main(["fit", "g.csv", "-qk9", "--method", "geonmf", "-o", "out.csv"]) == 0
    assert "doubtful" in capsys.readouterr().err
