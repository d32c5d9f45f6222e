"""One experiment: settings become a graph, a fit and its scores, the same way everywhere."""

from dataclasses import dataclass
from time import perf_counter

from geonmf.errors import FitError
from geonmf.evaluate.scores import Scores, score
from geonmf.methods import fit
from geonmf.methods.fit_record import Fit
from geonmf.methods.matching import slots_against
from geonmf.model.mmsb import Sample, simulate
from geonmf.settings import Settings


@dataclass(frozen=True, eq=False)
class Run:
    """`fit` has its communities in the truth's order. If it is None, `failure` says why.

    `slots` gives the true community that each fitted one stands for; spare ones count on from K.
    """

    settings: Settings
    sample: Sample
    fit: Fit | None
    scores: Scores | None
    failure: str
    seconds: float  # of the fit alone
    slots: tuple[int, ...] = ()


def draw(settings: Settings) -> Sample:
    """The graph that these settings describe."""
    return simulate(
        n=settings.n,
        k=settings.k,
        rho=settings.rho,
        alpha=settings.alphas,
        block=settings.block,
        pure=settings.pure,
        seed=settings.seed,
    )


def run(settings: Settings, sample: Sample | None = None) -> Run:
    """Fit `settings.method` and score it. Pass the `sample` if it has been drawn already."""
    sample = sample or draw(settings)
    given = sample.noise_free() if settings.noise_free else sample
    started = perf_counter()
    try:
        result = fit(given, settings.fitted_k or settings.k, settings.method, settings.seed)
    except FitError as error:
        return Run(settings, sample, None, None, str(error), perf_counter() - started)
    seconds = perf_counter() - started
    order, slots = slots_against(result.memberships, sample.memberships)
    result = result.reordered(order)
    return Run(settings, sample, result, score(result, sample), "", seconds, slots)
