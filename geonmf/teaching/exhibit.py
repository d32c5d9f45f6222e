"""What steps and lessons share: something to move, and what is shown in return."""

from dataclasses import dataclass, field

from geonmf.charts.chart import Chart
from geonmf.errors import InputError
from geonmf.settings import CONTROLS, written


@dataclass(frozen=True)
class Knob:
    """A slider over `stops`, or a row of buttons if the stops have `names`."""

    name: str
    label: str
    help: str
    stops: tuple[float, ...]
    default: float
    names: tuple[str, ...] = ()

    def parsed(self, text: str) -> float:
        """The stop that a URL names, or an InputError."""
        stops = {written(stop): stop for stop in self.stops}
        if text not in stops:
            raise InputError(f"{self.name} must be one of {', '.join(stops)}, not {text[:60]!r}.")
        return stops[text]


def setting_knob(name: str, stops: tuple[float, ...], default: float) -> Knob:
    """A knob for one of the Playground's settings."""
    return Knob(name, CONTROLS[name].label, CONTROLS[name].help, stops, default)


def choice_knob(name: str, label: str, names: tuple[str, ...]) -> Knob:
    """A knob whose value is the position of the chosen name."""
    return Knob(name, label, "", tuple(range(len(names))), 0, names)


def evenly(low: float, high: float, step: float) -> tuple[float, ...]:
    return tuple(round(low + i * step, 6) for i in range(round((high - low) / step) + 1))


@dataclass(frozen=True)
class Reading:
    """A measured number. Its value is None while it is not known."""

    label: str
    value: float | None
    form: str = ".3f"

    def __str__(self) -> str:
        return "…" if self.value is None else format(self.value, self.form).replace("-", "−")


@dataclass(frozen=True)
class Exhibit:
    charts: dict[str, Chart]  # by title, shown side by side
    readings: dict[str, Reading] = field(default_factory=dict)  # by the name that claims use
    remark: str = ""  # what to make of it, at these values
