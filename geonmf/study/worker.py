"""The program of a worker process: it answers pickled calls until its input closes.

It is run as a script, so that it lowers its priority before the package's slow imports.
"""

import os
import pickle
import signal
import sys
from queue import SimpleQueue
from threading import Thread


def listen(calls: SimpleQueue[bytes]) -> None:
    """The input closes however the parent ends, and this process ends with it, even mid-call."""
    try:
        while True:
            calls.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def main(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    if hasattr(os, "nice"):
        os.nice(niceness)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not land among the answers
    calls: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=listen, args=(calls,), daemon=True).start()
    while True:
        try:
            function, argument = pickle.loads(calls.get())
            answer = function(argument)
        except Exception as error:
            answer = error
        pickle.dump(answer, answers)
        answers.flush()


if __name__ == "__main__":
    main(int(sys.argv[1]))
