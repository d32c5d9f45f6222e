"""Which nodes a set of eigenvectors says anything about."""

import numpy as np

from geonmf._support.arrays import Floats, Mask
from geonmf.graph.components import component_labels
from geonmf.graph.noise_free import Network, NoiseFree
from geonmf.methods.simplex import squared_norms


def reached_nodes(network: Network, vectors: Floats) -> Mask:
    """Nodes in the components where the unit eigenvectors lie. Elsewhere they hold only error."""
    linked = network.degrees > 0
    if isinstance(network, NoiseFree):
        return linked
    mass = squared_norms(vectors)
    # Labelling components costs as much as several matrix products, so look for a sign first:
    # in a stray component, a node and all of its neighbours have next to no mass.
    faint = linked & (mass < 0.01 * mass.mean())
    rows = np.flatnonzero(faint)
    if len(rows) < len(mass) / 10 and (network.adjacency[rows] @ ~faint).all():
        return linked
    labels = component_labels(network)
    return linked & (np.bincount(labels, mass)[labels] > 0.01)
