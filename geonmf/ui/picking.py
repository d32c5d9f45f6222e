"""The nodes that the visitor has picked, which every chart of a page marks."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from geonmf._support.arrays import Indices


@dataclass(frozen=True)
class Picking:
    """Charts that share a `name` share their picked nodes."""

    name: str

    def rows(self, n: int) -> Indices:
        """The picked rows that a graph of n nodes has, rising."""
        ids = st.session_state.get(f"picked {self.name}", ())
        return np.unique(np.array([row for row in ids if 0 <= row < n], dtype=int))

    def pick(self, ids: list[Any]) -> None:
        """Replace the pick, in a callback. Whatever is not a row is ignored."""
        st.session_state[f"picked {self.name}"] = [row for row in ids if isinstance(row, int)]

    def show_status(self, n: int) -> None:
        """A hint on how to pick, or a button that clears the pick."""
        if count := len(self.rows(n)):
            label = f"Clear the {count:,} picked nodes" if count > 1 else "Clear the picked node"
            st.button(label, on_click=self.pick, args=([],))
        else:
            st.caption("Pick a node in one chart to see it in the others. A mouse can circle many.")
