"""The kinds of question. Whatever differs between them is asked of `kind_of(spec)`."""

from questions.kinds.base import QuestionKind
from questions.kinds.number import NumberKind
from questions.kinds.yes_no import YesNoKind
from questions.question import Kind, ScoringSpec

KINDS: dict[Kind, QuestionKind] = {Kind.NUMBER: NumberKind(), Kind.YES_NO: YesNoKind()}


def kind_of(spec: ScoringSpec) -> QuestionKind:
    return KINDS[spec.kind]
