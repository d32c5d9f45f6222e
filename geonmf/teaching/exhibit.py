"""What steps and lessons share: something to move, and what is shown in return."""

from dataclasses import dataclass, field, replace

from geonmf.charts.chart import Chart
from geonmf.settings import CONTROLS, Control


def setting_knob(name: str, stops: tuple[float, ...], default: float) -> Control:
    """One of the Playground's controls, as a lesson's slider.

    Parameters
    ----------
    name : str
        A field of `Settings`, which the slider then changes.
    stops : tuple of float
        The values that it offers.
    default : float
        The stop that it opens on.

    Returns
    -------
    Control

    Examples
    --------
    >>> from geonmf.teaching.exhibit import setting_knob
    >>> setting_knob("k", (2, 3, 4), 3).label
    'K · communities'
    """
    return replace(CONTROLS[name], kind="stop", stops=stops, default=default)


def slider(name: str, label: str, help: str, stops: tuple[float, ...], default: float) -> Control:
    """A slider for a value that is not one of the Playground's settings."""
    return Control("stop", label, help, stops=stops, name=name, default=default)


def buttons(name: str, label: str, options: tuple[str, ...]) -> Control:
    """A row of buttons. Its value is the position of the chosen option."""
    return replace(slider(name, label, "", tuple(range(len(options))), 0), options=options)


def evenly(low: float, high: float, step: float) -> tuple[float, ...]:
    """Stops from `low` to `high`, both included."""
    return tuple(round(low + i * step, 6) for i in range(round((high - low) / step) + 1))


@dataclass(frozen=True)
class Reading:
    """A measured number, as it is shown beside the charts.

    Parameters
    ----------
    label : str
    value : float or None
        None while it is not known.
    form : str
        A format specification.

    Examples
    --------
    >>> from geonmf.teaching.exhibit import Reading
    >>> print(Reading("Pure nodes", 0.25, ".0%"))
    25%
    """

    label: str
    value: float | None
    form: str = ".3f"

    def __str__(self) -> str:
        return "…" if self.value is None else format(self.value, self.form).replace("-", "−")


@dataclass(frozen=True)
class Exhibit:
    """What a card or a lesson shows at one position of its controls.

    Parameters
    ----------
    charts : dict of Chart
        By title, shown side by side. Any part of a title after " · " is its subtitle.
    readings : dict of Reading, optional
        By the name that claims use.
    remark : str, optional
        What to make of it, as plain text.
    watched : int, optional
        The position of the chart to keep in view on a phone, while a slider moves.

    Examples
    --------
    >>> from geonmf.teaching.exhibit import Exhibit, Reading
    >>> Exhibit({}, {"error": Reading("Recovery error", 0.1)}).readings["error"].value
    0.1
    """

    charts: dict[str, Chart]
    readings: dict[str, Reading] = field(default_factory=dict)
    remark: str = ""
    watched: int = 0
