"""The choice of K and method, the fit, and its communities' lasting colours and names."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from geonmf._support.arrays import Floats
from geonmf.charts.evidence import choice_chart
from geonmf.charts.palette import colour
from geonmf.charts.view import View
from geonmf.errors import FitError
from geonmf.evaluate.agreement import matching_slots
from geonmf.evaluate.choose_k import Choice, choose_k
from geonmf.files.exports import MAIN_COLUMN
from geonmf.methods import METHODS, fit
from geonmf.methods.fit_record import Fit
from geonmf.methods.matching import widened
from geonmf.settings import Settings
from geonmf.ui import address
from geonmf.ui.components import Slider, chart, sliders
from geonmf.ui.controls import bound, setting_widget
from geonmf.ui.limits import MAX_APP_COMMUNITIES
from geonmf.ui.network.loaded import Loaded
from geonmf.ui.progress import Progress
from geonmf.ui.text import escaped, warn

DEFAULT_METHOD = "refined"


@dataclass
class Communities:
    """What lasts while K changes. A slot is a colour and a name."""

    nodes: Sequence[Hashable]
    holders: Floats  # n × slots: the community that last held each
    shown: list[int] = field(default_factory=list)
    names: dict[int, str] = field(default_factory=dict)

    def take(self, fitted: Fit) -> View:
        """A new fit, with each of its communities in the slot of the one that it is most like."""
        if fitted.nodes is not self.nodes:  # the file has been read another way
            before = {node: row for row, node in enumerate(self.nodes)}
            rows = [before.get(node, -1) for node in fitted.nodes]
            self.nodes, self.holders = fitted.nodes, np.pad(self.holders, ((0, 1), (0, 0)))[rows]
        columns = fitted.memberships
        slots = np.array(matching_slots(columns, self.holders, self.shown))
        if not self.shown:  # the largest comes first
            slots = np.argsort(np.argsort(-columns.sum(axis=0), kind="stable"))
        self.holders, self.shown = widened(self.holders, slots.max() + 1), np.sort(slots).tolist()
        self.holders[:, slots] = columns
        return View(fitted.reordered(np.argsort(slots)), self.shown)

    def name(self, slot: int) -> str:
        return self.names.get(slot) or str(slot + 1)


def suggestion(loaded: Loaded, progress: Progress) -> Choice:
    if "choice" not in loaded.state:
        with progress.step("Choosing K", 0.35, loaded.is_large):
            try:
                loaded.state["choice"] = choose_k(loaded.graph, max_k=MAX_APP_COMMUNITIES)
            except FitError as error:
                loaded.state["choice"] = Choice(1, (), str(error), np.zeros(0), 1, np.zeros(0))
    return loaded.state["choice"]


def k_slider(loaded: Loaded, choice: Choice) -> int:
    """K, which starts at the suggested one."""
    linked = int(np.count_nonzero(loaded.graph.degrees))
    stops = range(2, max(2, min(MAX_APP_COMMUNITIES, linked // 2)) + 1)
    k = next((x for x in stops if str(x) == address.page_values().get("k")), max(2, choice.k))
    caption = f"suggested: {choice.k}" if choice.k > 1 else "no communities show"
    if choice.runners_up:
        caption += f"; next best: {', '.join(map(str, choice.runners_up))}"
    row = Slider("k", "K · communities", k, stops, "How many communities to look for.", caption)
    sliders("network_k", [row], address.change_page_values)
    return k


def evidence_panel(choice: Choice, k: int) -> None:
    chart("evidence", choice_chart(choice, k), 150, _use_clicked_k)
    st.caption(escaped(choice.reason))


def method_picker() -> str:
    linked = address.page_values().get("method", "")
    method = linked if linked in METHODS else DEFAULT_METHOD
    setting_widget("method", Settings(method=method), address.change_page_values)
    return method


def _use_clicked_k(ids: list[Any]) -> None:
    address.change_page_values({"k": ids[0]} if ids else {})


def fitted_view(loaded: Loaded, k: int, method: str, progress: Progress) -> View | None:
    """The fit, with its communities' names. If the method fails, says why and returns None."""
    empty = Communities((), np.zeros((0, 0), np.float32))
    communities: Communities = loaded.kept.setdefault("communities", empty)
    view = loaded.state.get("view")
    if view is None or (view.fit.k, view.fit.method) != (k, method):
        try:
            with progress.step(f"Fitting {k} communities", 0.6, loaded.is_large):
                loaded.state["view"] = view = communities.take(fit(loaded.graph, k, method))
        except FitError as error:
            warn(f"{error} {'Lower K, or try' if k > 2 else 'Try'} another method.")
            return None
    return replace(view, names=[communities.name(slot) for slot in range(view.width)])


def doubts(view: View, choice: Choice) -> list[str]:
    """What anyone who reads this fit should know first."""
    fitted, found = view.fit, []
    if choice.k == 1:
        found.append(
            f"This graph shows no community structure. A fit with K = {fitted.k} still draws a "
            "convincing picture, but it is likely to be a picture of noise."
        )
    elif not fitted.corners_found:
        found.append(
            f"{METHODS[fitted.method].label} could not set all {fitted.k} communities clearly "
            "apart, so some of them may be chance. Try a smaller K, or another method."
        )
    if fitted.unplaced.mean() > 0.02:
        found.append(
            "Nodes that no community reaches get the average membership: "
            f"{fitted.unplaced.sum():,} of {len(fitted.nodes):,}. “How it is read” can keep "
            "the largest component alone."
        )
    return found


def name_controls(loaded: Loaded, view: View) -> None:
    communities: Communities = loaded.kept["communities"]
    menu = st.expander("Rename communities", key="renaming", on_change="rerun")
    for slot in view.slots if menu.open else ():
        with menu:
            st.text_input(
                f":color[■]{{foreground='{colour(slot)}'}} Community {slot + 1}",
                max_chars=40,
                placeholder=str(slot + 1),
                **bound(
                    f"name_{slot}",
                    communities.names.get(slot, ""),
                    partial(_rename, communities, slot),
                ),
            )


def _rename(communities: Communities, slot: int, name: str) -> None:
    communities.names[slot] = name.strip()


def column_names(view: View) -> list[str]:
    """The fitted communities' names as headings of a table, where no two may be the same."""
    names = [view.name(slot) for slot in view.slots]
    names = [f"community {name}" if name.isdecimal() else name for name in names]
    counts = Counter([*names, "node", "degree", "total weight", "bridging", MAIN_COLUMN])
    pairs = zip(view.slots, names, strict=True)
    return [name if counts[name] == 1 else f"{name} ({slot + 1})" for slot, name in pairs]
