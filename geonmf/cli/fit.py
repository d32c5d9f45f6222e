"""`geonmf fit`: a graph in a file in, its memberships out."""

import shlex
import sys
from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import geonmf
from geonmf._support.words import counted, shortened
from geonmf.cli.progress import say, step
from geonmf.errors import InputError, whole_number
from geonmf.evaluate.agreement import agreement
from geonmf.evaluate.attributes import attribute, label_column
from geonmf.files.choices import LAYOUTS, ReadingChoices
from geonmf.files.exports import FIT_FORMATS, export_fit
from geonmf.files.groups import read_groups
from geonmf.files.node_table import groups_of_column
from geonmf.files.project import Project
from geonmf.files.writing import check_outputs, format_of, write_stdout, write_whole
from geonmf.graph.ambiguity import ChoiceNeeded
from geonmf.graph.graph import Graph
from geonmf.methods import checked_method, run_method
from geonmf.model.mmsb import MAX_COMMUNITIES

FORMATS = (*FIT_FORMATS, "geonmf")
DESCRIBED = 3  # leaders and traits that are printed for each community


def configure(parser: ArgumentParser) -> None:
    """Add the command's flags. Those for reading are named as `read_graph`'s keywords are."""
    add = parser.add_argument
    add("file", metavar="FILE", help="an edge list or another graph file; - for standard input")
    add("-k", type=int, help="how many communities (default: chosen from the graph)")
    endings = f"a file that ends in .{', .'.join(FORMATS)} (default: CSV on standard output)"
    add("-o", "--output", type=Path, metavar="OUT", help=endings)
    add("--report", type=Path, metavar="OUT.html", help="also write a report that opens offline")
    methods = f"{', '.join(geonmf.METHODS)}, or your own as module:function (default: refined)"
    add("--method", default="refined", help=methods)
    add("--seed", type=int, default=0, help="the same seed gives the same fit (default: 0)")
    add("-q", "--quiet", action="store_true", help="print only errors, and doubts of the fit")

    about = "What is not given is worked out."
    add = parser.add_argument_group("reading", about, argument_default=SUPPRESS).add_argument
    by = "by name, or number from 1"
    add("--columns", nargs=2, type=_column, metavar=("SOURCE", "TARGET"), help=by)
    add("--weight", type=_column, metavar="COLUMN", help="the column or attribute with weights")
    add("--header", action=BooleanOptionalAction, help="whether the first row names the columns")
    add("--unweighted", action="store_false", dest="weighted", help="give every edge the weight 1")
    add("--layout", choices=LAYOUTS, help="whether a row is an edge, of a matrix, or of neighbours")
    add("--two-mode", action=BooleanOptionalAction, help="whether the two ends are different kinds")
    add("--directed", action="store_true", help="fit senders against receivers: two rows a node")
    add("--mutual", choices=("max", "sum"), help="of a pair listed both ways (default: max)")
    add("--largest-component", action="store_true", help="leave out the other components")
    add("--part", help="a workbook's sheet, or one of a file's matrices")
    add("--encoding", help="of a text file (default: utf-8)")

    add = parser.add_argument_group("what is known of the nodes").add_argument
    add("--nodes", type=Path, metavar="TABLE", help="a table with a row for each node")
    add("--nodes-key", metavar="COLUMN", help="its column of ids (default: worked out)")
    add("--nodes-side", metavar="SIDE", help="the side of a two-mode graph that it is about")
    add("--nodes-part", metavar="SHEET", help="its sheet, if it is a workbook")
    add("--nodes-encoding", metavar="ENCODING", help="its encoding (default: utf-8)")
    add("--label", metavar="COLUMN", help="the nodes' display names (default: worked out)")
    add("--groups", metavar="COLUMN", help="a column, or a file, of groups to score the fit by")


