"""Times each command from start to finish, on a small graph and a large one."""

import subprocess
import sys
import tempfile
import time

COMMANDS = [
    "--help",
    "simulate -n 2000 -qo small.csv",
    "fit small.csv -k 3 -qo out.csv",
    "fit small.csv -qo out.xlsx --report out.html",
    "simulate -n 300000 --rho 0.0003 -qo large.csv",
    "fit large.csv -k 3 --method geonmf -qo out.csv",
    "fit large.csv -k 3 -qo out.csv",
    "sweep --vary rho=0.01:1:12 --n 1000 --out study.csv",
]

if __name__ == "__main__":
    print("| geonmf … | seconds |\n|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for command in COMMANDS:
            started, words = time.perf_counter(), [sys.executable, "-m", "geonmf", *command.split()]
            subprocess.run(words, cwd=folder, check=True, capture_output=True)
            print(f"| `{command}` | {time.perf_counter() - started:.1f} |", flush=True)
