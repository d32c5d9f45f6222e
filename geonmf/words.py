"""Counts, as they are written in a sentence."""


def counted(count: int, one: str, many: str = "") -> str:
    """Such as "1 edge" or "2,000 edges". `many` is the plural, if that is not `one` and an s."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"
