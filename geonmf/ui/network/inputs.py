"""The widgets that bring a network in: an example, an upload or pasted text."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from geonmf._support.words import shortened
from geonmf.files.limits import APP_LIMITS
from geonmf.graph.examples import EXAMPLES
from geonmf.ui import address
from geonmf.ui.controls import bound
from geonmf.ui.network.analysis import InputData
from geonmf.ui.network.session import LINK_NAMES, Purpose, Session
from geonmf.ui.network.workspace import PROJECT_LIMITS
from geonmf.ui.progress import Progress
from geonmf.ui.text import escaped

PASTED = "The pasted list"
PASTE_CHARACTERS = 2_000_000
UPLOAD_HELP = (
    "An edge list (CSV, TSV, text, xlsx, gzip), an adjacency table, GML, GraphML, GEXF, Pajek, "
    f"Matrix Market, node-link JSON, .npz or .mat, of up to {APP_LIMITS.file_bytes // 10**6} MB; "
    "or a .geonmf project. It stays in this session's memory."
)


def current_session(progress: Progress) -> Session:
    """The visitor's session, once it has followed any link and read what they asked it to."""
    session: Session = st.session_state.setdefault("network session", Session())
    link = {name: x for name, x in address.page_values().items() if name in LINK_NAMES}
    if link != session.published:
        session.follow(link)
    if request := session.request:
        # Even a small file can unpack to a large one.
        with progress.step(f"Reading {request.data.title}", 0.1, True, "uploads"):
            session.answer()
    address.change_page_values(dict.fromkeys(LINK_NAMES) | session.link)
    session.published = session.link
    return session


def input_controls(session: Session) -> None:
    """The three ways in, and a way back to each of the visitor's networks that is not on show."""
    st.segmented_control(
        "Source",
        ["Example", "Upload", "Paste"],
        required=True,
        label_visibility="collapsed",
        width="stretch",
        **bound("source", session.way_in, partial(setattr, session, "way_in")),
    )
    with st.container():
        if session.way_in == "Example":
            _example_picker(session)
        elif session.way_in == "Upload":
            uploader("open", "A graph file or a project", UPLOAD_HELP, session.ask)
        else:
            _paste_box(session)
        for place, work in enumerate(session.own):
            if work is not session.shown:
                st.button(
                    f"Back to {escaped(shortened(work.data.title, 24))}",
                    key=f"back_{place}",
                    help=work.graph.size_in_words,
                    on_click=partial(session.show, work),
                    icon=":material/undo:",
                    width="stretch",
                )


def uploader(
    purpose: Purpose, label: str, help: str, ask: Callable[[Purpose, InputData], None]
) -> None:
    """A file is read when it is chosen, and never again for being in the box."""
    key = f"upload_{purpose}"

    def chosen() -> None:
        if file := st.session_state[key]:
            ask(purpose, InputData(file.name, file.getvalue()))

    megabytes = (PROJECT_LIMITS if purpose == "open" else APP_LIMITS).file_bytes // 1_000_000
    st.file_uploader(label, key=key, help=help, on_change=chosen, max_upload_size=megabytes)


def _example_picker(session: Session) -> None:
    st.selectbox(
        "Example",
        list(EXAMPLES),
        index=None,
        format_func=lambda name: EXAMPLES[name].title,
        placeholder="Choose an example",
        required=True,
        label_visibility="collapsed",
        **bound("example", session.shown.example, lambda name: session.show(session.example(name))),
    )


def _paste_box(session: Session) -> None:
    def submitted() -> None:
        session.pasted = st.session_state["pasted"]
        session.ask("open", InputData(PASTED, session.pasted.encode(errors="replace")))

    with st.form("paste", border=False):
        st.text_area(
            "An edge on each line",
            session.pasted,
            max_chars=PASTE_CHARACTERS,
            height=190,
            key="pasted",
            placeholder="a,b\nb,c\nc,a\nc,d\nd,e\ne,f\nf,d",
        )
        st.form_submit_button("Read", on_click=submitted, width="stretch")
