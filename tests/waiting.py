"""Waiting on other threads and processes, which may end at any moment."""

import time
from contextlib import suppress

import psutil


def until(condition):
    """The condition's first true value. It gives up after about two minutes."""
    for _ in range(6000):
        if found := condition():
            return found
        time.sleep(0.02)
    raise TimeoutError


def ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def workers_of(parent):
    """Its study workers. Libraries start other children of their own."""
    found = []
    for child in psutil.Process(parent.pid).children():
        with suppress(psutil.Error):
            if any("popen_loky" in word for word in child.cmdline()):
                found.append(child)
    return found
