"""The report of a fit to someone's own network."""

from collections.abc import Sequence
from statistics import mean

from geonmf._support.words import counted
from geonmf.charts.gallery import CHARTS
from geonmf.charts.view import View
from geonmf.errors import FitError, InputError
from geonmf.evaluate.held_out import predict_held_out
from geonmf.evaluate.members import bridges, purest
from geonmf.graph.graph import Graph
from geonmf.methods.fit_record import Fit
from geonmf.report.document import SETTINGS, Frame, Sections, document
from geonmf.report.simulation import method_fact
from geonmf.run.twins import TWINS, Twins, twin_settings

TITLES = {
    "simplex": "The simplex",
    "network": "The network",
    "memberships": "Memberships",
    "block": "Links between communities",
}
NAMED = 5  # nodes listed for each community


def network_report(
    title: str, graph: Graph, view: View, remarks: Sequence[str] = (), seed: int = 0
) -> bytes:
    """An HTML file with the charts, the nodes worth naming, the checks, and how it was made."""
    fit = view.fit

    def listed(rows: list[int]) -> str:
        return ", ".join(str(fit.nodes[row]) for row in rows)

    members = {
        f"Purest in {view.name(slot)}": listed(rows.tolist())
        for slot, rows in zip(view.slots, purest(fit, graph.degrees, NAMED), strict=True)
    }
    members["Bridging most"] = listed(bridges(fit, graph.degrees, NAMED).tolist())
    sections: Sections = {"Members": members}
    if fit.k > 1:
        sections["Can I trust this?"] = _checks(graph, fit, seed)
    sections[SETTINGS] = {"Method": method_fact(fit.method), "K": fit.k, "Seed": seed}
    charts = {title: CHARTS[name](view, graph) for name, title in TITLES.items()}
    summary = f"{graph.size_in_words}, {counted(fit.k, 'community', 'communities')}."
    return document(title, sections, [Frame(" ".join([summary, *remarks]), charts)], fit.notes)


def _checks(graph: Graph, fit: Fit, seed: int) -> dict[str, str]:
    try:
        prediction = predict_held_out(graph, fit.k, fit.method, seed).verdict
    except FitError as error:
        prediction = str(error)
    return {
        "Does it predict edges that it has not seen?": prediction,
        "Its error on twins, which are graphs drawn from the fitted model": _twins(graph, fit),
    }


def _twins(graph: Graph, fit: Fit) -> str:
    try:
        twins, twin = Twins(), twin_settings(fit, graph)
    except InputError:  # a twin's B has to fit in a link
        return f"Not measured: {fit.k} communities are too many for a twin."
    for _ in range(TWINS):
        twins = twins.with_another(twin)
    words = twins.warnings
    if twins.errors:
        words = [f"{twins.span} Guessing scores {mean(twins.guesses):.3f}.", *words]
    return " ".join(words)
