"""How the library uses the cores: by its own threads, in ways that never change a result."""

import os
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

ENTRIES_PER_THREAD = 400_000  # with fewer, waking a thread costs more than it saves

Item = TypeVar("Item")
Result = TypeVar("Result")


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count() -> int:
    """Every core, unless OMP_NUM_THREADS asks for fewer, as it does of numerical libraries."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(int(asked), core_count())) if asked.isdigit() else core_count()


def threads_for(entries: int) -> int:
    return max(1, min(thread_count(), entries // ENTRIES_PER_THREAD))


def spread(work: Callable[[Item], Result], items: Iterable[Item], entries: int) -> list[Result]:
    """`work` on each item, by as many threads as a job of this many array entries is worth."""
    if (count := threads_for(entries)) < 2:
        return list(map(work, items))
    waiting, results = deque(enumerate(items)), {}

    def drain() -> None:
        while True:
            try:
                place, item = waiting.popleft()
            except IndexError:
                return
            results[place] = work(item)

    with ThreadPoolExecutor(count - 1) as pool:
        others = [pool.submit(drain) for _ in range(count - 1)]
        drain()  # this thread has a core already, where a new one may have to wait for one
        for other in others:
            other.result()
    return [results[place] for place in range(len(results))]
