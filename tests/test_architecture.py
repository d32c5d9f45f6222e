"""Imports run one way, as docs/architecture.md has it."""

import ast
import re
import subprocess
import sys

from driving import ROOT

# Each folder or loose module may import only those before it, as docs/architecture.md lists them.
ARCHITECTURE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
LAYERS = re.findall(r"^\| `(?:geonmf/)?(\w+)(?:/|\.py)` \|", ARCHITECTURE, re.M)
STUB = (ROOT / "geonmf" / "__init__.pyi").read_text(encoding="utf-8")
PUBLIC = {name: home for home, name in re.findall(r"from \.(\w+)\S* import (\w+)", STUB)}
ONLY_IN = {"streamlit": {"ui", "cli", "pages"}, "plotly": {"charts"}}
NOT_IN_PAGES = {"numpy", "scipy", "pandas", "networkx"}
ENTRY_POINTS = {ROOT / "geonmf" / "__init__.py", ROOT / "geonmf" / "__main__.py"}
SOURCES = sorted({*ROOT.glob("geonmf/**/*.py"), *ROOT.glob("pages/*.py")} - ENTRY_POINTS)


def layer(parts):
    """The folder of a file or of an import. A public name belongs where it is defined."""
    if parts[0] == "pages":
        return "pages"
    name = "".join(parts[1:2]).removesuffix(".py")
    return PUBLIC.get(name, name or "study")  # `import geonmf` reaches the whole library


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)


def test_imports_run_one_way():
    assert len(SOURCES) > 50
    wrong = []
    for path in SOURCES:
        own = layer(path.relative_to(ROOT).parts)
        for name in imports(path):
            upward = name[0] == "geonmf" and LAYERS.index(layer(name)) > LAYERS.index(own)
            misplaced = own not in ONLY_IN.get(name[0], LAYERS)
            if upward or misplaced or (own == "pages" and name[0] in NOT_IN_PAGES):
                wrong.append(f"{path.relative_to(ROOT)} imports {'.'.join(name)}")
    assert not wrong


def test_few_modules_lie_outside_a_folder():
    assert len(list(ROOT.glob("geonmf/*.py"))) <= 6


def test_the_library_loads_no_interface():
    script = "import sys, geonmf; geonmf.fit(geonmf.simulate(50), 2, 'geonmf'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert "geonmf.methods.geonmf" in loaded
    assert not {"streamlit", "plotly", "pandas", "numba"} & set(loaded)
