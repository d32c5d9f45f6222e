"""The mixed-membership stochastic block model (MMSB): its parameters, and draws from it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from geonmf._support.arrays import Floats, Indices
from geonmf._support.blas import serial_blas
from geonmf.errors import InputError, real_number, whole_number
from geonmf.graph.graph import Graph
from geonmf.graph.noise_free import NoiseFree
from geonmf.model.dirichlet import dirichlet_by_moments, draw_memberships
from geonmf.model.expected import edges_to_draw, mean_degree
from geonmf.model.sampler import draw_edges, frozen, with_factors
from geonmf.model.teams import draw_teams, team_rates

MAX_NODES = 50_000_000
MAX_EDGES = 500_000_000
MAX_COMMUNITIES = 500
MAX_MEMBERSHIPS = 500_000_000
MAX_HUBS = 3
MAX_TEAMS_PER_NODE = 1000
MAX_TEAM_SIZE = 100


@dataclass(frozen=True, eq=False, repr=False)
class Sample:
    """One simulated graph with the truth behind it, as `simulate` returns it.

    Attributes
    ----------
    adjacency : (n, n) sparse array
        A: symmetric, 0 or 1, with an empty diagonal.
    memberships : (n, K) array
        Θ. Its first `pure` × K rows are the planted pure nodes.
    block : (K, K) array
        B, whose largest entry is 1. With teams, B and ρ are those that the teams imply.
    rho : float
        The density ρ.
    alpha : (K,) array
        The Dirichlet parameter α. For a Θ of your own, the α with its mean and variance.
    pure, seed, hubs
        As given to `simulate`.
    degree_factors : (n,) array or None
        s, if there are hubs.
    team_counts : (n, K) array or None
        How many teams of each community each node is in, if there are teams.
    own_memberships : bool
        Whether Θ was given, not drawn.

    Examples
    --------
    >>> import geonmf
    >>> sample = geonmf.simulate(100, k=2)
    >>> sample.memberships[:2].tolist()
    [[1.0, 0.0], [0.0, 1.0]]
    >>> sample.noise_free()
    NoiseFree(100 nodes, rank 2)
    """

    adjacency: csr_array
    memberships: Floats
    block: Floats
    rho: float
    alpha: Floats
    pure: int
    seed: int
    hubs: float = 0.0
    degree_factors: Floats | None = None
    team_counts: Indices | None = None
    own_memberships: bool = False

    def as_graph(self) -> Graph:
        """The graph alone, with nothing of the truth."""
        return Graph(self.adjacency, range(len(self.memberships)))

    def noise_free(self) -> NoiseFree:
        """P = ρΘBΘᵀ with its diagonal, in a form that shows a method nothing of Θ.

        With hubs, entry (i, j) is multiplied by s_i s_j. It is not capped at 1, which would raise
        the rank above K.
        """
        weights = with_factors(self.memberships, self.degree_factors)
        return NoiseFree.from_factors(weights, self.rho * self.block)

    def __repr__(self) -> str:
        n, k = self.memberships.shape
        return f"Sample({n:,} nodes, {self.adjacency.nnz // 2:,} edges, K={k}, ρ={self.rho:g})"


def simulate(
    n: int | None = None,
    k: int | None = None,
    rho: float = 0.3,
    alpha: ArrayLike = 0.3,
    block: ArrayLike | None = None,
    pure: int = 1,
    seed: int = 0,
    *,
    hubs: float = 0,
    teams_per_node: float = 0,
    team_size: int = 4,
    memberships: ArrayLike | None = None,
) -> Sample:
    """Draw a graph from the mixed-membership stochastic block model.

    Each node gets a row θ_i ~ Dirichlet(α). Each pair i < j is then joined, independently, with
    probability ρ θ_i B θ_jᵀ. The draw is exact, and takes time in proportion to nodes plus edges.

    Parameters
    ----------
    n, k : int, default 2000 and 3
        The numbers of nodes and of communities.
    rho : float
        The density ρ, above 0 and at most 1.
    alpha : float or (K,) array
        One α_k for all communities (not their sum α₀), or one for each.
    block : (K, K) array, default the identity
        B: symmetric, from 0 to 1. If its largest entry is below 1, that factor moves into ρ.
    pure : int
        How many pure nodes to plant in each community.
    seed : int
        The same seed gives the same graph. Θ depends only on it, `n`, `alpha` and `pure`.
    hubs : float
        The standard deviation of log s, where the degree factors s are lognormal with mean 1. The
        probability becomes min(1, s_i s_j ρ θ_i B θ_jᵀ).
    teams_per_node : float
        Above 0, the graph is the cliques of n × `teams_per_node` / `team_size` teams, and `rho`
        and `block` are not used. A team picks a community a in proportion to Σ_i s_i θ_ia, and
        draws its members in proportion to s_i θ_ia.
    team_size : int
        Members drawn for each team. A node that is drawn twice counts once.
    memberships : (n, K) array, optional
        A Θ of your own, whose rows sum to 1. It sets n and K; `alpha` and `pure` are not used.

    Returns
    -------
    Sample

    Raises
    ------
    InputError
        For a bad parameter, or a graph that is past the limits or too large for the memory.

    Examples
    --------
    >>> import geonmf
    >>> geonmf.simulate(500, k=3, rho=0.2)
    Sample(500 nodes, 8,284 edges, K=3, ρ=0.2)
    >>> geonmf.simulate(500, hubs=0.8, teams_per_node=6).team_counts.shape
    (500, 3)
    >>> geonmf.simulate(rho=1, memberships=[[1, 0], [1, 0], [0, 1]]).adjacency.toarray()
    array([[0., 1., 0.],
           [1., 0., 0.],
           [0., 0., 0.]])

    References
    ----------
    Airoldi, Blei, Fienberg and Xing, "Mixed Membership Stochastic Blockmodels", JMLR 2008.
    """
    own = None if memberships is None else _checked_memberships(memberships, n, k)
    if own is not None:
        (n, k), alpha, pure = own.shape, dirichlet_by_moments(own), 0
    n = whole_number("n", 2000 if n is None else n, 1, MAX_NODES)
    k = whole_number("k", 3 if k is None else k, 1, min(n, MAX_COMMUNITIES, MAX_MEMBERSHIPS // n))
    rho = real_number("rho", rho, 0, 1, above=True)
    pure = whole_number("pure", pure, 0, n // k)
    seed = whole_number("seed", seed, 0)
    hubs = real_number("hubs", hubs, 0, MAX_HUBS)
    teams_per_node = real_number("teams_per_node", teams_per_node, 0, MAX_TEAMS_PER_NODE)
    team_size = whole_number("team_size", team_size, 2, MAX_TEAM_SIZE)
    alpha, block = _checked_alpha(alpha, k), checked_block(block, k)
    rho, block = rho * float(block.max()), block / block.max()

    degree = mean_degree(n, alpha, rho * block, pure, hubs, teams_per_node, team_size)
    edges = edges_to_draw(n, degree, teams_per_node, team_size)
    check_edges(edges, n, rho, teams_per_node)

    membership_stream, edge_stream, hub_stream = np.random.default_rng(seed).spawn(3)
    factors = counts = None
    try:
        theta = draw_memberships(n, alpha, membership_stream) if own is None else own
        theta[: pure * k] = np.tile(np.eye(k), (pure, 1))
        if hubs:
            factors = frozen(hub_stream).lognormal(-(hubs**2) / 2, hubs, n)
        if teams_per_node:
            weights, teams = (
                with_factors(theta, factors),
                max(1, round(n * teams_per_node / team_size)),
            )
            adjacency, counts = draw_teams(weights, teams, team_size, frozen(edge_stream))
            rates = team_rates(weights.sum(axis=0), teams, team_size)
            rho, block = min(1.0, float(rates.max())), rates / rates.max()
        else:
            with serial_blas:
                adjacency = draw_edges(theta, rho * block, edge_stream, factors)
    except MemoryError:
        raise InputError(
            f"There is not enough memory for n={n:,}, k={k} and {edges:,.0f} edges."
        ) from None
    return Sample(
        adjacency, theta, block, rho, alpha, pure, seed, hubs, factors, counts, own is not None
    )


def check_edges(edges: float, n: int, rho: float, teams_per_node: float) -> None:
    """Raise InputError past the limit on edges. The other arguments are for the message."""
    if edges > MAX_EDGES:
        cause = f"teams_per_node={teams_per_node:g}" if teams_per_node else f"rho={rho:g}"
        raise InputError(
            f"n={n:,} and {cause} give {edges:,.0f} edges; the limit is {MAX_EDGES:,}."
        )


def _checked_memberships(memberships: ArrayLike, n: int | None, k: int | None) -> Floats:
    try:
        theta = np.array(memberships, dtype=float, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"memberships must be a table of numbers: {error}.") from None
    if theta.ndim != 2 or not theta.size:
        raise InputError(f"memberships must be an n × K table, not of shape {theta.shape}.")
    if n not in (None, len(theta)) or k not in (None, theta.shape[1]):
        raise InputError(f"memberships has shape {theta.shape}, so leave out n={n} and k={k}.")
    sums = theta.sum(axis=1)
    valid = (theta >= 0).all(axis=1) & (abs(sums - 1) < 0.02)  # allows for rounded shares
    if not valid.all():
        row = valid.argmin()
        raise InputError(
            "Each row of memberships must be shares of at least 0 that sum to 1, but "
            f"row {row} is {str(theta[row].tolist())[:60]}."
        )
    return theta / sums[:, None]


def _checked_alpha(alpha: ArrayLike, k: int) -> Floats:
    values = np.asarray(alpha, dtype=object)
    if values.shape not in ((), (k,)):
        raise InputError(f"alpha must be one number or k={k} numbers, not {alpha!r}.")
    checked = [real_number("alpha", value, 0, 1e12, above=True) for value in values.ravel()]
    return np.broadcast_to(checked, k).copy()


def checked_block(block: ArrayLike | None, k: int) -> Floats:
    """B as a K × K array, or an InputError that says what is wrong with it."""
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
