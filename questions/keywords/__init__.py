"""Reading other languages, by turning their keywords into the English that the parsers know.

The parsers call `in_english` on values, and never keep its result for a question, unit or name.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache

from questions.i18n import DEFAULT_LANGUAGE
from questions.keywords.russian import RUSSIAN
from questions.keywords.spanish import SPANISH
from questions.keywords.table import DOT, Table
from questions.keywords.table import Topic as Topic

TABLES = (RUSSIAN, SPANISH)

OF_NUMBERS = (Topic.SCALES, Topic.NUMBERS)
OF_CHECKS = (Topic.SCALES, Topic.CHECKS, Topic.COUNTS)
OF_TIMES = (Topic.COUNTS, Topic.TIMES)

_languages = ContextVar("languages", default=frozenset({DEFAULT_LANGUAGE}))
_UNACCENTED = str.maketrans("ёЁáéíóúüñÁÉÍÓÚÜÑ", "еЕaeiouunAEIOUUN")
_LETTER = re.compile(r"[^\W\d]")


def read_in(*codes: str) -> None:
    """Set the languages of the input: the sender's, and the group's once that is known."""
    _languages.set(frozenset(codes))


@contextmanager
def reading_in(*codes: str) -> Iterator[None]:
    token = _languages.set(frozenset(codes))
    try:
        yield
    finally:
        _languages.reset(token)


def languages() -> frozenset[str]:
    return _languages.get()


def tables() -> tuple[Table, ...]:
    return tuple(each for each in TABLES if each.has_own_script or each.language in languages())


def unaccented(text: str) -> str:
    """Letter for letter, so that a match has the same place in the text as typed."""
    return text.translate(_UNACCENTED)


def in_english(text: str, *topics: Topic) -> str:
    """
    >>> in_english("от 80 до 95 тыс.", Topic.SCALES, Topic.NUMBERS)
    'from 80 to 95 thousand'
    """
    for table in _tables_for(text):
        text = _translated(text, table, topics)
    return text


def from_any_language(text: str, *topics: Topic) -> str:
    """For what must be noticed whoever typed it."""
    with reading_in(*(table.language for table in TABLES)):
        return in_english(text, *topics)


def languages_of(text: str, *topics: Topic) -> set[str]:
    """Those whose keywords the text has.

    >>> languages_of("Máximo", Topic.COLUMNS), languages_of("max", Topic.COLUMNS)
    ({'es'}, set())
    """
    return {table.language for table in TABLES if _translated(text, table, topics) != text}


def keyword(text: str) -> str:
    """The words after a command, in lower case and in English. Only compare it: it is no name.

    >>> keyword("Часовой  пояс")
    'zone'
    """
    return in_english(" ".join(text.lower().split()).strip("¡.! "), Topic.COMMANDS)


def typed_for(text: str, topic: Topic, *english: str) -> list[re.Match[str]]:
    """Where other languages' words for these stand, in a text that is cut and not rewritten."""
    rules = (rule for table in _tables_for(text) for rule in _rules(table, topic))
    patterns = [pattern for pattern, word in rules if word in english]
    found = (match for pattern in patterns for match in pattern.finditer(unaccented(text)))
    return sorted(found, key=re.Match.start)


def patterns_for(topic: Topic, *english: str) -> list[str]:
    """Other languages' words for these, for a parser that matches them where they stand."""
    rules = (rule for table in tables() for rule in table.words.get(topic, {}).items())
    return [pattern for pattern, word in rules if word in english]


def verb_in_english(text: str) -> str:
    """Only the keyword that the text starts with is rewritten, since a name may follow.

    >>> verb_in_english("Часовой пояс Москва"), verb_in_english("создать Команда")
    ('zone Москва', 'create Команда')
    """
    for table in _tables_for(text):
        for pattern, english in _rules(table, Topic.COMMANDS):
            if match := pattern.match(unaccented(text)):
                return english + text[match.end() :]
    return text


def verb_and_rest(args: str) -> tuple[str, str]:
    first, rest = [*verb_in_english(args).split(maxsplit=1), "", ""][:2]
    return first.lower(), rest


def as_typed(tail: str, typed: str, *topics: Topic) -> str:
    """The last words of `typed`, which `in_english` turned into `tail`.

    >>> as_typed("или 2 million", "1 млн или 2 млн", Topic.SCALES)
    'или 2 млн'
    """
    words = typed.split()
    if tail in " ".join(words):
        return tail

    def length(count: int) -> int:
        return len(in_english(" ".join(words[-count:]), *topics))

    return " ".join(words[-1 - bisect_left(range(1, len(words)), len(tail), key=length) :])


def false_friends() -> dict[str, tuple[int, ...]]:
    """Multipliers that English reads otherwise, with each power of ten that they may have here."""
    return {
        word: (own, english) if DEFAULT_LANGUAGE in languages() else (own,)
        for table in tables()
        for word, own, english in table.false_friends
    }


def own_scopes(text: str) -> tuple[str, str] | None:
    """The "each" and "overall" of the language that the text may be in, if that is not English."""
    scripts = {_script(letter) for letter in _LETTER.findall(text)}
    return next((each.scopes for each in tables() if _script(each.answer[0]) in scripts), None)


def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]


def decimal_marks_shown_by(mark: str) -> set[str]:
    """What the languages here take a writer's decimal mark to be, on seeing 1.500 or 1,500."""
    from babel.numbers import get_decimal_symbol, get_group_symbol

    symbols = [(get_decimal_symbol(code), get_group_symbol(code)) for code in languages()]
    return {decimal for decimal, thousands in symbols if mark in (decimal, thousands)}


def _tables_for(text: str) -> list[Table]:
    """Plain numbers need none, and nor does English in an English group."""
    if not _LETTER.search(text):
        return []
    return [each for each in tables() if not (each.has_own_script and text.isascii())]


@lru_cache(maxsize=512)
def _translated(text: str, table: Table, topics: tuple[Topic, ...]) -> str:
    text = unicodedata.normalize("NFC", text)
    plain = unaccented(text)
    for pattern, english in (rule for topic in topics for rule in _rules(table, topic)):
        if matches := [*pattern.finditer(plain)]:
            for match in reversed(matches):
                text = text[: match.start()] + match.expand(english) + text[match.end() :]
            plain = unaccented(text)
    return text


@cache
def _rules(table: Table, topic: Topic) -> list[tuple[re.Pattern[str], str]]:
    words = table.words.get(topic, {})
    if topic is Topic.TIMES:
        words = dict(_calendar_names(table)) | words
    # A digit may touch a word, as in «2ч». No word is cut in two.
    edge = r"(?:(?<![^\W\d])|(?![^\W\d]))"
    return [
        (re.compile(f"{edge}(?:{pattern}){edge}", re.I), english)
        for pattern, english in words.items()
    ]


def _calendar_names(table: Table) -> Iterator[tuple[str, str]]:
    from babel.dates import get_day_names, get_month_names

    for get_names in (get_month_names, get_day_names):
        wide, short = (get_names(width, locale=table.language) for width in ("wide", "abbreviated"))
        for number, english in get_names("wide", locale=DEFAULT_LANGUAGE).items():
            name = unaccented(wide[number])
            stem = re.sub(f"(?:{table.endings})$", "", name)
            forms = {name[:3], unaccented(short[number]).rstrip(".")}
            abbreviations = [each + DOT for each in sorted(forms - {*table.homonyms})]
            yield "|".join([f"{stem}(?:{table.endings})?", *abbreviations]), english.lower()
