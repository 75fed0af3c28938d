"""The shape of a language's keyword table."""

from dataclasses import dataclass
from enum import Enum, auto

# Pieces for patterns.
DOT = r"(?:\.(?!\.))?"  # after an abbreviation, and no part of 1..2
NUMBER = r"[-−+$€£₽]{0,2}\d"
_CLOCK = r"(?<![\d:.])((?:{hour})(?:[:.]\d\d)?)"
CLOCK = _CLOCK.format(hour=r"\d\d?")
# These are a.m. even when they are called "of the night" and "of the day".
SMALL_HOURS, FORENOON = _CLOCK.format(hour="0?[0-5]|12"), _CLOCK.format(hour="0?9|1[01]")
TWELVE = r"(?<![\d:.])12(?:[:.]00)?"
DURATION = r"(?:\d[\d.,]{0,9} ?(?:(?:second|minute|min|hour|day|week|month|year)s?|[mhd]) ??){1,3}"
DAY = r"\b(?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]*day)?\b"
MONTH = r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]*[hlrty]|e)?\b"


class Topic(Enum):
    """Where a word has a meaning: «назад» is "ago" in a time, and "back" in a dialogue."""

    SCALES = auto()
    """Thousands and millions, after a number or in a unit."""
    UNITS = auto()
    """What shows a unit's scale or currency. Its signs are also matched as typed, with accents."""
    NUMBERS = auto()
    """What stands around and between the numbers of a forecast or range."""
    COUNTS = auto()
    """Small numbers in words."""
    REASONS = auto()
    """The words that start a reason, and that name a question."""
    CHANCES = auto()
    TIMES = auto()
    """Its patterns find months and weekdays already in English."""
    PLACES = auto()
    """Big cities that name no zone, and so are unknown to Babel."""
    SOURCES = auto()
    SCHEDULES = auto()
    """Its patterns find times already in English."""
    FIELDS = auto()
    """A field's name, at the start of the field."""
    ANSWERS = auto()
    """What gives a sealed answer away, wherever it stands."""
    QUESTIONS = auto()
    """What shows which kind of answer a question asks for."""
    CHECKS = auto()
    """What a check in /worth finds out, how often, and at what cost."""
    COLUMNS = auto()
    """The headers of a pack that are no field's name."""
    COMMANDS = auto()
    """Settings, topics and other words that a command takes."""


@dataclass(frozen=True, eq=False)
class Table:
    language: str
    words: dict[Topic, dict[str, str]]
    """Patterns and their English, applied in order to whole words in any case.

    Write them without accents or ё. English must pass through unchanged.
    """
    answer: str
    """The sealed answer's field, which is guarded even when misspelt."""
    endings: str
    """Those that the names of months and weekdays take."""
    scopes: tuple[str, str]
    """Its "each" and "overall", which are written into a check whose error could be either."""
    homonyms: tuple[str, ...] = ()
    """Babel's abbreviations that have two meanings, and so have patterns of their own."""
    false_friends: tuple[tuple[str, int, int], ...] = ()
    """A multiplier, its power of ten, and the power that it has to a speaker of English."""
    has_own_script: bool = False
    """Then none of its words can be taken for English, so it is read from anyone."""
