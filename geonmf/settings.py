"""The table of controls. Each row drives a widget, a URL parameter, its check and a sweep axis."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

import numpy as np

from geonmf._support.arrays import Floats
from geonmf.errors import InputError, real_number, whole_number
from geonmf.methods import checked_method
from geonmf.model import expected
from geonmf.model.mmsb import (
    MAX_COMMUNITIES,
    MAX_EDGES,
    MAX_HUBS,
    MAX_MEMBERSHIPS,
    MAX_NODES,
    MAX_TEAM_SIZE,
    MAX_TEAMS_PER_NODE,
    Sample,
    check_edges,
    simulate,
)
from geonmf.model.shapes import (
    ASSORTATIVE,
    EQUAL,
    SHAPES,
    block_text,
    read_block,
    read_sizes,
    sizes_text,
)
from geonmf.model.twin import NO_TWIN, read_twin, twin_text


@dataclass(frozen=True)
class Control:
    """A value that a user can set: a row of `Settings`, or a lesson's own.

    Attributes
    ----------
    kind
        How a value is checked. "positive" excludes `low`, and "stop" allows only the `stops`.
    label, help : str
        The words beside its widget, and in its tooltip.
    low, high : float
        What the model allows.
    stops : tuple of float
        The values that a slider offers.
    logarithmic : bool
        Whether a sweep spreads its values in equal ratios.
    main : bool
        Whether it is always in view, not folded away.
    unset : str
        What None means, if it is allowed.
    name : str
        Its parameter in a URL.
    default
        Its value when a URL has none.
    options : tuple of str
        A name for each stop, to show buttons in place of a slider.

    Examples
    --------
    >>> from geonmf.settings import CONTROLS
    >>> CONTROLS["n"].parsed("n", "1e3")
    1000
    """

    kind: Literal["whole", "real", "positive", "stop", "switch", "method", "twin", "block", "sizes"]
    label: str
    help: str
    low: float = 0
    high: float = math.inf
    stops: tuple[float, ...] = ()
    logarithmic: bool = False
    main: bool = False
    unset: str = ""
    name: str = ""
    default: Any = None
    options: tuple[str, ...] = ()

    def checked(self, name: str, value: object) -> Any:
        """The value in its proper type, or an InputError that quotes it."""
        if value is None and self.unset:
            return None
        if self.kind == "method":
            return checked_method(value)
        if self.kind == "twin":
            return NO_TWIN if value == NO_TWIN else twin_text(*read_twin(value))
        if self.kind == "block":
            return block_text(value)
        if self.kind == "sizes":
            return sizes_text(value)
        if self.kind == "stop":
            if value not in self.stops:
                stops = ", ".join(map(written, self.stops))
                raise InputError(f"{name} must be one of {stops}, not {repr(value)[:60]}.")
            return self.stops[self.stops.index(value)]
        if self.kind == "switch":
            if value not in (True, False):
                raise InputError(f"{name} must be true or false, not {repr(value)[:60]}.")
            return bool(value)
        if self.kind == "whole":
            whole = int(value) if isinstance(value, float) and value.is_integer() else value
            return whole_number(name, whole, int(self.low), self.high)
        return real_number(name, value, self.low, self.high, above=self.kind == "positive")

    def parsed(self, name: str, text: str) -> Any:
        """As `checked`, for a value written in a URL or on a command line."""
        if self.kind in ("block", "sizes"):  # float would read 2_1_1 as 211
            return self.checked(name, text)
        words = {"true": True, "false": False, "none": None, "": None}
        text = text.strip()
        try:
            value: object = float(text)
        except ValueError:
            value = words.get(text.lower(), text.lower())
        return self.checked(name, value)


def written(value: object) -> str:
    """A value as `Control.parsed` reads it back, exactly."""
    return str(value).lower().removesuffix(".0")


def decades(low: float, high: float, steps: Iterable[float] = ()) -> tuple[float, ...]:
    """Round numbers from low to high, about evenly spaced on a logarithmic scale."""
    steps = tuple(steps) or (1, 1.1, 1.2, 1.3, 1.5, 1.7, 2, 2.2, 2.5, 2.7, 3, 3.3, 3.6, 4, 4.5, 5,
                             5.5, 6, 7, 8, 9)  # fmt: skip
    values = (float(f"{step}e{power}") for power in range(-6, 7) for step in steps)
    return tuple(value for value in values if low <= value <= high)


def _row(default: Any, *details: Any, **more: Any) -> Any:
    return field(default=default, metadata={"control": Control(*details, **more)})


_COARSE = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
_TWENTIETHS = tuple(step / 20 for step in range(1, 21))


@dataclass(frozen=True)
class Settings:
    """Everything that fixes one simulated graph and its fit.

    Each field is a control, and `CONTROLS` has its meaning and its range. A bad value raises
    InputError. `block` and `sizes` take arrays too, and hold them as text.

    Examples
    --------
    >>> from geonmf.settings import Settings
    >>> settings = Settings(k=2, n=100, block="chain", sizes=[3, 1])
    >>> settings.block_matrix.tolist(), settings.shares.tolist()
    ([[1.0, 0.4], [0.4, 1.0]], [0.75, 0.25])
    >>> settings.draw().memberships.shape
    (100, 2)
    """

    # fmt: off
    k: int = _row(
        3, "whole", "K · communities", "How many communities the nodes share themselves among.",
        2, MAX_COMMUNITIES, stops=tuple(range(2, 13)), main=True)
    rho: float = _row(
        0.3, "positive", "ρ · density",
        "The chance of an edge between two pure nodes of the strongest community.",
        0, 1, stops=decades(0.001, 1), logarithmic=True, main=True)
    alpha: float = _row(
        0.3, "positive", "α · overlap",
        "Each community's Dirichlet weight: small puts nodes near corners, large mixes them.",
        0, 1e6, stops=decades(0.01, 10), logarithmic=True, main=True)
    n: int = _row(
        2000, "whole", "n · nodes", "The size of the graph: more nodes give each one more edges.",
        2, MAX_NODES, stops=decades(50, 100_000, _COARSE), logarithmic=True, main=True)
    beta_min: float = _row(
        1.0, "positive", "β_min · weakest community",
        "The diagonal of B rises evenly from this value to 1.",
        0, 1, stops=(0.01, 0.02, *_TWENTIETHS))
    cross: float = _row(
        0.0, "real", "Links between communities",
        "B's off-diagonal entries, against its largest diagonal one: above 1, opposites attract.",
        0, 1e6, stops=(0, 0.02, *_TWENTIETHS, *decades(1.2, 10, _COARSE)))
    imbalance: float = _row(
        1.0, "real", "Unequal sizes", "The largest community's α over the smallest's; α₀ stays.",
        1, 1e6, stops=decades(1, 30, _COARSE), logarithmic=True)
    pure: int = _row(
        1, "whole", "Planted pure nodes",
        "Nodes placed exactly on each corner, since a Dirichlet draw never lands on one.",
        0, MAX_NODES, stops=(0, 1, 2, 3, 5, 10, 20, 50))
    seed: int = _row(
        0, "whole", "Seed", "The same seed and settings always give the same graph.", 0, 2**32 - 1)
    method: str = _row(
        "geonmf", "method", "Method", "How memberships are estimated from the graph.")
    rival: str | None = _row(
        None, "method", "Compare with", "A second method, fitted to the same graph.",
        unset="no other method")
    fitted_k: int | None = _row(
        None, "whole", "Fitted K", "How many communities the method is told to look for.",
        2, MAX_COMMUNITIES, stops=tuple(range(2, 13)), unset="the true K")
    noise_free: bool = _row(
        False, "switch", "Noise-free",
        "Give the method the edge probabilities P in place of the sampled graph A.")
    twin: str = _row(
        NO_TWIN, "twin", "Twin of a fit",
        "The sizes and B of a fitted model, which the other controls then act upon.")
    hubs: float = _row(
        0.0, "real", "Hubs",
        "How unequal degrees are: the standard deviation of log s, where s scales a node's edges.",
        0, MAX_HUBS, stops=tuple(step / 10 for step in range(16)))
    teams_per_node: float = _row(
        0.0, "real", "Teams a node",
        "Above 0, edges come only from teams, which join all their members. ρ and B are not used.",
        0, MAX_TEAMS_PER_NODE, stops=(0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30))
    team_size: int = _row(
        4, "whole", "Team size", "How many members each team draws, if there are teams.",
        2, MAX_TEAM_SIZE, stops=(2, 3, 4, 5, 6, 8, 10, 12))
    block: str = _row(
        ASSORTATIVE, "block", "Shape of B",
        f"B: {', '.join(SHAPES)}, or a matrix by rows, such as 1_0.1~0.1_0.8.")
    sizes: str = _row(
        EQUAL, "sizes", "Community sizes", "Each community's relative size, such as 2_1_1.")
    # fmt: on

    def __post_init__(self) -> None:
        for name, control in CONTROLS.items():
            object.__setattr__(self, name, control.checked(name, getattr(self, name)))

    @property
    def relative_sizes(self) -> Floats:
        """The sizes that `sizes` gives, or else the twin, times the effect of `imbalance`."""
        sizes = self._twin()[0] if self.sizes == EQUAL else read_sizes(self.sizes, self.k)
        return sizes * self.imbalance ** (np.arange(self.k) / (self.k - 1))

    @property
    def shares(self) -> Floats:
        """Each community's expected part of all membership: α_k / α₀."""
        sizes = self.relative_sizes
        return sizes / sizes.sum()

    @property
    def alphas(self) -> Floats:
        """α_k for each community. Their mean is `alpha`."""
        return np.maximum(self.alpha * self.k * self.shares, 1e-300)

    @property
    def block_matrix(self) -> Floats:
        """The B that `block` gives, or else the twin, after `beta_min` and `cross` have acted.

        Its largest entry is 1, unless `block` is a matrix whose largest entry is less.
        """
        base, largest = self._twin()[1], 1.0
        if self.block != ASSORTATIVE:
            base = read_block(self.block, self.k)
            largest = base.max()
        block = base + self.cross * largest
        np.fill_diagonal(block, base.diagonal() * np.linspace(self.beta_min, 1, self.k))
        return block / (block.max() / largest) if block.any() else np.eye(self.k)

    def _twin(self) -> tuple[Floats, Floats]:
        """The twin's sizes and B, cut or filled to K with equal sizes and the identity."""
        sizes, block = np.full(self.k, 1 / self.k), np.eye(self.k)
        if self.twin != NO_TWIN:
            shares, links = read_twin(self.twin)
            k = min(self.k, len(shares))
            sizes[:k], block[:k, :k] = shares[:k], links[:k, :k]
        return sizes, block

    @property
    def mean_degree(self) -> float:
        """The expected number of edges at a node."""
        return expected.mean_degree(
            self.n,
            self.alphas,
            self.rho * self.block_matrix,
            self.pure,
            self.hubs,
            self.teams_per_node,
            self.team_size,
        )

    @property
    def expected_edges(self) -> float:
        """The expected number of edges in the graph."""
        return self.n * self.mean_degree / 2

    @property
    def edges_to_draw(self) -> float:
        """As `expected_edges`, but a pair counts once for each team that it shares."""
        return expected.edges_to_draw(self.n, self.mean_degree, self.teams_per_node, self.team_size)

    @property
    def next_seed(self) -> int:
        """The seed of a new draw."""
        return (self.seed + 1) % (int(CONTROLS["seed"].high) + 1)

    def draw(self) -> Sample:
        """The graph that these settings describe."""
        return simulate(
            n=self.n,
            k=self.k,
            rho=self.rho,
            alpha=self.alphas,
            block=self.block_matrix,
            pure=self.pure,
            seed=self.seed,
            hubs=self.hubs,
            teams_per_node=self.teams_per_node,
            team_size=self.team_size,
        )

    def check_enough_nodes(self) -> None:
        """Raise InputError unless each community can have a node, and its planted ones."""
        if self.k * max(self.pure, 1) > self.n:
            raise InputError(
                f"n={self.n:,} is too few nodes for k={self.k} with pure={self.pure:,} planted in "
                "each community. Raise n, or lower K or the planted pure nodes."
            )

    def check_limits(self) -> None:
        """Raise InputError for values that the model allows one by one, but not together."""
        self.check_enough_nodes()
        n, k = self.n, self.k
        if n * k > MAX_MEMBERSHIPS:
            raise InputError(f"n={n:,} times k={k} is above the limit of {MAX_MEMBERSHIPS:,}.")
        if self.teams_per_node or n * n > MAX_EDGES:  # a study checks up to millions of points
            check_edges(self.edges_to_draw, n, self.rho, self.teams_per_node)

    def to_query(self) -> dict[str, str]:
        """URL parameters: the main ones always, and the others where they are not the default."""
        always = {"seed", "method"} | {name for name in CONTROLS if CONTROLS[name].main}
        return {
            name: written(getattr(self, name))
            for name in CONTROLS
            if name in always or getattr(self, name) != getattr(DEFAULTS, name)
        }


CONTROLS: dict[str, Control] = {
    row.name: replace(row.metadata["control"], name=row.name, default=row.default)
    for row in fields(Settings)
}
DEFAULTS = Settings()


def from_values(values: Mapping[str, Any]) -> Settings:
    """Settings from values by name. Without `k`, a matrix for `block` or else `sizes` sets it."""
    settings = Settings(**values)
    if "k" not in values and settings.block not in SHAPES:
        return replace(settings, k=settings.block.count("~") + 1)
    if "k" not in values and settings.sizes != EQUAL:
        return replace(settings, k=settings.sizes.count("_") + 1)
    return settings


def from_query(query: Mapping[str, str]) -> tuple[Settings, list[str]]:
    """The settings in a URL, and a message for each bad value, which takes its default."""
    values, problems = {}, []
    for name, control in CONTROLS.items():
        try:
            if name in query:
                values[name] = control.parsed(name, query[name])
        except InputError as error:
            problems.append(f"{error} Using {written(control.default)}.")
    return from_values(values), problems
