"""Reading the arguments that several commands share."""

import re

from bot.turn import Turn
from questions.refusal import Refusal
from storage import lifecycle
from storage.tables.play import Question

_NUMBERED = re.compile(r"#?\s*(\d{1,9})(?:[:.]?\s+|\s*[|=]\s*|$)[|=]?(.*)", re.DOTALL)


def question_and_rest(turn: Turn, args: str, example: str) -> tuple[Question, str]:
    """Split "3 the rest", or "#3 the rest", finding that question in the turn's group."""
    match = _NUMBERED.fullmatch(args)
    if match is None:
        raise Refusal(f"Start with the question's number, as in {example}")
    return lifecycle.numbered(turn.db, turn.group, int(match[1])), match[2].strip()
