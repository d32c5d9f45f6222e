"""One plain sentence on why a run went as it did, and what to move."""

import numpy as np

from geonmf.methods import METHODS
from geonmf.model.mmsb import Sample
from geonmf.run import Run
from geonmf.run.theory import signal_to_noise
from geonmf.settings import Settings

EXACT = 1e-6
VISIBLE = 0.15  # an error that shows as scatter on the simplex
THIN_SIGNAL = 3  # λ_K / σ, under which noise is the first thing that one sees
IMPURE = 0.9  # a community whose purest node is below this has no corner to find


def diagnose(run: Run) -> str:
    """The first cause that applies, from the most to the least decisive."""
    if run.scores is None:
        return f"{run.failure} {_remedy(run)}"
    settings = run.settings
    if settings.fitted_k not in (None, settings.k):
        effect = "merge" if (settings.fitted_k or 0) < settings.k else "split, or come from noise"
        return (
            f"Wrong K: the method looks for {settings.fitted_k} communities where there are "
            f"{settings.k}, so some {effect}; set Fitted K back to the true K."
        )
    if run.scores.error < EXACT:
        return "Exact: the memberships come back to rounding error."
    signal = np.inf if settings.noise_free else signal_to_noise(settings)
    if _flat(settings):
        return (
            "Nothing to find: B is singular, so different memberships give the same edge "
            "probabilities; change the links between communities."
        )
    if signal < 1:
        return (
            f"{_thin(settings, 'Too sparse')}: the weakest community's signal is {signal:.2f} "
            "times the noise, and under 1 no eigenvector sees it; raise ρ or n, or lower α or K."
        )
    if broken := _broken_assumption(run):
        return f"Outside {METHODS[settings.method].label}'s assumptions: {broken}."
    if lacks_pure_nodes(run.sample):
        purest = _worst_corner(run.sample)
        return (
            f"No pure nodes: one community's purest member is only {purest:.0%} in it, so the "
            "corners cannot be seen; plant pure nodes or lower α."
        )
    if run.fit and not run.fit.corners_found:
        return (
            f"No clear corners: the method could not set {settings.k} of them well apart, so don't "
            "trust these communities; raise ρ or n, or lower α."
        )
    if settings.noise_free:
        return "No noise, so all of this error is the method's own."
    if signal < THIN_SIGNAL and run.scores.error > VISIBLE:
        return (
            f"{_thin(settings, 'Sparse')}: the signal is only {signal:.1f} times the noise, so "
            "points scatter far from their true places; raise ρ or n, or lower α or K."
        )
    if run.scores.error > VISIBLE:
        return (
            f"Rough: the communities stand {signal:.1f} times above the noise, but there are too "
            "few edges or nodes to place each node and corner well; raise ρ or n, or lower K."
        )
    if signal < THIN_SIGNAL:
        return (
            f"Sparse, but enough: the signal is only {signal:.1f} times the noise, and this "
            "method still places the nodes well."
        )
    return (
        f"Fine: the signal is {signal:.1f} times the noise, and the error that is left falls as "
        "ρ or n rises."
    )


def lacks_pure_nodes(sample: Sample) -> bool:
    return _worst_corner(sample) < IMPURE


def _worst_corner(sample: Sample) -> float:
    """The share of its purest member, in the community where that is lowest."""
    return float(sample.memberships.max(axis=0).min())


def _broken_assumption(run: Run) -> str:
    """The assumption of the method that these settings break by enough to matter, if any."""
    settings, assumes = run.settings, METHODS[run.settings.method].assumes
    block, shares = settings.block, settings.shares
    inside = block.diagonal()
    if "assortative" in assumes and np.linalg.eigvalsh(block)[0] < 0:
        return (
            "links between communities outweigh those inside, so the signal lies in negative "
            "eigenvalues, which it ignores; lower those links, or try Refined"
        )
    if "balanced" in assumes and shares.max() > 1.49 * shares.min():
        return (
            "it takes communities to be of equal size, and here the smallest has the longest "
            "rows; lower Unequal sizes, or try Refined"
        )
    if "balanced" in assumes and inside.min() < 0.31 * inside.max() and not settings.noise_free:
        return (
            f"its error grows as β_min falls, and at {inside.min():.2g} noise hides the weak "
            "community's corner; raise β_min, or try Refined"
        )
    if "diagonal" in assumes and (block - np.diag(inside)).max() > 0.09:
        return (
            "it takes B to be diagonal, so it misses the links between communities; lower them, "
            "or try Refined"
        )
    return ""


def _thin(settings: Settings, sparse: str) -> str:
    """Overlap is the cause where it divides the signal by 4 or more, and edges are plentiful."""
    overlapping = settings.alpha * settings.k >= 3 and settings.mean_degree >= 30
    return "Too much overlap" if overlapping else sparse


def _flat(settings: Settings) -> bool:
    return bool(np.linalg.matrix_rank(settings.block) < settings.k)


def _remedy(run: Run) -> str:
    settings = run.settings
    if _flat(settings) or (settings.cross > settings.beta_min and run.sample.adjacency.nnz):
        return "Lower the links between communities, or try another method."
    if (settings.fitted_k or 0) > settings.k:
        return "Lower Fitted K."
    return "Raise ρ or n, or lower K."
