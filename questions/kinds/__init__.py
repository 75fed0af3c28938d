"""The kinds of question. Whatever differs between them is asked of `kind_of(spec)`."""

import datetime

from questions.kinds.base import QuestionKind
from questions.kinds.date import DateKind
from questions.kinds.number import NumberKind
from questions.kinds.yes_no import YesNoKind
from questions.notation import Notation
from questions.question import Kind, ScoringSpec

KINDS: dict[Kind, QuestionKind] = {
    Kind.NUMBER: NumberKind(),
    Kind.DATE: DateKind(),
    Kind.YES_NO: YesNoKind(),
}


def kind_of(spec: ScoringSpec) -> QuestionKind:
    return KINDS[spec.kind]


def notation_for(
    spec: ScoringSpec,
    unit: str = "",
    decimal: str = "",
    asked: datetime.date | None = None,
    today: datetime.date | None = None,
) -> Notation:
    """How the values of one question are read and written."""
    return kind_of(spec).notation(unit, decimal).around(spec, asked or today, today)
