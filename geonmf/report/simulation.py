"""The report of a simulation, with a slider for ρ over frames computed beforehand."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from geonmf.charts.heatmaps import membership_heatmaps
from geonmf.charts.simplex import community_pairs, simplex_chart
from geonmf.charts.view import view_of
from geonmf.evaluate.scores import guessing_error
from geonmf.methods import METHODS
from geonmf.model.twin import NO_TWIN
from geonmf.report.document import SETTINGS, Frame, document
from geonmf.run import run
from geonmf.run.diagnosis import diagnose
from geonmf.settings import CONTROLS, Control, Settings, written

STEPS = (0.03, 0.06, 0.125, 0.25, 0.35, 0.5, 0.7, 1.4, 2, 4)  # the other frames' ρ, as multiples
MAX_FRAME_EDGES = 2_000_000  # in a frame that is denser than the one asked for


def simulation_report(settings: Settings, pair: str = "") -> bytes:
    """An HTML file that opens on these settings. Its slider moves ρ and keeps the memberships.

    `pair`, such as "2-5", shows two communities against the rest, as it does in a link.
    """
    rhos = {settings.rho}
    for step in () if settings.teams_per_node else STEPS:  # teams do not use ρ
        if step < 1 or settings.expected_edges * step <= MAX_FRAME_EDGES:
            rhos.add(min(1, float(f"{settings.rho * step:.2g}") or settings.rho))
    frames = [_frame(replace(settings, rho=rho), pair) for rho in sorted(rhos)]
    query = settings.to_query()
    if pair in community_pairs(settings.fitted_k or settings.k):
        query["pair"] = pair
    facts = setting_facts(settings) | {"Link": f"add ?{urlencode(query)} to the app's address"}
    if len(frames) > 1:
        facts[CONTROLS["rho"].label] = f"as the slider has it; it starts at {settings.rho:g}"
    title = "Recovering mixed memberships from a simulated network"
    return document(title, {SETTINGS: facts}, frames, start=sorted(rhos).index(settings.rho))


def setting_facts(settings: Settings, without: Iterable[str] = ()) -> dict[str, object]:
    """The settings that take effect, by their labels, for any report."""
    facts: dict[str, object] = {}
    unused = ("rho", "block", "beta_min", "cross") if settings.teams_per_node else ("team_size",)
    without = {*without, *unused}
    for name, control in CONTROLS.items():
        if (value := getattr(settings, name)) not in (None, NO_TWIN) and name not in without:
            facts[control.label] = _shown(control, value)
    return facts


def _shown(control: Control, value: Any) -> str:
    if control.kind == "method":
        return method_fact(value)
    if control.kind == "switch":
        return "yes" if value else "no"
    return written(value)


def method_fact(name: str) -> str:
    """A method's name and its idea, in one line."""
    return f"{METHODS[name].label}: {METHODS[name].summary}"


def _frame(settings: Settings, pair: str) -> Frame:
    sample, charts, sentences = settings.draw(), {}, []
    for method in dict.fromkeys(filter(None, (settings.method, settings.rival))):
        result, label = run(replace(settings, method=method), sample), METHODS[method].label
        if result.scores:
            guessing = guessing_error(sample.memberships)
            label += f": recovery error {result.scores.error:.3f} (guessing: {guessing:.3f})"
            view, name = view_of(result), METHODS[method].label
            simplex = simplex_chart(view, community_pairs(view.fit.k).get(pair))
            charts[f"{name}: placed by the estimate, coloured by the truth"] = simplex
            charts[f"{name}: memberships"] = membership_heatmaps(view)
        sentences.append(f"{label}. {diagnose(result)}")
    position = f"ρ = {settings.rho:g}, mean degree {settings.mean_degree:.3g}"
    return Frame(" ".join(sentences), charts, position)
