"""The page that every report shares: facts, charts, and a slider if there are several frames."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from itertools import zip_longest
from string import Template
from typing import TypeAlias

from geonmf.charts.chart import DRAW_SCRIPT, PLOTLY_SCRIPT, Chart
from geonmf.version import __version__

SETTINGS = "Settings and method"


@dataclass(frozen=True)
class TextTable:
    """Rows of text under headings. A `searchable` one shows only the first rows that match."""

    caption: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    colours: Sequence[str] = ()  # of a mark before each row
    searchable: bool = False


Section: TypeAlias = Mapping[str, object] | TextTable | str  # facts by name, a table, or code
Sections: TypeAlias = dict[str, Section]  # by heading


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
    first: Sections | None = None,
) -> bytes:
    """One HTML file that opens offline. All of the text given is shown as text.

    The sections in `first` stand above the charts, and the others below them, before the `notes`.
    The slider starts at the frame numbered `start`.
    """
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
        first=_sections(first or {}),
        sections=_sections(sections),
        notes="".join(f"<li>{escape(note)}</li>" for note in notes),
        version=__version__,
        start=start,
        last=len(frames) - 1,
        frames=_json(content),
        plotly=PLOTLY_SCRIPT.read_text(encoding="utf-8"),
        script="".join(
            part.read_text(encoding="utf-8") for part in (DRAW_SCRIPT, own / "report.js")
        ),
    )
    return page.encode(errors="replace")


def _json(content: object) -> str:
    return json.dumps(content).replace("<", "\\u003c")  # so that no name can end the script


def _sections(sections: Sections) -> str:
    return "".join(f"<h2>{escape(heading)}</h2>{_body(x)}" for heading, x in sections.items())


def _body(section: Section) -> str:
    if isinstance(section, str):
        return f"<pre>{escape(section)}</pre>"
    if isinstance(section, TextTable):
        return _table(section)
    rows = (f"<dt>{escape(name)}</dt><dd>{escape(str(x))}</dd>" for name, x in section.items())
    return f"<dl>{''.join(rows)}</dl>"


def _table(table: TextTable) -> str:
    search = body = ""
    if table.searchable:  # report.js fills it
        search = (
            f'<script type="application/json">{_json(table.rows)}</script>'
            '<input type="search" placeholder="Search" aria-label="Search the table">'
            '<p role="status"></p>'
        )
    else:
        for row, colour in zip_longest(table.rows, table.colours, fillvalue="transparent"):
            cells = "".join(f"<td>{escape(cell)}</td>" for cell in row)
            body += f'<tr style="--mark: {escape(str(colour))}">{cells}</tr>'
    head = "".join(f"<th>{escape(heading)}</th>" for heading in table.headings)
    return (
        f"<section><p>{escape(table.caption)}</p>{search}"
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></section>"
    )
