"""What sets each community apart, in terms of the nodes' attributes.

A community's members are the nodes whose main community it is, so that every figure here can be
checked by counting rows of the exported table.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import bdtrc

from geonmf._support.arrays import Floats, Indices
from geonmf._support.words import shortened
from geonmf.evaluate.attributes import Categories, are_shared, categories, quantities
from geonmf.evaluate.members import leaders, main_communities
from geonmf.graph.graph import Graph
from geonmf.methods.fit_record import Fit

SIGNIFICANCE = 0.05  # for all of a column's values and communities together
LEAST_SHARE = 0.08  # of a community, for a value to be listed
VALUES_LISTED = 3  # for one column
LEAST_MATCH = 0.4  # the F score between a community and the values that it is named for
NAME_LETTERS = 40


@dataclass(frozen=True)
class Trait:
    """A value that is over-represented in a community, or the mean of a quantity there."""

    column: str
    value: str | None  # None for a quantity
    inside: float  # the share of members that have the value, or their mean
    overall: float  # the same over all nodes
    divergence: float  # its part of the Kullback-Leibler divergence of the members from all nodes
    coverage: float = 0  # the share of the nodes with this value that are members

    def __str__(self) -> str:
        if self.value is None:
            return f"{self.column}: mean {_rounded(self.inside)} ({_rounded(self.overall)} overall)"
        overall = f"{self.overall:.0%}" if self.overall >= 0.01 else "under 1%"
        return f"{self.column} = {self.value}: {self.inside:.0%} ({overall} overall)"


@dataclass(frozen=True)
class Profile:
    """One community: its share of all membership, its traits (most telling first), and a name."""

    size: float
    traits: tuple[Trait, ...]
    suggested_name: str


def profiles(fit: Fit, graph: Graph, labels: Sequence[Hashable] | None = None) -> list[Profile]:
    """Describe each community by the graph's node attributes, and suggest a name for it.

    A value is listed if more members have it than chance would explain, by a binomial test with
    Bonferroni's correction. A quantity's mean is always listed. The name is the value, or pair of
    values, that best matches the community, or else its leading members.

    Parameters
    ----------
    fit : Fit
    graph : Graph
        In the fit's order, with attributes such as `join_nodes` adds.
    labels : sequence of length n, optional
        Display names for the nodes, in place of their ids.

    Returns
    -------
    list of K Profiles
        No two have the same suggested name.

    Examples
    --------
    >>> import geonmf, networkx
    >>> graph = geonmf.as_graph(networkx.karate_club_graph())
    >>> sorted(x.suggested_name for x in profiles(geonmf.fit(graph, 2), graph))
    ['Mr. Hi', 'Officer']
    """
    main, labels = main_communities(fit), graph.nodes if labels is None else list(labels)
    traits: list[list[Trait]] = [[] for _ in range(fit.k)]
    for column, values in _described_columns(graph, main):
        if isinstance(values, Categories):
            found = _over_represented(column, values, main, fit.k)
        else:
            found = _means(column, values, main)
        for a, trait in found:
            traits[a].append(trait)
    traits = [sorted(listed, key=lambda trait: -trait.divergence) for listed in traits]

    # In a two-mode table it is the columns (words, events, films) that describe a community.
    leading = [[labels[row] for row in rows] for rows in leaders(fit, graph.degrees, 3, side=1)]
    names = [
        _name_by_values(traits[a]) or _name_by_leaders(leading[a]) or f"community {a + 1}"
        for a in range(fit.k)
    ]
    counts = Counter(names)
    names = [
        name if counts[name] == 1 else f"{shortened(name, NAME_LETTERS - 6)} ({a + 1})"
        for a, name in enumerate(names)
    ]
    sizes = fit.memberships.mean(axis=0).tolist()
    return list(map(Profile, sizes, map(tuple, traits), names))


def explained(fit: Fit, graph: Graph) -> dict[str, float]:
    """The share of each attribute's variation that the main communities explain, largest first.

    That is η² for a quantity, and for categories the same sum of squares over their indicators,
    which is Goodman and Kruskal's τ.
    """
    main, shares = main_communities(fit), {}
    for column, values in _described_columns(graph, main):
        if isinstance(values, Categories):
            counts = _counts(values, main, fit.k)
            sizes, n = counts.sum(axis=1), counts.sum()
            pooled = (counts.sum(axis=0) ** 2).sum() / n
            between = (counts.power(2).sum(axis=1) / sizes.clip(1)).sum() - pooled
            shares[column] = float(between / (n - pooled))
        else:
            known = ~np.isnan(values)
            scores = (values[known] - values[known].mean()) / values[known].std()
            sums, sizes = np.bincount(main[known], scores), np.bincount(main[known])
            shares[column] = float((sums**2 / sizes.clip(1)).sum() / len(scores))
    return dict(sorted(shares.items(), key=lambda pair: -pair[1]))


def _described_columns(graph: Graph, main: Indices) -> Iterator[tuple[str, Categories | Floats]]:
    """The attributes that vary and are not names, over the nodes that have a main community."""
    for column, values in graph.attributes.items():
        if (numbers := quantities(values)) is not None:
            if len(np.unique(numbers[(main >= 0) & ~np.isnan(numbers)])) > 1:
                yield column, np.where(main >= 0, numbers, np.nan)
        elif are_shared(found := categories(values), graph):
            codes = np.where(main >= 0, found.codes, -1)
            if len(np.unique(codes[codes >= 0])) > 1:
                yield column, Categories(found.values, codes)


def _counts(column: Categories, main: Indices, k: int) -> csr_array:
    """K × values: how many members of each community have each value."""
    known = column.codes >= 0
    cells = main[known], column.codes[known]
    return csr_array((np.ones(known.sum()), cells), shape=(k, len(column.values)))


def _over_represented(
    name: str, column: Categories, main: Indices, k: int
) -> Iterator[tuple[int, Trait]]:
    counts = _counts(column, main, k)
    totals = counts.sum(axis=0)
    for a in range(k):
        row = counts[[a]]
        inside, overall = row.data / row.sum(), totals[row.indices] / totals.sum()
        by_chance = bdtrc(row.data - 1, int(row.sum()), overall) * k * len(totals)
        listed = np.flatnonzero((by_chance < SIGNIFICANCE) & (inside >= LEAST_SHARE))
        divergence, coverage = inside * np.log(inside / overall), row.data / totals[row.indices]
        for i in listed[np.argsort(-divergence[listed], kind="stable")][:VALUES_LISTED]:
            figures = (float(x[i]) for x in (inside, overall, divergence, coverage))
            yield a, Trait(name, column.values[row.indices[i]], *figures)


def _means(name: str, numbers: Floats, main: Indices) -> Iterator[tuple[int, Trait]]:
    known = ~np.isnan(numbers)
    overall, spread = float(numbers[known].mean()), float(numbers[known].std())
    sums, sizes = np.bincount(main[known], numbers[known]), np.bincount(main[known])
    for a in np.flatnonzero(sizes).tolist():
        mean = float(sums[a] / sizes[a])
        yield a, Trait(name, None, mean, overall, ((mean - overall) / spread) ** 2 / 2)


def _name_by_values(traits: Sequence[Trait]) -> str:
    """One value or two of a column, true of half the members or more, with the best F score."""
    best, name = LEAST_MATCH, ""
    for column in dict.fromkeys(trait.column for trait in traits if trait.value):
        listed = [trait for trait in traits if trait.column == column]
        for chosen in (listed[:1], listed[:2]):
            shared = sum(trait.inside for trait in chosen)
            holders = sum(trait.inside / trait.coverage for trait in chosen)
            score = 2 * shared / (1 + holders) - 0.1 * (len(chosen) - 1)  # one word reads better
            if score > best and shared >= 0.5:
                best, name = score, " and ".join(str(trait.value) for trait in chosen)
                if _needs_column(str(chosen[0].value)):
                    name = f"{column} = {name}"
    return shortened(name, NAME_LETTERS)


def _name_by_leaders(leading: Sequence[Hashable]) -> str:
    names = [f"around {', '.join(map(str, leading[: i + 1]))}" for i in range(len(leading))]
    fitting = [name for name in names if len(name) <= NAME_LETTERS] or names[:1]
    return shortened(fitting[-1], NAME_LETTERS) if fitting else ""


def _needs_column(value: str) -> bool:
    """Whether a value, such as 4, B or yes, says nothing without the name of its column."""
    return sum(map(str.isalpha, value)) < 2 or value.lower() in ("true", "false", "yes", "no")


def _rounded(number: float) -> str:
    return f"{number:.0f}" if 1000 <= abs(number) < 1e12 else f"{number:.3g}"
