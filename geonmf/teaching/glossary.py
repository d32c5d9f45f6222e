"""The notation and the terms that the app uses, each with the card or lesson that shows it."""

from typing import NamedTuple

STORY = 0
NOTATION = (
    "The notation follows Mao, Sarkar and Chakrabarti, *On Mixed Memberships and Symmetric "
    "Nonnegative Matrix Factorizations* (ICML 2017)."
)


class Entry(NamedTuple):
    """A term of the glossary."""

    symbol: str  # LaTeX; empty for a term with no symbol
    term: str
    meaning: str
    shown_in: int | str  # a card's number, a lesson's name, or STORY

    @property
    def link(self) -> tuple[str, str]:
        """Its text, and its address relative to the app's."""
        if self.shown_in == STORY:
            return "Model", "model"
        if isinstance(self.shown_in, int):
            return f"Step\N{NO-BREAK SPACE}{self.shown_in}", f"steps?step={self.shown_in}"
        return "Lesson", f"lessons?lesson={self.shown_in}"


GLOSSARY = {
    "The model": (
        Entry(
            "",
            "MMSB",
            "The mixed-membership stochastic block model of Airoldi, Blei, Fienberg and Xing.",
            STORY,
        ),
        Entry("n,\\ K", "Nodes, communities", "How many there are of each.", 1),
        Entry(
            r"\theta_i", "Membership", "Node i's K shares. None is negative, and they sum to 1.", 1
        ),
        Entry(r"\Theta", "Memberships", "The n × K table with a row θ for each node.", 1),
        Entry("", "Simplex", "All possible memberships: a segment for K = 2, a triangle for 3.", 1),
        Entry("", "Pure node", "A node wholly in one community, on a corner of the simplex.", 1),
        Entry("z", "Role", "The community that a node acts for, drawn anew for each pair.", STORY),
        Entry(r"\alpha", "Overlap", "Each community's Dirichlet weight. Larger is more mixed.", 1),
        Entry(r"\alpha_0", "Total overlap", "The sum of the weights, Kα.", 1),
        Entry(
            "B",
            "Block matrix",
            "How strongly each pair of communities links. Its top entry is 1.",
            2,
        ),
        Entry(r"\beta_a", "Strength", "B's diagonal entry for community a. The least is β_min.", 4),
        Entry(r"\rho", "Density", "The highest chance of an edge that two nodes can have.", 2),
        Entry("P", "Edge chances", "ρΘBΘᵀ: the chance of an edge for each pair of nodes.", 2),
        Entry("A", "Adjacency matrix", "The graph itself: 1 for an edge, 0 for none.", 2),
        Entry("", "Noise-free", "The method is given P in place of A.", 2),
        Entry("", "Disassortative", "More links between communities than inside them.", "breaking"),
    ),
    "Real networks": (
        Entry("", "Hub", "A node with far more edges than most.", "hubs"),
        Entry("s_i", "Degree factor", "It multiplies node i's chance of every edge.", "hubs"),
        Entry(
            "", "Eigenvector ratios", "Each eigenvector over the first, which cancels s.", "hubs"
        ),
        Entry("m", "Team", "m nodes that are all joined at once, like a paper's authors.", "teams"),
        Entry("", "Coverage", "The share of intervals that hold the truth.", "teams"),
        Entry("", "Design effect", "How many edges are worth one independent one.", "teams"),
        Entry(
            "", "Two-mode", "With two kinds of node, and edges only between the kinds.", "topics"
        ),
        Entry("", "Singular vectors", "What a table has in place of eigenvectors.", "topics"),
        Entry("", "Topic model", "Documents as mixtures of topics, which use words.", "topics"),
        Entry("", "Anchor word", "A word that only one topic uses: a pure node.", "topics"),
    ),
    "The method": (
        Entry(
            "W",
            "Symmetric NMF",
            "Nonnegative matrix factorisation: P = WWᵀ with W ≥ 0.",
            "uniqueness",
        ),
        Entry("E,\\ V", "Eigenpairs", "The K largest eigenvalues of A, and their eigenvectors.", 3),
        Entry(r"\lambda_K", "Signal", "The K-th eigenvalue of P, which is the hardest to see.", 3),
        Entry(r"\sigma", "Noise", "Coin tosses alone give a band of eigenvalues, about ±2σ.", 3),
        Entry("D", "Degrees", "Each node's number of edges, on a diagonal.", 4),
        Entry("X", "Embedding", "A row of K numbers for each node. Pure nodes are longest.", 4),
        Entry(
            r"\varepsilon_0", "Slack", "How far a candidate may fall short of the longest row.", 5
        ),
        Entry("F", "Candidates", "The nodes whose rows are long enough to be pure.", 5),
        Entry(
            r"\tau", "Radius", "The size of the balls that group candidates in the split form.", 6
        ),
        Entry("X_p", "Corners", "The rows of the K nodes that are chosen as pure.", 6),
        Entry(
            "", "Condition number", "1 for equal corners at right angles; more if they close up.", 6
        ),
        Entry(
            r"S,\ \bar S",
            "Halves",
            "The split form embeds each half by the other's eigenvectors.",
            3,
        ),
    ),
    "The verdict": (
        Entry(
            r"\hat\Theta,\ \hat B,\ \hat\rho", "Estimates", "A hat marks what a method found.", 7
        ),
        Entry("", "Least squares", "The ρB that best predicts the edges, given Θ̂.", 7),
        Entry(
            r"\Pi",
            "Matching",
            "The order of the estimated communities that fits the truth best.",
            8,
        ),
        Entry(
            r"\lVert \cdot \rVert_F", "Frobenius norm", "The root of the sum of squared entries.", 8
        ),
        Entry("", "Recovery error", "The size of Θ̂Π − Θ over the size of Θ. 0 is perfect.", 8),
        Entry("", "Guessing", "The error of giving every node the average membership.", 8),
        Entry(
            "",
            "Bayes floor",
            "The error that no method beats on average: what is left if all else is known.",
            8,
        ),
    ),
}
