"""A piece of work on one network, and the `.geonmf` file that keeps it (docs/projects.md)."""

import os
import zipfile
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import issparse

from geonmf._support.lazy import lazy_property
from geonmf.errors import InputError
from geonmf.evaluate.attributes import attribute, display_names
from geonmf.evaluate.members import bridging
from geonmf.evaluate.same_nodes import with_rows_of
from geonmf.files.archive import pack, unpack
from geonmf.files.exports import MAIN_COLUMN, SECOND_COLUMN, main_columns, with_attributes
from geonmf.files.formats import Source, read_bytes
from geonmf.files.groups import Groups
from geonmf.files.limits import LIBRARY_LIMITS, Limits
from geonmf.files.node_table import groups_of_column
from geonmf.files.writing import write_whole
from geonmf.graph.graph import Graph
from geonmf.methods.fit_record import Fit
from geonmf.model.mmsb import MAX_COMMUNITIES

if TYPE_CHECKING:
    import pandas as pd

SUFFIX = ".geonmf"
FORMAT_VERSION = 1
DOCUMENT = "project.json"

_HEADINGS = ("node", MAIN_COLUMN, SECOND_COLUMN, "degree", "total weight", "bridging")
_ZIP_HEADER_BYTES = 30  # before the name of the first member
_DAMAGE = (
    *(ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RuntimeError),
    *(EOFError, OSError, MemoryError, zipfile.BadZipFile, zlib.error),
)


