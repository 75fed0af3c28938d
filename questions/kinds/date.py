"""A question whose answer is a day. It is scored as a number of days, with step 1."""

import re
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from questions import scoring
from questions.date_notation import DateNotation, to_date
from questions.i18n import Text, _
from questions.keywords import OF_TIMES, in_english
from questions.kinds.base import OTHER_NUMBER, REMARK, QuestionKind, chance_in_words
from questions.notation import Notation
from questions.parsing.dates import forecast
from questions.parsing.dates.answer import read_date_answer
from questions.parsing.dates.cells import date_cells
from questions.parsing.dates.readings import date_readings
from questions.parsing.numbers.forecast import AmongWords, LoneNumber, NotAForecast, UnreadWords
from questions.parsing.numbers.remarks import is_like_hours
from questions.parsing.numbers.spelt_out import is_numeral, neighbours
from questions.parsing.times.dates import MONTH
from questions.question import Breaks, ScoringSpec
from questions.scoring.reading import four_in_five, most_likely

_MORNING = timedelta(hours=9)
# Days nearer the calendar's ends may have no start in UTC.
_FIRST, _LAST = date(2, 1, 1), date(9998, 1, 1)
_ORDINAL = re.compile(
    r"first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\w+tie)th|primero"
    r"|(?:перв|втор|треть|четв[её]рт|пят|шест|седьм|восьм|девят|десят|\w+дцат)(?:ое|ого|е|его)"
)


class DateKind(QuestionKind):
    has_range = is_dated = True

    points = staticmethod(scoring.points)
    pool = staticmethod(scoring.crowd)

    def notation(self, unit: str = "", decimal: str = "") -> Notation:
        return DateNotation("", decimal)

    def parse_forecast(self, text: str, notation: Notation, spec: ScoringSpec) -> Breaks:
        try:
            return forecast.parse_date_forecast(text, _dated(notation))
        except (AmongWords, LoneNumber, NotAForecast):
            # Without its day, "twenty first feb" would stand for all of February.
            if _has_day_in_words(text):
                raise UnreadWords(forecast.HOW) from None
            raise

    def doubt(
        self, typed: str, given: Breaks, notation: Notation, spec: ScoringSpec
    ) -> Text | None:
        if is_like_hours(typed):
            return OTHER_NUMBER
        if any(given[-1] < asked <= spec.low for asked in notation.limits):
            return _("It starts before the question was asked.")
        return REMARK if forecast.is_date_pair(typed, _dated(notation)) else None

    def is_span(self, text: str) -> bool:
        return forecast.is_date_span(text)

    def parse_one_or_six(self, text: str, notation: Notation, spec: ScoringSpec) -> float | Breaks:
        return forecast.parse_one_or_six_dates(text, _dated(notation))

    def parse_several(self, text: str, notation: Notation, spec: ScoringSpec) -> Breaks:
        return forecast.parse_several_dates(text, _dated(notation))

    def is_whole(self, text: str, notation: Notation, spec: ScoringSpec) -> bool:
        """The last of "Mar 1 - Mar 32" is a faulty date, and no reason."""
        return len(date_cells(text)) > 1 or super().is_whole(text, notation, spec)

    def read_answer(
        self, typed: str, question: str, notation: Notation, spec: ScoringSpec
    ) -> tuple[list[float], Text | None]:
        return read_date_answer(typed, _dated(notation))

    def read_value(
        self, typed: str, question: str, notation: Notation, spec: ScoringSpec
    ) -> tuple[list[float], Text | None]:
        """Unlike an answer, it may be rough, or still to come."""
        return date_readings(typed, _dated(notation), roughly=True), None

    def summary(self, pooled: Breaks, notation: Notation, spec: ScoringSpec) -> Text:
        return _(
            "Most likely {likely}; 4 in 5 by {late}.",
            likely=notation.rounded(most_likely(pooled, spec)),
            late=notation.rounded(four_in_five(pooled, spec)),
        )

    def chance(self, value: float, pooled: Breaks, notation: Notation, spec: ScoringSpec) -> Text:
        day, chance = notation.quantity(value), chance_in_words(value, pooled, spec)
        return _("The crowd's chance that it happens by {day}: {chance}.", day=day, chance=chance)

    def chance_above(
        self, value: float, pooled: Breaks, notation: Notation, spec: ScoringSpec
    ) -> Text:
        day, chance = notation.quantity(value), chance_in_words(value, pooled, spec, above=True)
        return _(
            "The crowd's chance that it happens after {day}: {chance}.", day=day, chance=chance
        )

    def known_from(self, answer: float, zone: ZoneInfo) -> datetime:
        return _start_of(answer, zone)

    def expected_by(self, spec: ScoringSpec, zone: ZoneInfo) -> datetime:
        return _start_of(spec.high + 1, zone) + _MORNING


def _has_day_in_words(text: str) -> bool:
    words = in_english(text, *OF_TIMES).lower().replace("the ", "")
    months = re.finditer(rf"\b(?:{MONTH})\b", words)
    beside = (x for m in months for x in neighbours(words[: m.start()], words[m.end() :]))
    return any(is_numeral(word) or _ORDINAL.fullmatch(word) for word in beside)


def _start_of(day: float, zone: ZoneInfo) -> datetime:
    return datetime.combine(min(max(to_date(day), _FIRST), _LAST), time(), zone).astimezone(UTC)


def _dated(notation: Notation) -> DateNotation:
    assert isinstance(notation, DateNotation)
    return notation
