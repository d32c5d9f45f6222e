"""Small real networks that networkx ships, each with its credit."""

from dataclasses import dataclass, replace

from geonmf.graph.conversion import as_graph
from geonmf.graph.graph import Graph


@dataclass(frozen=True)
class Example:
    """A network to try, which is made only when it is asked for."""

    title: str
    generator: str  # in networkx
    credit: str
    side_names: tuple[str, str] = Graph.side_names

    def graph(self) -> Graph:
        """The network, with its weights and its nodes' attributes."""
        import networkx

        graph = as_graph(getattr(networkx, self.generator)())
        return replace(graph, side_names=self.side_names, notes=())


EXAMPLES = {
    "les-miserables": Example(
        "Les Misérables", "les_miserables_graph", "Characters who appear together (Knuth, 1993)."
    ),
    "karate": Example(
        "Karate club", "karate_club_graph", "Members of a club that split in two (Zachary, 1977)."
    ),
    "florentine": Example(
        "Florentine families",
        "florentine_families_graph",
        "Marriages (Breiger and Pattison, 1986).",
    ),
    "southern-women": Example(
        "Southern women",
        "davis_southern_women_graph",
        "Women and the events that they attended (Davis, Gardner and Gardner, 1941).",
        ("woman", "event"),
    ),
}