def run(options: Namespace) -> None:
    """Check all that can be checked, then read, fit and write."""
    output, quiet, piped = options.output, options.quiet, options.file == "-"
    format = format_of(output, FORMATS) if output else "csv"
    if options.report:
        format_of(options.report, ("html", "htm"))
    source = sys.stdin.buffer if piped else Path(options.file)
    inputs = [source, *map(Path, filter(None, [options.nodes, options.groups]))]
    check_outputs(filter(None, (output, options.report)), inputs)
    whole_number("seed", options.seed, 0)
    if (k := options.k) is not None:
        whole_number("k", k, 1, MAX_COMMUNITIES)
    load = geonmf.register_method if ":" in options.method else checked_method
    method = load(options.method)

    given = vars(options)
    reading = {x.name: given[x.name] for x in fields(ReadingChoices) if x.name in given}
    with step(f"Reading {options.file}", quiet):
        try:
            graph = geonmf.read_graph(source, **reading)
        except ChoiceNeeded as error:
            raise _in_flags(error) from None
        graph, known = _with_node_facts(graph, options)
    remarks = []
    if k is None:
        with step("Choosing K", quiet):
            choice = geonmf.choose_k(graph)
        k, remarks = choice.k, [choice.summary]
    with step(f"Fitting {counted(k, 'community', 'communities')}", quiet):
        fit = run_method(graph, k, method, options.seed)
    remarks += [] if fit.corners_found else ["This fit is doubtful: see the notes at the end."]

    title = "" if piped else Path(options.file).name
    project = Project(graph, fit, title=title, reading=reading, seed=options.seed, **known)
    with step("Writing", quiet):
        data = project.to_bytes() if format == "geonmf" else export_fit(format, graph, fit)
        if output:
            write_whole(output, data)
        else:
            write_stdout(data)
    if options.report:
        with step("Checking the fit for the report", quiet):
            write_whole(options.report, geonmf.project_report(project, remarks))

    if not quiet:
        say(f"Read {graph.size_in_words}.", quiet)
        if options.k is None:
            say(f"K={k} was chosen from the graph; -k sets another. {choice.reason}", quiet)
        say(_summary(project), quiet)
    if not fit.corners_found:
        notes = [note for note in fit.notes if note not in graph.notes]
        say(" ".join(["geonmf: this fit is doubtful.", *notes]), quiet=False)


def _with_node_facts(graph: Graph, options: Namespace) -> tuple[Graph, dict[str, Any]]:
    """The graph with its node table, and the Project's fields that come from it."""
    given = {
        name.removeprefix("nodes_"): value
        for name, value in vars(options).items()
        if name.startswith("nodes_") and value is not None
    }
    known: dict[str, Any] = {}
    if options.nodes:
        try:
            graph = geonmf.join_nodes(graph, options.nodes, **given)
        except ChoiceNeeded as error:
            raise _in_flags(error, "nodes-") from None
        known["joining"] = {"table": options.nodes.name, **given}
    elif given:
        raise InputError(f"--nodes-{next(iter(given))} needs --nodes.")
    if options.label:
        attribute(graph, options.label)  # a wrong name is noticed before the fit
    known["label"] = options.label or label_column(graph)
    if options.groups and options.groups not in graph.attributes and Path(options.groups).exists():
        try:
            known["groups"] = read_groups(Path(options.groups), graph)
        except ChoiceNeeded as error:
            advice = "Give the file as --nodes, and the groups' column as --groups."
            raise InputError(f"{error.problem} {advice}") from None
    elif options.groups:
        known.update(groups=groups_of_column(graph, options.groups), groups_column=options.groups)
    return graph, known


def _summary(project: Project) -> str:
    graph, fit = project.graph, project.fit
    lines = [f"Fit by {fit.method}: {len(graph.nodes):,} nodes, K={fit.k}, ρ̂={fit.rho:.3g}"]
    sides = [None] if graph.sides is None else [0, 1]
    leading = [geonmf.leaders(fit, graph.degrees, DESCRIBED, side=side) for side in sides]
    for a, profile in enumerate(geonmf.profiles(fit, graph, project.labels)):
        names = (", ".join(shortened(project.labels[x], 30) for x in rows[a]) for rows in leading)
        lines.append(f"  community {a + 1}, {profile.size:.0%}: {'; '.join(names)}")
        lines += [f"    {trait}" for trait in profile.traits[:DESCRIBED]]
    if (groups := project.groups) is not None:
        scores = agreement(fit.memberships, groups.memberships, groups.known)
        lines.append(
            f"  against {counted(len(groups.names), 'known group')}: {scores.same_main:.0%} in the "
            f"right one, error {scores.error:.3f} (guessing: {scores.guessing:.3f})"
        )
    notes = dict.fromkeys([*fit.notes, *(groups.notes if groups else ())])
    lines += [f"  note: {note}" for note in notes]
    # Names come from the files, and must not reach a terminal as control codes.
    return "\n".join("".join(x if x.isprintable() else " " for x in line) for line in lines)


def _in_flags(error: ChoiceNeeded, prefix: str = "") -> InputError:
    """The refusal, with the command's flags in place of Python's keywords."""
    ways = [f"{_flags(chosen, prefix)} if {words}" for words, chosen in error.readings.items()]
    ways = ways or [_flags({option: True}, prefix) for option in error.options]
    return InputError(f"{error.problem} Give {', or '.join(ways)}.")


def _flags(keywords: Mapping[str, Any], prefix: str) -> str:
    words = []
    for name, value in keywords.items():
        flag = prefix + name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{'' if value else 'un' if name == 'weighted' else 'no-'}{flag}")
        else:
            values = value if isinstance(value, list | tuple) else [value]
            words += [f"--{flag}", *(str(x + 1) if isinstance(x, int) else x for x in values)]
    return shlex.join(words)


def _column(text: str) -> str | int:
    return int(text) - 1 if text.isdecimal() and int(text) else text
