"""Results that are kept for one visitor between runs of a page."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

Result = TypeVar("Result")


def remembered(name: str, key: Hashable, make: Callable[[], Result]) -> Result:
    """`make()`, kept for this visitor alone until `name` is asked for with another key."""
    kept = st.session_state.setdefault("remembered", {})
    entry = kept.get(name)
    if entry is None or entry[0] != key:
        kept[name] = entry = (key, make())
    return entry[1]


def known(name: str, key: Hashable) -> Any:
    """What `remembered` would return without working, or None."""
    kept_key, value = st.session_state.get("remembered", {}).get(name, (None, None))
    return value if kept_key == key else None
