"""What a command says on standard error while it works."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread
from time import monotonic

PATIENCE = 1.0  # seconds of work before anything is said


def say(message: str, quiet: bool) -> None:
    """Print a line on standard error, unless `quiet`."""
    if not quiet:
        print(message, file=sys.stderr, flush=True)


@contextmanager
def step(title: str, quiet: bool) -> Iterator[None]:
    """Quick work is silent. Long work reports the time it has taken, at ever longer intervals."""
    finished, started = Event(), monotonic()

    def report() -> None:
        wait = PATIENCE
        while not finished.wait(wait):
            say(f"{title}... {monotonic() - started:.0f} s", quiet)
            wait = min(2 * wait, 30)

    reporter = Thread(target=report, daemon=True)
    reporter.start()
    try:
        yield
    finally:
        finished.set()
        reporter.join()
