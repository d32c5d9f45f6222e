import re

import pytest
from driving import ROOT

from geonmf.ui import internals

DOCUMENTED = re.compile(r"streamlit(\.delta_generator|\.web\.cli)?|starlette\.(re\w+|routing)")


def test_a_name_that_a_library_no_longer_uses_stops_the_server():
    internals.check(internals.RELIED_ON)
    for name, function in internals.RELIED_ON:
        with pytest.raises(ImportError, match=f"no longer uses {name}_renamed"):
            internals.check([(f"{name}_renamed", function)])


def test_no_other_module_reaches_into_them():
    paths = {ROOT / "app.py", *ROOT.glob("geonmf/**/*.py"), *ROOT.glob("pages/*.py")}
    for path in paths - {ROOT / "geonmf" / "ui" / "internals.py"}:
        text = path.read_text(encoding="utf-8")
        for module in re.findall(r"(?:from|import) (streamlit\S*|starlette\S*)", text):
            assert DOCUMENTED.fullmatch(module), f"{path} imports {module}"
