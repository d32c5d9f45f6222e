"""The eight cards of Step by step: words, a formula, a picture and one thing to move."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from geonmf._support.blas import serial_blas
from geonmf.settings import CONTROLS, Control, Settings
from geonmf.teaching import pictures
from geonmf.teaching.advice import usable_signal
from geonmf.teaching.exhibit import Exhibit, evenly, slider
from geonmf.teaching.lesson import changed
from geonmf.teaching.stages import SPLIT, Stages

SLACK = Control(
    "real",
    "ε₀ · slack",
    "How far a candidate may fall short of the longest.",
    high=0.99,
    stops=(0, 0.01, *evenly(0.02, 0.7, 0.02)),
    name="slack",
)


@dataclass(frozen=True)
class Step:
    """One card. `picture` takes the Stages, and the value of the card's own control if it has one.

    `for_graph` gives the card whose words and control suit a visitor's settings.
    """

    name: str
    title: str
    text: str
    formula: str  # LaTeX
    moves: Control | str  # a control of its own, or the name of a setting or of SLACK
    hint: str  # what to watch while moving it
    picture: Callable[..., Exhibit]
    split_text: str = ""  # where the split-sample form differs
    split_formula: str = ""
    teams_hint: str = ""  # if teams leave the card's setting no effect, it moves the teams instead

    def exhibit(self, stages: Stages, value: float | None = None) -> Exhibit:
        """The card for this graph, with its own control at `value` or at its default."""
        own = (
            [self.moves.default if value is None else value]
            if isinstance(self.moves, Control)
            else []
        )
        with serial_blas:
            return self.picture(stages, *own)

    def for_graph(self, settings: Settings) -> "Step":
        """This card, with the words of the form in use and a hint that can be followed."""
        step = self
        if settings.method == SPLIT:
            text, formula = self.split_text or self.text, self.split_formula or self.formula
            step = replace(step, text=text, formula=formula)
        if settings.teams_per_node and self.teams_hint:
            step = replace(step, moves="teams_per_node", hint=self.teams_hint)
        if settings.noise_free and self.picture in (pictures.eigenvalues, pictures.verdict):
            return replace(step, hint="Turn off Noise-free, under “Change the graph”.")
        if self.picture is pictures.eigenvalues and not _crosses_band(settings, str(step.moves)):
            more = "On this graph the slider may not be enough: use “Change the graph” too."
            return replace(step, hint=f"{step.hint} {more}")
        return step


def _crosses_band(settings: Settings, name: str) -> bool:
    """Whether the K-th eigenvalue is in the band at one end of a slider, and clear at the other."""
    stops = [stop for stop in CONTROLS[name].stops if stop]
    low, high = (usable_signal(changed(settings, {name: stops[end]})) for end in (0, -1))
    return low < 1 and high > 2


STEPS = (
    Step(
        "Memberships",
        "Every node is a mixture",
        "Each node divides itself among K communities, in shares that add up to 1. That makes it a "
        "point in a **simplex**, which for K = 3 is a triangle. A node on a corner is **pure**: it "
        "belongs to one community only.",
        r"\theta_i \sim \operatorname{Dirichlet}(\alpha, \dots, \alpha)",
        "alpha",
        "Lower α and the nodes run to the corners. Raise it and they crowd the middle.",
        pictures.memberships,
    ),
    Step(
        "Graph",
        "Mixtures make edges",
        "The more two nodes share a community, the higher their chance P of an edge; ρ sets the "
        "density, and B the strength of each community. A coin is tossed for each pair, which "
        "gives the graph A. **GeoNMF sees only A**, in no helpful order, and must find Θ.",
        r"P = \rho\, \Theta B \Theta^{\top}, \quad A_{ij} \sim \operatorname{Bernoulli}(P_{ij})",
        slider("sorted", "Sort the nodes", "0 is shuffled, 1 is sorted.", evenly(0, 1, 0.05), 0),
        "Slide to 1 to sort by the hidden memberships. The graph is the same, but blocks appear.",
        pictures.matrices,
    ),
    Step(
        "Spectrum",
        "K eigenvalues stand out",
        "P is built from K communities, so it has at most K eigenvalues that are not zero. A is P "
        "plus the noise of the coin tosses, and that noise fills the grey band. GeoNMF keeps the K "
        "largest eigenvalues E, with their eigenvectors V.",
        r"A \approx V E V^{\top}",
        "rho",
        "Lower ρ until the K-th eigenvalue sinks into the band. Then raise it again.",
        pictures.eigenvalues,
        "The nodes are split at random into halves S and S̄. GeoNMF keeps the K largest eigenvalues "
        "E₁, with their eigenvectors V₁, of the graph **within S** alone. With half of the nodes, "
        "they stand less clear of the grey band of noise.",
        r"A(S, S) \approx V_1 E_1 V_1^{\top}",
        teams_hint="Take teams away until the K-th eigenvalue sinks into the band. Then add them.",
    ),
    Step(
        "Embedding",
        "Pure nodes land on one sphere",
        "The eigenvectors give each node a row of K numbers. A weak community has short rows, but "
        "it also has low degrees D. Dividing by √degree cancels the weakness, so the pure nodes of "
        "**all** communities get one length, and mixed nodes fall inside.",
        r"X = D^{-1/2}\, V E^{1/2}",
        "beta_min",
        "Lower β_min to about 0.4. Community 1 shrinks before dividing, but not after.",
        pictures.embedding,
        "Each node of S̄ gets a row of K numbers from its edges A₂₁ into S, which played no part in "
        "V₁: the proofs need that independence. Dividing by √degree gives the pure nodes of "
        "**all** communities one length, and mixed nodes fall inside.",
        r"X = D_{21}^{-1/2} A_{21} V_1 E_1^{-1/2}",
        teams_hint="Teams do not use B. Add more of them, and the longest rows near the circle.",
    ),
    Step(
        "Candidates",
        "Keep the longest rows",
        "Pure nodes are the longest, so GeoNMF can find them without knowing Θ. Noise blurs the "
        "lengths, so it keeps every row that comes within a fraction ε₀ of the longest. These are "
        "the **candidates** F.",
        r"F = \{\, i : \lVert X_i \rVert \ge (1 - \varepsilon_0) \max_j \lVert X_j \rVert \,\}",
        SLACK.name,
        "Too small an ε₀ misses a corner. Too large a one lets mixed nodes in.",
        pictures.candidates,
    ),
    Step(
        "Corners",
        "One pure node from each group",
        "The candidates gather in K clumps, one at each corner. On the whole graph, **k-means** "
        "separates them; the proofs use balls of radius τ, which the split-sample switch shows. "
        "Each group gives one node from its outer end, and these K rows are the corners Xₚ.",
        r"\min_{c_1, \dots, c_K} \sum_{i \in F} \min_a \lVert X_i - c_a \rVert^2",
        SLACK.name,
        "Lower ε₀ until a corner loses its group. Then raise it, and see if the stars move.",
        pictures.groups,
        "The candidates are covered by **balls of radius τ**: the first on the longest row, and "
        "each next on the row farthest from those so far. After K balls, any row left over joins "
        "the nearest. Each group gives one node from its outer end, and these are the corners Xₚ.",
        r"\tau = \sqrt{\frac{K}{4n} \cdot \frac{\min_{i \in F} D_i}{\max_{i \in F} D_i}}",
    ),
    Step(
        "Basis",
        "Write each node as a mix of the corners",
        "Multiply √degree back in, and every row is a mixture of the K corner rows. A change of "
        "basis reads off the shares Θ̂; any that noise made negative are clipped to zero. The "
        "paper reads a community's strength from its corner's squared length; the largest is ρ̂.",
        r"\begin{array}{c} \hat\Theta = D^{1/2} X \, X_p^{-1} D_p^{-1/2} \\ "
        r"\hat\rho \hat\beta_a = D_{p_a} \lVert X_{p_a} \rVert^2 \end{array}",
        slider(
            "progress",
            "Change basis, then clip",
            "0 is the embedding, 1 the new basis, 2 the clipped estimate.",
            evenly(0, 2, 0.1),
            0,
        ),
        "Slide to 1, and the stars move onto the corners. Go on to 2 to clip what lies outside.",
        pictures.basis,
        "In each half, a change of basis to its K corners reads off the shares Θ̂, and any that "
        "noise made negative are clipped to zero. The halves' communities are then paired by the "
        "edges between them. The corners' squared lengths give the strengths ρ̂β̂.",
    ),
    Step(
        "Verdict",
        "How close did it get?",
        "GeoNMF never saw Θ, or the colours; now we compare. Communities have no order of their "
        "own, so the estimated ones are first put in the order Π that fits best. A good error is "
        "far below guessing, and near the **Bayes floor**, which no method beats on average.",
        r"\text{error} = \frac{\lVert \hat\Theta \Pi - \Theta \rVert_F}{\lVert \Theta \rVert_F}",
        "n",
        "Raise n. Each node gets more edges to judge it by, and the lines shorten.",
        pictures.verdict,
        teams_hint="Add teams. Each node gets more edges to judge it by, and the lines shorten.",
    ),
)
