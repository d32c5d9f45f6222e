"""The `geonmf` command. Each subcommand is a module with `configure(parser)` and `run(options)`."""

import argparse
import io
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from geonmf.errors import FitWarning
from geonmf.version import __version__

COMMANDS = {
    "app": "open the dashboard (what plain `geonmf` does)",
    "fit": "estimate memberships for a graph in a file",
    "simulate": "draw an MMSB graph and save it with its truth",
    "sweep": "run a sensitivity study over a grid of settings",
    "course": "write the lessons as a static site that needs no server",
}


class Parser(argparse.ArgumentParser):
    """Reports a mistake in one line."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"geonmf: {message} (see {self.prog} --help)\n")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command with these arguments, by default the process's, and return its exit code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # on Windows a pipe takes no Greek letters
            stream.reconfigure(errors="namereplace")
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "app")
    parser = Parser(prog="geonmf", description="See and use mixed-membership network models.")
    parser.add_argument("--version", action="version", version=f"geonmf {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == words[0]:  # the others' imports would only slow the start
            import_module(f"{__name__}.{name}").configure(command)
    options, unknown = parser.parse_known_args(words)
    if unknown and options.command != "app":
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    options.passed_on = unknown
    try:
        with warnings.catch_warnings(action="ignore", category=FitWarning):  # a fit's notes say it
            import_module(f"{__name__}.{options.command}").run(options)
    except (ValueError, OSError, MemoryError) as error:
        message = f"Out of memory. {error}" if isinstance(error, MemoryError) else str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"{error.strerror}: {error.filename}"
        print("geonmf:", *message.split(), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("geonmf: interrupted", file=sys.stderr)
        return 130
    return 0
