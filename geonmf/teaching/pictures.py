"""The picture and the numbers on each card of the walk through GeoNMF."""

from dataclasses import replace

import numpy as np

from geonmf.charts.cloud import (
    axis_tips,
    group_cloud,
    length_cloud,
    on_simplex,
    simplex_cloud,
    stars,
)
from geonmf.charts.plots import matrix_chart, membership_strips
from geonmf.charts.projection import segments
from geonmf.charts.spectrum import spectrum_chart
from geonmf.charts.view import node_order, sampled_rows, view_of
from geonmf.methods.geonmf import USABLE
from geonmf.methods.geonmf_split import cluster_radius, cover, split_nodes
from geonmf.run.spectrum import Spectrum, spectrum
from geonmf.teaching.exhibit import Exhibit, Reading
from geonmf.teaching.walk import Walk

NEARLY_PURE = 0.9
MATRIX_NODES = 120
ERROR_LINES = 300
HALF = "Half of the nodes are drawn; the other half goes through the same step. "


def memberships(walk: Walk) -> Exhibit:
    truth = walk.sample.memberships
    cloud = replace(walk.cloud(), mixtures=truth)
    chart = simplex_cloud(cloud, on_simplex(truth), "The true memberships on the simplex")
    share = float(np.mean(truth.max(axis=1) >= NEARLY_PURE))
    return Exhibit(
        {"The true memberships Θ · a dot for each node": chart},
        {"pure": Reading(f"Nodes at least {NEARLY_PURE:.0%} in one community", share, ".0%")},
    )


