"""Where the visitor's graph comes from: an example, an upload or pasted text."""

from dataclasses import dataclass, field, replace

import streamlit as st

from geonmf.errors import InputError
from geonmf.files.limits import APP_LIMITS
from geonmf.files.reading import parse_file
from geonmf.graph.examples import EXAMPLES
from geonmf.ui import address
from geonmf.ui.controls import bound
from geonmf.ui.network.loaded import Loaded, ReadingChoices, load
from geonmf.ui.progress import Progress
from geonmf.ui.text import warn

PASTED = "The pasted list"
PASTE_CHARACTERS = 2_000_000
ENCODINGS = ("utf-8", "utf-16", "windows-1252")
FIRST_ROW = {"worked out": None, "names the columns": True, "is an edge": False}


@dataclass
class _Desk:
    """The visitor's own graph stays while they look at an example."""

    graphs: dict[bool, Loaded] = field(default_factory=dict)  # by whether it is their own
    source: str = "Example"
    pasted: str = ""
    offered: object = None  # the last source that was tried
    problem: str = ""
    wanted: ReadingChoices | None = None

    @property
    def shows_own(self) -> bool:
        return True in self.graphs and address.page_values().get("example") not in EXAMPLES

    def choose(self, source: str) -> None:
        self.source, self.problem = source, ""
        if True in self.graphs and self.shows_own == (source == "Example"):
            _show(self.graphs[False].example if source == "Example" else None)


def _desk() -> _Desk:
    return st.session_state.setdefault("network desk", _Desk())


def _show(example: str | None) -> None:
    """An example, or with None the visitor's own graph."""
    address.change_page_values({"example": example, "own": None if example else 1, "k": None})


def source_controls(progress: Progress) -> Loaded:
    """The widgets that bring a graph in. Whatever fails, the last good graph is returned."""
    desk = _desk()
    if "own" in address.page_values() and True not in desk.graphs:
        desk.problem = "A link or a reload does not keep your own graph. Please bring it in again."
        _show(next(iter(EXAMPLES)))
    linked = address.page_values().get("example", "")
    last = desk.graphs[False].example if desk.graphs else None
    if (name := linked if linked in EXAMPLES else last or next(iter(EXAMPLES))) != last:
        desk.graphs[False] = load(
            EXAMPLES[name].title, EXAMPLES[name].graph(), ReadingChoices(), name
        )

    st.segmented_control(
        "Source",
        ["Example", "Upload", "Paste"],
        required=True,
        label_visibility="collapsed",
        width="stretch",
        **bound("source", desk.source, desk.choose),
    )
    if desk.source == "Example":
        _example_picker(desk.graphs[desk.shows_own])
    elif desk.source == "Upload":
        _upload(desk, progress)
    else:
        _paste(desk, progress)
    if desk.wanted:
        _reread(desk, desk.wanted, progress)
    if desk.problem:
        warn(desk.problem)
    return desk.graphs[desk.shows_own]


def _example_picker(loaded: Loaded) -> None:
    st.selectbox(
        "Example",
        list(EXAMPLES),
        index=None,
        format_func=lambda name: EXAMPLES[name].title,
        placeholder="Choose an example",
        required=True,
        label_visibility="collapsed",
        **bound("example", loaded.example, _show),
    )


def _upload(desk: _Desk, progress: Progress) -> None:
    file = st.file_uploader(
        "A graph file",
        max_upload_size=APP_LIMITS.file_bytes // 1_000_000,
        help="An edge list (CSV, TSV, text, xlsx, gzip), an adjacency table, GML, GraphML, GEXF, "
        "Pajek, Matrix Market, node-link JSON, .npz or .mat. It stays in this session's memory.",
    )
    if file:
        _offer(desk, file.file_id, file.name, file.getvalue(), progress)


def _paste(desk: _Desk, progress: Progress) -> None:
    with st.form("paste", border=False):
        text = st.text_area(
            "An edge on each line",
            desk.pasted,
            max_chars=PASTE_CHARACTERS,
            height=190,
            key="pasted",
            placeholder="a,b\nb,c\nc,a\nc,d\nd,e\ne,f\nf,d",
        )
        if submitted := st.form_submit_button("Read", width="stretch"):
            desk.pasted, desk.offered = text, None
    if desk.pasted or submitted:
        _offer(desk, text, PASTED, text.encode(errors="replace"), progress)


def _offer(desk: _Desk, identity: str, title: str, data: bytes, progress: Progress) -> None:
    """Read the data unless that has been tried, with the choices that a refusal can ask for."""
    with st.popover("If it is not read…", width="stretch"):
        first_row = st.selectbox("The first row", list(FIRST_ROW))
        weighted = not st.toggle("Ignore weights")
        part = st.text_input("Sheet or matrix", placeholder="worked out") or None
        encoding = st.selectbox("Encoding of text", ENCODINGS)
    reading = ReadingChoices(header=FIRST_ROW[first_row], weighted=weighted)
    if (offered := (identity, reading, part, encoding)) == desk.offered:
        return
    try:
        # Even a small file can unpack to a large one.
        with progress.step(f"Reading {title}", 0.1, title != PASTED, "uploads"):
            content = parse_file(data, name=title, part=part, encoding=encoding, limits=APP_LIMITS)
            loaded = load(title, content, reading)
    except InputError as error:
        desk.offered, desk.problem = offered, f"{title} was not read. {error}"
    else:
        desk.offered, desk.problem, desk.graphs[True] = offered, "", loaded
        _show(None)


def read_again(reading: ReadingChoices) -> None:
    """For a widget's callback. It is done in the run that follows, which can show progress."""
    _desk().wanted = reading


def _reread(desk: _Desk, reading: ReadingChoices, progress: Progress) -> None:
    loaded = desk.graphs[desk.shows_own]
    try:
        with progress.step(f"Reading {loaded.title}", 0.1, loaded.is_large, "uploads"):
            again = load(loaded.title, loaded.content, reading, loaded.example)
        desk.graphs[desk.shows_own], desk.problem = replace(again, kept=loaded.kept), ""
    except InputError as error:
        desk.problem = f"That choice was not taken. {error}"
    desk.wanted = None
