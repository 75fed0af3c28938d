"""Finding the ranges and times that an /ask gives in passing, with no field of their own."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from questions.keywords import OF_NUMBERS, OF_TIMES, Topic, in_english
from questions.parsing.commands.fields import FIELDS, name_and_value, nearest_field
from questions.parsing.commands.implied_range import implied_range
from questions.parsing.commands.separators import without_trailing_separator
from questions.parsing.dates.ranges import is_date_range, leading_date_range
from questions.parsing.english import WEEKDAY
from questions.parsing.numbers.single import is_clock_range
from questions.parsing.spelling import respelt
from questions.parsing.times.dates import MONTHS
from questions.parsing.times.durations import find_duration, plain_words
from questions.parsing.times.moments import is_time, readings_of
from questions.parsing.times.rewording import reworded

_MAX_TRIES = 6
_MAX_TIME_WORDS = 8
# Of all the phrases in one /ask, how many are tried as a time.
_MAX_PHRASES = 120
# A time never starts like "50 days", which may be a range's end.
_TIME_START = (
    rf"(?:{WEEKDAY}|today|tomorrow|tonight|this|next|in|on|at|end|eod|noon|midnight)\b"
    rf"|(?:{'|'.join(MONTHS)})[a-z]* \d|\d\d?(?::\d\d| ?[ap]m\b)"
)
_NAMES = (
    "deadline|due|closes?|closing|ends?|expires|opens|starts|resolves"
    rf"|results?(?![ :=]+(?:is )?\d+\W*$)(?=[ :=]+(?:\d|(?:by|due|after|an?)\b|{_TIME_START}))"
    "|answer(?= on| due)"
)
LEADS = rf"(?:{_NAMES}|by|(?:open )?(?:until|till?|for(?= (?:\d|an? |one |two )))|before)"
_TIMES = ("opens", "closes", "resolves")
_FIELD_OF = {"opens": "opens", "starts": "opens"} | dict.fromkeys(
    ("resolves", "result", "results", "answer"), "resolves"
)
LEAD = re.compile(
    rf"\b(?:(?:voting|votes|bets|entries|guesses|forecasts|answers) )?"
    rf"({LEADS})\b(?! of\b)(?:[ :]++(?:{LEADS}|is|it|date)\b(?! of\b))*+[ :=]*+",
    re.I,
)
# A time with nothing before it.
_BARE = re.compile(rf"(?<!\S)()(?={_TIME_START})", re.I)
_DIGITS = r"(?:\d{1,3}(?:[^\S\n]\d{3}){1,5}|\.?\d)[\d.,]{0,30}?"
_END = rf"[-−+$€£]{{0,2}}{_DIGITS}[^\s\d.,;()–-]{{0,9}}"
_MIN, _MAX = "(?:min(?:imum)?|low)", "(?:max(?:imum)?|high)"
_TO_MAX = rf",? {_MAX}[ :=]+"
_RANGE = re.compile(
    rf"(?<![^\s(])(?:(?:range|between|from|{_MIN})[ :=]+)*"
    rf"({_END}(?: ?(?:\.\.+|…|[-–]|to |and ) ?|{_TO_MAX}){_END}"
    r"(?: [^\s\d.,;()]+){0,3})(?=$|\n|[;)]|[.,](?!\d)| \()",
    re.I,
)
MIN_THEN_MAX = re.compile(rf"(?i)(\b{_MIN}[ :=]+[^|\n]{{1,30}}?) *[|\n] *(?={_MAX}\b)")
_CLAUSE = re.compile(r"(?:^|(?<=[,;(\n]))\s*(range[ :=]+)?", re.I)
_PUNCTUATION = " \n,;.:!()–—"


class Finder:
    """Collects the fields that are not `given`. Each search returns the words that are left."""

    def __init__(self, given: set[str], now: datetime, zone: ZoneInfo, asks_when: bool) -> None:
        self.given, self.now, self.zone, self.asks_when = given, now, zone, asks_when
        self.found: list[str] = []
        self.phrases_left = _MAX_PHRASES

    def search_field(self, part: str) -> str:
        name, value = name_and_value(part)
        meant = "" if name in FIELDS or LEAD.match(part) else nearest_field(name)
        if meant in ("range", "unit", "weight", *_TIMES) and meant not in self.given and value:
            self._add(meant, value)
            return ""
        if name == "range" and is_clock_range(value):
            return part  # Neither end is a closing time.
        if name == "range" and (ends := implied_range(value)):
            self._add("range", ends)
            return ""
        if name not in FIELDS and self._takes_unnamed(part):
            return ""
        if name == "range" and is_date_range(dates := leading_date_range(value) or value):
            rest = value[len(dates) :].strip(_PUNCTUATION)
            return f"range {dates}" if rest and self._uses_up(rest) else part
        if name in ("range", "unit"):
            rest = self._take_times(part, bare=name == "range", anywhere=True)
            if rest == part:
                return part
            rest = without_trailing_separator(rest.rstrip(_PUNCTUATION))
            return rest if name_and_value(rest)[1] else ""
        if name in _TIMES and self._wording(value) not in ("", value):
            self._add(name, value)
            return ""
        if (name == "opens" or name not in FIELDS) and self._takes_stretch(part):
            return ""
        if re.match(r"(?i)open \d", part) and "closes" not in self.given and find_duration(value):
            self._add("closes", value)
            return ""
        if name == "closes" and "range" not in self.given:
            time = self._time_at(value)
            if time and self._uses_up(value[len(time) :].strip(_PUNCTUATION)):
                return f"closes {time}"
        is_read = name not in FIELDS and (self._uses_up(part) or self._uses_up(respelt(part)))
        if not is_read and name not in FIELDS and (lead := LEAD.match(part)):
            field, time = _FIELD_OF.get(lead[1].lower(), "closes"), part[lead.end() :]
            # In "until 31 feb" the fault is the time, so the refusal should be about that.
            if field not in self.given and re.search(r"\d", time):
                self._add(field, time)
                return ""
        return "" if is_read else part

    def _takes_unnamed(self, text: str) -> bool:
        """Take a range from "up to 200", or after a range, a close from "10 mins"."""
        if "range" not in self.given and (ends := implied_range(text)):
            self._add("range", ends)
        elif "range" in self.given and "closes" not in self.given and find_duration(text):
            self._add("closes", text)
        else:
            return False
        return True

    def _takes_stretch(self, text: str) -> bool:
        """Take both times from "mon 9am - fri 5pm"."""
        ends = re.split(
            r"(?i) ?[-–] ?| (?:to|until) ", re.sub("(?i)^(?:opens? )?(?:from )?", "", text)
        )
        is_pair = len(ends) == 2 and not any(map(find_duration, ends))
        if not is_pair or "closes" in self.given or not all(map(self._wording, ends)):
            return False
        self._add("opens", ends[0])
        self._add("closes", ends[1])
        return True

    def _uses_up(self, text: str) -> bool:
        """Take fields from the text only if nothing else is in it."""
        before = set(self.given), list(self.found)
        if text and not self.search(text, bare=True).strip(_PUNCTUATION):
            return True
        self.given, self.found = before
        return False

    def search(self, text: str, *, bare: bool) -> str:
        text = self._take_translated(text) if bare else text
        text = self._take_times(self._take_dates(text), bare=bare, anywhere=False)
        if "range" not in self.given and (match := _RANGE.search(text.rstrip())):
            ends = re.sub(_TO_MAX, " to ", match[1], flags=re.I)
            self._add("range", without_trailing_separator(ends))
            if _starts_clause(text[: match.start()]):
                return _without(text, *match.span())
        return text

    def _take_translated(self, text: str) -> str:
        """In another language, a range or a time is found only as a clause of its own."""
        for clause in re.split(r"[;\n]|,(?!\d)", text)[:_MAX_TRIES]:
            clause = clause.strip(_PUNCTUATION)
            if in_english(clause, *OF_NUMBERS, *OF_TIMES, Topic.FIELDS) == clause:
                continue
            name, value = name_and_value(clause)
            if name not in ("range", *_TIMES):
                is_range = _RANGE.fullmatch(in_english(clause, *OF_NUMBERS)) or is_date_range(
                    clause
                )
                name, value = "range" if is_range else "closes", clause
            if name not in self.given and (name == "range" or self._wording(value)):
                self._add(name, value)
                text = _without(text, at := text.index(clause), at + len(clause))
        return text

    def _take_dates(self, text: str) -> str:
        """A range of dates comes out first, since either end would pass for a closing time."""
        for lead in [] if "range" in self.given else [*_CLAUSE.finditer(text)][:_MAX_TRIES]:
            if (lead[1] or self.asks_when) and (dates := leading_date_range(text[lead.end() :])):
                self._add("range", dates)
                return _without(text, lead.start(), lead.end() + len(dates))
        return text

    def _take_times(self, text: str, *, bare: bool, anywhere: bool) -> str:
        """Unless `anywhere`, a time in the middle of a sentence is read, but left in it."""
        for pattern in (LEAD, _BARE) if bare else (LEAD,):
            start = 0
            for _try in range(_MAX_TRIES):
                if not (lead := pattern.search(text, start)):
                    break
                name, start = _FIELD_OF.get(lead[1].lower(), "closes"), lead.end() + 1
                before = text[: lead.start()].rstrip(" ")
                follows_range = any(each.end() == len(before) for each in _RANGE.finditer(before))
                stands_apart = anywhere or follows_range or _starts_clause(before)
                if name in self.given or not (lead[1] or stands_apart):
                    continue
                if time := self._time_at(text[lead.end() :]):
                    self._add(name, time)
                    if stands_apart:
                        text, start = _without(text, lead.start(), lead.end() + len(time)), 0
        return text

    def _time_at(self, text: str) -> str:
        """The longest time that the text starts with."""
        words = list(re.finditer(r"\S+", text[:100].partition("\n")[0]))[:_MAX_TIME_WORDS]
        for word in reversed(words):
            if self._wording(time := text[: word.end()].rstrip(_PUNCTUATION)):
                return time
        return ""

    def _wording(self, text: str) -> str:
        """The words if they are a time, or a rewording that is one, or nothing."""
        if not self.phrases_left:
            return ""
        self.phrases_left -= 1
        if is_time(text, self.now, self.zone):
            return text
        loose = reworded(plain_words(text[:100]), self.now.astimezone(self.zone).date())
        # A lone 500 is more likely a value than five o'clock.
        return loose if not text.isdecimal() and is_time(loose, self.now, self.zone) else ""

    def _add(self, name: str, value: str) -> None:
        # Words with several readings stay as typed, for the sender to be asked about.
        if name in _TIMES and len(readings_of(value, self.now, self.zone)) < 2:
            value = self._wording(value) or value
        self.given.add(name)
        self.found.append(f"{name} {value}")


def _starts_clause(after: str) -> bool:
    return not after.rstrip(" ")[-1:].isalpha()


def _without(text: str, start: int, end: int) -> str:
    before, after = text[:start], text[end:].lstrip(_PUNCTUATION)
    if text[end:].startswith(")"):
        before = before.removesuffix("(")
    return before + after if after else before.rstrip(" \n,;(–—-")
