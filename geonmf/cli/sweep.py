"""`geonmf sweep`: run a study, writing each row as it finishes."""

import argparse
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from tqdm import tqdm

from geonmf._support.words import counted
from geonmf.errors import InputError
from geonmf.methods import METHODS
from geonmf.settings import CONTROLS, DEFAULTS, written
from geonmf.study.design import AXES, axis, design
from geonmf.study.estimators import load_methods
from geonmf.study.ranges import spaced
from geonmf.study.recipe import flag
from geonmf.study.sweep import complete, failures, missing_floors
from geonmf.study.table import to_table

FIXED = (*AXES, "seed")


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's options, with a flag for each control."""
    parser.allow_abbrev = False
    parser.add_argument(
        "--vary",
        action="append",
        required=True,
        metavar="NAME=VALUES",
        help="a list, as in k=2,3,4, or FROM:TO:COUNT, as in rho=0.01:1:12; repeat it for a grid. "
        f"Ranges of {', '.join(name for name in AXES if AXES[name].logarithmic)} are logarithmic",
    )
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="FILE",
        help="the CSV table; if it holds part of this study, only the rest is run",
    )
    parser.add_argument(
        "--methods",
        default=DEFAULTS.method,
        help=f"any of {', '.join(METHODS)}, or MODULE:FUNCTION for your own f(adjacency, k), "
        "joined by commas (default: %(default)s)",
    )
    parser.add_argument("--repeats", type=int, default=3, help="graphs at each point (default: 3)")
    parser.add_argument("--floor", action="store_true", help="add each graph's Bayes floor")
    parser.add_argument(
        "--one-at-a-time",
        action="store_true",
        help="vary each parameter alone, with the others at their fixed values",
    )
    parser.add_argument("--workers", type=int, help="processes (default: one for each core)")
    fixed = parser.add_argument_group("fixed values")
    for name in FIXED:
        default = CONTROLS[name].unset or written(getattr(DEFAULTS, name))
        words = f"{CONTROLS[name].help} (default: {default})".replace("%", "%%")
        fixed.add_argument(flag(name), metavar="VALUE", help=words)


def run(options: argparse.Namespace) -> None:
    """Make the runs that the file lacks, with a progress bar."""
    given = {name: getattr(options, name) for name in FIXED}
    fixed = {name: CONTROLS[name].parsed(name, x) for name, x in given.items() if x is not None}
    grid = varied(options.vary)
    study = design(
        [{name: grid[name]} for name in grid] if options.one_at_a_time else grid,
        fixed,
        load_methods(options.methods),
        options.repeats,
        options.floor,
    )

    with ExitStack() as stack:
        bars: list[tqdm] = []

        def show(done: int) -> None:
            if not bars:  # the first count is what the file held, which is no part of the pace
                bars.append(stack.enter_context(tqdm(total=study.size, initial=done, unit="run")))
            bars[0].update(done - bars[0].n)

        results = complete(study, workers=options.workers, file=options.out, progress=show)

    print(f"{options.out} holds {counted(len(results), 'run')}.")
    table = to_table(study, results)
    for words in filter(None, (failures(table), missing_floors(table))):
        print(words, file=sys.stderr)
    if count := sum(outcome.unfinished for outcome in results.values()):
        raise ChildProcessError(f"Runs not finished: {count:,}. The same command tries them again.")


def varied(arguments: list[str]) -> dict[str, list[Any]]:
    """The grid that the values of --vary describe."""
    grid = {}
    for argument in arguments:
        word, _, text = argument.partition("=")
        name = word.strip().replace("-", "_")
        if name in grid:
            raise InputError(f"{name} is varied twice. Give all of its values at once.")
        grid[name] = _values(name, text)
    return grid


def _values(name: str, text: str) -> list[Any]:
    control, parts = axis(name), text.split(":")
    if len(parts) == 1 and all(item.strip() for item in text.split(",")):
        return [control.parsed(name, item) for item in text.split(",")]
    if len(parts) != 3 or not parts[2].strip().isdecimal():
        raise InputError(f"{name} needs a list such as 2,3,4 or FROM:TO:COUNT, not {text[:60]!r}.")
    low, high = (control.parsed(name, end) for end in parts[:2])
    return spaced(name, low, high, int(parts[2]))
