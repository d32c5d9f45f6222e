"""What one run of a study gave."""

from math import nan
from typing import Any, NamedTuple, Self, TypeAlias

Key: TypeAlias = tuple[Any, ...]  # all that a run's result depends on, in KEY_COLUMNS' order

UNFINISHED = "Not finished:"  # starts a failure that is not the method's answer


class Outcome(NamedTuple):
    """The columns of a row after its key. The defaults stand for a run that is yet to come."""

    error: float = nan
    block_error: float = nan
    rho_error: float = nan
    rank_correlation: float = nan
    purity: float = nan
    seconds: float = nan
    guessing: float = nan
    signal_to_noise: float = nan
    failed: bool = False
    failure: str = ""
    fingerprint: str = ""
    measured: tuple[float, ...] = ()  # the user's measures, which have a column each

    @classmethod
    def failing(cls, reason: str) -> Self:
        """A run with no answer. The reason becomes one line of the table's file."""
        return cls(failed=True, failure=" ".join(reason.split())[:400])

    @classmethod
    def stopped_by(cls, error: BaseException) -> Self:
        """A run that met something other than the method's answer, such as no memory."""
        reason = f"{UNFINISHED} {type(error).__name__}: {error}"
        # loky gives the reason why a function could not be sent at the end of a traceback.
        cause = str(error.__cause__ or "").strip('"\n').rpartition("\n")[2]
        return cls.failing(f"{reason} ({cause})" if cause and str(error) not in cause else reason)

    @property
    def unfinished(self) -> bool:
        """Whether the run is worth trying again as it is."""
        return self.failure.startswith(UNFINISHED)


OUTCOME_COLUMNS = Outcome._fields[:-1]
Results: TypeAlias = dict[Key, Outcome]
