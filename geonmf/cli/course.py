"""`geonmf course`: the story, the steps, the lessons and the glossary as a static site."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tqdm import tqdm

from geonmf.cli.progress import say
from geonmf.report.course import write_course
from geonmf.report.course.pages import Page, course_pages


def configure(parser: ArgumentParser) -> None:
    """Add the command's arguments."""
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="made if missing; its other files are kept")
    add("-q", "--quiet", action="store_true", help="print no summary and no progress")


def run(options: Namespace) -> None:
    """Build the whole site."""
    pages = course_pages()
    total = sum(len(page.grid) for page in pages)
    with tqdm(total=total, unit=" frames", mininterval=1, delay=1, disable=options.quiet) as bar:

        def advance(page: Page) -> None:
            bar.set_description(page.section, refresh=False)
            bar.update()

        size = write_course(options.folder, pages, advance)
    first = options.folder / pages[0].file
    say(f"Wrote {len(pages)} pages, {size / 1e6:.0f} MB in all. Open {first}.", options.quiet)
