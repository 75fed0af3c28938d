"""A question whose answer is a number, and whose forecast is six percentiles."""

from questions import scoring
from questions.kinds.base import QuestionKind
from questions.notation import Notation
from questions.parsing.commands.answer import read_answer
from questions.parsing.numbers.short_forecast import parse_forecast


class NumberKind(QuestionKind):
    has_range = True

    parse_forecast = staticmethod(parse_forecast)
    read_answer = staticmethod(read_answer)
    points = staticmethod(scoring.points)
    pool = staticmethod(scoring.crowd)

    def notation(self, unit: str = "", decimal: str = "") -> Notation:
        return Notation(unit, decimal)
