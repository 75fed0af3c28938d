"""A question whose answer is yes or no, and whose forecast is the chance of yes."""

import re

from numpy.typing import ArrayLike

from questions.i18n import Text, _
from questions.keywords import Topic, in_english
from questions.kinds.base import OTHER_NUMBER, REMARK, QuestionKind
from questions.notation import Notation, YesNoNotation
from questions.parsing.numbers.forecast_reason import is_only_reason
from questions.parsing.numbers.remarks import is_zero_led
from questions.parsing.yes_no import either_way, parse_chance, parse_outcome
from questions.question import Breaks, ScoringSpec
from questions.scoring import Floats, Rule, Scales, chances

_NOTABLE_GAP = 0.15
# A time, a day or a version, as in 10.30, 15.01 and 2.1.
_DOTTED = re.compile(r"\D*(?:[12]?[1-9]|[123]0|31)[.,]\d+\W*")
_ONLY_CERTAIN = re.compile(r"\s*100 ?(?:%|per ?cent)?[\s,.]*")


class YesNoKind(QuestionKind):
    has_range = False
    one_tap_chances = (5, 15, 30, 50, 70, 85, 95)

    def notation(self, unit: str = "", decimal: str = "") -> Notation:
        return YesNoNotation("", decimal)

    def parse_forecast(self, text: str, notation: Notation, spec: ScoringSpec) -> Breaks:
        return parse_chance(text)

    def readings_beside(self, given: Breaks, words: str) -> list[Breaks]:
        return either_way(given, words)

    def doubt(
        self, typed: str, given: Breaks, notation: Notation, spec: ScoringSpec
    ) -> Text | None:
        if "%" not in typed and (_DOTTED.fullmatch(typed) or is_zero_led(typed)):
            return OTHER_NUMBER
        # "Yes, 100%" and "100%!" are ways to agree.
        agrees = given[0] == 1 and not _ONLY_CERTAIN.fullmatch(in_english(typed, Topic.SCALES))
        return REMARK if agrees else None

    def is_margin(self, message: str) -> bool:
        return False

    def is_late_reason(self, message: str) -> bool:
        return is_only_reason(message)

    def accepts(self, given: Breaks) -> bool:
        return chances.is_chance(given)

    def as_typed(self, given: Breaks, notation: Notation) -> str:
        return str(notation.breaks(given))

    def read_answer(
        self, typed: str, question: str, notation: Notation, spec: ScoringSpec
    ) -> tuple[list[float], Text | None]:
        return [parse_outcome(typed)], None

    def points(
        self, rule: Rule, breaks: ArrayLike, answer: ArrayLike, spec: ScoringSpec | Scales
    ) -> Floats:
        """The same under every rule."""
        return chances.points(chances.chances_in(breaks), answer, spec.weight)

    def pool(self, breaks: ArrayLike, spec: ScoringSpec | Scales) -> Breaks:
        """The mean chance, which always scores at least the players' mean."""
        return chances.as_forecast(round(float(chances.chances_in(breaks).mean()), 12))

    def summary(self, pooled: Breaks, notation: Notation, spec: ScoringSpec) -> Text:
        return self.chance(1, pooled, notation, spec)

    def chance(self, value: float, pooled: Breaks, notation: Notation, spec: ScoringSpec) -> Text:
        """The crowd's chance of the outcome `value`, yes or no."""
        if value:
            return _("The crowd's chance of yes: {chance}.", chance=notation.rounded_breaks(pooled))
        against = notation.rounded_breaks(chances.as_forecast(1 - pooled[0]))
        return _("The crowd's chance of no: {chance}.", chance=against)

    def guess(self, breaks: Breaks, notation: Notation, spec: ScoringSpec) -> Text | str:
        return notation.rounded_breaks(breaks)

    def disagree(self, low: Breaks, high: Breaks) -> bool:
        return round(high[0] - low[0], 9) >= _NOTABLE_GAP
