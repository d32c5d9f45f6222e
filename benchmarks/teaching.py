"""Server CPU time to answer one move of a control, on each card and lesson and in the Playground.

python benchmarks/teaching.py
"""

from dataclasses import replace
from statistics import median
from time import process_time

from geonmf.charts.heatmaps import membership_heatmaps
from geonmf.charts.simplex import simplex_chart
from geonmf.charts.view import view_of
from geonmf.run import draw, run
from geonmf.settings import DEFAULTS
from geonmf.teaching.catalogue import lessons
from geonmf.teaching.steps import STEPS
from geonmf.teaching.walk import Walk


def report(name, charts_for):
    """Each repeat has a new graph, which is the slowest kind of move."""
    times = []
    for seed in range(7):
        started = process_time()
        for chart in charts_for(seed):
            chart.to_json()
        times.append(process_time() - started)
    print(f"{name:24}{1000 * median(times):6.0f} ms")


def playground(seed):
    view = view_of(run(replace(DEFAULTS, seed=seed)))
    return simplex_chart(view), membership_heatmaps(view)


def card(step, seed):
    settings = replace(DEFAULTS, seed=seed)
    return step.exhibit(Walk(settings, draw(settings))).charts.values()


def whole_series(lesson, seed):
    for settings in lesson.plan(lesson.trial({}, seed)):
        lesson.measure(settings)
    return ()


if __name__ == "__main__":
    report("Playground", playground)
    for step in STEPS:
        report(step.name, lambda seed, step=step: card(step, seed))
    for name, each in lessons().items():
        report(name, lambda seed, each=each: each.exhibit(each.trial({}, seed)).charts.values())
        if each.series:
            report("  its series, streamed", lambda seed, each=each: whole_series(each, seed))
