"""Pure noise and a wrong K still draw a triangle. The spectrum tells them apart."""

from dataclasses import replace

from geonmf.charts.nodes import Nodes, on_simplex, simplex_plot
from geonmf.charts.spectrum import spectrum_chart
from geonmf.run import run
from geonmf.run.spectrum import spectrum
from geonmf.settings import Settings
from geonmf.teaching.exhibit import Exhibit, Reading, buttons
from geonmf.teaching.lesson import Claim, Lesson, Trial, Values
from geonmf.teaching.pictures import clear_of_noise

DEGREE = 120  # the same for every graph, so that it gives nothing away
GRAPHS = {"A": 1, "B": 3, "C": 4, "D": 2}  # true communities; 1 is pure noise
NEAR_CORNER = 0.6


def graph_settings(settings: Settings, k: int) -> Settings:
    if k == 1:  # with all of B equal, every pair has the same chance of an edge
        return replace(settings, k=3, cross=1, rho=DEGREE / settings.n)
    return replace(settings, k=k, cross=0, rho=k * DEGREE / settings.n)


def arrange(settings: Settings, values: Values) -> Settings:
    return graph_settings(settings, list(GRAPHS.values())[max(0, int(values["graph"]) - 1)])


def experiment(trial: Trial) -> Exhibit:
    place = int(trial.values["graph"])
    charts, near_corners = {}, []
    for name, k in list(GRAPHS.items())[place - 1 : place] if place else GRAPHS.items():
        result = run(graph_settings(trial.settings, k))
        if result.fit:
            estimate = result.fit.memberships
            near_corners.append((estimate > NEAR_CORNER).mean(axis=0).min())
            charts[f"Graph {name}"] = simplex_plot(
                Nodes.of(estimate),
                on_simplex(estimate),
                f"The estimate for graph {name} fills a triangle.",
            )
            charts[f"Graph {name}"].data[0]["marker"]["size"] = 4  # four charts share the row
    readings = {
        "corner": Reading("Nodes at the emptiest corner", min(near_corners, default=0), ".0%")
    }
    remark = (
        "As with real data, the colours are the estimate's own. A node is near a corner if its "
        f"share there is over {NEAR_CORNER:.0%}."
    )
    if place:
        found = spectrum(trial.settings, result.sample)
        charts["Its largest eigenvalues"] = spectrum_chart(found)
        readings["clear"] = clear_of_noise(found)
        truth = f"has {k} communities" if k > 1 else "is pure noise: every pair has the same chance"
        remark = f"Graph {name} {truth}."
    return Exhibit(charts, readings, remark)


LESSON = Lesson(
    place=6,
    question="Can a simplex fool you?",
    setup="GeoNMF was told to find three communities in each of four graphs. Only one has three. "
    "Another is pure noise, and two have a different number.",
    prediction="Going by the triangles, which graph really has three communities?",
    choices=tuple(GRAPHS),
    answer="B",
    settings=Settings(n=800, alpha=1.2, fitted_k=3),
    knobs=(buttons("graph", "Show", ("All four", *(f"Spectrum of {name}" for name in GRAPHS))),),
    task="Judge by the triangles first. Then count each graph's eigenvalues outside the grey band.",
    experiment=experiment,
    source="Lemmas C.5 and C.7",
    result="Any three numbers that are clipped at zero and scaled to sum to 1 make a point in a "
    "triangle, so the triangle proves nothing. Count the eigenvalues outside the noise instead: "
    "there is one for each community, and pure noise has only one, for its mean degree.",
    assumes="Every community is strong enough to rise above the noise. Real networks have hubs and "
    "cliques, which add eigenvalues of their own.",
    claims=(
        Claim(
            "In all four graphs, even pure noise, each corner has 1% or more of the nodes near it.",
            lambda at: at()["corner"] >= 0.01,
        ),
        Claim(
            "A, B, C and D have 1, 3, 4 and 2 eigenvalues clear of the noise: the truth each time.",
            lambda at: [at(graph=graph)["clear"] for graph in (1, 2, 3, 4)] == [1, 3, 4, 2],
        ),
    ),
    arrange=arrange,
    presets={"Pure noise": {"graph": 1}, "Wrong K": {"graph": 3}},
    opens="the first one shown",
)
