"""The colours and names of communities, which follow their members from one fit to the next."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from geonmf._support.arrays import Floats, Indices
from geonmf.errors import InputError
from geonmf.evaluate.members import main_communities
from geonmf.evaluate.splits import jaccard_indices, shared_members
from geonmf.graph.graph import Graph
from geonmf.methods.fit_record import Fit
from geonmf.model.mmsb import MAX_COMMUNITIES

SAME_COMMUNITY = 0.5  # a Jaccard index above this is possible with only one community of a fit


@dataclass(eq=False)
class Labelling:
    """One fit's communities: the members, colour and name of each."""

    main: Indices  # each node's main community, or −1; so too for nodes past its end
    colours: tuple[int, ...]  # places in the palette
    names: dict[int, "Name"] = field(default_factory=dict)

    @property
    def texts(self) -> tuple[str, ...]:
        """Each community's name, or "" if it has none."""
        return tuple(self.names[a].text if a in self.names else "" for a in range(self.k))

    @property
    def k(self) -> int:
        return len(self.colours)


@dataclass(eq=False)
class Name:
    """A name, and the community that it was given to. Other fits may share it."""

    text: str
    labelling: Labelling
    community: int


class Labellings:
    """Every fit of one network that has been shown, and the names given to their communities.

    Examples
    --------
    >>> import geonmf, networkx
    >>> graph, labellings = geonmf.as_graph(networkx.ring_of_cliques(4, 6)), Labellings()
    >>> four = labellings.of(geonmf.fit(graph, 4, "geonmf"), graph)
    >>> labellings.rename(four, 0, "Reds")
    >>> labellings.names_of(labellings.of(geonmf.fit(graph, 4, "spacl"), graph)).count("Reds")
    1
    """

    def __init__(self) -> None:
        self._nodes = pd.Index([], dtype=object)  # of all the ways that the network has been read
        self._shown: list[Labelling] = []
        self._names: list[Name] = []

    @property
    def given_names(self) -> tuple[str, ...]:
        """What has been typed, at any K, in order."""
        return tuple(name.text for name in self._names)

    def of(self, fit: Fit, graph: Graph, colours: tuple[int, ...] = ()) -> Labelling:
        """The labelling of this fit. If it is new, its members keep the colours that they had."""
        main = main_communities(fit)
        if graph.directed:  # a node is where it sends, or else where it receives
            sending, receiving = main.reshape(2, -1)
            main = np.where(sending >= 0, sending, receiving)
        return self._with_members(self._aligned(graph, main), fit.k, colours)

    def names_of(self, labelling: Labelling) -> tuple[str, ...]:
        """Each community's name. One with none takes the newest that its members were given."""
        overlaps: dict[Labelling, Floats] = {}
        for name in reversed(self._names):
            if name.text and name.text not in labelling.texts:
                if (other := name.labelling) not in overlaps:
                    overlaps[other] = _jaccard(other.main, other.k, labelling.main, labelling.k)
                for a in np.flatnonzero(overlaps[other][name.community] > SAME_COMMUNITY):
                    labelling.names.setdefault(int(a), name)
        return labelling.texts

    def rename(self, labelling: Labelling, community: int, text: str) -> None:
        """Name a community. If its name came from another fit, that fit keeps it."""
        name = labelling.names.get(community)
        if name is None or name.labelling is not labelling:
            name = labelling.names[community] = Name("", labelling, community)
            self._names.append(name)
        name.text = " ".join(text.split())

    def to_json(self, graph: Graph) -> list[dict[str, list[Any]]]:
        """The labellings in which a name was given, over the nodes of `graph`."""
        rows = self._rows(graph)
        return [
            {
                "main": _padded(labelling.main, len(self._nodes))[rows].tolist(),
                "colours": list(labelling.colours),
                "names": list(labelling.texts),
            }
            for labelling in dict.fromkeys(name.labelling for name in self._names)
        ]

    def restore(self, graph: Graph, records: Any) -> None:
        """Take back what `to_json` gave. It comes from a file, so raise InputError if it is bad."""
        n = len(_nodes_of(graph))
        if not isinstance(records, list) or not all(_is_valid(x, n) for x in records):
            raise InputError("The project is damaged: the names at other K cannot be read.")
        for record in records:
            main, colours = self._aligned(graph, record["main"]), tuple(record["colours"])
            labelling = self._with_members(main, len(colours), colours)
            for community, text in enumerate(record["names"]):
                if text:
                    self.rename(labelling, community, text)

    def _rows(self, graph: Graph) -> Indices:
        nodes = pd.Index(_nodes_of(graph), dtype=object, tupleize_cols=False)
        self._nodes = self._nodes.union(nodes, sort=False)
        return self._nodes.get_indexer(nodes)

    def _aligned(self, graph: Graph, main: Indices) -> Indices:
        rows = self._rows(graph)
        aligned = np.full(len(self._nodes), -1, np.int16)
        aligned[rows] = main
        return aligned

    def _with_members(self, main: Indices, k: int, colours: tuple[int, ...]) -> Labelling:
        for labelling in self._shown:
            if labelling.k == k and np.array_equal(_padded(labelling.main, len(main)), main):
                return labelling
        self._shown.append(Labelling(main, colours or self._nearest_colours(main, k)))
        return self._shown[-1]

    def _nearest_colours(self, main: Indices, k: int) -> tuple[int, ...]:
        used = sorted({colour for shown in self._shown for colour in shown.colours})
        count = max(k, used[-1] + 1 if used else 0)
        # Where overlaps tie, the larger community gets the earlier colour.
        likeness = 1e-9 * np.outer(np.arange(k, 0, -1), np.arange(count, 0, -1))
        overlap = np.zeros_like(likeness)
        for shown in self._shown:
            columns, jaccard = list(shown.colours), _jaccard(main, k, shown.main, shown.k)
            overlap[:, columns] = np.maximum(overlap[:, columns], jaccard)
        # Squared, so that one close match outweighs two loose ones.
        return tuple(linear_sum_assignment(likeness + overlap**2, maximize=True)[1].tolist())


def _nodes_of(graph: Graph) -> Sequence[Hashable]:
    """Each node once, under the name that it has whether direction is kept or not."""
    return graph.given_names[: len(graph.nodes) // 2] if graph.directed else graph.nodes


def _jaccard(first: Indices, rows: int, second: Indices, columns: int) -> Floats:
    """For each community of one partition and each of another: members of both, over of either."""
    n = max(len(first), len(second))
    # Nodes in no community count as one more, so that the sums are the communities' whole sizes.
    both = shared_members(_padded(first, n) + 1, _padded(second, n) + 1, (rows + 1, columns + 1))
    return jaccard_indices(both)[1:, 1:]


def _padded(main: Indices, n: int) -> Indices:
    return np.pad(main, (0, n - len(main)), constant_values=-1)


def _is_valid(record: Any, n: int) -> bool:
    match record:
        case {"main": list(main), "colours": list(colours), "names": list(names)}:
            return (
                len(main) == n
                and all(type(x) is int and 0 <= x < MAX_COMMUNITIES for x in colours)
                and all(type(x) is int and -1 <= x < len(colours) for x in main)
                and all(isinstance(x, str) for x in names)
                and 0 < len(names) == len(colours) == len(set(colours))
            )
    return False
