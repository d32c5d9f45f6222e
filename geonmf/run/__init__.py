"""One experiment: settings become a graph, a fit and its scores, the same way everywhere."""

from dataclasses import dataclass
from time import perf_counter
from typing import Any

from geonmf.errors import FitError
from geonmf.evaluate.scores import Scores, score
from geonmf.methods import MethodLike, run_method
from geonmf.methods.fit_record import Fit
from geonmf.methods.matching import matched_places
from geonmf.model.mmsb import Sample
from geonmf.settings import Settings


@dataclass(frozen=True, eq=False)
class Run:
    """One simulated graph, its fit and the fit's errors.

    Attributes
    ----------
    settings : Settings
    sample : Sample
        The graph, with its truth.
    fit : Fit or None
        Its communities are in the truth's order. None if the method had no answer.
    scores : Scores or None
    failure : str
        Why there is no fit, or "".
    seconds : float
        Of the fit alone.
    community_ids : tuple of int
        The true community that each fitted one stands for. Spare ones count on from K.
    """

    settings: Settings
    sample: Sample
    fit: Fit | None
    scores: Scores | None
    failure: str
    seconds: float
    community_ids: tuple[int, ...] = ()


def run(
    settings: Settings,
    sample: Sample | None = None,
    method: MethodLike | None = None,
    **options: Any,
) -> Run:
    """Draw the graph of some settings, fit it, and score the fit against the truth.

    Parameters
    ----------
    settings : Settings
        The model, the seed and the method.
    sample : Sample, optional
        The settings' graph, if it has been drawn already.
    method : str or function, optional
        What to fit in place of ``settings.method``, as `geonmf.fit` takes it.
    **options
        The method's own keywords.

    Returns
    -------
    Run
        A method that has no answer gives a run with no fit, and raises nothing.

    Examples
    --------
    >>> from geonmf.run import run
    >>> from geonmf.settings import Settings
    >>> result = run(Settings(n=500, rho=1, method="spacl"))
    >>> result.fit.memberships.shape, result.scores.error < 0.3
    ((500, 3), True)
    """
    sample = sample or settings.draw()
    given = sample.noise_free() if settings.noise_free else sample
    k, method = settings.fitted_k or settings.k, method or settings.method
    started = perf_counter()
    try:
        result = run_method(given, k, method, settings.seed, **options)
    except FitError as error:
        return Run(settings, sample, None, None, str(error), perf_counter() - started)
    seconds = perf_counter() - started
    order, ids = matched_places(result.memberships, sample.memberships)
    result = result.reordered(order)
    return Run(settings, sample, result, score(result, sample), "", seconds, ids)
