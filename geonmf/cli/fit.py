"""`geonmf fit`: a graph in a file in, its memberships out."""

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

import geonmf
from geonmf._support.words import counted
from geonmf.charts.view import View
from geonmf.cli.progress import say, step
from geonmf.errors import whole_number
from geonmf.files.exports import FIT_FORMATS, export_fit
from geonmf.files.writing import check_outputs, format_of, write_whole
from geonmf.model.mmsb import MAX_COMMUNITIES
from geonmf.report.network import network_report


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="an edge list or another graph file; - for standard input")
    add("-k", type=int, help="how many communities (default: chosen from the graph)")
    endings = f"a file that ends in .{', .'.join(FIT_FORMATS)} (default: CSV on standard output)"
    add("-o", "--output", type=Path, metavar="OUT", help=endings)
    add("--report", type=Path, metavar="OUT.html", help="also write a report that opens offline")
    add("--method", choices=geonmf.METHODS, default="refined", help="(default: refined)")
    add("--seed", type=int, default=0, help="the same seed gives the same fit (default: 0)")
    add("-q", "--quiet", action="store_true", help="print no notes and no progress")

    add = parser.add_argument_group("reading", "What is not given is worked out.").add_argument
    add("--columns", nargs=2, metavar=("SOURCE", "TARGET"), help="by name, or number from 1")
    add("--weight", metavar="COLUMN", help="the column or edge attribute that holds weights")
    add("--header", action=BooleanOptionalAction, help="whether the first row names the columns")
    add("--unweighted", action="store_true", help="give every edge the weight 1")
    add("--largest-component", action="store_true", help="leave out the other components")
    add("--part", help="a workbook's sheet, or one of a file's matrices")
    add("--encoding", default="utf-8", help="of a text file (default: utf-8)")


def run(options: Namespace) -> None:
    output, quiet = options.output, options.quiet
    format = format_of(output, FIT_FORMATS) if output else "csv"
    if options.report:
        format_of(options.report, ("html", "htm"))
    check_outputs(filter(None, (output, options.report)), [Path(options.file)])
    whole_number("seed", options.seed, 0)
    if (k := options.k) is not None:
        whole_number("k", k, 1, MAX_COMMUNITIES)

    with step(f"Reading {options.file}", quiet):
        graph = geonmf.read_graph(
            sys.stdin.buffer if options.file == "-" else options.file,
            columns=options.columns and [_column(text) for text in options.columns],
            weight=options.weight and _column(options.weight),
            header=options.header,
            weighted=not options.unweighted,
            largest_component=options.largest_component,
            part=options.part,
            encoding=options.encoding,
        )
    if k is None:
        with step("Choosing K", quiet):
            choice = geonmf.choose_k(graph)
        k = choice.k
    with step(f"Fitting {counted(k, 'community', 'communities')}", quiet):
        fit = geonmf.fit(graph, k, options.method, options.seed)
    with step("Writing", quiet):
        data = export_fit(format, graph, fit)
        if output:
            write_whole(output, data)
        else:
            sys.stdout.buffer.write(data)
        if options.report:
            title, remarks = Path(options.file).name, [] if options.k else [choice.summary]
            report = network_report(title, graph, View(fit), remarks, options.seed)
            write_whole(options.report, report)

    say(f"Read {graph.size_in_words}.", quiet)
    if options.k is None:
        say(f"K={k} was chosen from the graph; -k sets another. {choice.reason}", quiet)
    say(repr(fit), quiet)


def _column(text: str) -> str | int:
    return int(text) - 1 if text.isdecimal() and int(text) else text
