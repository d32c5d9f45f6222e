"""A graph that has been read, with the choices that it was read by."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy.sparse.csgraph import connected_components

from geonmf.errors import InputError
from geonmf.files.columns import Columns
from geonmf.files.limits import APP_LIMITS
from geonmf.files.reading import Parsed, build_graph, columns_of, keep_largest_component
from geonmf.graph.graph import Graph
from geonmf.ui.limits import LARGE_EDGES


@dataclass(frozen=True)
class ReadingChoices:
    """The visitor's choices. None leaves one to the reader."""

    columns: tuple[str, str] | None = None
    weight: str | None = None
    header: bool | None = None
    weighted: bool = True
    largest_component: bool = False


@dataclass(frozen=True, eq=False)
class Loaded:
    """A graph on show. `state` holds what has been worked out from it, and `kept` what the
    visitor has added, which outlasts a change in how it is read."""

    title: str
    content: Parsed | Graph
    reading: ReadingChoices
    columns: Columns
    graph: Graph
    components: int
    example: str | None
    state: dict[str, Any] = field(default_factory=dict)
    kept: dict[str, Any] = field(default_factory=dict)

    @property
    def is_large(self) -> bool:
        return self.graph.edge_count + 10 * len(self.graph.nodes) > LARGE_EDGES


def load(
    title: str, content: Parsed | Graph, reading: ReadingChoices, example: str | None = None
) -> Loaded:
    if isinstance(content, Graph):
        has_weights = bool((content.adjacency.data != 1).any())
        columns = Columns(("weight",) * has_weights, weight="weight" if reading.weighted else None)
        graph = (
            content if reading.weighted else replace(content, adjacency=content.adjacency.sign())
        )
    else:
        choices = {
            name: value for name, value in vars(reading).items() if name != "largest_component"
        }
        columns = columns_of(content, **choices)
        graph = build_graph(content, columns, limits=APP_LIMITS)
    if reading.largest_component:
        graph = keep_largest_component(graph)
    if not np.any(graph.degrees):
        raise InputError("It has no edges between two different nodes.")
    components = connected_components(graph.adjacency, connection="strong", return_labels=False)
    return Loaded(title, content, reading, columns, graph, components, example)
