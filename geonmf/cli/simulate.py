"""`geonmf simulate`: settings in, a graph and its true memberships out."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path

from geonmf.cli.progress import say, step
from geonmf.files.exports import SAMPLE_FORMATS, export_sample, truth_csv
from geonmf.files.writing import check_outputs, format_of, write_whole
from geonmf.settings import CONTROLS, from_values, written
from geonmf.study.recipe import flag

_OF_THE_FIT = ("method", "rival", "fitted_k", "noise_free")
_OF_THE_GRAPH = {name: CONTROLS[name] for name in CONTROLS if name not in _OF_THE_FIT}


def configure(parser: ArgumentParser) -> None:
    """Declare the outputs, and a flag for each control of the graph."""
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="OUT",
        help=f"the graph: a file that ends in .{', .'.join(SAMPLE_FORMATS)}")  # fmt: skip
    add("--truth", type=Path, metavar="CSV", help="the memberships (default: OUT's name-truth.csv)")
    add("-q", "--quiet", action="store_true", help="print no summary and no progress")
    for name, control in _OF_THE_GRAPH.items():
        flags = [f"-{name}"] * (len(name) == 1) + [flag(name)]
        words = f"{control.help} (default: {written(control.default)})"
        add(*flags, default=SUPPRESS, help=words.replace("%", "%%"))


def run(options: Namespace) -> None:
    """Check the settings and the outputs, then draw the graph and write both files."""
    given = {name: text for name, text in vars(options).items() if name in _OF_THE_GRAPH}
    settings = from_values(
        {name: CONTROLS[name].parsed(name, text) for name, text in given.items()}
    )
    settings.check_limits()
    output = options.output
    format = format_of(output, SAMPLE_FORMATS)
    truth = options.truth or output.with_name(f"{output.name[: -len(format) - 1]}-truth.csv")
    format_of(truth, ["csv"])
    check_outputs([output, truth])
    with step(f"Drawing about {settings.expected_edges:,.0f} edges", options.quiet):
        sample = settings.draw()
    with step("Writing", options.quiet):
        files = {output: export_sample(format, sample), truth: truth_csv(sample)}
        for path, data in files.items():
            write_whole(path, data)
    say(f"{sample!r} is in {output}, and its memberships are in {truth}.", options.quiet)
