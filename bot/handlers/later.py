"""A single question that opens later."""

from bot.turn import Turn
from questions.question import Draft
from questions.refusal import Refusal


def open_later(turn: Turn, draft: Draft, asked_by: int, bank_id: str | None) -> None:
    raise Refusal("A question cannot open later yet.")
