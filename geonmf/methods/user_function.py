"""A user's function ``f(adjacency, k)`` as a method: a whole `Fit` around its n × K array."""

from collections.abc import Callable, Mapping
from inspect import signature
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from geonmf._support.arrays import Floats
from geonmf.errors import FitError
from geonmf.graph.noise_free import Network, NoiseFree
from geonmf.methods.fit_record import Fit
from geonmf.methods.rates import block_and_rho, least_squares_rates
from geonmf.methods.simplex import onto_simplex

MAX_NOISE_FREE_NODES = 4000  # P is written out in full for the function: 200 MB here


def estimate_with(
    function: Callable[..., Any],
    name: str,
    options: Mapping[str, Any],
    network: Network,
    k: int,
    random: np.random.Generator,
) -> Fit:
    """Call the function on a copy of A, and make its rows memberships.

    Rows are clipped at zero and scaled to sum to 1, and B̂ and ρ̂ are the least-squares fit given
    them; a `Fit` is taken as it is. A parameter `seed` that the caller has not fixed gets a whole
    number drawn from `random`. Whatever goes wrong in the function or its result is a FitError.
    """
    adjacency = _own_copy(network, name)
    try:
        if "seed" in signature(function).parameters.keys() - getattr(function, "keywords", ()):
            options = {"seed": int(random.integers(2**31)), **options}
        returned = function(adjacency, k, **options)
    except (Exception, SystemExit) as error:
        reason = str(error)[:300].rstrip(".")
        raise FitError(f"{name} raised {type(error).__name__}: {reason}.") from error
    array = returned.memberships if isinstance(returned, Fit) else returned
    weights = _checked_weights(array, (len(network.nodes), k), name)
    if isinstance(returned, Fit):
        return returned
    memberships, coordinates, unplaced = onto_simplex(
        weights / weights.max(), np.ones(len(weights), bool)
    )
    rates = least_squares_rates(network, memberships)
    block, rho = block_and_rho(rates, memberships.sum(axis=0), network.degrees.sum())
    pure_nodes = memberships.argmax(axis=0)
    return Fit(
        memberships=memberships,
        coordinates=coordinates,
        block=block,
        rho=rho,
        pure_nodes=pure_nodes,
        candidates=np.unique(pure_nodes),
        embedding=weights,
        eigenvalues=np.zeros(0),
        unplaced=unplaced,
    )


def _own_copy(network: Network, name: str) -> csr_array:
    if not isinstance(network, NoiseFree):
        return network.adjacency.copy()
    if (n := len(network.nodes)) > MAX_NOISE_FREE_NODES:
        raise FitError(
            f"{name} needs the noise-free P written out, which is done for up to "
            f"{MAX_NOISE_FREE_NODES:,} nodes, not {n:,}."
        )
    return csr_array(np.maximum((network.vectors * network.values) @ network.vectors.T, 0))


def _checked_weights(returned: Any, shape: tuple[int, int], name: str) -> Floats:
    wanted = f"{name} must return an array of real numbers of shape {shape}, a row for each node"
    try:
        array = np.asarray(returned.toarray() if issparse(returned) else returned)
        weights = array.astype(float, casting="same_kind")
    except (TypeError, ValueError):
        raise FitError(f"{wanted}, not {' '.join(repr(returned)[:60].split())}.") from None
    if weights.shape != shape:
        raise FitError(f"{wanted}, not one of shape {weights.shape}.")
    if bad := np.count_nonzero(~np.isfinite(weights).all(axis=1)):
        raise FitError(f"{name} returned NaN or infinity for {bad:,} of the {shape[0]:,} nodes.")
    if weights.max() <= 0:
        raise FitError(f"{name} returned no positive membership.")
    return weights
