"""Adding a method or a control takes what docs/architecture.md says, and no more."""

import shutil
import subprocess
import sys

from driving import ROOT

METHOD = "from geonmf.methods.spacl import estimate\n"
REGISTERED = '    "novel": Method("novel", "Novel", "SPACL by another name"),\n'
CONTROL = (
    '    thinning: float = _row(1.0, "positive", "Thinning", "Scales ρ.", 0, 1, stops=(0.5, 1))\n'
)
USE = """
import geonmf, pandas
from geonmf.cli import main
from streamlit.testing.v1 import AppTest

table = geonmf.sweep({"thinning": [0.5, 1]}, n=300, methods=["novel"], repeats=1)
assert table.error[0] > 1.2 * table.error[1]

assert main("simulate -n 300 --thinning 0.5 -qo g.csv".split()) == 0
assert main("fit g.csv -k 3 --method novel -qo out.csv".split()) == 0
assert len(pandas.read_csv("g.csv")) == geonmf.simulate(300, rho=0.15).adjacency.nnz // 2

app = AppTest.from_file("app.py", default_timeout=120)
app.query_params.update(n="300", thinning="0.5", method="novel")
app.session_state["more_controls"] = True
app.run()
assert app.metric[0].value == f"{table.error[0]:.3f}" and app.query_params["thinning"] == "0.5"
assert "Novel" in app.selectbox(key="widget_method").options
assert any(b"Thinning" in part.proto.bytes for part in app.get("bidi_component"))
"""


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert text.count(old) == 1
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_a_new_method_and_a_new_control_reach_the_page_the_sweeps_and_the_commands(tmp_path):
    for folder in ("geonmf", "pages"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "app.py", tmp_path)
    package = tmp_path / "geonmf"
    (package / "methods" / "novel.py").write_text(METHOD, encoding="utf-8")
    edit(package / "methods" / "registry.py", "METHODS = {\n", "METHODS = {\n" + REGISTERED)
    edit(package / "settings.py", "    # fmt: on\n", CONTROL + "    # fmt: on\n")
    edit(package / "settings.py", "rho=self.rho,", "rho=self.rho * self.thinning,")
    (tmp_path / "use.py").write_text(USE, encoding="utf-8")
    subprocess.run([sys.executable, "use.py"], cwd=tmp_path, check=True, timeout=300)
