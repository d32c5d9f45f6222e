"""The report of a fit to someone's own network."""

from collections.abc import Sequence

from geonmf.charts.gallery import charts_of
from geonmf.charts.view import View
from geonmf.evaluate.members import bridges, purest
from geonmf.networks import Graph
from geonmf.report.document import Frame, document
from geonmf.report.simulation import method_fact
from geonmf.words import counted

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
    """An HTML file with the charts, the purest and bridging nodes, and how the fit was made."""
    fit = view.fit

    def listed(rows: list[int]) -> str:
        return ", ".join(str(fit.nodes[row]) for row in rows)

    known: dict[str, object] = {"Method": method_fact(fit.method), "K": fit.k, "Seed": seed}
    for slot, rows in zip(view.slots, purest(fit, graph.degrees, NAMED), strict=True):
        known[f"Purest in {view.name(slot)}"] = listed(rows.tolist())
    known["Bridging most"] = listed(bridges(fit, graph.degrees, NAMED).tolist())
    charts = {TITLES[name]: chart for name, chart in charts_of(view, graph).items()}
    summary = f"{graph.size_in_words}, {counted(fit.k, 'community', 'communities')}."
    return document(title, known, [Frame(" ".join([summary, *remarks]), charts)], fit.notes)
