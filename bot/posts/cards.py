"""Posting a question's card, and keeping it up to date."""

from typing import Any

from bot import calls
from bot.letters import Lane, Scene, composer
from bot.posts import clues
from bot.turn import Work
from bot.views import cards
from storage import forecasts, lifecycle, outbox, seasons
from storage.tables.groups import Group
from storage.tables.play import Question, State

CARD = "card"


@composer("card", Lane.REDRAW)
def _card(scene: Scene, merged: list[Any]) -> calls.Call | None:
    db = scene.db
    question = db.get_one(Question, merged[0])
    group = db.get_one(Group, question.group_id)
    is_open = question.state == State.OPEN
    text = cards.card(
        question,
        group,
        seasons.of(db, question),
        question.entries or forecasts.count(db, question),
        lifecycle.clarifications(db, question),
        clues.on_card(db, group, question),
    )
    buttons = cards.card_buttons(question)
    if message_id := outbox.message_showing(db, CARD, question.id, scene.chat_id):
        return calls.edit(message_id, text, buttons)
    if not is_open:
        return None
    silent = lifecycle.follows_another(db, question)
    call = calls.message(text, buttons, topic_id=question.topic_id, silent=silent)
    call.role, call.question_ids = CARD, [question.id]
    return call


def post_card(work: Work, group: Group, question: Question) -> None:
    work.send(_card.letter(group.chat_id, question.id, lane=Lane.REPLY))


def redraw_card(work: Work, group: Group, question: Question) -> None:
    """An open question whose card is missing gets a new one."""
    work.send(_card.letter(group.chat_id, question.id, merge=question.id))
