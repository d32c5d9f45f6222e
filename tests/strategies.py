"""Hypothesis strategies over the table of controls."""

from hypothesis import strategies as st

from geonmf import METHODS
from geonmf.model.shapes import SHAPES
from geonmf.settings import CONTROLS, Settings


def positions(control):
    if control.kind == "method":
        return st.sampled_from(list(METHODS))
    if control.kind == "twin":
        return st.sampled_from(["off", "0.1_0.9~1_0.05_0.2", "0.2_0.3_0.5~0_1_0_0_0.5_0"])
    if control.kind == "block":
        return st.sampled_from([*SHAPES, "0.5_0.1~0.1_0.2", "0_0_0~0_0_0~0_0_1"])
    if control.kind == "sizes":
        return st.sampled_from(["equal", "3_1", "0.1_0.2_0.3_0.4"])
    if control.kind == "switch":
        return st.booleans()
    return st.sampled_from([*control.stops] or range(100))


def any_settings(most_nodes=400):
    """Each control at its default or at any of its positions, on a small graph."""
    moved = {name: positions(control) for name, control in CONTROLS.items()}
    sizes = st.sampled_from([n for n in CONTROLS["n"].stops if n <= most_nodes])
    always = {"n": sizes, **{name: moved[name] for name in ("k", "rho", "alpha")}}
    optional = {name: values for name, values in moved.items() if name not in always}
    chosen = st.fixed_dictionaries(always, optional=optional).map(lambda row: Settings(**row))
    return chosen.filter(lambda settings: settings.pure * settings.k <= settings.n)
