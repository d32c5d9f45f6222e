"""The networks that a visitor has open, the one on show, and what they last asked to be read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from geonmf.errors import InputError
from geonmf.files.choices import ReadingChoices
from geonmf.files.limits import APP_LIMITS
from geonmf.files.project import is_project, open_project
from geonmf.files.reading import first_rows
from geonmf.graph.ambiguity import ChoiceNeeded
from geonmf.graph.examples import EXAMPLES
from geonmf.methods import METHODS
from geonmf.ui.network.analysis import InputData
from geonmf.ui.network.workspace import DEFAULT_METHOD, PROJECT_LIMITS, Workspace

Purpose: TypeAlias = Literal["open", "read again", "node table", "groups"]

FIRST_EXAMPLE = next(iter(EXAMPLES))
LINK_NAMES = ("example", "own", "k", "method")
MAX_OWN_NETWORKS = 5
NOT_KEPT = (
    "A link or a reload does not keep your own graph. Please bring it in again, or upload the "
    "project that you saved."
)


@dataclass(frozen=True, eq=False)
class PendingRead:
    """A file that the visitor has asked to be read, and what for."""

    purpose: Purpose
    data: InputData
    work: Workspace  # that was on show when they asked


@dataclass(frozen=True, eq=False)
class RefusedRead:
    """A request that failed, kept so that it can be made again with other choices."""

    request: PendingRead
    error: InputError
    rows: list[list[str]]  # the file's first, if it is a table


@dataclass(eq=False)
class Session:
    """All of a visitor's state on the page. Opening a network never drops unsaved names."""

    examples: dict[str, Workspace] = field(default_factory=dict)
    own: list[Workspace] = field(default_factory=list)
    request: PendingRead | None = None
    refusal: RefusedRead | None = None
    notice: str = ""
    way_in: str = "Example"  # which of the three is open; it does not change what is on show
    pasted: str = ""
    published: Mapping[str, str] = field(default_factory=dict)  # the last `link` put in the URL
    _shown: Workspace | None = None

    @property
    def shown(self) -> Workspace:
        """The network on show."""
        return self._shown or self.example(FIRST_EXAMPLE)

    @property
    def has_unsaved_names(self) -> bool:
        """In any network that is open."""
        return any(work.has_unsaved_names for work in [*self.own, *self.examples.values()])

    def example(self, name: str) -> Workspace:
        """The visitor's work on an example."""
        if name not in self.examples:
            data = InputData(EXAMPLES[name].title, EXAMPLES[name].graph())
            self.examples[name] = Workspace.from_input(data, name)
        return self.examples[name]

    def show(self, work: Workspace) -> None:
        """Put one of the open networks on show."""
        self._shown, self.refusal, self.notice = work, None, ""

    def ask(self, purpose: Purpose, data: InputData) -> None:
        """For a widget's callback. The run that follows does the reading, and can show progress."""
        self.request, self.refusal, self.notice = PendingRead(purpose, data, self.shown), None, ""

    def dismiss(self) -> None:
        """Give up on the refused file."""
        self.refusal = None

    def answer(self) -> None:
        """Carry out the waiting request. If it is refused, only `refusal` changes."""
        if (request := self.request) is None:
            return
        actions = {
            "open": self._open,
            "read again": request.work.read_again,
            "node table": request.work.use_node_table,
            "groups": request.work.use_groups_file,
        }
        try:
            actions[request.purpose](request.data)
        except InputError as error:
            self.refusal = RefusedRead(request, error, _first_rows(request.data, error))
        finally:
            if self.request is request:  # another may have come meanwhile
                self.request = None

    def _open(self, data: InputData) -> None:
        assert isinstance(data.content, bytes)
        for work in self.own:
            if work.data.content == data.content:
                return self.show(work)
            if continued := work.continued_from(data):
                self.own[self.own.index(work)] = continued
                return self.show(continued)
        unsaved = [work for work in self.own if work.has_unsaved_names]
        if len(unsaved) >= MAX_OWN_NETWORKS:
            raise InputError(f"{len(unsaved)} open networks have unsaved names. Save one first.")
        if is_project(data.content):
            work = Workspace.from_project(open_project(data.content, PROJECT_LIMITS), data.title)
        else:
            work = Workspace.from_input(data)
            work.chosen_method = self.shown.method
        self.own = [*unsaved, work]
        return self.show(work)

    @property
    def link(self) -> dict[str, str]:
        """The page's URL parameters, which say nothing of the visitor's own data."""
        work = self.shown
        method = work.method if work.method in METHODS.keys() - {DEFAULT_METHOD} else None
        values = work.example, None if work.example else 1, work.chosen_k, method
        return {name: str(x) for name, x in zip(LINK_NAMES, values, strict=True) if x}

    def follow(self, link: Mapping[str, str]) -> None:
        """Show what a link asks for. Values that are not allowed are passed over."""
        if link.get("example") in EXAMPLES:
            self.show(self.example(link["example"]))
        elif "own" in link and self.shown.example:
            if not self.own:
                self.notice = NOT_KEPT
                return
            self.show(self.own[-1])
        k = link.get("k", "")
        self.shown.chosen_k = int(k) if k.isdecimal() and len(k) < 4 else None
        self.shown.chosen_method = link.get("method", DEFAULT_METHOD)


def _first_rows(data: InputData, error: InputError) -> list[list[str]]:
    if isinstance(error, ChoiceNeeded) and error.rows:
        return error.rows
    if not isinstance(data.content, bytes):
        return []
    shared = {name: x for name, x in data.choices.items() if name in ("part", "encoding")}
    return first_rows(data.content, ReadingChoices(**shared), APP_LIMITS)
