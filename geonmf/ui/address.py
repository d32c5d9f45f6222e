"""The URL and the session agree on the state: the shared settings, and each page's own values."""

from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from geonmf.settings import CONTROLS, DEFAULTS, Settings, from_query


@dataclass
class _Address:
    settings: Settings = DEFAULTS
    problems: list[str] = field(default_factory=list)
    page: str | None = None
    shows_settings: bool = False
    has_run: bool = False
    values: dict[str | None, dict[str, str]] = field(default_factory=dict)  # by page
    # What we have put in the URL, oldest first. The browser may still echo any of them.
    published: list[dict[str, str]] = field(default_factory=list)
    # A page that opened a run in the Playground, its own settings, and those of the run.
    opener: tuple[str | None, Settings, Settings] | None = None


def _address() -> _Address:
    return st.session_state.setdefault("address", _Address())


def arrive(page: str, shows_settings: bool = False) -> None:
    """A page's first line. It takes up the URL if the visitor followed a link.

    `shows_settings`: whether the simulation belongs in this page's URL.
    """
    address, query = _address(), st.query_params.to_dict()
    if page != address.page:
        address.page, address.shows_settings = page, shows_settings
        address.published, address.problems = [], []
        if address.opener and address.opener[0] == page:
            address.settings = _with_changes(*address.opener[1:], address.settings)
            address.opener = None
    if query in address.published:
        del address.published[: address.published.index(query)]
    elif query:
        shared = query.keys() & CONTROLS if shows_settings else set()
        if shared:
            address.settings, address.problems = from_query(query)
            if address.opener and address.opener[2] != address.settings:
                address.opener = None
        address.values[page] = {name: query[name] for name in query if name not in shared}
        address.published = [query]


def note_opening(opened: Settings) -> None:
    """This page is about to open one of its runs in the Playground.

    When the visitor returns, the page has its own settings again, and not the run's, with only
    the changes that the visitor made in between.
    """
    address = _address()
    address.opener = address.page, address.settings, opened


def _with_changes(settings: Settings, before: Settings, after: Settings) -> Settings:
    changed = [name for name in CONTROLS if getattr(before, name) != getattr(after, name)]
    return replace(settings, **{name: getattr(after, name) for name in changed})


def settings() -> Settings:
    """The visitor's simulation, which follows them from page to page."""
    return _address().settings


def problems() -> list[str]:
    """What was wrong with the settings in the link that the visitor followed."""
    return _address().problems


def change_settings(changes: dict[str, Any]) -> None:
    """Change some of the settings, in a widget's callback."""
    address = _address()
    address.settings, address.problems = replace(address.settings, **changes), []


def use_settings(chosen: Settings) -> None:
    """Replace all of the settings, in a widget's callback."""
    address = _address()
    address.settings, address.problems, address.opener = chosen, [], None


def page_values() -> dict[str, str]:
    """This page's own URL parameters. They come from the visitor, so check them."""
    address = _address()
    return address.values.setdefault(address.page, {})


def change_page_values(changes: dict[str, Any]) -> None:
    """Set this page's own URL parameters, in a widget's callback. None removes one."""
    address = _address()
    merged = {**page_values(), **changes}
    address.values[address.page] = {n: str(v) for n, v in merged.items() if v is not None}


def publish() -> dict[str, str]:
    """The state as a query, which Streamlit will send back with the next run."""
    address = _address()
    query = {**page_values(), **(address.settings.to_query() if address.shows_settings else {})}
    # In a visit's first run, connection.js is not yet there to stop this adding to the history.
    if address.has_run and query != st.query_params.to_dict():
        st.query_params.from_dict(query)
    address.has_run = True
    if address.published[-1:] != [query]:
        address.published = [*address.published[-20:], query]
    return query
