"""The report of a fit to someone's own network, for a reader who has not seen the app."""

from collections.abc import Sequence
from statistics import mean

import numpy as np

from geonmf._support.arrays import Indices
from geonmf._support.words import counted
from geonmf.charts.gallery import CHARTS, project_view
from geonmf.charts.palette import colour
from geonmf.charts.splits import splits_chart
from geonmf.errors import FitError, InputError
from geonmf.evaluate.agreement import agreement
from geonmf.evaluate.attributes import names_within_side
from geonmf.evaluate.choose_k import Choice
from geonmf.evaluate.held_out import Prediction, predict_held_out
from geonmf.evaluate.members import SMALL_SHARE, bridges, close_seconds, leaders
from geonmf.evaluate.profiles import explained, profiles
from geonmf.evaluate.splits import Level
from geonmf.files.project import Project
from geonmf.methods import METHODS
from geonmf.report.document import SETTINGS, Frame, Sections, TextTable, document
from geonmf.report.recipe import as_python
from geonmf.report.simulation import method_fact
from geonmf.run.twins import TWINS, Twins, twin_settings

TITLES = {
    "network": "The network: a larger dot has more edges",
    "simplex": "The simplex: the nearer a corner, the larger that share",
    "flows": "Edges between the communities' members, as observed",
    "block": "How readily pure nodes link: not the traffic",
    "memberships": "Memberships: a bar for each node",
}
MAX_CORNERS = 12  # a simplex with more shows little
NAMED = 5  # nodes listed for each community
TRAITS = 4
SHARES = 3  # listed for each node
MAX_LISTED_NODES = 100_000


def project_report(
    project: Project,
    remarks: Sequence[str] = (),
    *,
    prediction: Prediction | FitError | None = None,
    twins: Twins | None = None,
    levels: Sequence[Level] = (),
    choice: Choice | None = None,
) -> bytes:
    """One HTML file, which opens offline: communities, charts, checks, nodes and the Python.

    Parameters
    ----------
    project : Project
    remarks : sequence of str
        Sentences for the top of the page.
    prediction, twins : optional
        The checks of trust, if they have been made already. Otherwise they are made here.
    levels : sequence of Level, optional
        From `split_levels`, to add the picture of how communities split.
    choice : Choice, optional
        From `choose_k`, to mark the suggested K in that picture.

    Returns
    -------
    bytes

    Examples
    --------
    >>> import geonmf, networkx
    >>> graph = networkx.karate_club_graph()
    >>> project = geonmf.Project(graph, geonmf.fit(graph, 2, "spacl"), title="Karate club")
    >>> b"<h1>Karate club</h1>" in geonmf.project_report(project)
    True
    """
    graph, fit, view = project.graph, project.fit, project_view(project)
    kinds = [kind for kind in TITLES if kind != "simplex" or fit.k <= MAX_CORNERS]
    charts = {TITLES[kind]: CHARTS[kind](view, graph) for kind in kinds}
    if levels:
        charts["How the communities split as K rises"] = splits_chart(levels, choice, view)
    sections: Sections = {}
    if fit.k > 1:
        sections["Can I trust this?"] = _checks(project, prediction, twins or Twins())
    if scores := _scores(project):
        sections["Against what is known of the nodes"] = scores
    sections["Nodes"] = _nodes(project)
    sections["To repeat it in Python"] = as_python(project)
    method = method_fact(fit.method) if fit.method in METHODS else fit.method
    sections[SETTINGS] = {"Method": method, "K": fit.k, "Seed": project.seed}
    summary = (
        f"{graph.size_in_words}, {counted(fit.k, 'community', 'communities')}. The communities "
        "were found from the edges alone, and a node can have a share in several."
    )
    return document(
        project.title or "A network's communities",
        sections,
        [Frame(" ".join([summary, *remarks]), charts)],
        list(dict.fromkeys([*graph.notes, *fit.notes])),
        first={"The communities": _communities(project)},
    )


