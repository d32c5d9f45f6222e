"""The report of a sensitivity study."""

from geonmf.charts.chart import Chart
from geonmf.report.document import SETTINGS, Frame, Sections, document
from geonmf.report.simulation import method_fact, setting_facts
from geonmf.settings import CONTROLS, written
from geonmf.study.design import Study
from geonmf.study.recipe import as_command


def study_report(study: Study, made: int, chart: Chart, caption: str, failures: str) -> bytes:
    """An HTML file with a chart of the `made` runs so far, and the command that repeats them."""
    values = {
        CONTROLS[name].label: ", ".join(map(written, grid[name]))
        for grid in study.grids
        for name in grid
    }
    # With several grids, each parameter has its setting in all of them but its own.
    alone = len(study.grids) > 1
    unset = ("method", "rival", *([] if alone else study.varied))
    finished = made == study.size
    facts = {
        "Methods": "; ".join(map(method_fact, study.methods)),
        **setting_facts(study.base, without=unset),
        "Draws": study.repeats if finished else f"up to {study.repeats}: the study is unfinished",
        "Runs made": f"{made:,} of {study.size:,}",
        "To repeat it": as_command(study),
    }
    sections: Sections = {SETTINGS: facts, "Varied, one at a time" if alone else "Varied": values}
    frame = Frame(caption, {chart.description.partition(". ")[0]: chart})
    title = "How recovery depends on the model"
    return document(title, sections, [frame], [failures] if failures else [])
