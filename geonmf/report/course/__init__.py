"""The course as a static site: the app's own story, steps and lessons, computed beforehand."""

import os
from collections.abc import Callable, Sequence
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup

from geonmf.charts.chart import DRAW_SCRIPT, PLOTLY_SCRIPT
from geonmf.report.course.folder import check_folder, write_folder
from geonmf.report.course.frames import frame_scripts
from geonmf.report.course.pages import Page, course_pages
from geonmf.settings import written
from geonmf.version import __version__

# Left as the converter writes them, relations get no space, and a norm's bars grow to a fraction's.
MATHML_CORRECTIONS = {
    "<mi>:</mi>": "<mo>:</mo>",
    "<mi>&#x0007E;</mi>": "<mo>∼</mo>",
    "<mo>&#x02016;</mo>": '<mo stretchy="false" lspace="0" rspace="0">‖</mo>',
    "<mo>&#x0002F;</mo>": '<mo lspace="0" rspace="0">/</mo>',
}


def write_course(
    folder: str | os.PathLike[str],
    pages: Sequence[Page] | None = None,
    progress: Callable[[Page], object] = lambda page: None,
) -> int:
    """Write the site, whose first page is index.html.

    Parameters
    ----------
    folder : path
        Made if it is missing. An earlier course in it is replaced, and nothing else is touched.
    pages : list of Page, optional
        By default, all of `course_pages()`.
    progress : function, optional
        Called with the page in hand, after each of its frames.

    Returns
    -------
    int
        The site's size in bytes.

    Raises
    ------
    InputError
        Before any work, if a file of the user's has the name of one of the site's.
    """
    pages = course_pages() if pages is None else pages
    own = files(__package__)
    texts = {
        "plotly.min.js": PLOTLY_SCRIPT.read_text(encoding="utf-8"),
        "course.js": "".join(
            x.read_text(encoding="utf-8") for x in (DRAW_SCRIPT, own / "course.js")
        ),
        "course.css": (own / "course.css").read_text(encoding="utf-8"),
    }
    check_folder(Path(folder), [*texts, *(page.file for page in pages)])
    template = _templates().get_template("page.html")
    for page in pages:
        scripts = frame_scripts(page, progress)
        texts |= scripts
        texts[page.file] = template.render(page=page, pages=pages, scripts=scripts, **page.words)
    return write_folder(Path(folder), texts)


def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__name__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    markdown = MarkdownIt("commonmark", {"html": False})
    templates.globals["version"] = __version__
    templates.filters |= {
        "markdown": lambda text: Markup(markdown.render(text)),
        "math": _mathml,
        "written": written,
    }
    return templates


def _mathml(latex: str, display: str = "block") -> Markup:
    mathml = convert(latex, display=display)
    for converted, corrected in MATHML_CORRECTIONS.items():
        mathml = mathml.replace(converted, corrected)
    return Markup(mathml)
