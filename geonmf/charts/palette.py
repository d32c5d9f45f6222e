"""One palette for all charts: Okabe and Ito's colour-blind-safe set, then some of Paul Tol's.

From the thirteenth on, each is the colour of middling lightness and chroma that lies farthest, in
OKLab, from all before it.
"""

import numpy as np

from geonmf._support.arrays import Floats

COLOURS = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9",
    "#ddcc77", "#882255", "#999933", "#6f5fc6", "#44aa99", "#aa4499",
    "#555500", "#00ee88", "#ddbbff", "#bb77ff", "#88ddcc", "#770099", "#bb0011", "#3333bb",
    "#55bb11", "#554477", "#ffaaaa", "#996666", "#ff88ee", "#006666", "#4488ff", "#007700",
    "#bbdd00", "#884411", "#ff7766", "#aa99dd", "#777744", "#88cc77", "#bb0066", "#8877aa",
    "#dd55bb", "#cc8866", "#00ddff", "#558899", "#9944cc", "#229900", "#aaccee", "#6633bb",
    "#005588", "#aa7711", "#556688", "#ff77aa", "#cc5566", "#bbbb22",
)  # fmt: skip
MAX_LEGEND = 12  # colours in one legend
UNKNOWN = "#999999"
HIGHLIGHT = "#ee3377"

# Zero is a faint grey that lets the page show through, so these suit light and dark.
_ZERO = "rgba(128,128,128,0.06)"
SEQUENTIAL = [[0, "rgba(0,114,178,0.05)"], [1, "rgba(0,114,178,1)"]]
BEHIND_TEXT = [[0, "rgba(0,114,178,0.05)"], [1, "rgba(0,114,178,0.65)"]]
DIVERGING = [
    [0, "rgba(213,94,0,1)"],
    [0.499, "rgba(213,94,0,0.06)"],
    [0.5, _ZERO],
    [0.501, "rgba(0,114,178,0.06)"],
    [1, "rgba(0,114,178,1)"],
]

_CHANNELS = np.array([list(bytes.fromhex(code[1:])) for code in (*COLOURS, UNKNOWN)], dtype=float)


def colour(community: int) -> str:
    """The colour of the community with this id. Past fifty they repeat."""
    return COLOURS[community % len(COLOURS)]


def blend(mixtures: Floats) -> list[str]:
    """A colour for each row: its communities' colours, in its proportions. Zeros give grey."""
    channels = mixtures @ _CHANNELS[np.arange(mixtures.shape[1]) % len(COLOURS)]
    channels += (1 - mixtures.sum(axis=1, keepdims=True)) * _CHANNELS[-1]
    packed = channels.clip(0, 255).round().astype(int) @ [1 << 16, 1 << 8, 1]
    return [f"#{code:06x}" for code in packed.tolist()]
