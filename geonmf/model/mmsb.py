"""The mixed-membership stochastic block model (MMSB): its parameters, and draws from it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from geonmf._support.arrays import Floats
from geonmf._support.blas import serial_blas
from geonmf.errors import InputError, real_number, whole_number
from geonmf.graph.graph import Graph
from geonmf.graph.noise_free import NoiseFree
from geonmf.model.sampler import draw_edges, expected_edges

MAX_NODES = 50_000_000
MAX_EDGES = 500_000_000
MAX_COMMUNITIES = 500
MAX_MEMBERSHIPS = 500_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Sample:
    """One graph with the truth behind it. Its first `pure` × K nodes are the planted ones."""

    adjacency: csr_array  # A
    memberships: Floats  # Θ, n × K
    block: Floats  # B, whose largest entry is 1
    rho: float
    alpha: Floats  # one α_k a community
    pure: int
    seed: int

    def as_graph(self) -> Graph:
        """The graph alone, with nothing of the truth."""
        return Graph(self.adjacency, range(len(self.memberships)))

    def noise_free(self) -> NoiseFree:
        """P = ρΘBΘᵀ with its diagonal, in a form that shows a method nothing of Θ."""
        return NoiseFree.from_factors(self.memberships, self.rho * self.block)

    def __repr__(self) -> str:
        n, k = self.memberships.shape
        return f"Sample({n:,} nodes, {self.adjacency.nnz // 2:,} edges, K={k}, ρ={self.rho:g})"


def simulate(
    n: int = 2000,
    k: int = 3,
    rho: float = 0.3,
    alpha: ArrayLike = 0.3,
    block: ArrayLike | None = None,
    pure: int = 1,
    seed: int = 0,
) -> Sample:
    """Draw rows θ_i ~ Dirichlet(α), then join each pair i < j with probability ρ θ_i B θ_jᵀ.

    `alpha` is one α_k for all communities (not their sum α₀), or one for each. `block` (B) is
    symmetric with entries from 0 to 1, and defaults to the identity; if its largest entry is below
    1, the sample moves that factor into ρ. `pure` nodes are planted in every community. The
    memberships depend on neither `rho` nor `block`.
    """
    n = whole_number("n", n, 1, MAX_NODES)
    k = whole_number("k", k, 1, min(n, MAX_COMMUNITIES, MAX_MEMBERSHIPS // n))
    rho = real_number("rho", rho, 0, 1, above=True)
    pure = whole_number("pure", pure, 0, n // k)
    seed = whole_number("seed", seed, 0)
    alphas, rates = _checked_alpha(alpha, k), _checked_block(block, k)
    rho, rates = rho * float(rates.max()), rates / rates.max()

    membership_stream, edge_stream = np.random.default_rng(seed).spawn(2)
    memberships = draw_memberships(n, alphas, membership_stream)
    memberships[: pure * k] = np.tile(np.eye(k), (pure, 1))
    with serial_blas:
        if (edges := expected_edges(memberships, rho * rates)) > MAX_EDGES:
            raise InputError(
                f"n={n:,} and rho={rho:g} give {edges:,.0f} edges; the limit is {MAX_EDGES:,}."
            )
        adjacency = draw_edges(memberships, rho * rates, edge_stream)
    return Sample(adjacency, memberships, rates, rho, alphas, pure, seed)


def draw_memberships(n: int, alpha: Floats, random: np.random.Generator) -> Floats:
    """Draw n rows of Dirichlet(α) that never underflow and that move smoothly with α.

    Gamma(α) is Gamma(α + 1) · U^(1/α), taken in logarithms. Gamma(α + 1) is one try of Marsaglia
    and Tsang's method on numbers that don't depend on α; only its few rejections are drawn afresh.
    """
    shape = (n, len(alpha))
    normals, trials, powers, retries = random.spawn(4)
    normal = normals.standard_normal(shape)
    centre = alpha + 2 / 3
    cube = np.maximum(1 + normal / np.sqrt(9 * centre), 1e-100) ** 3
    bound = normal**2 / 2 + centre * (1 - cube + np.log(cube))
    rejected = -trials.standard_exponential(shape) >= bound
    gamma = centre * cube
    gamma[rejected] = retries.standard_gamma(np.broadcast_to(alpha + 1, shape)[rejected])
    logarithms = np.log(gamma) - powers.standard_exponential(shape) / np.maximum(alpha, 1e-300)
    weights = np.exp(logarithms - logarithms.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def _checked_alpha(alpha: ArrayLike, k: int) -> Floats:
    values = np.asarray(alpha, dtype=object)
    if values.shape not in ((), (k,)):
        raise InputError(f"alpha must be one number or k={k} numbers, not {alpha!r}.")
    checked = [real_number("alpha", value, 0, 1e12, above=True) for value in values.ravel()]
    return np.broadcast_to(checked, k).copy()


def _checked_block(block: ArrayLike | None, k: int) -> Floats:
    if block is None:
        return np.eye(k)
    entries = np.asarray(block, dtype=object)
    if entries.shape != (k, k):
        raise InputError(f"block must have shape ({k}, {k}), not {entries.shape}.")
    rates = np.reshape([real_number("Each entry of block", x, 0, 1) for x in entries.flat], (k, k))
    a, b = np.unravel_index(np.abs(rates - rates.T).argmax(), rates.shape)
    if abs(rates[a, b] - rates[b, a]) > 1e-9:
        raise InputError(
            f"block must be symmetric, but [{a}, {b}] is {rates[a, b]:g} "
            f"and [{b}, {a}] is {rates[b, a]:g}."
        )
    if not rates.any():
        raise InputError("block must have an entry above 0, but all are 0.")
    return (rates + rates.T) / 2
