"""A visitor's work on one network. Only their own acts change it, and a refused one does not.

Nothing here uses Streamlit: the page's widgets show this record, and never hold any of it.
"""

from dataclasses import dataclass, field, replace
from typing import Self

from geonmf.errors import InputError
from geonmf.evaluate.attributes import label_column
from geonmf.files.groups import Groups, read_groups
from geonmf.files.limits import APP_LIMITS
from geonmf.files.node_table import groups_of_column, join_nodes
from geonmf.files.project import Project, open_project
from geonmf.graph.graph import Graph
from geonmf.methods import METHODS, run_method
from geonmf.ui.network.analysis import Analysis, FitResult, InputData, read_input
from geonmf.ui.network.labelling import Labellings

DEFAULT_METHOD = "refined"
STARTING_K = {"les-miserables": 6}  # the circles of the novel; fewer would merge some
MAX_NAME_LETTERS = 40
# A project holds a graph and a node table, each up to the limits, and four n × K arrays.
PROJECT_LIMITS = replace(APP_LIMITS, file_bytes=400_000_000, unpacked_bytes=800_000_000)
TABLE_LEFT_OUT = "The node table was too large for the project. Add its file again."


@dataclass(eq=False)
class Workspace:
    """The data, how it is read, the node table, the known groups, K, the method and the names."""

    data: InputData
    analysis: Analysis
    example: str | None = None
    opened: Project | None = None  # the project that it came from
    node_table: InputData | None = None
    groups_file: InputData | None = None
    label: str | None = None  # the column of display names
    colour_by: str | InputData | None = None  # a column, or the groups file
    chosen_k: int | None = None
    chosen_method: str = DEFAULT_METHOD
    labellings: Labellings = field(default_factory=Labellings)
    saved_names: tuple[str, ...] = ()

    # These follow from the above.
    graph: Graph = field(init=False)  # the network's, with the node table's columns
    table_notes: tuple[str, ...] = ()
    file_groups: Groups | None = None
    groups: Groups | None = None

    def __post_init__(self) -> None:
        self.graph = self.analysis.graph
        self.label = label_column(self.graph)

    @classmethod
    def from_input(cls, data: InputData, example: str | None = None) -> Self:
        """New work on a graph. Raises InputError if it is refused."""
        return cls(data, read_input(data), example)

    def continued_from(self, file: InputData) -> Self | None:
        """If this project was read from the file: work on that, with the names, K and method."""
        if self.opened is None or self.opened.title != file.title:
            return None
        try:
            work = self.from_input(file.read_with({**self.opened.reading, **file.choices}))
        except (InputError, TypeError):  # a project's choices may be any keywords
            return None
        new, old = work.graph, self.graph
        if list(new.nodes) != list(old.nodes) or (new.adjacency != old.adjacency).nnz:
            return None
        work.labellings, work.saved_names = self.labellings, self.saved_names
        work.chosen_k, work.chosen_method = self.k, self.method
        return work

    def read_again(self, data: InputData) -> None:
        """Read the same data by other choices. The table, groups and names stay."""
        self.analysis, self.data = read_input(data), data
        self.graph, self.table_notes, self.file_groups = self.analysis.graph, (), None
        # A file that matches no node now may match again after the next change.
        for file, attach in ((self.node_table, self._join), (self.groups_file, self._read_groups)):
            if file:
                try:
                    attach(file)
                except InputError as error:
                    self.table_notes += (f"{file.title} is not in use. {error}",)
        self.groups = self._groups(self.colour_by)

    def use_node_table(self, table: InputData | None) -> None:
        """Join a table to the nodes, in place of any earlier one. None removes it."""
        self._join(table)
        self.node_table = table
        if self.label not in self.graph.attributes:
            self.label = label_column(self.graph)
        self.groups = self._groups(self.colour_by)

    def use_groups_file(self, file: InputData) -> None:
        """Colour and score the fit by the groups in a file."""
        self._read_groups(file)
        self.groups_file = file
        self.colour(file)

    def colour(self, by: str | InputData | None) -> None:
        """Colour and score the fit by a column or the groups file, or with None by neither."""
        self.groups, self.colour_by = self._groups(by), by

    def _join(self, table: InputData | None) -> None:
        graph = joined = self.analysis.graph
        if table:
            reading = {"name": table.title, "limits": APP_LIMITS, **table.choices}
            joined = join_nodes(graph, table.content, **reading)
        self.graph, self.table_notes = joined, joined.notes[len(graph.notes) :]

    def _read_groups(self, file: InputData) -> None:
        assert isinstance(file.content, bytes)
        self.file_groups = read_groups(
            file.content,
            self.analysis.graph,
            name=file.title,
            limits=APP_LIMITS,
            **file.choices,
        )

    def _groups(self, by: str | InputData | None) -> Groups | None:
        if isinstance(by, InputData):
            return self.file_groups
        if by is None or by not in self.graph.attributes:
            return None
        try:
            return groups_of_column(self.graph, by, APP_LIMITS)
        except InputError:  # no node has a value
            return None

    @property
    def methods(self) -> list[str]:
        """Those that can fit this graph, and that of the project, which this server may lack."""
        usable = [name for name, x in METHODS.items() if x.two_mode or self.graph.sides is None]
        return list(dict.fromkeys([*usable, *([self.opened.fit.method] if self.opened else [])]))

    @property
    def method(self) -> str:
        """The chosen method, if it can fit the graph as it is now read."""
        return self.chosen_method if self.chosen_method in self.methods else DEFAULT_METHOD

    @property
    def k(self) -> int:
        """The chosen K, if the graph allows it, or else the example's or the suggested one."""
        k = self.chosen_k or STARTING_K.get(self.example or "")
        if k and (2 <= k <= self.analysis.max_k or (self.opened and k == self.opened.fit.k)):
            return k
        return min(max(2, self.analysis.suggested_k or 2), self.analysis.max_k)

    @property
    def seed(self) -> int:
        """Of every fit, so that going back to a K gives the same one."""
        return self.opened.seed if self.opened else 0

    @property
    def is_fitted(self) -> bool:
        """Whether `result` would return at once."""
        return (self.k, self.method) in self.analysis.results

    def result(self) -> FitResult:
        """The fit at the present K and method. Raises FitError or InputError if there is none."""
        analysis, key = self.analysis, (self.k, self.method)
        if (result := analysis.results.get(key)) is None:
            if self.opened and key == (self.opened.fit.k, self.opened.fit.method):
                fit = self.opened.fit
            else:
                fit = run_method(analysis.graph, *key, self.seed)
            analysis.keep(result := FitResult(fit, self.labellings.of(fit, analysis.graph)))
        return result

    def rename(self, result: FitResult, community: int, name: str) -> None:
        """Name a community of a fit. That also settles K, which another reading would move."""
        self.labellings.rename(result.labelling, community, name[:MAX_NAME_LETTERS])
        self.chosen_k = self.chosen_k or result.fit.k

    @property
    def has_unsaved_names(self) -> bool:
        """Whether a name has been given or changed since the last project was saved."""
        names = self.labellings.given_names
        return any(names) and names != self.saved_names

    def project(self, result: FitResult) -> Project:
        """A fit with its names, table and groups: what the charts, exports and report show."""
        joining = self.opened.joining if self.opened else {}
        if self.node_table:
            earlier = {"earlier": joining} if joining else {}
            joining = {"table": self.node_table.title, **self.node_table.choices, **earlier}
        column = self.colour_by if self.groups and isinstance(self.colour_by, str) else None
        return Project(
            self.graph,
            result.fit,
            names=self.labellings.names_of(result.labelling),
            title=self.data.title,
            label=self.label if self.label in self.graph.attributes else None,
            groups=self.groups,
            groups_column=column,
            joining=joining,
            colours=result.labelling.colours,
            reading=self.opened.reading if self.opened else self.data.choices,
            seed=self.seed,
        )

    def save(self, result: FitResult) -> bytes:
        """A project that the app can open, with the names given at other K. They count as saved."""
        names = self.labellings.given_names
        extra = {
            "labellings": self.labellings.to_json(self.graph),
            "suggested k": self.analysis.suggested_k,
        }
        project = replace(self.project(result), extra=extra)
        try:
            open_project(content := project.to_bytes(), PROJECT_LIMITS)
        except InputError:  # the table is the one part that is not bounded by n × K or the edges
            graph = replace(self.graph, attributes={}, notes=(*self.graph.notes, TABLE_LEFT_OUT))
            content = replace(project, graph=graph, label=None, groups_column=None).to_bytes()
        self.saved_names = names
        return content

    @classmethod
    def from_project(cls, project: Project, file_name: str) -> Self:
        """The work as it was saved, with no fit made. Raises InputError if it is damaged."""
        fit, extra = project.fit, project.extra
        suggested = extra.get("suggested k")
        analysis = Analysis(
            project.graph, suggested_k=suggested if type(suggested) is int else None
        )
        work = cls(InputData(project.title or file_name, project.graph), analysis, opened=project)
        work.label, work.chosen_k, work.chosen_method = project.label, fit.k, fit.method

        work.groups, work.colour_by = project.groups, project.groups_column
        if project.groups and project.groups_column is None:
            work.file_groups = project.groups
            work.colour_by = work.groups_file = InputData("The project's groups", b"")

        labelling = work.labellings.of(fit, project.graph, tuple(project.colours))
        work.labellings.restore(project.graph, extra.get("labellings", []))
        for community, shared in enumerate(work.labellings.names_of(labelling)):
            if project.names[community] != shared:
                work.labellings.rename(labelling, community, project.names[community])
        work.saved_names = work.labellings.given_names
        return work
