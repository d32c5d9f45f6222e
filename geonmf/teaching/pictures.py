"""The picture and the numbers on each card of Step by step."""

from dataclasses import replace

import numpy as np

from geonmf.charts.nodes import (
    axis_tips,
    cluster_plot,
    length_plot,
    on_simplex,
    simplex_plot,
    stars,
)
from geonmf.charts.plots import matrix_chart, membership_strips
from geonmf.charts.projection import segments
from geonmf.charts.spectrum import spectrum_chart
from geonmf.charts.view import node_order, sampled_rows, view_of
from geonmf.methods.geonmf import MAX_CONDITION, refit_rates
from geonmf.methods.geonmf_split import cluster_radius, cover, split_nodes
from geonmf.run.spectrum import Spectrum, spectrum
from geonmf.settings import Settings
from geonmf.teaching.advice import signal_in_use
from geonmf.teaching.exhibit import Exhibit, Reading
from geonmf.teaching.stages import Stages

NEARLY_PURE = 0.9
MATRIX_NODES = 120
ERROR_LINES = 300
HALF = "Half of the nodes are drawn; the other half goes through the same step. "


def memberships(stages: Stages) -> Exhibit:
    """Step 1: the true Θ on the simplex."""
    truth = stages.sample.memberships
    nodes = replace(stages.nodes(), mixtures=truth)
    chart = simplex_plot(
        nodes, on_simplex(truth), "Each node is a dot on the simplex, at its true memberships."
    )
    share = float(np.mean(truth.max(axis=1) >= NEARLY_PURE))
    return Exhibit(
        {"The true memberships Θ · a dot for each node": chart},
        {"pure": Reading(f"Nodes at least {NEARLY_PURE:.0%} in one community", share, ".0%")},
    )


