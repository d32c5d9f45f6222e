"""Data read in one way, with what has been worked out from it. All of it can be made again."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Any

import numpy as np

from geonmf.errors import FitError, InputError
from geonmf.evaluate.choose_k import Choice, choose_k
from geonmf.evaluate.held_out import Prediction
from geonmf.evaluate.splits import Level
from geonmf.files.choices import ReadingChoices
from geonmf.files.columns import Columns
from geonmf.files.limits import APP_LIMITS
from geonmf.files.reading import parse_file, read_parsed
from geonmf.graph.components import keep_largest_component, undirected_labels
from geonmf.graph.conversion import as_graph
from geonmf.graph.graph import Graph
from geonmf.methods.fit_record import Fit
from geonmf.run.twins import Twins
from geonmf.ui.limits import LARGE_EDGES
from geonmf.ui.network.labelling import Labelling

MAX_FITTED_COMMUNITIES = 50
MAX_FITTED_SHARES = 6_000_000  # n × K of one fit, so that its project can be uploaded again
MAX_KEPT_SHARES = 3_000_000  # n × K, summed over the earlier fits that are kept


@dataclass(frozen=True)
class InputData:
    """A file's bytes or a ready graph, with the keyword arguments that its reader is given."""

    title: str
    content: bytes | Graph = field(repr=False)
    choices: Mapping[str, Any] = field(default_factory=dict)

    def read_with(self, choices: Mapping[str, Any]) -> "InputData":
        """The same data, with these choices in place of its own."""
        return replace(self, choices=choices)


@dataclass(eq=False)
class FitResult:
    """A fit, its colours and names, and as much of the checks of trust as has been run."""

    fit: Fit
    labelling: Labelling
    prediction: Prediction | FitError | None = None
    twins: Twins = field(default_factory=Twins)


@dataclass(eq=False)
class Splits:
    """The fits at several K, which arrive one at a time."""

    ks: list[int]
    steps: Iterator[tuple[Level, ...]]
    levels: tuple[Level, ...] = ()
    done: int = 0
    finished: bool = False
    _lock: Lock = field(default_factory=Lock)  # a page's last run may still be in a step

    def advance(self) -> None:
        """Make one more fit."""
        with self._lock:
            levels = next(self.steps, None)
            self.levels, self.finished = levels or self.levels, levels is None
            self.done += 1


@dataclass(eq=False)
class Analysis:
    """A graph as it was read, its suggested K, and its fits."""

    graph: Graph
    columns: Columns = field(default_factory=Columns)
    parts: tuple[str, ...] = ()  # the file's sheets or matrices
    choice: Choice | None = None
    suggested_k: int | None = None  # a project holds this without the evidence
    results: dict[tuple[int, str], FitResult] = field(default_factory=dict)  # by K and method
    splits: dict[str, Splits] = field(default_factory=dict)  # by method

    def __post_init__(self) -> None:
        self.components = int(undirected_labels(self.graph).max()) + 1
        linked = int(np.count_nonzero(self.graph.degrees))
        room = MAX_FITTED_SHARES // len(self.graph.nodes)
        self.max_k = max(2, min(MAX_FITTED_COMMUNITIES, linked // 2, room))

    def is_large(self, k: int = 1) -> bool:
        """Whether work on it with K communities is worth a progress bar and a place in a queue."""
        return (self.graph.edge_count + 10 * len(self.graph.nodes)) * max(1, k / 2) > LARGE_EDGES

    def choose_k(self) -> Choice:
        """The suggested K with its evidence. Raises FitError if there is none."""
        if self.choice is None:
            self.choice = choose_k(self.graph)  # as the command does, so that the two agree
            self.suggested_k = self.choice.k
        return self.choice

    def keep(self, result: FitResult) -> None:
        """Add a fit, and drop the oldest ones if they take too much memory."""
        results = dict(self.results)
        while sum(x.fit.memberships.size for x in results.values()) > MAX_KEPT_SHARES:
            del results[next(iter(results))]
        self.results = results | {(result.fit.k, result.fit.method): result}


def read_input(data: InputData) -> Analysis:
    """Read data by its choices, within the app's limits. Raises InputError if it is refused."""
    choices = ReadingChoices(**data.choices)
    parts: tuple[str, ...] = ()
    if isinstance(data.content, Graph):
        weight = "weight" if choices.weighted else None
        columns = Columns(("weight",) * bool((data.content.adjacency.data != 1).any()))
        columns = replace(columns, weight=weight if columns.names else None)
        graph = as_graph(data.content, weight=weight)
        graph = keep_largest_component(graph) if choices.largest_component else graph
    else:
        parsed = parse_file(
            data.content,
            name=data.title,
            part=choices.part,
            encoding=choices.encoding,
            limits=APP_LIMITS,
        )
        columns, graph = read_parsed(parsed, choices, APP_LIMITS)
        parts = parsed.parts
    if not graph.edge_count:
        raise InputError("It has no edges between two different nodes.")
    return Analysis(graph, columns, parts)
