"""Counts and names, as they are written for a reader."""


def counted(count: int, one: str, many: str = "") -> str:
    """Such as "1 edge" or "2,000 edges". `many` is the plural, if that is not `one` and an s."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def shortened(text: object, most: int) -> str:
    """At most this many letters, the last being an ellipsis if any were cut."""
    whole = str(text)
    return whole if len(whole) <= most else f"{whole[: most - 1].rstrip()}…"
