"""The page that every report shares: facts, charts, and a slider if there are several frames."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from string import Template
from typing import TypeAlias

from geonmf.charts.chart import DRAW_SCRIPT, PLOTLY_SCRIPT, Chart
from geonmf.version import __version__

Sections: TypeAlias = dict[str, Mapping[str, object]]  # facts by name, under their headings
SETTINGS = "Settings and method"


@dataclass(frozen=True)
class Frame:
    """What the report shows at one position of its slider."""

    summary: str
    charts: Mapping[str, Chart]  # by title
    label: str = ""


def document(
    title: str,
    sections: Sections,
    frames: Sequence[Frame],
    notes: Sequence[str] = (),
    start: int = 0,
) -> bytes:
    """The report. All of the text given is shown as text."""
    content = [
        {
            "summary": frame.summary,
            "label": frame.label,
            "charts": [[heading, chart.to_json()] for heading, chart in frame.charts.items()],
        }
        for frame in frames
    ]
    own = files(__package__)
    page = Template((own / "report.html").read_text(encoding="utf-8")).substitute(
        title=escape(title),
        sections="".join(_section(heading, facts) for heading, facts in sections.items()),
        notes="".join(f"<li>{escape(note)}</li>" for note in notes),
        version=__version__,
        start=start,
        last=len(frames) - 1,
        frames=json.dumps(content).replace("<", "\\u003c"),  # so that no name can end the script
        plotly=PLOTLY_SCRIPT.read_text(encoding="utf-8"),
        script="".join(
            part.read_text(encoding="utf-8") for part in (DRAW_SCRIPT, own / "report.js")
        ),
    )
    return page.encode(errors="replace")


def _section(heading: str, facts: Mapping[str, object]) -> str:
    rows = (f"<dt>{escape(name)}</dt><dd>{escape(str(fact))}</dd>" for name, fact in facts.items())
    return f"<h2>{escape(heading)}</h2><dl>{''.join(rows)}</dl>"
