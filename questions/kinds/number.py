"""A question whose answer is a number, and whose forecast is six percentiles."""

import re

from questions import scoring
from questions.i18n import Text, _
from questions.kinds.base import OTHER_NUMBER, QuestionKind, chance_in_words
from questions.notation import Notation
from questions.parsing.commands.answer import read_answer
from questions.parsing.numbers.currencies import is_money
from questions.parsing.numbers.disambiguate import CONCEIVABLE, negligible, within
from questions.parsing.numbers.forecast import Unsure
from questions.parsing.numbers.remarks import is_like_hours, is_zero_led, may_hold_fraction
from questions.parsing.numbers.short_forecast import parse_forecast
from questions.parsing.numbers.single import number_readings
from questions.question import LEVELS, Breaks, ScoringSpec
from questions.scoring.reading import four_in_five, most_likely

_YEARS = re.compile(r"\D*20\d\d\D+20\d\d\D*")
_UNIT = re.compile(r"\d ?(?:[%°]|[^\W\d])\D*$")


class NumberKind(QuestionKind):
    has_range = has_unit = True

    parse_forecast = staticmethod(parse_forecast)
    read_answer = staticmethod(read_answer)
    points = staticmethod(scoring.points)
    pool = staticmethod(scoring.crowd)

    def notation(self, unit: str = "", decimal: str = "") -> Notation:
        return Notation(unit, decimal)

    def doubt(
        self, typed: str, given: Breaks, notation: Notation, spec: ScoringSpec
    ) -> Text | None:
        if may_hold_fraction(typed):
            return _("I read “/” as a gap between numbers. For a fraction, send a decimal.")
        # In "1,200-15,00" one slipped comma makes decimals of both.
        is_tiny = any(x % 1 and negligible(x, spec, times=100) for x in (given[0], given[-1]))
        if is_tiny and any(_has_slipped_mark(typed, x) for x in ",." if x != notation.decimal):
            return _("I can read that in more than one way.")
        return None

    def read(self, message: str, notation: Notation, spec: ScoringSpec) -> tuple[Breaks, str]:
        """In a group, a range with no reason may be only chat about hours or years."""
        given, reason = super().read(message, notation, spec)
        if reason or len(given) == len(LEVELS):
            return given, reason
        # Hundredths are natural in a price or a rate, and beside a unit.
        is_amount = is_money(notation.unit) or "%" in notation.unit or _UNIT.search(message)
        is_too_fine = spec.step >= 1 or given[-1] - given[0] < (spec.high - spec.low) / 100
        is_hours = is_too_fine and not (is_amount or spec.log) and is_like_hours(message)
        is_years = _YEARS.fullmatch(message) and not within(given[0], spec, CONCEIVABLE)
        if is_hours or is_years or is_zero_led(message):
            raise Unsure(OTHER_NUMBER, [given])
        return given, reason

    def could_answer(
        self, typed: str, question: str, notation: Notation, spec: ScoringSpec
    ) -> bool:
        """Only a lone number is. "300 450 700" is a forecast, unless 300,450,700 is conceivable."""
        values, is_spaced = number_readings(typed, notation), re.search(r"\d \d+ \d", typed)
        return any(within(value, spec, CONCEIVABLE) or not is_spaced for value in values)

    def summary(self, pooled: Breaks, notation: Notation, spec: ScoringSpec) -> Text:
        return _(
            "Most likely {likely}; 4 in 5 that it is {high} or less.",
            likely=notation.quantity(most_likely(pooled, spec)),
            high=notation.number(four_in_five(pooled, spec)),
        )

    def chance(self, value: float, pooled: Breaks, notation: Notation, spec: ScoringSpec) -> Text:
        shown, chance = notation.quantity(value), chance_in_words(value, pooled, spec)
        return _("The crowd's chance of {value} or less: {chance}.", value=shown, chance=chance)


def _has_slipped_mark(typed: str, mark: str) -> bool:
    """Whether the mark may group thousands in one place, and cannot in another."""
    sizes = {len(digits) for digits in re.findall(rf"[1-9]\d*[{mark}](\d+)", typed)}
    return 3 in sizes and len(sizes) > 1
