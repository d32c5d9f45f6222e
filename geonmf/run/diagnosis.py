"""One plain sentence on why a run went as it did, and what to move.

A cause does not spell out its advice. It gives a measure of itself, such as the noise against the
signal, and the advice names the controls that can still move and would lower that measure most.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from geonmf._support.arrays import Floats
from geonmf.methods import METHODS
from geonmf.model.mmsb import Sample
from geonmf.run import Run
from geonmf.run.theory import signal_to_noise
from geonmf.settings import CONTROLS, DEFAULTS, Settings

EXACT = 1e-6
VISIBLE = 0.15  # an error that shows as scatter on the simplex
THIN_SIGNAL = 3  # λ_K / σ, under which noise is the first thing that one sees
AMPLE_SIGNAL = 7  # above which a visible error is the method's fault
IMPURE = 0.9  # a community whose purest node is below this has no corner to find
STEP = 3  # a move takes a slider this many times further, or to its default if that is further
LEAST_GAIN = 1.25  # by which a move must divide the measure, to be worth naming
MAX_ADVISED_EDGES = 5_000_000  # the app draws no more

# For each control that can make recovery easier: how to move it, and what is wrong if it is the
# one that would help most.
_REMEDIES = {
    "rho": ("raise", "ρ", "Too sparse"),
    "n": ("raise", "n", "Too few nodes"),
    "teams_per_node": ("raise", "the teams a node", "Too few teams"),
    "beta_min": ("raise", "β_min", "A weak community"),
    "alpha": ("lower", "α", "Too much overlap"),
    "k": ("lower", "K", "Too many communities"),
    "imbalance": ("lower", "Unequal sizes", "A small community"),
    "hubs": ("lower", "Hubs", "Too few edges at most nodes"),
    "cross": ("remove", "the links between communities", "Communities too alike"),
    "block": ("make", "B assortative", "Communities too alike"),
    "sizes": ("make", "the sizes equal", "A small community"),
    "twin": ("leave", "the twin", "A faint community"),
}


@dataclass(frozen=True)
class Move:
    """A piece of advice: set `control` to `value`, which reads as `verb` and `noun`."""

    control: str
    value: object
    verb: str
    noun: str

    def applied(self, settings: Settings) -> Settings:
        """The settings after this move."""
        return replace(settings, **{self.control: self.value})  # type: ignore[arg-type]


def diagnose(run: Run) -> str:
    """Why the run went as it did, and what to move, as in "Too sparse: …; raise ρ or n."."""
    cause, moves = cause_and_moves(run)
    nouns: dict[str, list[str]] = {}
    for move in moves:
        nouns.setdefault(move.verb, []).append(move.noun)
    advice = ", or ".join(f"{verb} {' or '.join(each)}" for verb, each in nouns.items())
    if run.failure:
        return f"{run.failure} {advice[0].upper()}{advice[1:]}." if advice else run.failure
    if advice and cause.startswith("Fine"):
        advice = f"to do better still, {advice}"
    return f"{cause}; {advice}." if advice else f"{cause}."


def cause_and_moves(run: Run) -> tuple[str, list[Move]]:
    """The first cause that applies, from the most to the least decisive, and the moves for it."""
    settings, error = run.settings, run.scores.error if run.scores else math.inf
    if settings.fitted_k not in (None, settings.k):
        effect = "merge" if (settings.fitted_k or 0) < settings.k else "split, or come from noise"
        return (
            f"Wrong K: the method looks for {settings.fitted_k} communities where there are "
            f"{settings.k}, so some {effect}"
        ), [Move("fitted_k", None, "set", "Fitted K back to the true K")]
    if error < EXACT:
        return "Exact: the memberships come back to rounding error", []
    if _singular(settings):
        return (
            "Nothing to find: B is singular, so different memberships give the same edge "
            "probabilities"
        ), _best_moves(settings, _singular)

    signal = math.inf if settings.noise_free else signal_to_noise(settings)
    if signal < 1:
        words = f"the weakest community's signal is {signal:.2f} times the noise"
        return _noisy(settings, f"{words}, and under 1 no eigenvector sees it")
    method = METHODS[settings.method]
    other = [Move("method", "refined", "try", "Refined")] * (settings.method != "refined")
    for assumption, broken, words in _ASSUMPTIONS:
        if assumption in method.assumes and broken(settings):
            moves = _best_moves(settings, broken) + other
            return f"Outside {method.label}'s assumptions: {words}", moves
    if lacks_pure_nodes(run.sample):
        return (
            f"No pure nodes: one community's purest member is only {_worst_corner(run.sample):.0%} "
            "in it, so the corners cannot be seen"
        ), [Move("pure", 1, "plant", "pure nodes"), *_possible_moves(settings, ["alpha"])]
    if settings.noise_free:
        return "No noise, so all of this error is the method's own", other * (error > VISIBLE)
    return _by_signal(run, error, signal, other)


def _by_signal(run: Run, error: float, signal: float, other: list[Move]) -> tuple[str, list[Move]]:
    """For a graph that suits the method, where what is left to blame is the amount of data."""
    settings, strength = run.settings, f"the signal is {signal:.1f} times the noise"
    if run.failure and signal > THIN_SIGNAL and other:
        return "The method fails on a graph that has signal enough", other
    if settings.teams_per_node:
        strength = f"a node's edges come from about {settings.teams_per_node:g} teams"
    elif error > VISIBLE and signal > AMPLE_SIGNAL and other and not settings.hubs:
        return f"The method falls short: {strength}, which is enough to do better", other
    if run.fit and not run.fit.corners_found:
        return _noisy(settings, f"{strength}, and the method doubts its own fit")
    if error > VISIBLE:
        return _noisy(settings, f"{strength}, so points scatter far from their true places")
    if signal < THIN_SIGNAL:
        return f"Noisy, but enough: {strength}, and this method still places the nodes well", []
    return f"Fine: {strength}", _best_moves(settings, _noise, ["rho", "n", "teams_per_node"])


def _noisy(settings: Settings, words: str) -> tuple[str, list[Move]]:
    controls = [name for name in _REMEDIES if name != "hubs" or _hubs_matter(settings)]
    moves = _best_moves(settings, _noise, controls)
    return f"{_REMEDIES[moves[0].control][2] if moves else 'Too noisy'}: {words}", moves


def _best_moves(
    settings: Settings, measure: Callable[[Settings], float], controls: Iterable[str] = _REMEDIES
) -> list[Move]:
    """Up to three moves that lower `measure` most, the best first. None is far behind the best."""
    now = measure(settings)
    gains = {
        move: now / max(measure(move.applied(settings)), 1e-300)
        for move in _possible_moves(settings, controls)
    }
    least = max(LEAST_GAIN, max(gains.values(), default=0) ** (1 / 3))
    ranked = sorted(gains, key=lambda move: -round(gains[move], 1))
    return [move for move in ranked if gains[move] >= least][:3]


def _possible_moves(settings: Settings, controls: Iterable[str]) -> Iterator[Move]:
    """A move for each of these controls that has room on its slider, and within the app's limit."""
    for name in controls:
        verb, noun, _ = _REMEDIES[name]
        now, value = getattr(settings, name), getattr(DEFAULTS, name)
        if verb == "raise":
            value = max(now, min(max(now * STEP, value), CONTROLS[name].stops[-1]))
        elif verb == "lower":
            value = min(now, max(min(type(now)(now / STEP), value), CONTROLS[name].stops[0]))
        if value == now or (name == "k" and settings.fitted_k):  # Fitted K would become wrong
            continue
        move = Move(name, value, verb, noun)
        if move.applied(settings).edges_to_draw <= MAX_ADVISED_EDGES:
            yield move


