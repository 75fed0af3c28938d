"""A forecast of a date, as people type it: six dates, "10-20 March" or "15 Mar ± 1 week"."""

import re
from datetime import date, timedelta
from itertools import combinations

from dateutil.relativedelta import relativedelta

from questions.date_notation import DateNotation, day_number
from questions.i18n import _, ngettext, sentences
from questions.keywords import OF_TIMES, Topic
from questions.parsing import english
from questions.parsing.dates.answer import NEVER
from questions.parsing.dates.cells import date_cells, is_month, is_rough, part_of_month
from questions.parsing.dates.readings import date_rows, parse_date
from questions.parsing.numbers.disambiguate import Values, in_order
from questions.parsing.numbers.forecast import (
    EMOJI,
    AmongWords,
    BadForecast,
    LoneNumber,
    NotAForecast,
    Unsure,
    reason_in,
)
from questions.parsing.numbers.in_any_language import in_any_language
from questions.parsing.numbers.percentile_labels import labelled
from questions.parsing.numbers.short_forecast import LEAD_IN, PLUS_MINUS
from questions.parsing.spelling import respelt
from questions.parsing.times.dates import counted_day
from questions.parsing.times.durations import counts_as_digits, plain_words
from questions.parsing.times.time_of_day import weekday_number
from questions.question import LEVELS, Breaks, ScoringSpec
from questions.refusal import Ambiguous, Refusal
from questions.scoring.short import give_or_take

HOW = _("Send a range, as in 10-20 March, or six dates from early to late.")

_TOPICS = (Topic.NUMBERS, *OF_TIMES)
_MAX_WORDS = 30
_THIRDS = (("1", "10"), ("10", "20"), ("20", "end"))
_MARGIN = re.compile(rf"(\d{{1,4}}(?:\.\d\d?)?) ?({'|'.join(english.DAYS_IN)})?")
_SPAN = re.compile(rf"(?i)\.\.|[-–—→~]|\b(?:{english.UNTIL})\b")
_DASHED_DATE = re.compile(r"\d+-\w+-\d+")
_BEFORE = re.compile(rf"(?is)^.*?\b{english.BEFORE}(?:\.{{3}}|[\s…:])+")
_AMONG_WORDS = _("It has words around the dates.")
# A month by itself, such as "may", is too often only a word.
_MAY_BE_DATED = re.compile(rf"(?i)\d|\b(?:{'|'.join(english.PARTS_OF_MONTH)})\b")
_SEVERAL_WAYS = _("The dates can be read in more than one way.")
_YEARS = re.compile(rf"([12]\d{{3}})(?:(?:[-–—. ]|{english.UNTIL}|{english.AND})+([12]\d{{3}}))?")
_WEEKDAY = re.compile(rf"(?:on )?(?:this |(next ))?({english.WEEKDAY})")
_PERIOD = re.compile(r"(?:by )?(?:the )?(end of )?(?:the |this |(next ))?(?<= )(week|month)")
_DISORDER = _("The dates must go from early to late.")


@in_any_language(*_TOPICS)
def parse_date_forecast(text: str, notation: DateNotation) -> Breaks:
    """Six breaks, or the three guesses of a short forecast."""
    body = _tidied(text)
    if not (rows := _rows(body, notation)):
        raise _no_dates(body, notation)
    if len(rows[0]) not in (1, 2, 3, len(LEVELS)):
        count = ngettext("I count {n} date.", "I count {n} dates.", len(rows[0]))
        raise BadForecast(sentences(count, HOW), _("A forecast has two, three or six dates."))
    if len(rows) > 1:
        raise Unsure(_SEVERAL_WAYS, _as_guesses(rows))
    if len(rows[0]) == 1:
        raise LoneNumber(rows[0][0])
    if not in_order(rows[0]) and len(rows[0]) == len(LEVELS):
        raise BadForecast(_DISORDER, _DISORDER, rows[0])
    if not in_order(rows[0]):
        raise Unsure(_DISORDER, _as_guesses(rows))
    return _as_guesses(rows)[0]


