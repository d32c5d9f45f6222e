"""The Python that repeats a project's analysis.

Whatever comes from a user or a file goes in as a `repr`, and never as a keyword.
"""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import PurePath
from typing import Any

from geonmf.files.choices import ReadingChoices
from geonmf.files.project import Project
from geonmf.graph.examples import EXAMPLES
from geonmf.methods import METHODS

_JOINING = dict.fromkeys(("key", "side", "part")) | {"encoding": "utf-8"}
_GROUPS_FILE = "# The known groups were in a file, which read_groups in geonmf.files.groups reads."


def as_python(project: Project) -> str:
    """A script that reads the same files, makes the same fit, and prints its communities."""
    fit, lines = project.fit, ["import geonmf", *_reading(project), *_joins(project.joining)]
    if fit.method not in METHODS or callable(METHODS[fit.method].source):
        lines.append(f"geonmf.register_method(your_function, {fit.method!r})  # import it first")
    given = {
        "names": list(project.names) if any(project.names) else None,
        "label": project.label,
        "groups_column": project.groups_column,
    }
    options = f", seed={project.seed:d}" + f", **{dict(fit.options)!r}" * bool(fit.options)
    lines += [
        f"fit = geonmf.fit(graph, k={fit.k}, method={fit.method!r}{options})",
        f"project = geonmf.Project(graph, fit{_keywords(given, dict.fromkeys(given))})",
        *[_GROUPS_FILE] * (project.groups is not None and project.groups_column is None),
        "",
        "for name, profile, rows in zip(",
        "    project.community_names,",
        "    geonmf.profiles(fit, graph, project.labels),",
        "    geonmf.leaders(fit, graph.degrees, 5),",
        "):",
        '    print(name, [project.labels[row] for row in rows], *profile.traits, sep="\\n  ")',
        "print(project.to_frame())",
    ]
    return "\n".join(lines)


def _reading(project: Project) -> list[str]:
    reading = project.reading
    example = next((x for x in EXAMPLES.values() if x.title == project.title), None)
    if example is None:
        named = bool(PurePath(project.title).suffix)
        keywords = _keywords(reading, asdict(ReadingChoices()))
        call = f"graph = geonmf.read_graph({project.title if named else 'edges.csv'!r}{keywords})"
        return ["", call if named else f"{call}  # put your file's name here"]
    lines = ["import networkx", ""]
    keywords = "" if reading.get("weighted", True) else ", weight=None"
    keywords += _keywords(reading, {"directed": False, "two_mode": None})
    return [*lines, f"graph = geonmf.as_graph(networkx.{example.generator}(){keywords})"]


def _joins(joining: Any) -> list[str]:
    if not isinstance(joining, Mapping) or not (table := joining.get("table")):
        return []
    line = f"graph = geonmf.join_nodes(graph, {table!r}{_keywords(joining, _JOINING)})"
    return [*_joins(joining.get("earlier")), line]


def _keywords(given: Mapping[str, Any], defaults: Mapping[str, Any]) -> str:
    """The arguments among `defaults` that were given another value, each after a comma."""
    changed = (name for name, value in defaults.items() if given.get(name, value) != value)
    return "".join(f", {name}={given[name]!r}" for name in changed)
