"""The report of a sensitivity study."""

from geonmf.charts.chart import Chart
from geonmf.report.document import SETTINGS, Frame, document
from geonmf.report.simulation import method_fact, setting_facts
from geonmf.settings import CONTROLS, written
from geonmf.study.design import Study
from geonmf.study.recipe import as_command


def study_report(study: Study, chart: Chart, caption: str, notes: list[str]) -> bytes:
    """An HTML file with one of the study's charts, and the command that repeats it."""
    varied = {name: values for grid in study.grids for name, values in grid.items()}
    facts = {
        "Methods": "; ".join(map(method_fact, study.methods)),
        **setting_facts(study.base, without=(*varied, "method", "rival")),
        **{CONTROLS[name].label: ", ".join(map(written, varied[name])) for name in varied},
        "Draws": study.repeats,
        "To repeat it": as_command(study),
    }
    frame = Frame(caption, {chart.description: chart})
    return document("How recovery depends on the model", {SETTINGS: facts}, [frame], notes)
