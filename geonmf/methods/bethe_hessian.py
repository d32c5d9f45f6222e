"""Which eigenvalues of a graph stand above its noise, and where they fall off a cliff.

The matrix is r D'^(−1/2) A D'^(−1/2), with r² = Σd²/Σd − 1 and D' = D + (r² − 1) I. On this scale
the noise of a sparse graph ends at 1, whatever its hubs, and each eigenvalue past ±1 is a negative
one of the Bethe Hessian D' ∓ rA (Saade, Krzakala and Zdeborová, 2014). Weights should be those of
`normalize_weights`.
"""

import numpy as np

from geonmf._support.arrays import Floats
from geonmf.graph.graph import Graph
from geonmf.methods.partitions import indicators

SLOPE = 8  # a drop is judged against this many following drops together
RESOLUTION = 0.005  # smaller drops are within the eigensolver's error
CLEAR_CLIFF = 4  # the height of a cliff that counts even if more structure follows it
MAX_DENSITY = 0.75  # past this, missing edges are too rare for the noise to keep falling with them


def bethe_scale(graph: Graph) -> Floats:
    """√(r / D'), by which A is multiplied on both sides. Isolated nodes get 0.

    In a two-mode graph a walk alternates between the sides, so r² is their geometric mean.
    """
    degrees = graph.degrees
    sides = [degrees] if graph.sides is None else [degrees[graph.sides == side] for side in (0, 1)]
    branching = [max(each @ each / each.sum() - 1, 1) for each in sides]
    r_squared = np.exp(np.log(branching).mean())
    return r_squared**0.25 / np.sqrt(np.where(degrees > 0, degrees + r_squared - 1, np.inf))


def strengths(graph: Graph, values: Floats, vectors: Floats) -> Floats:
    """The magnitudes of these eigenpairs of the scaled matrix, largest first.

    Noise with these degrees would join i and j d_i d_j / Σd times, but a graph has no self-loops
    and no second edge between two hubs. Their absence is no sign of a community, so what they
    would add to each eigenvalue is put back.
    """
    degrees, rows = graph.degrees, vectors * bethe_scale(graph)[:, None]
    total, matrix = degrees.sum(), np.diag(values)
    if graph.sides is None:
        matrix = matrix + rows.T * np.minimum(degrees**2 / total, 1) @ rows
    if graph.sides is None and degrees.max() ** 2 > total:
        levels, level = np.unique(degrees.round(), return_inverse=True)
        sums = indicators(level).T @ rows
        matrix += sums.T @ np.maximum(np.outer(levels, levels) / total - 1, 0) @ sums
    return -np.sort(-np.abs(np.linalg.eigvalsh(matrix)))


def eigenpairs_within(graph: Graph, memberships: Floats) -> tuple[Floats, Floats]:
    """The K eigenpairs of the scaled matrix that n × K memberships account for, largest first.

    They are Rayleigh–Ritz pairs, so no value is farther from zero than the true one.
    """
    scale = bethe_scale(graph)[:, None]
    columns = scale * graph.degrees[:, None] * memberships
    if graph.sides is not None:  # an eigenvector has half its length on each side
        for side in (graph.sides == 0, graph.sides == 1):
            columns[side] /= np.linalg.norm(columns[side], axis=0) + 1e-300
    lengths, axes = np.linalg.eigh(columns.T @ columns)
    basis = columns @ (axes / np.sqrt(np.maximum(lengths, 1e-10 * lengths.max())))
    values, rotation = np.linalg.eigh((scale * basis).T @ graph.multiply(scale * basis))
    return values[::-1], basis @ rotation[:, ::-1]


def noise_threshold(graph: Graph) -> float:
    """The edge of the noise, √(1 − density), raised to the 99% point of its Tracy–Widom law."""
    linked = graph.degrees > 0
    n = np.count_nonzero(linked)
    pairs = n * (n - 1) if graph.sides is None else 2 * np.bincount(graph.sides[linked]).prod()
    density = min(graph.degrees.sum() / pairs, MAX_DENSITY)
    return float(np.sqrt(1 - density) * (1 + n ** (-2 / 3)))


def count_above_noise(graph: Graph, values: Floats, vectors: Floats) -> int:
    """How many of these eigenpairs noise with the same degrees could not give."""
    return int(np.count_nonzero(strengths(graph, values, vectors) > noise_threshold(graph)))


def cliff_heights(values: Floats) -> Floats:
    """For falling eigenvalues, each drop over the SLOPE drops after it, as in Onatski (2010).

    Where fewer drops follow, their mean stands for the rest. The last two values get 0.
    """
    after = np.arange(1, len(values) - 1)
    last = np.minimum(after + SLOPE, len(values) - 1)
    slopes = (values[after] - values[last]) * SLOPE / (last - after)
    heights = np.zeros(len(values))
    heights[after - 1] = (values[after - 1] - values[after]) / np.maximum(slopes, RESOLUTION)
    return heights