@dataclass(frozen=True, eq=False, repr=False)
class Project:
    """A graph, its fit, and what has been made of them.

    Parameters
    ----------
    graph : Graph, or anything that `as_graph` takes
        Its `attributes` are the node table.
    fit : Fit
    names : sequence of K strings, optional
        For the communities, in the fit's order. An empty one leaves a community unnamed.
    title : str
        The name of the file that the graph was read from.
    label : str, optional
        The attribute that gives the nodes their display names.
    groups : Groups, optional
        Known groups, in the order of `graph`, which colour the nodes and score the fit.
    groups_column : str, optional
        The attribute that they come from. Given alone, it makes the groups.
    colours : sequence of K integers, optional
        Each community's place in the palette.
    reading : mapping
        The keywords that `read_graph` was given.
    joining : mapping
        The keywords that `join_nodes` was given, with the file's name as `table`. Those of a
        table that was joined before it are under `earlier`.
    seed : int
        That the fit was made with.
    extra : mapping
        Plain values that a program wants back with the project.

    Examples
    --------
    >>> import geonmf, networkx
    >>> graph = networkx.karate_club_graph()
    >>> project = geonmf.Project(graph, geonmf.fit(graph, 2), names=["North", ""])
    >>> geonmf.open_project(project.to_bytes())
    Project(34 nodes, 78 edges; North, community 2)
    """

    graph: Graph
    fit: Fit
    names: Sequence[str] = ()
    title: str = ""
    label: str | None = None
    groups: Groups | None = None
    groups_column: str | None = None
    colours: Sequence[int] = ()
    reading: Mapping[str, Any] = field(default_factory=dict)
    joining: Mapping[str, Any] = field(default_factory=dict)
    seed: int = 0
    extra: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        k, groups, (graph, rows) = self.fit.k, self.groups, with_rows_of(self.fit, self.graph)
        names = tuple(self.names) or ("",) * k
        colours = tuple(map(int, self.colours)) or tuple(range(k))
        if len(names) != k or not _all_text(names):
            raise InputError(f"names must be {k} strings, not {str(self.names)[:200]}.")
        if not len(colours) == len(set(colours) & set(range(MAX_COMMUNITIES))) == k:
            raise InputError(f"colours must be {k} different places, not {str(colours)[:200]}.")
        if self.label is not None:
            attribute(graph, self.label)
        if groups is None and self.groups_column is not None:
            groups = groups_of_column(graph, self.groups_column)
        elif groups is not None and len(groups.known) != len(graph.nodes):
            raise InputError(f"groups must have a row for each of the {len(graph.nodes):,} nodes.")
        elif groups is not None and not isinstance(rows, slice):
            groups = replace(groups, memberships=groups.memberships[rows], known=groups.known[rows])
        names = tuple(map(str.strip, names))
        vars(self).update(graph=graph, groups=groups, names=names, colours=colours)

    @lazy_property
    def labels(self) -> list[str]:
        """Each node's display name."""
        return display_names(self.graph, self.label)

    @property
    def community_names(self) -> list[str]:
        """The names as headings of a table: none is empty, and no two are the same."""
        names = [name or f"community {a + 1}" for a, name in enumerate(self.names)]
        while len(counts := Counter([*names, *_HEADINGS])) < len(names) + len(_HEADINGS):
            names = [x if counts[x] == 1 else f"{x} ({a + 1})" for a, x in enumerate(names)]
        return names

    @property
    def degree_heading(self) -> str:
        """What `graph.degrees` are called, which depends on whether the edges have weights."""
        return "total weight" if (self.graph.adjacency.data != 1).any() else "degree"

    def to_frame(self) -> "pd.DataFrame":
        """A row for each node: its main community, degree, shares and attributes."""
        import pandas as pd

        graph, names = self.graph, self.community_names
        columns = {
            "node": list(map(str, graph.nodes)),
            **main_columns(self.fit, names),
            self.degree_heading: graph.degrees,
            "bridging": bridging(self.fit, graph.degrees),
            **dict(zip(names, self.fit.memberships.T, strict=True)),
        }
        frame = pd.DataFrame(with_attributes(columns, graph))
        if self.label is not None and self.label not in columns:
            frame.insert(0, self.label, frame.pop(self.label))
        return frame.set_index("node")

    def to_bytes(self) -> bytes:
        """The content of a `.geonmf` file."""
        if part := _unsound_part(self):  # better now than when the file is opened
            raise InputError(f"The project can't be saved: something is wrong with its {part}.")
        return pack(DOCUMENT, FORMAT_VERSION, self, _RECORDS)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a `.geonmf` file, whole or not at all."""
        write_whole(path, self.to_bytes())

    def __repr__(self) -> str:
        return f"Project({self.graph.size_in_words}; {', '.join(self.community_names)})"


_RECORDS = Project, Graph, Fit, Groups


def is_project(data: bytes) -> bool:
    """Whether a file starts as a project does, however damaged the rest may be."""
    return data.startswith(b"PK") and data.startswith(DOCUMENT.encode(), _ZIP_HEADER_BYTES)


def open_project(source: Source, limits: Limits = LIBRARY_LIMITS) -> Project:
    """Open a `.geonmf` file exactly as it was saved, with no refit.

    Parameters
    ----------
    source : path, bytes or binary file
    limits : Limits
        Past which the file is refused, as in `read_graph`.

    Returns
    -------
    Project
        With its `graph`, `fit` and `names`.

    Raises
    ------
    InputError
        If the file is no project, is damaged, is past a limit, or needs a newer geonmf.

    Examples
    --------
    >>> import geonmf
    >>> sample = geonmf.simulate(200, 2)
    >>> saved = geonmf.Project(sample, geonmf.fit(sample, 2)).to_bytes()
    >>> geonmf.open_project(saved).fit.memberships.shape
    (200, 2)
    """
    data = read_bytes(source, limits)
    try:
        project = unpack(data, DOCUMENT, FORMAT_VERSION, _RECORDS, limits)
        if part := _unsound_part(project):
            raise ValueError(f"something is wrong with its {part}")
    except InputError:
        raise
    except _DAMAGE as error:
        if not is_project(data):
            raise InputError("This is not a geonmf project, or its start is damaged.") from None
        raise InputError(f"The project is cut short or damaged: {str(error)[:200]}.") from None
    return replace(project, fit=replace(project.fit, nodes=project.graph.nodes))


def _unsound_part(project: Project) -> str | None:
    """Checksums find accidents. This finds a file whose parts, though whole, don't fit together."""
    graph, fit, groups = project.graph, project.fit, project.groups
    n, k, matrix = len(graph.nodes), fit.k, graph.adjacency
    optional = (fit.deviations, (n, k)), (fit.alpha, (k,)), (fit.degree_factors, (n,))
    sound = {
        "edges": issparse(matrix) and matrix.shape == (n, n) and _within(matrix.data, None, 0),
        "nodes": len(set(graph.nodes)) == n,
        "node table": all(len(x) == n for x in graph.attributes.values()),
        "sides": all(x is None or _within(x, (n,), 0, 1, "iu") for x in (graph.sides, fit.sides))
        and (graph.sides is None or (len(graph.side_names), len(graph.given_names)) == (2, n)),
        "memberships": _within(fit.memberships, (n, k), 0, 1 + 1e-6)
        and np.allclose(fit.memberships.sum(axis=1), 1, atol=1e-4)
        and _within(fit.coordinates, (n, k))
        and _within(fit.unplaced, (n,), kinds="b"),
        "rates": _within(fit.block, (k, k)) and isinstance(fit.rho, Real),
        "pure nodes": _within(fit.pure_nodes, (k,), 0, n - 1, "iu")
        and _within(fit.candidates, None, 0, n - 1, "iu"),
        "estimates": all(x is None or _within(x, shape, 0) for x, shape in optional),
        "groups": groups is None
        or (
            _within(groups.memberships, (n, len(groups.names)), 0)
            and _within(groups.known, (n,), kinds="b")
            and _all_text([*groups.names, *groups.notes])
        ),
        "text": _all_text([project.title, fit.method, *fit.notes, *graph.notes])
        and _all_text([*graph.attributes, *graph.side_names]),
        "settings": isinstance(project.seed, Integral)
        and isinstance(fit.options, Mapping)
        and all(isinstance(x, Mapping) for x in (project.reading, project.joining, project.extra)),
    }
    return next((part for part, is_sound in sound.items() if not is_sound), None)


def _within(
    array: Any,
    shape: tuple[int, ...] | None,
    low: float = -np.inf,
    high: float = np.inf,
    kinds: str = "f",
) -> bool:
    if not isinstance(array, np.ndarray) or array.dtype.kind not in kinds:
        return False
    inside = np.isfinite(array) & (array >= low) & (array <= high)
    return shape in (None, array.shape) and bool(inside.all())


def _all_text(values: Sequence[Any]) -> bool:
    return all(isinstance(value, str) for value in values)