def _noise(settings: Settings) -> float:
    """Noise against signal, in a typical row. A row's variance is as 1/s, of mean exp(hubs²)."""
    return math.exp(settings.hubs**2 / 2) / max(signal_to_noise(settings), 1e-300)


def _hubs_matter(settings: Settings) -> bool:
    """Near the threshold they do no harm, since their many edges lift the signal."""
    return settings.hubs > 0.25 and (settings.noise_free or signal_to_noise(settings) > 2)


def _block(settings: Settings) -> Floats:
    """B, with a largest entry of 1. Teams do not use it: they link only inside a community."""
    block = np.eye(settings.k) if settings.teams_per_node else settings.block_matrix
    return block / block.max()


def _singular(settings: Settings) -> bool:
    return bool(np.linalg.matrix_rank(_block(settings)) < settings.k)


# Each of a method's `assumes`, whether settings break it by enough to matter, and the effect.
_ASSUMPTIONS: list[tuple[str, Callable[[Settings], bool], str]] = [
    (
        "assortative",
        lambda settings: np.linalg.eigvalsh(_block(settings))[0] < 0,
        "links between communities outweigh those inside, so the signal lies in negative "
        "eigenvalues, which it ignores",
    ),
    (
        "no hubs",
        _hubs_matter,
        "it has no degree factors, so it takes a node with many edges for a pure one",
    ),
    (
        "balanced",
        lambda settings: settings.shares.max() > 1.49 * settings.shares.min(),
        "it takes communities to be of equal size, and here the smallest has the longest rows",
    ),
    (
        "balanced",
        lambda settings: _block(settings).diagonal().min() < 0.31 and not settings.noise_free,
        "its error grows as β_min falls, and here noise hides the weak community's corner",
    ),
    (
        "mostly pure",
        lambda settings: settings.alpha * settings.k > 0.5,
        "it takes most nodes to be pure, so with this much overlap its corners lie too far in",
    ),
    (
        "diagonal",
        lambda settings: np.triu(_block(settings), 1).max() > 0.09,
        "it takes B to be diagonal, so it misses the links between communities",
    ),
]


def lacks_pure_nodes(sample: Sample) -> bool:
    """Whether some community has no member near its corner."""
    return _worst_corner(sample) < IMPURE


def _worst_corner(sample: Sample) -> float:
    """The share of its purest member, in the community where that is lowest."""
    return float(sample.memberships.max(axis=0).min())
