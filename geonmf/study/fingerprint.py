"""A short digest of a user's code, by which a table's file tells one version from the next."""

import re
from functools import partial
from hashlib import sha256
from inspect import getclosurevars, iscode, isfunction
from types import CodeType
from typing import Any


def fingerprint(*parts: Any) -> str:
    """The same text for the same functions and values, in any process of one Python version.

    It covers a function's code and defaults, the numbers and strings that it reads from outside,
    and the functions of its module that it calls. Comments and layout make no difference.
    """
    text = re.sub(r" at 0x\w+", "", _described(parts, ()))
    return "f" + sha256(text.encode(errors="replace")).hexdigest()[:8]  # never read as a number


def _described(part: Any, callers: tuple[Any, ...]) -> str:
    if isinstance(part, list | tuple):
        return f"({','.join(_described(item, callers) for item in part)})"
    if isinstance(part, dict):
        return str(sorted(_described(item, callers) for item in part.items()))
    if isinstance(part, set | frozenset):
        return _described(dict.fromkeys(part), callers)
    if isinstance(part, partial):
        return _described((part.func, part.args, part.keywords), callers)
    if iscode(part):
        return _described((part.co_code, part.co_consts, part.co_names), callers)
    if not isfunction(part) or part in callers:
        return repr(part)
    outside = {name: part.__globals__.get(name) for name in _names_in(part.__code__)}
    used = {
        name: value
        for name, value in {**outside, **getclosurevars(part).nonlocals}.items()
        if isinstance(value, int | float | str)
        or (isfunction(value) and value.__module__ == part.__module__)
    }
    own = part.__code__, part.__defaults__, part.__kwdefaults__, used
    return _described(own, (*callers, part))


def _names_in(code: CodeType) -> set[str]:
    """With those in its lambdas and comprehensions, which `getclosurevars` does not see."""
    return set(code.co_names).union(*map(_names_in, filter(iscode, code.co_consts)))
