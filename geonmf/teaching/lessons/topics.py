"""A topic model is the same simplex: documents and words, placed by singular vectors."""

from dataclasses import replace

import numpy as np

from geonmf._support.arrays import Floats
from geonmf.charts.chart import Chart
from geonmf.charts.nodes import Nodes, on_simplex, simplex_plot
from geonmf.charts.plots import matrix_chart
from geonmf.charts.projection import as_vectors
from geonmf.charts.view import node_order
from geonmf.evaluate.scores import recovery_error
from geonmf.methods.matching import match_columns
from geonmf.methods.simplex import in_basis, successive_projection
from geonmf.settings import Settings
from geonmf.teaching.exhibit import Exhibit, Reading, buttons, slider
from geonmf.teaching.lesson import Claim, Lesson, Trial

TOPICS = ("cooking", "football", "astronomy")
WORDS = {  # how often each topic uses the word, in 100 words
    "oven": (24, 0, 0),
    "flour": (22, 0, 0),
    "cup": (20, 20, 0),
    "goal": (0, 24, 0),
    "referee": (0, 22, 0),
    "star": (0, 20, 20),
    "comet": (0, 0, 24),
    "orbit": (0, 0, 22),
    "gas": (20, 0, 20),
    "time": (14, 14, 14),
}
USAGE = np.array(list(WORDS.values())) / 100
LABEL_PLACES = [  # so that two words on one corner can both be read
    "middle left", "middle right", "middle left", "middle left", "bottom center",
    "bottom center", "middle right", "bottom center", "middle right", "bottom center",
]  # fmt: skip
LENGTHS = (20, 50, 100, 200, 500, 1000, 3000, 10_000)


def experiment(trial: Trial) -> Exhibit:
    truth = trial.settings.draw().memberships
    truth, random = truth[node_order(truth)], np.random.RandomState(trial.settings.seed)
    table = np.array([random.multinomial(int(trial.values["words"]), p) for p in truth @ USAGE.T])
    if trial.values["view"] == 0:
        return Exhibit(
            {"How often each document uses each word · bluer is more": table_chart(table)},
            {
                "documents": Reading("Documents", len(table), ".0f"),
                "counted": Reading("Words counted", table.sum(), ",.0f"),
            },
            "The documents are sorted by their main topic, which the method is not told.",
        )
    left, _, right = np.linalg.svd(table, full_matrices=False)
    shares = USAGE / USAGE.sum(axis=1, keepdims=True)
    documents, words = coordinates(left[:, :3], truth), coordinates(right[:3].T, shares)
    cup = words[list(WORDS).index("cup")].clip(0, 1)
    return Exhibit(
        {
            "Documents": simplex_plot(
                Nodes.of(truth),
                on_simplex(documents),
                "The documents fill a triangle, with a topic at each corner.",
                labels=TOPICS,
            ),
            "Words": word_chart(words, shares),
        },
        {
            "error": Reading("Error in documents' topics", recovery_error(documents, truth), ".0%"),
            "cooking": Reading("“cup” is cooking", cup[0], ".0%"),
            "astronomy": Reading("“cup” is astronomy", cup[2], ".0%"),
        },
        "Dots are placed from the table alone. Their colours and the corners' names are the truth.",
    )


def coordinates(vectors: Floats, truth: Floats) -> Floats:
    """One side's rows as mixtures of its corners. The truth only puts the corners in order."""
    corners = successive_projection(vectors / vectors[:, :1], len(TOPICS))
    mixtures = in_basis(vectors, vectors[corners])
    mixtures /= mixtures.sum(axis=1, keepdims=True)
    return mixtures[:, match_columns(mixtures, truth)]


def table_chart(table: Floats) -> Chart:
    chart = matrix_chart(table.T, (0, table.max()), "How often each document uses each word.")
    words = {"tickvals": np.arange(len(WORDS)) + 1, "ticktext": list(WORDS), "showgrid": False}
    documents = chart.layout["xaxis"] | {"title": {"text": "documents"}}
    layout = {"xaxis": documents, "yaxis": words | {"autorange": "reversed"}}
    return Chart(chart.data, layout, chart.description)


def word_chart(words: Floats, shares: Floats) -> Chart:
    description = "Words of one topic are at the corners, and shared words lie between them."
    chart = simplex_plot(Nodes.of(shares), on_simplex(words), description)
    chart.layout["annotations"].clear()  # the words themselves name the corners
    chart.layout["margin"] = {"b": 26}
    chart.data[0] |= {
        "mode": "markers+text",
        "cliponaxis": False,
        "text": list(WORDS),
        "textposition": LABEL_PLACES,
        "hovertemplate": "%{text}<extra></extra>",
    }
    return replace(chart, data=as_vectors(chart.data))


LESSON = Lesson(
    place=11,
    question="Is a topic model the same simplex?",
    setup="Each of 60 documents mixes three topics: cooking, football and astronomy. We see only a "
    "table of how often each document uses each word. It is a network with two kinds of node, so "
    "singular vectors take the place of eigenvectors.",
    prediction="The words will fill a triangle. Cooks and footballers say “cup”, and astronomers "
    "never do. Where does it land?",
    choices=("On a corner", "On a side of the triangle", "In the middle"),
    answer="On a side of the triangle",
    settings=Settings(n=60, alpha=0.5),
    knobs=(
        buttons("view", "Show", ("The table", "Its singular vectors")),
        slider("words", "Words in a document", "The length of each one.", LENGTHS, 100),
    ),
    task="Show the singular vectors, and find “cup” and “time”. Then make the documents longer.",
    experiment=experiment,
    source="Theorem 2.1, for a table with two sides",
    result="The table is a noisy copy of a product of three matrices, as A is of P. Its left "
    "singular vectors put the documents on a simplex, and its right ones do so for the words. A "
    "word that only one topic uses is a pure node; topic models call it an **anchor word**.",
    formula=r"P = \rho\, \Theta_{\text{documents}}\, B\, \Theta_{\text{words}}^{\top}",
    assumes="Each topic has an anchor word, and a document about it alone. Corners are found after "
    "dividing by the first singular vector, since a common word is a hub.",
    claims=(
        Claim(
            "With 3,000 words, the error in the documents' topics is under 10%, and under a third "
            "of what it is with 50.",
            lambda at: (
                at(view=1, words=3000)["error"] < min(0.1, at(view=1, words=50)["error"] / 3)
            ),
        ),
        Claim(
            "“cup” is then 40% to 60% cooking, and under 5% astronomy.",
            lambda at: (
                0.4 < at(view=1, words=3000)["cooking"] < 0.6
                and at(view=1, words=3000)["astronomy"] < 0.05
            ),
        ),
    ),
    simulated=False,
    opens="one like it",
)
