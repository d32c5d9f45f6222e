"""How many cores a fit may use."""

import os

from threadpoolctl import threadpool_limits


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count() -> int:
    """Every core, unless OMP_NUM_THREADS asks for fewer, as it does of numerical libraries."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(int(asked), core_count())) if asked.isdigit() else core_count()


def use_one_thread() -> None:
    """For a process that shares the cores with others like it, such as a sweep's worker."""
    os.environ["OMP_NUM_THREADS"] = "1"
    threadpool_limits(1)
