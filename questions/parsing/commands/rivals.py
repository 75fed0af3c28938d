"""Telling rival experiments apart in a line such as "quick count ±30%, full audit ±5%"."""

import re

from questions.formatting import quoted
from questions.parsing import english
from questions.parsing.commands.experiment import counted, marked, observed_at
from questions.refusal import Refusal

_LONGEST_LINE = 1000
# A comma between digits is part of a number.
_SEPARATOR = re.compile(
    rf"(?:(?:;|,(?!\d)|(?<!\d),) *)?(?:(?<!\S)(?P<versus>{english.VERSUS})(?!\w)\.?"
    rf"|\b(?P<either>{english.OR})\b)|;|,(?!\d)|(?<!\d),",
    re.I,
)
_CONTINUES = re.compile(rf" *(?:[+&]|(?:{english.TOGETHER_WITH})\b)(?! ?/? ?-| or minus)", re.I)
_AND = re.compile(rf"\b{english.AND}\b", re.I)


def split_rivals(line: str) -> list[str]:
    """Only what observes something is a rival. A name, cost or count stays with its own.

    >>> split_rivals("count ±30%, 3 times, call Bo or Cy ±5 vs poll 1,000")
    ['count ±30%, 3 times', 'call Bo or Cy ±5', 'poll 1,000']
    """
    if len(line) > _LONGEST_LINE:
        return [line]  # to be refused for its length
    whole = [range(*found.span()) for found in counted(line)]
    cuts = [cut for cut in _SEPARATOR.finditer(line) if not any(cut.start() in w for w in whole)]
    rivals, start, listed = [], 0, False
    for index, cut in enumerate(cuts):
        before, rest = line[start : cut.start()], line[cut.end() :]
        following = line[cut.end() : cuts[index + 1].start()] if cuts[index + 1 :] else rest
        if cut["versus"] or (observed_at(before) and (cut["either"] or _is_new(following, rest))):
            rivals.append(before)
            start, listed = cut.end(), not (cut["versus"] or cut["either"])
    last = line[start:]
    if listed and (at := observed_at(last)) and _AND.search(last, at[0], at[-1]):
        raise Refusal(
            "In a list, {typed} could be one check or two. Put + between things done together, "
            "and a comma between rivals.",
            typed=quoted(last.strip()),
        )
    return [text for rival in (*rivals, last) if (text := rival.strip(" ,;"))]


def _is_new(following: str, rest: str) -> bool:
    """Whether the words after a comma begin another experiment."""
    if _CONTINUES.match(following) or not observed_at(rest):
        return False
    return bool(observed_at(following)) or not marked(following)
