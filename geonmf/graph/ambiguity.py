"""The refusal of input that can be read in more than one way."""

from collections.abc import Mapping, Sequence
from typing import Any

from geonmf.errors import InputError


class ChoiceNeeded(InputError):
    """Input that is not read until the user makes a choice.

    Attributes
    ----------
    problem : str
        What is unclear, in words that suit the library, the command and the page alike.
    readings : dict of str to dict
        Each way to read the input, in words, with the keyword arguments that choose it.
    options : tuple of str
        The keyword arguments that would settle it. With no `readings`, the user gives the value.
    rows : list of list of str
        The file's first rows, if it is a table.
    """

    def __init__(
        self,
        problem: str,
        readings: Mapping[str, Mapping[str, Any]] | None = None,
        options: Sequence[str] = (),
    ) -> None:
        super().__init__(problem)
        self.problem, self.readings = problem, dict(readings or {})
        chosen = [option for choices in self.readings.values() for option in choices]
        self.options = tuple(dict.fromkeys([*chosen, *options]))
        self.rows: list[list[str]] = []

    def __str__(self) -> str:
        ways = [
            f"{', '.join(f'{option}={value!r}' for option, value in choices.items())} if {words}"
            for words, choices in self.readings.items()
        ]
        return f"{self.problem} Give {', or '.join(ways or [f'{x}=...' for x in self.options])}."
