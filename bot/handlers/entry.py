"""Giving a forecast in private, and the card's buttons."""

from typing import Any

from bot.buttons import FORECAST, MY_FORECAST
from bot.events import Invocation
from bot.posts.cards import redraw_card
from bot.posts.receipts import send_receipt
from bot.routes import IDLE, button, conversation, start_link
from bot.turn import Turn
from bot.views import entry
from questions.breaks import read_breaks
from questions.question import Breaks
from questions.refusal import Refusal
from storage import conversations, forecasts
from storage.tables.play import Question

_LINK = "q"
_FORECASTING = "forecast"


def linked_question_id(command: Invocation | None) -> int | None:
    digits = command.args.removeprefix(_LINK) if command and command.name == "start" else ""
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 18 else None


def check_may_forecast(turn: Turn, question: Question) -> None:
    if turn.member.excluded:
        raise Refusal("An organiser has taken you out of this group's game.")
    forecasts.check_in_time(question, turn.stamp)


def save(turn: Turn, question: Question, breaks: Breaks) -> None:
    """Checks before it writes, so a refusal leaves nothing behind."""
    check_may_forecast(turn, question)
    typed_in = (turn.chat_id, turn.act.message.message_id) if turn.said else None
    forecasts.save(turn.db, question, turn.player.id, breaks, turn.stamp, typed_in)
    redraw_card(turn, turn.group, question)
    if turn.private or turn.player.listens:
        send_receipt(turn, question, breaks)


@button(FORECAST)
def forecast_tapped(turn: Turn, question_id: int) -> None:
    question = turn.question(question_id)
    check_may_forecast(turn, question)
    if turn.private:
        begin(turn, question_id)
    else:
        turn.alert("", url=turn.me.link(f"{_LINK}{question_id}"))


@start_link(_LINK)
def begin(turn: Turn, question_id: int) -> None:
    question = turn.question(question_id)
    conversations.begin(turn.db, turn.player.id, _FORECASTING, {"question": question_id})
    turn.reply(entry.prompt(question, turn.group))


@conversation(_FORECASTING)
def numbers_sent(turn: Turn, state: dict[str, Any]) -> None:
    assert turn.said
    question = turn.question(state["question"])
    try:
        check_may_forecast(turn, question)
        notation = turn.group.notation(question.unit)
        save(turn, question, read_breaks(turn.said.text, notation, question.terms))
    except Refusal as refusal:
        earlier = forecasts.standing(turn.db, question, turn.player.id)
        turn.reply(entry.not_saved(question, turn.group, str(refusal), earlier))


@conversation(IDLE)
def unprompted(turn: Turn, _state: dict[str, Any]) -> None:
    raise Refusal("I don't know which question that is for. Pick one from /questions.")


@button(MY_FORECAST)
def my_forecast(turn: Turn, question_id: int) -> None:
    question = turn.question(question_id)
    mine = forecasts.standing(turn.db, question, turn.player.id)
    turn.alert(entry.own_forecast(question, turn.group, mine))