def matrices(stages: Stages, sorted_share: float) -> Exhibit:
    """Step 2: Θ, P and A, between shuffled (0) and sorted (1)."""
    sample, rows = stages.sample, sampled_rows(stages.settings.n, MATRIX_NODES)
    shuffled = np.random.default_rng(0).permutation(len(rows))
    in_order = node_order(sample.memberships[rows]).argsort()
    rows = rows[np.argsort((1 - sorted_share) * shuffled + sorted_share * in_order)]
    truth = sample.memberships[rows]
    expected = sample.noise_free()
    rates = (expected.vectors[rows] * expected.values) @ expected.vectors[rows].T
    chances = matrix_chart(rates.clip(0, 1), (0, sample.rho), "The chance of each edge, P.")
    edges = matrix_chart(
        sample.adjacency[rows][:, rows].toarray(),
        (0, 1),
        "The adjacency matrix A, with a mark for each edge.",
    )
    roles = ("given", "not used") if stages.settings.noise_free else ("hidden", "given")
    return Exhibit(
        {
            "Memberships Θ · hidden": membership_strips(truth),
            f"Chances P · {roles[0]}": chances,
            f"Edges A · {roles[1]}": edges,
        },
        {"edges": Reading("Edges in the whole graph", sample.adjacency.nnz // 2, ",.0f")},
        f"{len(rows)} of the {stages.settings.n:,} nodes, in the same order in all three pictures."
        + " Hubs are on, so each node's chances are scaled by a factor of its own."
        * bool(stages.settings.hubs)
        + " Teams are on, so edges come in cliques, and not from separate coins."
        * bool(stages.settings.teams_per_node)
        + " Noise-free is on, so GeoNMF is given P in place of A." * stages.settings.noise_free,
        watched=2,
    )


def eigenvalues(stages: Stages) -> Exhibit:
    """Step 3: the spectrum of the graph that is decomposed."""
    settings, sample = stages.settings, stages.sample
    if stages.split:
        rows = split_nodes(settings.n, np.random.default_rng(settings.seed))[1]
        factors, counts = sample.degree_factors, sample.team_counts
        sample = replace(
            sample,
            adjacency=sample.adjacency[rows][:, rows],
            memberships=sample.memberships[rows],
            degree_factors=None if factors is None else factors[rows],
            team_counts=None if counts is None else counts[rows],
        )
    if "spectrum" not in stages.cache:
        stages.cache["spectrum"] = spectrum(settings, sample)
    found: Spectrum = stages.cache["spectrum"]
    matrix = ("P" if settings.noise_free else "A") + " within one half" * stages.split
    charts = {f"The largest eigenvalues of {matrix}": spectrum_chart(found)}
    if settings.noise_free:
        return Exhibit(charts, remark=f"Noise-free is on, so there is no band. {found.summary}")
    readings = {"clear": clear_of_noise(found), "ratio": signal_reading(settings)}
    return Exhibit(charts, readings, found.summary)


def clear_of_noise(found: Spectrum) -> Reading:
    """The number of eigenvalues above the band, as every card and lesson names it."""
    return Reading("Eigenvalues above the noise", found.clear, ".0f")


def signal_reading(settings: Settings) -> Reading:
    """The model's |λ_K| / σ, which the Playground and a sweep's table give too."""
    return Reading("Signal ÷ noise", signal_in_use(settings), ".1f")


def embedding(stages: Stages) -> Exhibit:
    """Step 4: the rows' lengths, before and after dividing by √degree."""
    part = stages.embeddings[0]
    nodes, after = stages.nodes(part.rows), stages.aligned(part)
    before = after * np.sqrt(part.degrees)[:, None]
    # Lemma 4.1: a pure node's squared length is K over the number of nodes that were decomposed.
    radius = np.sqrt(stages.settings.k / len(part.rows))
    settings, block = stages.settings, stages.sample.block
    unusual = np.triu(block, 1).any() or np.ptp(settings.shares) > 1e-9 or settings.hubs > 0
    return Exhibit(
        {
            "Before dividing by √degree": length_plot(
                nodes, before / np.sqrt(stages.sample.rho), 1
            ),
            "After: the embedding X": length_plot(nodes, after / radius, 1),
        },
        remark=HALF
        * stages.split
        + "Distance from the centre is a row's length, and direction shows which community it "
        "leans to. The circle is where theory puts the strongest community's pure nodes."
        + " It assumes equal sizes, no hubs and no links between communities, unlike here."
        * bool(unusual),
        watched=1,
    )


def candidates(stages: Stages) -> Exhibit:
    """Step 5: the rows that pass the threshold."""
    part, corners = stages.embeddings[0], stages.corners()
    rows = stages.aligned(part) / np.linalg.norm(part.embedding, axis=1).max()
    nodes = stages.nodes(part.rows, also=part.rows[corners.pure_nodes])
    purity = nodes.mixtures[corners.candidates].max(axis=1).mean()
    chart = length_plot(nodes, rows, 1 - corners.slack, corners.candidates)
    return Exhibit(
        {"The embedding X · candidates lie outside the circle": chart},
        {
            "count": Reading("Candidates", len(corners.candidates), ",.0f"),
            "purity": Reading("Their average purity", purity, ".0%"),
        },
        HALF * stages.split + "Purity is a node's largest true share, which GeoNMF cannot see.",
    )


def groups(stages: Stages) -> Exhibit:
    """Step 6: the candidates' clusters, and the node chosen from each."""
    part, corners = stages.embeddings[0], stages.corners()
    nodes = stages.nodes(part.rows, also=part.rows[corners.pure_nodes])
    rows = stages.aligned(part) / (longest := np.linalg.norm(part.embedding, axis=1).max())
    tips = axis_tips(nodes.k)
    members = [
        corners.candidates[corners.clusters == group] for group in np.unique(corners.clusters)
    ]
    readings = {"groups": Reading("Groups", len(members), ".0f")}
    balls = None
    if stages.split:
        radius = cluster_radius(part, corners.candidates)
        readings["radius"] = Reading("τ", radius, ".3g")
        if nodes.k <= 4:  # with more corners, the flat view would make the balls overlap
            centres = cover(rows[corners.candidates], radius / longest, stages.k)
            balls = (centres @ tips, radius / longest * np.linalg.norm(tips, 2))
    if corners.condition < np.inf:
        readings["condition"] = Reading("Condition number", corners.condition, ".2f")
    if corners.condition <= MAX_CONDITION:
        remark = "A condition number near 1 means that the stars are well apart and equally long."
    else:
        remark = f"These are not {stages.k} separate corners: a community has no group of its own."
    title = "Groups by a cover of radius τ" if stages.split else "Groups by k-means"
    chart = cluster_plot(nodes, rows @ tips, members, corners.pure_nodes, balls)
    return Exhibit({f"{title} · a star for each": chart}, readings, HALF * stages.split + remark)


def basis(stages: Stages, progress: float) -> Exhibit:
    """Step 7: from the embedding (0), by the corners' basis (1), to the clipped Θ̂ (2)."""
    view = view_of(stages.paper_run)
    fit, start = view.fit, np.empty((len(stages.truth), 2))
    for part in stages.embeddings:
        # The first eigenvector says little more than the degrees, so look along it if K allows.
        seen = part.embedding[:, [1, 2] if fit.k > 2 else [1, 0]]
        start[part.rows] = 0.8 * seen / np.linalg.norm(seen, axis=1).max()
    coordinates = np.zeros(stages.truth.shape)
    coordinates[:, view.community_ids] = fit.coordinates
    positions = [start, on_simplex(coordinates), on_simplex(view.estimate)]
    points = sum(max(0, 1 - abs(progress - at)) * points for at, points in enumerate(positions))
    chart = simplex_plot(
        stages.nodes(also=fit.pure_nodes),
        np.asarray(points),
        "The nodes on their way from the embedding to the simplex.",
        [stars(np.asarray(points)[fit.pure_nodes])],
    )
    title = (
        "In the basis of the eigenvectors · two of the columns of X",
        "In the basis of the stars · a node outside has a negative share",
        "Clipped · the estimate Θ̂",
    )
    estimated, true = (
        ", ".join(f"{strength:.2f}" for strength in np.diag(block))
        for block in (fit.block, stages.sample.block)
    )
    return Exhibit(
        {title[round(progress)]: chart},
        {
            "rho": Reading("The paper's ρ̂", fit.rho, ".3g"),
            "fitted": Reading("Least squares", refit_rates(stages.network, fit).rho, ".3g"),
            "true": Reading("True ρ", stages.sample.rho, ".3g"),
        },
        f"The paper's B̂ has the diagonal {estimated}; the true one is {true}."
        + " The stars were picked for their length, luck included, which pushes its ρ̂ up."
        * (fit.rho > 1.05 * stages.sample.rho and not stages.settings.noise_free)
        + " The Playground shows the least-squares fit of ρB to the edges, given Θ̂."
        * (not stages.split),
    )


def verdict(stages: Stages) -> Exhibit:
    """Step 8: each estimate, joined to its truth."""
    view, nodes = view_of(stages.run), stages.nodes()
    true, estimated = on_simplex(stages.truth), on_simplex(view.estimate)
    few = np.union1d(nodes.drawn[sampled_rows(len(nodes.drawn), ERROR_LINES)], stages.picked[:300])
    misses = segments(true[few], estimated[few], line={"width": 1}, opacity=0.6)
    chart = simplex_plot(
        replace(nodes, drawn=few), estimated, "Each node's estimate, joined to its truth.", [misses]
    )
    return Exhibit({"Each dot is an estimate · its line ends at the truth": chart})
