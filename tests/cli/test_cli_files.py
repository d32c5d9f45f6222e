import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from waiting import until

import geonmf
from geonmf.cli import main, progress
from geonmf.files.groups import read_groups
from geonmf.run import draw
from geonmf.settings import Settings


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert (
        main(["simulate", "-n", "300", "--beta-min", "0.8", "--alpha", "0.05", "-qo", "g.csv"]) == 0
    )


def test_simulate_then_fit_gives_what_the_library_gives():
    sample = draw(Settings(n=300, beta_min=0.8, alpha=0.05))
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


def test_a_report_is_still_written_when_the_model_is_too_large_for_a_twin(monkeypatch):
    monkeypatch.setattr("geonmf.model.twin.MAX_CHARACTERS", 10)
    assert main(["fit", "g.csv", "-k", "3", "-qo", "out.csv", "--report", "r.html"]) == 0
    page = Path("r.html").read_text(encoding="utf-8")
    assert "too many for a twin" in page and "hidden edges" in page
