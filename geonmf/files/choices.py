"""The choices that a user can make about how a file is read."""

from dataclasses import dataclass
from typing import TypeAlias

from geonmf.errors import InputError
from geonmf.graph.modes import EdgeChoices

Column: TypeAlias = str | int  # a name, or a position counted from 0

LAYOUTS = ("edges", "matrix", "neighbors")


@dataclass(frozen=True)
class ReadingChoices(EdgeChoices):
    """The keyword arguments of `read_graph`, which describes them. None leaves one to the reader.

    Examples
    --------
    The record can be stored as JSON.

    >>> import json
    >>> from dataclasses import asdict
    >>> choices = ReadingChoices(columns=("user", "film"), two_mode=True)
    >>> ReadingChoices(**json.loads(json.dumps(asdict(choices)))) == choices
    True
    """

    columns: tuple[Column, Column] | None = None
    weight: Column | None = None
    header: bool | None = None
    layout: str | None = None
    largest_component: bool = False
    part: str | None = None
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        if self.columns is not None:
            if not isinstance(self.columns, list | tuple) or len(self.columns) != 2:
                raise InputError(f"columns must be a source and a target, not {self.columns!r}.")
            object.__setattr__(self, "columns", tuple(self.columns))
        allowed: dict[str, tuple[object, ...]] = {
            "layout": (*LAYOUTS, None),
            "mutual": ("max", "sum"),
        }
        allowed |= dict.fromkeys(("weighted", "directed", "largest_component"), (True, False))
        allowed |= dict.fromkeys(("header", "two_mode"), (True, False, None))
        for name, values in allowed.items():
            if (value := getattr(self, name)) not in values:
                raise InputError(f"{name} must be one of {values}, not {repr(value)[:60]}.")
        if not isinstance(self.encoding, str) or not isinstance(self.part, str | None):
            raise InputError("encoding and part must be text.")
