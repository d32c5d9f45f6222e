"""Runs every timing in this folder, one after another. Give it an otherwise idle machine."""

import argparse
import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reference", help="a folder that holds speed/naive_page.py")
    folder = parser.parse_args().reference
    reference = ["--reference", folder] if folder else []
    for script, *options in (
        ["library.py"],
        ["judging.py"],
        ["files.py"],
        ["commands.py"],
        ["sweep.py", "--browser", *reference],
        ["browser.py", *reference],
        ["classroom.py"],
        ["classroom.py", "--largest", "--seconds=60", "--wait=0"],
    ):
        print(f"\n## {' '.join([script, *options])}\n", flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name(script), *options], check=True)
