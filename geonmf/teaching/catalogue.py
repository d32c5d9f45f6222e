"""Every lesson in the `lessons` folder, and the presets that they define."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from geonmf.settings import DEFAULTS, Settings
from geonmf.teaching import lessons as folder
from geonmf.teaching.lesson import Lesson


@cache
def lessons() -> Mapping[str, Lesson]:
    """The lessons in order, each by the name in its link, which is its file's."""
    found = {
        module.name.replace("_", "-"): import_module(f"{folder.__name__}.{module.name}").LESSON
        for module in iter_modules(folder.__path__)
    }
    return dict(sorted(found.items(), key=lambda entry: entry[1].place))


@cache
def presets() -> Mapping[str, Settings]:
    """The Playground's presets, by name."""
    return {"Textbook case": DEFAULTS} | {
        name: lesson.trial(moved).settings
        for lesson in lessons().values()
        for name, moved in lesson.presets.items()
    }
