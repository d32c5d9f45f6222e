"""What a header says about its columns. It only breaks ties that the values leave."""

import re
from collections.abc import Sequence

TOTAL = re.compile(r"(?i)(grand |row |column )?(totals?|sum):?")
# Words for an edge's first end and for its second, as opposed to words for kinds of thing.
_ENDS = (
    "source/target src/tgt src/dst origin/destination orig/dest from/to sender/receiver "
    "sender/recipient ego/alter citing/cited follower/followee parent/child left/right head/tail"
)
SOURCE_WORDS, TARGET_WORDS = (set(re.findall(end, _ENDS)) for end in (r"(\w+)/", r"/(\w+)"))


def words(text: str) -> list[str]:
    """The words and numbers in a column's name: "FromNodeId2" has from, node, id and 2."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:100])
    return re.findall(r"\d+|[^\W\d_]+", spaced.lower())


def named_ends(names: Sequence[str], plain: bool = False) -> tuple[int, int] | None:
    """The columns that are named for a source and a target. `plain` names have no other words."""
    split = [set(words(name)) - {"node", "id"} for name in names[:100]]
    sources, targets = (
        [index for index, name in enumerate(split) if name & ends and (len(name) == 1 or not plain)]
        for ends in (SOURCE_WORDS, TARGET_WORDS)
    )
    pairs = [(i, j) for i in sources for j in targets if i != j]
    # The plainest names come first, and of source,from,to the two that stand together.
    return min(
        pairs, key=lambda x: (len(split[x[0]] | split[x[1]]), abs(x[1] - x[0])), default=None
    )


def name_one_kind(first: str, second: str) -> bool:
    """Whether two columns are named as the ends of an edge: from and to, gene A and gene B."""
    one, other = ({x for x in words(name) if len(x) > 1} - {"id"} for name in (first, second))
    within = bool(one and other) and (one < other or other < one)  # as in paper, cited paper
    one_word = len(first) > 3 and first[:-1].lower() == second[:-1].lower()  # as in nodea, nodeb
    return one == other or within or one_word or named_ends([first, second]) is not None
