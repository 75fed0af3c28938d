"""Matching a header's titles, however they are spelled, to the columns that a table may have."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

from questions.formatting import quoted
from questions.refusal import Refusal

_REMARK = re.compile(r"[(\[][^()\[\]]*[)\]]")
_PUNCTUATION = re.compile(r"[^\w%]|_")
_LONGEST_TITLE = 100


@dataclass(frozen=True)
class Layout:
    """A kind of table. With `short_rows`, a row may leave off its last cells."""

    required: tuple[str, ...]
    optional: tuple[str, ...]
    synonyms: Mapping[str, str]
    short_rows: bool

    def column(self, title: str) -> str | None:
        return self.spellings.get(_bare(title))

    def missing_from(self, titles: list[str]) -> list[str]:
        named = set(map(self.column, titles))
        return [name for name in self.required if name not in named]

    @cached_property
    def spellings(self) -> dict[str, str]:
        names = {name: name for name in self.required + self.optional}
        return {_bare(title): name for title, name in {**self.synonyms, **names}.items()}


class Header(NamedTuple):
    line: int
    cells: list[str]
    width: int
    """Up to the last title: a separator at the end of the line adds no column."""
    places: dict[str, int]
    unknown: list[str]


def is_header(cells: list[str], layout: Layout) -> bool:
    return len(set(map(layout.column, cells)) - {None}) >= 2


def parse_header(line: int, cells: list[str], layout: Layout) -> Header:
    """Place each column, refusing a header that would lose one without a word."""
    places: dict[str, int] = {}
    for place, title in enumerate(cells):
        name = layout.column(title)
        if name in places:
            raise Refusal(
                "Line {line}: the columns {typed} and {typed2} both mean {name}. Rename or remove "
                "one.",
                line=line,
                typed=quoted(cells[places[name]]),
                typed2=quoted(title),
                name=name,
            )
        if name:
            places[name] = place
    unknown = [title for title in cells if title.strip() and not layout.column(title)]
    absent = {_bare(name): name for name in layout.required + layout.optional if name not in places}
    for title in unknown:
        if near := get_close_matches(_bare(title), absent, n=1, cutoff=0.82):
            raise Refusal(
                "Line {line}: is the column {typed} meant to be {absent}? If so, spell it that "
                "way; if not, give it another name.",
                line=line,
                typed=quoted(title),
                absent=absent[near[0]],
            )
    if missing := layout.missing_from(cells):
        raise Refusal(
            "Line {line}: the header has no column named {choices}. It needs {choices2}.",
            line=line,
            choices=" or ".join(missing),
            choices2=", ".join(layout.required),
        )
    width = max(place for place, title in enumerate(cells) if title.strip()) + 1
    return Header(line, cells, width, places, [quoted(title) for title in unknown])


def _bare(title: str) -> str:
    """A title without case, spacing, punctuation or a remark in brackets.

    >>> _bare(" Question ID "), _bare("Low (km)")
    ('questionid', 'low')
    """
    plain = unicodedata.normalize("NFKC", title[:_LONGEST_TITLE]).casefold()
    return _PUNCTUATION.sub("", _REMARK.sub("", plain))
