"""The `geonmf` command starts the app from a built wheel, and listens on this computer only."""

import argparse
import io
import sys
import warnings
import zipfile
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest
from driving import ROOT, serve
from hatchling.builders.wheel import WheelBuilder
from starlette.formparsers import MultiPartParser

from geonmf import FitWarning
from geonmf.cli import COMMANDS, app, main
from geonmf.ui.components import PLOTLY_URL


def test_a_wheel_holds_the_whole_app_and_serves_it_on_loopback(tmp_path):
    with zipfile.ZipFile(next(WheelBuilder(str(ROOT)).build(directory=str(tmp_path)))) as wheel:
        wheel.extractall(tmp_path)
    for kind in ("pages/*.py", "geonmf/**/*.js", "geonmf/**/*.css", "geonmf/**/*.html"):
        folder = tmp_path / "geonmf" / "_app" if kind.startswith("pages") else tmp_path
        assert {x.name for x in folder.glob(kind)} == {x.name for x in ROOT.glob(kind)} != set()
    with serve(cwd=tmp_path) as (url, server):
        script = build_opener(ProxyHandler({})).open(f"{url}/any/base/{PLOTLY_URL}").read(100)
        listening = [
            x for x in psutil.Process(server.pid).net_connections() if x.status == "LISTEN"
        ]
    assert b"plotly.js" in script and {x.laddr.ip for x in listening} == {"127.0.0.1"}


def test_sharing_says_what_it_exposes(capsys):
    options = argparse.Namespace(share=True, port=None, no_browser=False, passed_on=[])
    flags = app.streamlit_flags(options)
    assert "--server.address=0.0.0.0" in flags and "no password" in capsys.readouterr().out


def test_a_bad_port_is_one_line(capsys):
    assert main(["--port", "70000"]) == 1
    assert capsys.readouterr().err.count("\n") == 1


def test_an_upload_is_never_moved_to_disk():
    from tempfile import SpooledTemporaryFile

    import geonmf.ui.internals  # noqa: F401

    with SpooledTemporaryFile(MultiPartParser.spool_max_size) as upload:
        upload.write(bytes(5_000_000))
        assert isinstance(upload._file, io.BytesIO)


def cp1252(monkeypatch):
    """Both streams as Windows sets up a pipe."""
    stream = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", stream)
    monkeypatch.setattr(sys, "stderr", stream)
    return lambda: stream.buffer.getvalue().decode("cp1252")


@pytest.mark.parametrize("command", COMMANDS)
def test_help_is_printed_in_any_encoding(command, monkeypatch):
    printed = cp1252(monkeypatch)
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"usage: geonmf {command}" in printed()


def test_summaries_and_errors_are_printed_in_any_encoding(monkeypatch, tmp_path):
    printed = cp1252(monkeypatch)
    monkeypatch.chdir(tmp_path)
    for words, code in (
        ("simulate -n 100 -o α.csv", 0),
        ("fit α.csv -k 3 --method geonmf", 0),
        ("sweep --vary k=2 --n 100 --repeats 1 --out β.csv", 0),
        ("fit γ.csv", 1),
    ):
        assert main(words.split()) == code
    assert all(f"LETTER {name}}}.csv" in printed() for name in ("ALPHA", "BETA", "GAMMA"))


def test_a_doubtful_fit_adds_no_warning_and_no_memory_no_traceback(monkeypatch, capsys, recwarn):
    def run(options):
        warnings.warn("doubtful", FitWarning, stacklevel=1)
        raise MemoryError("Unable to allocate 9 GiB")

    monkeypatch.setattr(app, "run", run)
    assert main([]) == 1 and not recwarn
    assert capsys.readouterr().err == "geonmf: Out of memory. Unable to allocate 9 GiB\n"
