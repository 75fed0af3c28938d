"""Dividing a line into numbers, when commas and spaces may also stand inside them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from questions.parsing.numbers.grammar import Grammar

MAX_PIECES = 48

_SEPARATOR = re.compile(r"(?:[\s,;/|·•<≤→&]|\.{2,}|\.\s|<=|->|\band\b|\bthen\b)+", re.I)
_WORD = re.compile(r"[^\s,;/|·•]+")
_ZERO_LED = re.compile(r"0\d\d")


@dataclass(frozen=True)
class Line:
    """Text as its smallest numbers, the pieces, and the gaps between them."""

    text: str
    grammar: Grammar
    spans: list[tuple[int, int]]
    gaps: list[str]
    strays: list[str]
    """Whatever is neither a number nor a separator."""

    def cells(self, joined: tuple[str, ...] = ()) -> list[str]:
        """The numbers, if the given kinds of gap lie inside them."""
        cuts = [i + 1 for i, gap in enumerate(self.gaps) if gap not in joined]
        return [self._cell(a, b) for a, b in pairwise([0, *cuts, len(self.spans)]) if a < b]

    def count(self) -> int:
        """How many numbers a person would see. Among spaces, "1,5" is one."""
        return len(self.cells((",",) if " " in self.gaps else ()))

    def longest_run(self) -> str:
        """The longest row of numbers with nothing but separators between them."""
        cuts = [i + 1 for i, gap in enumerate(self.gaps) if not _SEPARATOR.fullmatch(gap)]
        start, end = max(pairwise([0, *cuts, len(self.spans)]), key=lambda run: run[1] - run[0])
        return self._cell(start, end) if self.spans else ""

    def plain_splits(self) -> list[list[str]]:
        """The splits in which each kind of gap has one job, the most natural first."""
        splits = [self.cells((",",))]
        if set(self.gaps) - {",", " "}:
            splits.append(self.cells((",", " ")))
        # Among spaces, "1,5" is one number even when that leaves the row one short.
        if " " not in self.gaps or not all(map(self.grammar.readings, splits[0])):
            splits.insert(0 if set(self.gaps) == {","} else len(splits), self.cells())
        return [split for split in splits if all(map(self._is_number, split))]

    def grouped_splits(self, count: int) -> list[list[str]]:
        """Rising splits of a line like "900 1 000 1 200", where one kind of gap has both jobs."""
        pieces = self.cells()
        if len(pieces) <= count:
            return []
        # One number too many, or a list that rises as it stands, is not a sign of grouping.
        values = [r[0].value for r in map(self.grammar.readings, pieces) if r]
        if not any(map(_ZERO_LED.match, pieces)) and (
            len(pieces) == count + 1 or values == sorted(values)
        ):
            return []
        return list(self._rising(0, count, float("-inf")))

    def _rising(self, start: int, count: int, floor: float) -> Iterator[list[str]]:
        left = len(self.spans) - start
        if not count <= left <= 4 * count:
            return
        for end in range(start + 1, start + min(left, 4) + 1):
            cell = self._cell(start, end)
            if end > start + 1 and not re.match(r"\d{3}(?!\d)", self._cell(end - 1, end)):
                return
            readings = self.grammar.readings(cell) if self._is_number(cell) else []
            if readings and readings[0].value >= floor:
                if count == 1 and end == len(self.spans):
                    yield [cell]
                for rest in self._rising(end, count - 1, readings[0].value):
                    yield [cell, *rest]

    def _cell(self, start: int, end: int) -> str:
        return self.text[self.spans[start][0] : self.spans[end - 1][1]]

    def _is_number(self, cell: str) -> bool:
        return not _ZERO_LED.match(cell) and bool(self.grammar.readings(cell))


def scan(text: str, grammar: Grammar) -> Line:
    # Dashes divide "20-35-42" and head the lines of a list. Elsewhere they are signs.
    if len(re.findall(r"(?m)^[-*] ", text)) > text.count("\n") > 1:
        text = re.sub(r"(?m)^[-*] ", "", text)
    for dash in (r"(?<=[^\s,;/|·e-])-", r" - "):
        if len(re.findall(dash, text)) >= 4:
            text = re.sub(dash, ";", text)
    if re.fullmatch(r"\d+(?:\.\d+){4,}", text):
        text = text.replace(".", ";")
    spans = [piece.span() for piece in grammar.piece.finditer(text)]
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    between = [text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)]
    gaps = between[1:-1]
    strays = [word for gap in between for word in _WORD.findall(_SEPARATOR.sub(" ", gap))]
    for gap, (start, _) in zip(gaps, spans[1:], strict=True):
        # Neither "35-42" nor "1/2" is two numbers of a row that spaces divide.
        if not gap or (gap == "/" and gaps.count("/") < gaps.count(" ")):
            strays.append(gap or text[start])
    if between[0].endswith(",") and spans:
        strays.append(",")
    return Line(text, grammar, spans, gaps, strays)