def matrices(walk: Walk, sorted_share: float) -> Exhibit:
    sample, rows = walk.sample, sampled_rows(walk.settings.n, MATRIX_NODES)
    shuffled = np.random.default_rng(0).permutation(len(rows))
    in_order = node_order(sample.memberships[rows]).argsort()
    rows = rows[np.argsort((1 - sorted_share) * shuffled + sorted_share * in_order)]
    truth = sample.memberships[rows]
    chances = matrix_chart(
        sample.rho * truth @ sample.block @ truth.T, (0, sample.rho), "The matrix P"
    )
    edges = matrix_chart(
        sample.adjacency[rows][:, rows].toarray(), (0, 1), "The adjacency matrix A"
    )
    roles = ("given", "not used") if walk.settings.noise_free else ("hidden", "given")
    return Exhibit(
        {
            "Memberships Θ · hidden": membership_strips(truth),
            f"Chances P · {roles[0]}": chances,
            f"Edges A · {roles[1]}": edges,
        },
        {"edges": Reading("Edges in the whole graph", sample.adjacency.nnz // 2, ",.0f")},
        f"{len(rows)} of the {walk.settings.n:,} nodes, in the same order in all three pictures."
        + " Noise-free is on, so GeoNMF is given P in place of A." * walk.settings.noise_free,
    )


def eigenvalues(walk: Walk) -> Exhibit:
    settings, sample = walk.settings, walk.sample
    if walk.split:
        rows = split_nodes(settings.n, np.random.default_rng(settings.seed))[1]
        factors, counts = sample.degree_factors, sample.team_counts
        sample = replace(
            sample,
            adjacency=sample.adjacency[rows][:, rows],
            memberships=sample.memberships[rows],
            degree_factors=None if factors is None else factors[rows],
            team_counts=None if counts is None else counts[rows],
        )
    if "spectrum" not in walk.memory:
        walk.memory["spectrum"] = spectrum(settings, sample)
    found: Spectrum = walk.memory["spectrum"]
    matrix = ("P" if settings.noise_free else "A") + " within one half" * walk.split
    charts = {f"The largest eigenvalues of {matrix}": spectrum_chart(found)}
    if settings.noise_free:
        return Exhibit(charts, remark=f"Noise-free is on, so there is no band. {found.summary}")
    ratio = Reading("Signal ÷ noise", found.signal_to_noise, ".1f")
    return Exhibit(charts, {"clear": clear_of_noise(found), "ratio": ratio}, found.summary)


def clear_of_noise(found: Spectrum) -> Reading:
    return Reading("Eigenvalues above the noise", found.clear, ".0f")


def embedding(walk: Walk) -> Exhibit:
    part = walk.parts[0]
    cloud, after = walk.cloud(part.rows), walk.facing(part)
    before = after * np.sqrt(part.degrees)[:, None]
    # Lemma 4.1: a pure node's squared length is K over the number of nodes that were decomposed.
    radius = np.sqrt(walk.settings.k / len(part.rows))
    unusual = walk.settings.cross > 0 or walk.settings.imbalance > 1
    return Exhibit(
        {
            "Before dividing by √degree": length_cloud(cloud, before / np.sqrt(walk.sample.rho), 1),
            "After: the embedding X": length_cloud(cloud, after / radius, 1),
        },
        remark=HALF
        * walk.split
        + "Distance from the centre is a row's length, and direction shows which community it "
        "leans to. The circle is where theory puts the strongest community's pure nodes."
        + " It assumes equal sizes and no links between communities, unlike here."
        * unusual,
    )


def candidates(walk: Walk) -> Exhibit:
    part, corners = walk.parts[0], walk.corners()
    rows = walk.facing(part) / np.linalg.norm(part.embedding, axis=1).max()
    cloud = walk.cloud(part.rows, also=part.rows[corners.pure_nodes])
    purity = cloud.mixtures[corners.candidates].max(axis=1).mean()
    chart = length_cloud(cloud, rows, 1 - corners.slack, corners.candidates)
    return Exhibit(
        {"The embedding X · candidates lie outside the circle": chart},
        {
            "count": Reading("Candidates", len(corners.candidates), ",.0f"),
            "purity": Reading("Their average purity", purity, ".0%"),
        },
        HALF * walk.split + "Purity is a node's largest true share, which GeoNMF cannot see.",
    )


def groups(walk: Walk) -> Exhibit:
    part, corners = walk.parts[0], walk.corners()
    cloud = walk.cloud(part.rows, also=part.rows[corners.pure_nodes])
    rows = walk.facing(part) / (longest := np.linalg.norm(part.embedding, axis=1).max())
    tips = axis_tips(cloud.k)
    members = [corners.candidates[corners.groups == group] for group in np.unique(corners.groups)]
    readings = {"groups": Reading("Groups", len(members), ".0f")}
    balls = None
    if walk.split:
        radius = cluster_radius(part, corners.candidates)
        readings["radius"] = Reading("τ", radius, ".3g")
        if cloud.k <= 4:  # with more corners, the flat view would make the balls overlap
            centres = cover(rows[corners.candidates], radius / longest, walk.k)
            balls = (centres @ tips, radius / longest * np.linalg.norm(tips, 2))
    if corners.condition < np.inf:
        readings["condition"] = Reading("Condition number", corners.condition, ".2f")
    if corners.condition <= USABLE:
        remark = "A condition number near 1 means that the stars are well apart and equally long."
    else:
        remark = f"These are not {walk.k} separate corners: a community has no group of its own."
    title = "Groups by a cover of radius τ" if walk.split else "Groups by k-means"
    chart = group_cloud(cloud, rows @ tips, members, corners.pure_nodes, balls)
    return Exhibit({f"{title} · a star for each": chart}, readings, HALF * walk.split + remark)


def basis(walk: Walk, progress: float) -> Exhibit:
    view = view_of(walk.run)
    fit, start = view.fit, np.empty((len(walk.truth), 2))
    for part in walk.parts:
        # The first eigenvector says little more than the degrees, so look along it if K allows.
        seen = part.embedding[:, [1, 2] if fit.k > 2 else [1, 0]]
        start[part.rows] = 0.8 * seen / np.linalg.norm(seen, axis=1).max()
    coordinates = np.zeros(walk.truth.shape)
    coordinates[:, view.slots] = fit.coordinates
    stages = [start, on_simplex(coordinates), on_simplex(view.estimate)]
    points = sum(max(0, 1 - abs(progress - at)) * stage for at, stage in enumerate(stages))
    chart = simplex_cloud(
        walk.cloud(also=fit.pure_nodes),
        np.asarray(points),
        "The nodes on their way from the embedding to the simplex",
        [stars(np.asarray(points)[fit.pure_nodes])],
    )
    title = (
        "In the basis of the eigenvectors · two of the columns of X",
        "In the basis of the stars · a node outside has a negative share",
        "Clipped · the estimate Θ̂",
    )
    estimated, true = (
        ", ".join(f"{strength:.2f}" for strength in np.diag(block))
        for block in (fit.block, walk.sample.block)
    )
    return Exhibit(
        {title[round(progress)]: chart},
        {"rho": Reading("ρ̂", fit.rho, ".3g"), "true": Reading("True ρ", walk.sample.rho, ".3g")},
        f"The diagonal of B̂ is {estimated}; the true one is {true}."
        + " The stars were picked for their length, luck included, which pushes ρ̂ up."
        * (fit.rho > 1.05 * walk.sample.rho and not walk.settings.noise_free),
    )


def verdict(walk: Walk) -> Exhibit:
    view, cloud = view_of(walk.run), walk.cloud()
    true, estimated = on_simplex(walk.truth), on_simplex(view.estimate)
    few = np.union1d(cloud.drawn[sampled_rows(len(cloud.drawn), ERROR_LINES)], walk.picked[:300])
    misses = segments(true[few], estimated[few], line={"width": 1}, opacity=0.6)
    chart = simplex_cloud(
        replace(cloud, drawn=few), estimated, "Each node's estimate, joined to its truth", [misses]
    )
    remark = "This is with your own ε₀, so it is not the Playground's result."
    return Exhibit(
        {"Each dot is an estimate · its line ends at the truth": chart},
        remark="" if walk.slack is None else remark,
    )
