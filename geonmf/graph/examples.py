"""Small real networks that networkx ships, each with its credit."""

from dataclasses import dataclass

from geonmf.graph.conversion import as_graph
from geonmf.graph.graph import Graph


@dataclass(frozen=True)
class Example:
    title: str
    generator: str  # in networkx
    credit: str

    def graph(self) -> Graph:
        import networkx

        return as_graph(getattr(networkx, self.generator)())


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
    ),
}