@in_any_language(*_TOPICS)
def is_date_span(text: str) -> bool:
    """Whether it is written as a span, and so is not merely the next of six dates.

    >>> [is_date_span(text) for text in ("1-9 May", "9 May ± 3", "2031-05-09", "1 May, 9 May")]
    [True, True, False, False]
    """
    is_joined = len(date_cells(_tidied(text))) > 1 and _SPAN.search(_DASHED_DATE.sub("", text))
    return bool(is_joined or PLUS_MINUS.search(text))


@in_any_language(*_TOPICS)
def is_date_pair(text: str, notation: DateNotation) -> bool:
    """Whether it merely lists two days, as "today, tomorrow" does. Chat seldom gives years."""
    is_meant = _SPAN.search(text) or re.search(r"(?i)\bbetween\b|\d{4}", text)
    return not is_meant and len(_cells(_tidied(text), notation)) == 2


@in_any_language(*_TOPICS)
def parse_one_or_six_dates(text: str, notation: DateNotation) -> float | Breaks:
    """An answer to one of the six prompts, which may have been pasted back with it."""
    if NEVER.fullmatch(plain_words(text)) or len(_cells(_tidied(text), notation)) == len(LEVELS):
        return parse_date_forecast(text, notation)
    return parse_date(_tidied(_BEFORE.sub("", text)), notation, roughly=True)


def parse_several_dates(text: str, notation: DateNotation) -> Values:
    """From two to five dates, if the text plainly holds that many."""
    cells = _cells(_tidied(text), notation)
    try:
        rows = date_rows(cells, notation) if 1 < len(cells) < len(LEVELS) else []
    except Refusal:
        return ()
    return rows[0] if len(rows) == 1 else ()


def _tidied(text: str) -> str:
    pairs = sorted(labelled(text))
    if tuple(level for level, _value in pairs) == LEVELS:
        return "; ".join(value for _level, value in pairs)
    text = re.sub(r"[()\[\]{}]", " ", EMOJI.sub(" ", text)).strip(" \n\t!?\"'“”`")
    return LEAD_IN.sub("", text)


def _cells(body: str, notation: DateNotation) -> list[str]:
    return date_cells(body, notation.today)


def _rows(body: str, notation: DateNotation) -> list[Values]:
    """The readings of a text that is nothing but dates, or one date and its margin."""
    dates, *margin = PLUS_MINUS.split(body, maxsplit=1)
    if not (cells := _cells(dates, notation)):
        return []
    if len(cells) <= 2 and any(map(is_rough, cells)) and not margin:
        spans = _read(_ends(cells), notation)
        raise Unsure(_("It names a month, and no day."), _as_guesses(spans))
    rows = _read(cells, notation)
    if not margin:
        return rows
    days = _days_in(margin[0]) if len(cells) == 1 else None
    return [] if days is None else [_around(best, days, notation) for (best,) in rows]


def _around(best: float, days: int, notation: DateNotation) -> Values:
    spec = ScoringSpec.dates(notation.low, notation.high)
    return tuple(give_or_take(best, days, spec, notation.limits))


def _read(cells: list[str], notation: DateNotation) -> list[Values]:
    try:
        return date_rows(cells, notation)
    except Refusal as refusal:
        raise BadForecast(refusal.reason, _("Part of it is not a day that I can place.")) from None


