"""Matching the titles in a table's header to the columns that are expected."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property

from questions.formatting import one_of, quoted
from questions.keywords import Topic, from_any_language
from questions.refusal import Refusal

_REMARK = re.compile(r"[(\[][^()\[\]]*[)\]]")
_DECIMAL = re.compile(r"\d*[.,]\d+")
_PUNCTUATION = re.compile(r"[^\w%.]|_|\.(?!\d)")
LONGEST_TITLE = 100
TITLE_TOPICS = (Topic.COLUMNS, Topic.ANSWERS, Topic.FIELDS)


@dataclass(frozen=True, eq=False)
class Layout:
    """A kind of table. With `short_rows`, a row may leave off its last cells.

    With `has_labels`, columns of any other name are read too. `described` is for refusals.
    """

    required: tuple[str, ...]
    optional: tuple[str, ...]
    synonyms: Mapping[str, str]
    short_rows: bool
    has_labels: bool = False
    in_any_language: bool = False
    described: Mapping[str, str] = field(default_factory=dict)

    def column(self, title: str) -> str | None:
        if self.in_any_language:
            title = from_any_language(title.strip(), *TITLE_TOPICS)
        return self.spellings.get(bare_title(title))

    def missing_from(self, titles: list[str]) -> list[str]:
        named = set(map(self.column, titles))
        return [name for name in self.required if name not in named]

    def share_missing(self, titles: list[str]) -> float:
        return len(self.missing_from(titles)) / len(self.required)

    def unknown_in(self, titles: list[str]) -> list[str]:
        return [title for title in titles if title.strip() and not self.column(title)]

    @cached_property
    def spellings(self) -> dict[str, str]:
        names = {name: name for name in self.required + self.optional}
        return {bare_title(title): name for title, name in {**self.synonyms, **names}.items()}


def place_columns(line: int, cells: list[str], layout: Layout) -> dict[str, int]:
    """Place each column, refusing a header that would lose one without a word."""
    places: dict[str, int] = {}
    for place, title in enumerate(cells):
        name = layout.column(title) or (bare_title(title) if layout.has_labels else None)
        if name in places:
            raise Refusal(
                "Line {line}: the columns {first} and {second} both mean {name}. "
                "Rename or remove one.",
                line=line,
                first=quoted(cells[places[name]]),
                second=quoted(title),
                name=name,
            )
        if name:
            places[name] = place
    absent = {
        bare_title(name): name for name in layout.required + layout.optional if name not in places
    }
    if layout.has_labels:
        absent = {}  # Any name is a fair one for a label.
    for title in layout.unknown_in(cells):
        if near := get_close_matches(bare_title(title), absent, n=1, cutoff=0.82):
            raise Refusal(
                "Line {line}: is the column {typed} meant to be {name}? If so, spell it that "
                "way; if not, give it another name.",
                line=line,
                typed=quoted(title),
                name=absent[near[0]],
            )
    if missing := layout.missing_from(cells):
        raise Refusal(
            "Line {line}: the header has no column named {missing}. It needs {required}.",
            line=line,
            missing=one_of([layout.described.get(name, name) for name in missing]),
            required=", ".join(layout.required),
        )
    return places


def bare_title(title: str) -> str:
    """A title without case, spacing, punctuation or a remark in brackets.

    >>> bare_title(" Question ID "), bare_title("Low (km)"), bare_title("q_0,20")
    ('questionid', 'low', 'q0.2')
    """
    plain = unicodedata.normalize("NFKC", title[:LONGEST_TITLE]).casefold()
    plain = _DECIMAL.sub(lambda number: f"{float(number[0].replace(',', '.')):g}", plain)
    return _PUNCTUATION.sub("", _REMARK.sub("", plain))
