"""Telling rival experiments apart in a line such as "quick count ±30%, full audit ±5%"."""

import re
from typing import NamedTuple

from questions.formatting import quoted
from questions.keywords import OF_CHECKS, Topic, in_english, typed_for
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


class _Cut(NamedTuple):
    start: int
    end: int
    # "versus", "either", or None for a comma.
    word: str | None


def _cuts(line: str) -> list[_Cut]:
    ors = [_Cut(*found.span(), "either") for found in typed_for(line, Topic.CHECKS, "or")]
    taken = [*(range(*found.span()) for found in counted(line)), *(range(*cut[:2]) for cut in ors)]
    cuts = (_Cut(*found.span(), found.lastgroup) for found in _SEPARATOR.finditer(line))
    return sorted(ors + [cut for cut in cuts if not any(cut.start in span for span in taken)])


def _read(text: str) -> str:
    return in_english(text, *OF_CHECKS)


def split_rivals(line: str) -> list[str]:
    """Only what observes something is a rival. A name, cost or count stays with its own.

    >>> split_rivals("count ±30%, 3 times, call Bo or Cy ±5 vs poll 1,000")
    ['count ±30%, 3 times', 'call Bo or Cy ±5', 'poll 1,000']
    """
    if len(line) > _LONGEST_LINE:
        return [line]  # to be refused for its length
    cuts = _cuts(line)
    rivals, start, listed = [], 0, False
    for index, cut in enumerate(cuts):
        before, rest = line[start : cut.start], _read(line[cut.end :])
        following = _read(line[cut.end : cuts[index + 1].start]) if cuts[index + 1 :] else rest
        observes = observed_at(_read(before))
        if cut.word == "versus" or (observes and (cut.word or _is_new(following, rest))):
            rivals.append(before)
            start, listed = cut.end, not cut.word
    last = line[start:]
    if listed and (at := observed_at(_read(last))) and _AND.search(_read(last), at[0], at[-1]):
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