def _ends(cells: list[str]) -> list[str]:
    """A month stands for all of it, and a part of one by itself for that third.

    >>> _ends(["march"]), _ends(["mid march"]), _ends(["late feb", "april"])
    (['1 march', 'end march'], ['10 march', '20 march'], ['late feb', 'end april'])
    """
    first, last = cells[0], cells[-1]
    if len(cells) == 1 and (about := part_of_month(first)):
        return [f"{day} {first.partition(' ')[2]}" for day in _THIRDS[min(about // 10, 2)]]
    return [f"1 {first}" if is_month(first) else first, f"end {last}" if is_month(last) else last]


def _days_in(margin: str) -> int | None:
    """
    >>> [_days_in(text) for text in ("5", "a week", "1.5w", "5%")]
    [5, 7, 11, None]
    """
    match = _MARGIN.fullmatch(counts_as_digits(plain_words(margin)))
    return int(float(match[1]) * english.DAYS_IN.get(match[2], 1) + 0.5) if match else None


def _as_guesses(rows: list[Values]) -> list[Breaks]:
    """The best guess between two dates is the day in the middle, or the earlier of two."""
    ordered = (sorted(row) if len(row) < len(LEVELS) else row for row in rows)
    return [(row[0], sum(row) // 2, row[1]) if len(row) == 2 else tuple(row) for row in ordered]


def _on_weekday(weekday: int, today: date, *, is_next: bool) -> Refusal:
    """To some, "next Friday" is the coming one; to others, the one in next week."""
    coming = day_number(today + timedelta((weekday - today.weekday() - 1) % 7 + 1))
    in_next_week = day_number(today + timedelta(7 - today.weekday() + weekday))
    if is_next and coming != in_next_week:
        return Unsure(_SEVERAL_WAYS, [(day - 1, day, day + 1) for day in (coming, in_next_week)])
    return LoneNumber(coming)


def _in_period(today: date, *, monthly: bool, is_next: bool, is_end: bool) -> Refusal:
    """All that is left of this week or month, or the next, or only its last days."""
    start = today.replace(day=1) if monthly else today - timedelta(today.weekday())
    length = relativedelta(months=1) if monthly else relativedelta(weeks=1)
    first, last = (
        day_number(start + length * is_next),
        day_number(start + length * (1 + is_next)) - 1,
    )
    first = max(last - (10 if monthly else 3) if is_end else first, day_number(today))
    return Unsure(_("It names no day."), _as_guesses([(first, last)]))


def _no_dates(body: str, notation: DateNotation) -> Refusal:
    """Why a text is no forecast, or the forecast that stands among its words."""
    if NEVER.fullmatch(plain_words(body)):
        why = _("“Never” is no date. Say when it will be if it does happen. If not, nobody scores.")
        return BadForecast(why, why)
    said = plain_words(body)
    if said.startswith("in ") and notation.today and (day := counted_day(said, notation.today)):
        return LoneNumber(day_number(day))
    if notation.today and (weekday := _WEEKDAY.fullmatch(said)):
        return _on_weekday(weekday_number(weekday[2]), notation.today, is_next=bool(weekday[1]))
    if notation.today and (period := _PERIOD.fullmatch(said)):
        is_end, is_next, monthly = bool(period[1]), bool(period[2]), period[3] == "month"
        return _in_period(notation.today, monthly=monthly, is_next=is_next, is_end=is_end)
    if years := _YEARS.fullmatch(said):
        first, last = sorted(map(int, (years[1], years[2] or years[1])))
        span = day_number(date(first, 1, 1)), day_number(date(last, 12, 31))
        if span[0] <= notation.high and notation.low <= span[1]:
            return Unsure(_("It names a year, and no day."), _as_guesses([span]))
    if re.fullmatch(r"[\d\W]*\d[\d\W]*", re.sub(rf"\b(?:{english.UNTIL})\b", "", body)):
        why = _("This question asks for dates, as in 10-20 March.")
        return BadForecast(why, why)
    words = body.split()[:_MAX_WORDS]
    mended = [respelt(word) for word in words]
    for start, end in sorted(combinations(range(len(words) + 1), 2), key=lambda r: r[0] - r[1]):
        run, rest = " ".join(mended[start:end]).strip(",;:"), " ".join(words[end:])
        try:
            rows = _rows(run, notation) if _MAY_BE_DATED.search(run) else []
        except Unsure as rough:
            return AmongWords(_AMONG_WORDS, rough.readings, reason_in(rest))
        except (BadForecast, Ambiguous):
            break
        if rows and len(rows[0]) == 1 == len(rows):
            return LoneNumber(rows[0][0], reason_in(rest), is_bare=False)
        if rows and len(rows[0]) in (2, 3, len(LEVELS)) and in_order(rows[0]):
            return AmongWords(_AMONG_WORDS, _as_guesses(rows), reason_in(rest))
        if rows:
            break
    return NotAForecast(HOW)
