"""The lines of Python, and the command, that run a study."""

from typing import Any

from geonmf.settings import CONTROLS, DEFAULTS, written
from geonmf.study.design import AXES, Study


def as_python(study: Study) -> str:
    grids = [{name: list(values) for name, values in grid.items()} for grid in study.grids]
    listed = "".join(f"        {grid!r},\n" for grid in grids)
    points = repr(grids[0]) if len(grids) == 1 else f"[\n{listed}    ]"
    fixed = ", ".join(f"{name}={value!r}" for name, value in _fixed(study).items())
    rest = f"methods={list(study.methods)}, repeats={study.repeats}" + ", floor=True" * study.floor
    call = f"table = geonmf.sweep(\n    {points},\n    {fixed},\n    {rest},\n)"
    return f"import geonmf\n\n{call}\n".replace("'", '"')


def as_command(study: Study) -> str:
    """For a study of one grid, or of several that each vary one parameter."""
    words = ["geonmf sweep"]
    for grid in study.grids:
        words += [f"--vary {name}={','.join(map(written, grid[name]))}" for name in grid]
    words += ["--one-at-a-time"] * (len(study.grids) > 1)
    words += [f"{flag(name)} {written(value)}" for name, value in _fixed(study).items()]
    words += [f"--methods {','.join(study.methods)}", f"--repeats {study.repeats}"]
    return " ".join([*words, *["--floor"] * study.floor, "--out study.csv"])


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _fixed(study: Study) -> dict[str, Any]:
    """The main settings and the seed, and the others where they are not the default."""
    held = [name for name in AXES if not all(name in grid for grid in study.grids)]
    values, defaults = vars(study.base), vars(DEFAULTS)
    named = [name for name in held if CONTROLS[name].main or values[name] != defaults[name]]
    return {name: values[name] for name in (*named, "seed")}
