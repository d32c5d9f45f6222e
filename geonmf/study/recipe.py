"""The lines of Python, and the command, that run a study."""

from collections.abc import Callable
from typing import Any

from geonmf.settings import CONTROLS, DEFAULTS, Settings, written
from geonmf.study.design import AXES, Study
from geonmf.study.estimators import ORIGINS
from geonmf.study.fingerprint import fingerprint

SCRIPT = """\
{imports}

{loading}table = geonmf.sweep(
    {grids},
    {fixed},
    {rest},
    file="{name}.csv",
)
print(table.pivot_table("{measure}", {varied}, "method", aggfunc="median").to_string())
chart = {chart}
chart.figure().write_html("{name}.html")
print("Every run is in {name}.csv, and the chart is in {name}.html.")
"""


def as_python(study: Study, measure: str, chart: Callable[..., Any], *arguments: Any) -> str:
    """A script that prints the medians, and saves the table and ``chart(table, *arguments)``."""
    grids = [{name: list(values) for name, values in grid.items()} for grid in study.grids]
    listed = "".join(f"        {grid!r},\n" for grid in grids)
    own = {name: ORIGINS[name] for name in study.methods if name in ORIGINS}
    imports = ["import geonmf", f"from {chart.__module__} import {chart.__name__}"]
    imports += ["from geonmf.methods import register_method"] * bool(own)
    imports += ["from geonmf.settings import Settings"] * any(
        isinstance(x, Settings) for x in arguments
    )
    base = f"Settings({_keywords(_fixed(study))})"
    written_out = (base if isinstance(x, Settings) else repr(x) for x in arguments)
    return SCRIPT.format(
        imports="\n".join(imports),
        loading="".join(f"register_method({text!r}, {name!r})\n" for name, text in own.items()),
        grids=repr(grids[0]) if len(grids) == 1 else f"[\n{listed}    ]",
        fixed=_keywords(_fixed(study)),
        rest=f"methods={list(study.methods)}, repeats={study.repeats}"
        + ", floor=True" * study.floor,
        name=f"study-{fingerprint(as_command(study))}",  # each study has its own files
        measure=measure,
        varied=study.varied,
        chart=f"{chart.__name__}(table, {', '.join(written_out)})",
    ).replace("'", '"')


def as_command(study: Study) -> str:
    """For a study of one grid, or of several that each vary one parameter."""
    words = ["geonmf sweep"]
    for grid in study.grids:
        words += [f"--vary {name}={','.join(map(written, grid[name]))}" for name in grid]
    words += ["--one-at-a-time"] * (len(study.grids) > 1)
    words += [f"{flag(name)} {written(value)}" for name, value in _fixed(study).items()]
    methods = ",".join(ORIGINS.get(name, name) for name in study.methods)
    words += [f"--methods {methods}", f"--repeats {study.repeats}"]
    return " ".join([*words, *["--floor"] * study.floor, "--out study.csv"])


def flag(name: str) -> str:
    """A control's option on a command line."""
    return "--" + name.replace("_", "-")


def _keywords(values: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in values.items())


def _fixed(study: Study) -> dict[str, Any]:
    """The main settings and the seed, and the others where they are not the default."""
    held = [name for name in AXES if not all(name in grid for grid in study.grids)]
    values, defaults = vars(study.base), vars(DEFAULTS)
    named = [name for name in held if CONTROLS[name].main or values[name] != defaults[name]]
    return {name: values[name] for name in (*named, "seed")}
