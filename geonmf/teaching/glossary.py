"""The notation and the terms that the app uses, each with the card or lesson that shows it."""

from typing import NamedTuple


class Entry(NamedTuple):
    symbol: str  # LaTeX; empty for a term with no symbol
    term: str
    meaning: str
    shown_in: int | str  # a card's number, or a lesson's name

    @property
    def link(self) -> str:
        """In Markdown, relative to the app's address."""
        if isinstance(self.shown_in, int):
            return f"[Step&nbsp;{self.shown_in}](steps?step={self.shown_in})"
        return f"[Lesson](lessons?lesson={self.shown_in})"


GLOSSARY = {
    "The model": (
        Entry(
            "", "MMSB", "The mixed-membership stochastic block model, which draws the graphs.", 2
        ),
        Entry("n,\\ K", "Nodes, communities", "How many there are of each.", 1),
        Entry(
            r"\theta_i", "Membership", "Node i's K shares. None is negative, and they sum to 1.", 1
        ),
        Entry(r"\Theta", "Memberships", "The n × K table with a row θ for each node.", 1),
        Entry("", "Simplex", "All possible memberships: a segment for K = 2, a triangle for 3.", 1),
        Entry("", "Pure node", "A node wholly in one community, on a corner of the simplex.", 1),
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
    "The method": (
        Entry(
            "W",
            "Symmetric NMF",
            "Nonnegative matrix factorisation: P = WWᵀ with W ≥ 0.",
            "uniqueness",
        ),
        Entry("E,\\ V", "Eigenpairs", "The K largest eigenvalues of A, and their eigenvectors.", 3),
        Entry(r"\lambda_K", "Signal", "The K-th eigenvalue of P, which is the hardest to see.", 3),
        Entry(r"\sigma", "Noise", "Coin tosses alone give a bulk of eigenvalues within ±2σ.", 3),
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
