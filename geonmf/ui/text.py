"""Text from visitors, files and links stays text in Markdown."""

import re

import streamlit as st

JOINER = "\u2060"
_STARTS = re.compile(r":(?=\S)|@|www|[-<>~](?=[-=>])", re.IGNORECASE)


def escaped(text: object) -> str:
    """Markdown that shows `text` as it is.

    Streamlit finds links, emoji and arrows after it has undone escapes, so an invisible word joiner
    also breaks up whatever would start one.
    """
    inert = _STARTS.sub(rf"\g<0>{JOINER}", " ".join(str(text).split()))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", inert)


def warn(message: object) -> None:
    """Show a warning, as plain text."""
    st.warning(escaped(message))


def error_text(value: float) -> str:
    """An error to three decimals, or as a power of ten when that would hide it."""
    return f"{value:.3f}" if value >= 0.0005 or value == 0 else f"{value:.0e}"
