"""A question whose answer is a day. It is scored as a number of days, with step 1."""

from questions import scoring
from questions.date_notation import DateNotation
from questions.i18n import Text
from questions.kinds.base import QuestionKind
from questions.notation import Notation
from questions.parsing.dates.answer import read_date_answer
from questions.parsing.dates.forecast import parse_dates
from questions.question import Breaks, ScoringSpec


class DateKind(QuestionKind):
    has_range = True

    points = staticmethod(scoring.points)
    pool = staticmethod(scoring.crowd)

    def notation(self, unit: str = "", decimal: str = "") -> Notation:
        return DateNotation("", decimal)

    def parse_forecast(self, text: str, notation: Notation, spec: ScoringSpec) -> Breaks:
        return parse_dates(text, _dated(notation))

    def read_answer(
        self, typed: str, question: str, notation: Notation, spec: ScoringSpec
    ) -> tuple[list[float], Text | None]:
        return read_date_answer(typed, _dated(notation))


def _dated(notation: Notation) -> DateNotation:
    assert isinstance(notation, DateNotation)
    return notation
