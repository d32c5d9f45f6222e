"""What a page shows at every position of its controls, as scripts.

A page that is opened from disk may load scripts, but may not fetch data.
"""

import json
from collections.abc import Callable
from hashlib import sha256
from typing import Any

from geonmf.report.course.pages import Page
from geonmf.teaching.exhibit import Exhibit

SCRIPT_BYTES = 1_000_000  # a script ends past this, so that the first picture need not wait for all
SHARED_BYTES = 100  # a value this long is written once, however many frames have it


def frame_scripts(page: Page, progress: Callable[[Page], object]) -> dict[str, str]:
    """The text of each script by its path, starting with the one that the page opens on.

    Each calls `addFrames` in course.js with some frames, by their positions in `page.grid`.
    """
    opening = {control.name: control.default for control in page.controls}
    grid = sorted(enumerate(page.grid), key=lambda entry: entry[1] != opening)
    scripts: dict[str, str] = {}
    frames: dict[int, Any] = {}
    shared: dict[str, int] = {}
    for done, (position, values) in enumerate(grid, 1):
        assert page.exhibit is not None
        frames[position] = _deduplicated(_frame(page.exhibit(values)), shared)
        progress(page)
        if done == len(grid) or sum(map(len, shared)) > SCRIPT_BYTES:
            text = f"addFrames({_json(frames)}, [{','.join(shared)}]);"
            # Named for its content, so that no browser pairs a new page with old frames.
            scripts[f"frames/{sha256(text.encode()).hexdigest()[:16]}.js"] = text
            frames, shared = {}, {}
    return scripts


def _frame(exhibit: Exhibit) -> dict[str, Any]:
    return {
        "charts": [
            {"title": title.split(" · ", 1), "chart": json.loads(chart.to_json())}
            for title, chart in exhibit.charts.items()
        ],
        "readings": [[reading.label, str(reading)] for reading in exhibit.readings.values()],
        "remark": exhibit.remark,
    }


def _deduplicated(value: Any, shared: dict[str, int]) -> Any:
    """The value with each long part replaced by {"$": its position in `shared`}."""
    if isinstance(value, dict):
        value = {key: _deduplicated(part, shared) for key, part in value.items()}
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        value = [_deduplicated(part, shared) for part in value]
    text = _json(value)
    return value if len(text) < SHARED_BYTES else {"$": shared.setdefault(text, len(shared))}


def _json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))
