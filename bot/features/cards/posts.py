"""Posting a question's card, and keeping it up to date."""

from sqlalchemy.orm import Session

from bot.features.cards import views
from bot.routing import Priority, RenderContext, Router, UnitOfWork
from bot.telegram import calls
from bot.telegram.html import Html
from storage import lifecycle
from storage.game import clues, forecasts, seasons
from storage.messaging import outbox
from storage.messaging.outbox import CARD
from storage.tables import Group, Question, State

router = Router()


@router.render_on_send("card", Priority.REDRAW)
def _card(ctx: RenderContext, merged: list[int]) -> calls.Call | None:
    db = ctx.db
    question = db.get_one(Question, merged[0])
    group = db.get_one(Group, question.group_id)
    count = question.score_count or forecasts.count(db, question)
    notes, evidence = lifecycle.clarifications(db, question), clues_on_card(db, group, question)
    text = views.card(question, group, seasons.of(db, question), count, notes, evidence)
    buttons = views.card_buttons(question)
    if message_id := outbox.message_showing(db, CARD, question.id, ctx.chat.id):
        return calls.edit(message_id, text, buttons)
    if question.state != State.OPEN:
        return None
    silent = lifecycle.follows_another(db, question)
    call = calls.message(text, buttons, topic_id=question.topic_id, silent=silent)
    call.role, call.question_ids = CARD, [question.id]
    return call


def post_card(work: UnitOfWork, group: Group, question: Question) -> None:
    work.send(_card.message(group.chat, question.id, priority=Priority.REPLY))


def redraw_card(work: UnitOfWork, group: Group, question: Question) -> None:
    """An open question whose card is missing gets a new one."""
    work.send(_card.message(group.chat, question.id, merge=question.id))


def clues_on_card(db: Session, group: Group, question: Question) -> Html | None:
    return views.released_clues(clues.released(db, question)) or None
