"""Lemmas C.5 to C.7: the K-th eigenvalue sinks into the noise as ρ falls."""

from dataclasses import replace

from geonmf.charts.plots import axis, plot, series
from geonmf.charts.spectrum import spectrum_chart
from geonmf.evaluate.scores import guessing_error
from geonmf.run import run
from geonmf.run.spectrum import spectrum
from geonmf.settings import Settings
from geonmf.teaching.exhibit import Exhibit, Reading, setting_knob
from geonmf.teaching.lesson import Claim, Lesson, Series, Trial, Values
from geonmf.teaching.pictures import clear_of_noise, signal_reading

DENSITIES = (0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5)


def plan(settings: Settings, _: Values) -> list[Settings]:
    return [replace(settings, rho=rho) for rho in DENSITIES]


def measure(settings: Settings) -> float | None:
    scores = run(settings).scores
    return scores.error if scores else None


def experiment(trial: Trial) -> Exhibit:
    settings = trial.settings
    sample = settings.draw()
    found, guessing = spectrum(settings, sample), guessing_error(sample.memberships)
    errors = [trial.measured.get(each) for each in plan(settings, trial.values)]
    error = trial.measured.get(settings)
    curve = plot(
        [
            series("GeoNMF", DENSITIES, errors, 0),
            series("Guessing", DENSITIES, [guessing] * len(DENSITIES), None),
        ],
        axis("ρ · density", 0.017, 0.6, (0.02, 0.05, 0.1, 0.2, 0.5)),
        axis("recovery error", 0, 1),
        "The recovery error against the density, beside that of guessing.",
        here=settings.rho,
    )
    return Exhibit(
        {"The largest eigenvalues": spectrum_chart(found), "The error · pink marks your ρ": curve},
        {
            "ratio": signal_reading(settings),
            "clear": clear_of_noise(found),
            "relative": Reading(
                "Error, as a part of guessing's", error and error / guessing, ".0%"
            ),
        },
        f"A node has about {settings.mean_degree:.0f} edges. The signal is the third eigenvalue "
        "of P, and the noise is σ; the grey band runs from about −2σ to 2σ.",
    )


LESSON = Lesson(
    place=3,
    question="When does signal drown?",
    setup="The graph is signal plus noise: A = P + (A − P). Three communities give P three "
    "eigenvalues, and the noise fills a band around zero. With fewer edges, both shrink.",
    prediction="As the density ρ falls, which shrinks faster?",
    choices=("The signal", "The noise", "Both alike"),
    answer="The signal",
    settings=Settings(n=800),
    knobs=(setting_knob("rho", DENSITIES, 0.5), setting_knob("alpha", (0.1, 0.3, 1, 3), 1)),
    task="Lower ρ until the second and third eigenvalues meet the grey band, and look at the "
    "error. Then see how overlap moves that point.",
    experiment=experiment,
    source="Lemmas C.5 to C.7",
    result="The signal falls like ρ, and the noise only like √ρ, so the noise always wins in the "
    "end. Once signal ÷ noise is under 1, the K-th eigenvector is noise too. Overlap weakens the "
    "signal, so a more mixed graph needs more edges.",
    formula=r"\lambda_K \approx \frac{\beta_{\min}\, \rho n}{K (\alpha_0 + 1)}, \qquad "
    r"\lVert A - P \rVert = O\!\left(\sqrt{\rho n}\right)",
    assumes="B is diagonal, the communities are equal in size, and ρn is at least of the order of "
    "log n. The lemmas give orders of size; the threshold of 1 is from random matrix theory.",
    claims=(
        Claim(
            "At α = 1 and ρ = 0.5, three eigenvalues are clear, and the error is under half of "
            "guessing's.",
            lambda at: at()["clear"] == 3 and at()["relative"] < 0.5,
        ),
        Claim(
            "At ρ = 0.03, signal ÷ noise is under 1, only the first eigenvalue is clear, and "
            "GeoNMF does worse than guessing.",
            lambda at: (
                at(rho=0.03)["ratio"] < 1 < at(rho=0.03)["relative"] and at(rho=0.03)["clear"] == 1
            ),
        ),
        Claim(
            "At ρ = 0.1, three eigenvalues are clear with α = 0.1, but only one with α = 3.",
            lambda at: [at(rho=0.1, alpha=alpha)["clear"] for alpha in (0.1, 3)] == [3, 1],
        ),
    ),
    series=Series(plan, measure),
    presets={"Too sparse": {"rho": 0.03}, "Heavy overlap": {"alpha": 3}},
)
