"""The tests' way of starting the server and Chromium, for the benchmarks."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from driving import ROOT, chromium, metric, new_page, plot, serve, slider

__all__ = ["ROOT", "chromium", "metric", "new_page", "plot", "serve", "slider"]
