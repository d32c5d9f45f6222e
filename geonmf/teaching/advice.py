"""What the cards say when the student's own choices spoil them, and how to undo that."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from geonmf.run.diagnosis import diagnose
from geonmf.run.theory import signal_eigenvalues, signal_to_noise
from geonmf.settings import CONTROLS, DEFAULTS, Settings, written
from geonmf.teaching.stages import SPLIT, Stages

WEAK_SIGNAL = 2  # λ_K / σ, under which the embedding no longer looks like a simplex
MAX_RESTORED_EDGES = 2_000_000


@dataclass(frozen=True)
class WayBack:
    """A notice that the signal is lost, and a button's `label` and `changes` to mend it."""

    notice: str
    label: str
    changes: dict[str, Any]


def way_back(settings: Settings) -> WayBack | None:
    """If a lost signal spoils the cards, the fewest settings to put back to their defaults."""
    if settings.noise_free or usable_signal(settings) >= WEAK_SIGNAL:
        return None
    defaults = {name: getattr(DEFAULTS, name) for name in CONTROLS}
    moved = [name for name in CONTROLS if getattr(settings, name) != defaults[name]]
    most_edges = max(settings.expected_edges, MAX_RESTORED_EDGES)

    def signal_after(names: tuple[str, ...]) -> float:
        restored = replace(settings, **{name: defaults[name] for name in names})
        return usable_signal(restored) if restored.expected_edges <= most_edges else 0

    moved = [name for name in moved if name not in ("method", "rival", "fitted_k", "seed")]
    best = (max(combinations(moved, size + 1), key=signal_after) for size in range(len(moved)))
    names = next(names for names in best if signal_after(names) >= WEAK_SIGNAL)
    fault = "the signal is too weak against the noise"
    if _has_negative_signal(settings):
        fault = "some signal is in negative eigenvalues, which GeoNMF drops"
    return WayBack(
        f"With {_listed(settings, names)}, {fault}, and that spoils this step.",
        f"Go back to {_listed(DEFAULTS, names)}",
        {name: defaults[name] for name in names},
    )


def slack_effect(stages: Stages) -> str:
    """What the student's own ε₀ does to the error. Empty if GeoNMF chooses ε₀."""
    if stages.slack is None:
        return ""
    own, scores = stages.own_run, stages.run.scores
    if own.scores is None or scores is None:
        return f"This is with your ε₀ = {stages.slack:g}. With its own, GeoNMF has no answer."
    without = f"with GeoNMF's own choice, the error is {own.scores.error:.3f}."
    if scores.error > own.scores.error * 1.05 + 0.001:
        return f"Your ε₀ = {stages.slack:g} makes it worse: {without}"
    return f"Your ε₀ = {stages.slack:g} does no harm: {without} {diagnose(own)}"


def signal_in_use(settings: Settings) -> float:
    """The predicted |λ_K| / σ of the graph, or of one half of it in the split-sample form."""
    return signal_to_noise(settings) / (2**0.5 if settings.method == SPLIT else 1)


def usable_signal(settings: Settings) -> float:
    """As `signal_in_use`, but 0 if any signal is negative, since GeoNMF drops that."""
    return 0 if _has_negative_signal(settings) else signal_in_use(settings)


def _has_negative_signal(settings: Settings) -> bool:
    values = signal_eigenvalues(settings)
    return bool(values.min() < -1e-9 * values.max())


def _listed(settings: Settings, names: tuple[str, ...]) -> str:
    symbols = {name: CONTROLS[name].label.partition(" · ")[0] for name in names}
    return " and ".join(f"{symbols[x]} = {written(getattr(settings, x))[:20]}" for x in names)