def _communities(project: Project) -> TextTable:
    graph, fit = project.graph, project.fit
    found = profiles(fit, graph, project.labels)
    names = [
        heading if name else f"{heading}\n({profile.suggested_name}?)"
        for name, heading, profile in zip(
            project.names, project.community_names, found, strict=True
        )
    ]
    columns = {"Community": names, "Size": [f"{profile.size:.0%}" for profile in found]}
    labels = names_within_side(graph, project.label)
    for side in [None] if graph.sides is None else [0, 1]:
        heading = "Leading members" if side is None else f"Leaders: {graph.side_names[side]} side"
        ranked = leaders(fit, graph.degrees, NAMED, side=side)
        columns[heading] = [_listed(labels, rows) for rows in ranked]
    if any(profile.traits for profile in found):
        columns["What sets it apart"] = ["\n".join(map(str, x.traits[:TRAITS])) for x in found]
    caption = "A node is a member of the community in which its share is largest. Leading members "
    caption += "have many edges, and a large share there."
    if not all(project.names):
        caption += " A name with a question mark is only a suggestion."
    if len(rows := bridges(fit, graph.degrees, NAMED)):
        caption += f" The nodes that bridge communities most are {_listed(project.labels, rows)}."
    cells = list(zip(*columns.values(), strict=True))
    return TextTable(caption, list(columns), cells, list(map(colour, project.colours)))


def _listed(labels: Sequence[str], rows: Indices) -> str:
    names = [labels[row] for row in rows]
    return ("; " if any("," in name for name in names) else ", ").join(names)


def _scores(project: Project) -> dict[str, str]:
    facts = {}
    if (groups := project.groups) is not None:
        scores = agreement(project.fit.memberships, groups.memberships, groups.known)
        facts = {
            "Known groups": " ".join([f"{counted(len(groups.names), 'group')}.", *groups.notes]),
            "In the right group": f"{scores.same_main:.0%}, with each community paired with one",
            "Error against the groups": f"{scores.error:.3f}, where 0 is perfect and guessing "
            f"scores {scores.guessing:.3f}",
            "Rank correlation": f"{scores.rank_correlation:.2f}",
        }
    for column, share in explained(project.fit, project.graph).items():
        facts[f"Column “{column}”"] = f"the communities explain {share:.0%} of its variation"
    return facts


def _nodes(project: Project) -> TextTable:
    graph, fit, names = project.graph, project.fit, project.community_names
    rows = np.argsort(-graph.degrees, kind="stable")[:MAX_LISTED_NODES]
    largest = np.argsort(-fit.memberships[rows], axis=1, kind="stable")[:, :SHARES]
    shares = np.take_along_axis(fit.memberships[rows], largest, axis=1).tolist()
    mains = [
        names[main] if second < 0 else f"unclear: {names[main]} or {names[second]}"
        for main, second in zip(largest[:, 0], close_seconds(fit)[rows], strict=True)
    ]
    columns = {"Node": [project.labels[row] for row in rows]}
    if project.label is not None:
        columns["Id"] = [str(graph.nodes[row]) for row in rows]
    if graph.sides is not None:
        columns["Side"] = [graph.side_names[side] for side in graph.sides[rows]]
    columns[project.degree_heading.capitalize()] = [f"{x:,.10g}" for x in graph.degrees[rows]]
    columns["Main community"] = mains
    columns["Largest shares"] = [
        ", ".join(f"{x:.0%} {names[a]}" for a, x in zip(*pair, strict=True) if x >= SMALL_SHARE)
        for pair in zip(largest.tolist(), shares, strict=True)
    ]
    for row in np.flatnonzero(fit.unplaced[rows]):
        mains[row], columns["Largest shares"][row] = "none reaches it", ""
    caption = "The best connected come first."
    if len(rows) < len(graph.nodes):
        caption = f"Only the {len(rows):,} best connected of {len(graph.nodes):,} are listed."
    return TextTable(
        caption, list(columns), list(zip(*columns.values(), strict=True)), searchable=True
    )


def _checks(
    project: Project, prediction: Prediction | FitError | None, twins: Twins
) -> dict[str, str]:
    graph, fit = project.graph, project.fit
    try:
        prediction = prediction or predict_held_out(graph, fit.k, fit.method, project.seed)
        verdict = prediction.verdict if isinstance(prediction, Prediction) else str(prediction)
    except (FitError, InputError) as error:
        verdict = f"Not measured. {error}"
    try:
        settings = twin_settings(fit, graph)
        while len(twins.guesses) < TWINS:
            twins = twins.with_another(settings)
        words = twins.warnings
        if twins.errors:
            words = [f"{twins.span} 0 is perfect; guessing gets {mean(twins.guesses):.3f}.", *words]
    except InputError as error:
        words = [f"Not measured. {error}"]
    return {
        "Does it predict edges that it has not seen?": verdict,
        "Its error on twins, which are graphs drawn from the fitted model": " ".join(words),
    }
