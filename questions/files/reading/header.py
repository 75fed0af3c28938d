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
    """The columns that a kind of table has."""

    required: tuple[str, ...]
    optional: tuple[str, ...]
    synonyms: Mapping[str, str]
    short_rows: bool = False
    """Whether a row may leave off its last cells."""
    has_labels: bool = False
    """Whether columns of any other name are read too."""
    in_any_language: bool = False
    described: Mapping[str, str] = field(default_factory=dict)
    """How a refusal names a column that is missing."""

    def column(self, title: str) -> str | None:
        if self.in_any_language:
            title = from_any_language(title.strip(), *TITLE_TOPICS)
        return self.spellings.get(bare_title(title))

    def missing_from(self, titles: list[str]) -> list[str]:
        named = set(map(self.column, titles))
        return [name for name in self.required if name not in named]

    def distance(self, titles: list[str]) -> tuple[float, int]:
        """The share of required columns that a header lacks. Exact names break a tie."""
        missing = self.missing_from(titles)
        exact = {*map(bare_title, titles)} & {*map(bare_title, self.required)}
        return len(missing) / len(self.required), -len(exact) if missing else 0

    def unknown_in(self, titles: list[str]) -> list[str]:
        return [title for title in titles if title.strip() and not self.column(title)]

    @cached_property
    def spellings(self) -> dict[str, str]:
        names = {name: name for name in self.required + self.optional}
        return {bare_title(title): name for title, name in {**self.synonyms, **names}.items()}


def place_columns(line: int, cells: list[str], layout: Layout) -> dict[str, int]:
    """Each column's index. A column that is repeated, misspelt or missing is refused."""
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
    absent = {bare_title(name): name for name in layout.spellings.values() if name not in places}
    # A label may have any name, so none is taken for a misspelling.
    for title in [] if layout.has_labels else layout.unknown_in(cells):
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
