"""Saving a forecast on a group's question, wherever it was given, and showing it again."""

from bot.buttons import MY_FORECAST
from bot.events import Invocation
from bot.posts.cards import redraw_card
from bot.posts.receipts import send_receipt
from bot.routes import button
from bot.turn import Turn
from bot.views import entry
from bot.views.guidance import EXCLUDED
from questions.question import Breaks
from questions.refusal import Refusal
from storage import forecasts, worksheets
from storage.tables.play import Question

LINK = "q"


def linked_question_id(command: Invocation | None) -> int | None:
    digits = command.args.removeprefix(LINK) if command and command.name == "start" else ""
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 18 else None


def check_may_forecast(turn: Turn, question: Question) -> None:
    if turn.member.excluded:
        raise Refusal(EXCLUDED)
    forecasts.check_in_time(question, turn.stamp)


def save(turn: Turn, question: Question, breaks: Breaks) -> None:
    """Checks before it writes, so a refusal leaves nothing behind."""
    check_may_forecast(turn, question)
    typed_in = (turn.chat_id, turn.act.message.message_id) if turn.said else None
    forecasts.save(turn.db, question, turn.player.id, breaks, turn.stamp, typed_in)
    redraw_card(turn, turn.group, question)
    if turn.private or turn.player.listens:
        send_receipt(turn, question, breaks)


@button(MY_FORECAST)
def my_forecast(turn: Turn, question_id: int) -> None:
    question = turn.question(question_id)
    mine = forecasts.standing(turn.db, question, turn.player.id)
    sheet = None if mine else worksheets.find(turn.db, turn.player.id, question_id, revision=0)
    begun = sheet is not None and question.is_open(turn.now)
    turn.alert(entry.own_forecast(question, turn.group, mine, begun))
