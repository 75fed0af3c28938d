"""What every kind of question can do."""

import re
from abc import ABC, abstractmethod
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

from numpy.typing import ArrayLike

from questions.i18n import Text, _, ngettext
from questions.notation import Notation
from questions.parsing.numbers.currencies import stray_currency
from questions.parsing.numbers.forecast import AmongWords, LoneNumber, Unsure
from questions.parsing.numbers.forecast_reason import (
    Reasoned,
    before_because,
    is_bare,
    split_aside,
    split_reason,
)
from questions.parsing.numbers.partial_forecast import parse_one_or_six, parse_several
from questions.parsing.numbers.remarks import is_remark
from questions.parsing.numbers.short_forecast import is_in_percent, is_margin, is_range
from questions.question import LEVELS, MAX_REASON, Breaks, ScoringSpec
from questions.refusal import Ambiguous, Refusal
from questions.scoring import Floats, Rule, Scales
from questions.scoring.reading import chance_up_to, most_likely

REMARK = _("It may be only a remark. Send the forecast alone, or with “because” and a reason.")
OTHER_NUMBER = _("It may be a time, or some other number.")
# As in 10/10, 9/11 and 50-50.
_SAYING = re.compile(r"\W*(?:\d+/\d+|50-50)\W*")


class QuestionKind(ABC):
    """An answer of any kind is one float, and a forecast is six, so all share the same tables."""

    # Whether a forecast is percentiles on a range, as pay-off tables, sliders and /worth need.
    # If not, a forecast is one chance, given in a single step.
    has_range: bool
    # Whether its values are plain numbers, for which the asker chooses a unit and a step.
    has_unit = False
    # Whether its values are days.
    is_dated = False
    # The chances, in percent, that one tap can give.
    one_tap_chances: tuple[int, ...] = ()

    @abstractmethod
    def notation(self, unit: str = "", decimal: str = "") -> Notation:
        """How its answers and forecasts are written."""

    @abstractmethod
    def parse_forecast(self, text: str, /, notation: Notation, spec: ScoringSpec) -> Breaks:
        """The one forecast that the text means, or else a refusal.

        A short forecast comes as its three guesses, which are filled in when it is saved.
        """

    def read(self, message: str, notation: Notation, spec: ScoringSpec) -> tuple[Breaks, str]:
        """The forecast that a group reply gives beyond doubt, and its reason, or a refusal."""
        typed, reason = self.split_reason(message, notation, spec)
        given = self.parse_forecast(typed, notation, spec)
        self.require_meant(message, given, notation, spec)
        return given, reason

    def suits(self, message: str, notation: Notation, spec: ScoringSpec) -> bool:
        """Whether it is written for this kind: as a forecast, even a doubtful one, or one value."""
        try:
            self.parse_forecast(self.split_reason(message, notation, spec).forecast, notation, spec)
        except LoneNumber as lone:
            return lone.is_bare and not _is_stray_percent(message, notation)
        except Refusal as refusal:
            return isinstance(refusal, Ambiguous) and not isinstance(refusal, AmongWords)
        return True

    def is_margin(self, message: str) -> bool:
        """Whether it is the "± 5" that completes a lone number."""
        return is_margin(message)

    def is_late_reason(self, message: str) -> bool:
        """Whether it is a reason alone, for a forecast that a tap gave with no words."""
        return False

    def accepts(self, given: Breaks) -> bool:
        """Whether a forecast has this kind's shape. An edit may have changed the kind under it."""
        return True

    def as_typed(self, given: Breaks, notation: Notation) -> str:
        """A forecast as text that has only one reading."""
        return " ".join(str(notation.unmistakable(value)) for value in given)

    def is_span(self, text: str) -> bool:
        """Whether it is written as a range, and so is no answer to one of the six prompts."""
        return is_range(text)

    def parse_one_or_six(self, text: str, notation: Notation, spec: ScoringSpec) -> float | Breaks:
        return parse_one_or_six(text, notation, spec)

    def parse_several(self, text: str, notation: Notation, spec: ScoringSpec) -> Breaks:
        """From two to five of the six, if the text plainly holds that many."""
        return parse_several(text, notation, spec)

    def is_whole(self, text: str, notation: Notation, spec: ScoringSpec) -> bool:
        """Whether all of the text belongs to a forecast, so that a reason could only follow it."""
        try:
            self.parse_forecast(text, notation, spec)
        except Refusal as refusal:
            return isinstance(refusal, Ambiguous) and not isinstance(refusal, AmongWords)
        return True

    def split_reason(self, text: str, notation: Notation, spec: ScoringSpec) -> Reasoned:
        """A typed forecast, still unread, and the reason that follows it."""
        if is_bare(text):
            return Reasoned(text, "")
        is_whole = partial(self.is_whole, notation=notation, spec=spec)
        parts = split_reason(text, is_whole)
        # Words can turn a chance round, as in "70% they miss it".
        if self.has_range:
            forecast, aside = split_aside(parts.forecast, is_whole)
            parts = Reasoned(forecast, "; ".join(filter(None, [aside, parts.reason])))
        if (n := len(parts.reason)) > MAX_REASON:
            raise Refusal(
                ngettext(
                    "The reason has {n} character; the limit is {max}.",
                    "The reason has {n} characters; the limit is {max}.",
                    n,
                    max=MAX_REASON,
                )
            )
        return parts

    def require_meant(
        self, message: str, given: Breaks, notation: Notation, spec: ScoringSpec
    ) -> None:
        """Show back a forecast if its message may only be talking about those numbers.

        Nothing tells "80-95 - the SDK is late" from "80-95 - far too high", so only "because"
        marks a reason beyond doubt. Nobody types six numbers in passing.
        """
        is_plain = is_bare(message)
        head = message if is_plain else before_because(message)
        typed, aside = (head, "") if is_plain else self.split_reason(head, notation, spec)
        if self.has_range and len(given) == len(LEVELS):
            return
        if not is_plain and (doubt := stray_currency(typed, notation.unit)):
            raise Unsure(doubt, [given])
        is_evens = not self.has_range and given[0] == 0.5
        if _SAYING.fullmatch(head) and not is_evens:
            raise Ambiguous(_("I can read that in more than one way."), [given])
        if _is_stray_percent(head, notation):
            raise Unsure(_("It is in %, but the question is not."), [given])
        is_query = message.rstrip().endswith("?")
        if not is_plain and (aside or is_query or is_remark(head.replace(notation.unit, ""))):
            raise Unsure(REMARK, self.readings_beside(given, aside))
        if doubt := self.doubt(typed, given, notation, spec):
            raise Unsure(doubt, [given])

    def readings_beside(self, given: Breaks, words: str) -> list[Breaks]:
        """What a forecast may mean when these words follow it."""
        return [given]

    def doubt(
        self, typed: str, given: Breaks, notation: Notation, spec: ScoringSpec
    ) -> Text | None:
        """Why a short forecast with no words may still be chat, such as a time of day."""
        return None

    @abstractmethod
    def read_answer(
        self, typed: str, question: str, notation: Notation, spec: ScoringSpec
    ) -> tuple[list[float], Text | None]:
        """The values that it may mean, and any reason to ask even if there is only one."""

    def could_answer(
        self, typed: str, question: str, notation: Notation, spec: ScoringSpec
    ) -> bool:
        """Whether a message with no command is worth offering as the answer."""
        try:
            self.read_answer(typed, question, notation, spec)
        except Refusal:
            return False
        return True

    def read_value(
        self, typed: str, question: str, notation: Notation, spec: ScoringSpec
    ) -> tuple[list[float], Text | None]:
        """The same for a value that is only asked about."""
        return self.read_answer(typed, question, notation, spec)

    def known_from(self, answer: float, zone: ZoneInfo) -> datetime | None:
        """From when an answer could have been known, if the answer itself tells."""
        return None

    def expected_by(self, spec: ScoringSpec, zone: ZoneInfo) -> datetime | None:
        """By when the answer should be known, if the question itself tells."""
        return None

    @abstractmethod
    def points(
        self, rule: Rule, breaks: ArrayLike, answer: ArrayLike, spec: ScoringSpec | Scales
    ) -> Floats:
        """What each of n forecasts earns. answer is one value, or one each."""

    @abstractmethod
    def pool(self, breaks: ArrayLike, spec: ScoringSpec | Scales) -> Breaks:
        """One or more forecasts of the same question as one: the crowd's, or a team's."""

    @abstractmethod
    def summary(self, pooled: Breaks, notation: Notation, spec: ScoringSpec) -> Text:
        """A crowd's forecast in one sentence."""

    @abstractmethod
    def chance(self, value: float, pooled: Breaks, notation: Notation, spec: ScoringSpec) -> Text:
        """A sentence with the chance that a crowd gives to an answer of `value` or less."""

    def chance_above(
        self, value: float, pooled: Breaks, notation: Notation, spec: ScoringSpec
    ) -> Text:
        shown, chance = notation.quantity(value), chance_in_words(value, pooled, spec, above=True)
        return _("The crowd's chance of more than {value}: {chance}.", value=shown, chance=chance)

    def guess(self, breaks: Breaks, notation: Notation, spec: ScoringSpec) -> Text | str:
        """A forecast as a single value."""
        return notation.number(most_likely(breaks, spec))

    def disagree(self, low: Breaks, high: Breaks) -> bool:
        """Whether the middle of either forecast lies outside the other's 20% to 80%."""
        return low[2] + low[3] < 2 * high[1] or high[2] + high[3] > 2 * low[4]


def _is_stray_percent(text: str, notation: Notation) -> bool:
    return bool(notation.unit) and is_in_percent(text) and not is_in_percent(notation.unit)


def chance_in_words(
    value: float, breaks: Breaks, spec: ScoringSpec, *, above: bool = False
) -> Text:
    chance = chance_up_to(value, breaks, spec)
    chance = 1 - chance if above else chance
    if chance in (0, 1):
        return _("over 99%") if chance else _("under 1%")
    return _("{percent}%", percent=round(100 * chance))
