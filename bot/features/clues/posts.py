"""Announcing a clue, and what clues add to a question's card and to its result."""

from typing import Any

from sqlalchemy.orm import Session

from bot.features.clues import views
from bot.routing import Priority, RenderContext, Router, UnitOfWork
from bot.telegram import calls
from bot.telegram.html import Html, lines
from bot.text.phrases import in_group
from storage.game import clues
from storage.scores import question_scores
from storage.tables import Clue, Group, Question, private_chat

router = Router()


def in_result(db: Session, group: Group, question: Question, *, brief: bool = False) -> Html | None:
    return views.effects(clues.effects(db, question), question.cutoff, brief=brief) or None


@router.render_on_send("clue_invitation", Priority.BULK)
def _invitation(ctx: RenderContext, merged: list[Any]) -> calls.Call | None:
    clue_id, number = merged[0]
    clue = ctx.db.get_one(Clue, clue_id)
    question = ctx.db.get_one(Question, clue.question_id)
    if not question.is_open(ctx.now):
        return None
    group = ctx.db.get_one(Group, question.group_id)
    text, buttons = views.invitation(question, group, clue, number)
    call = calls.message(lines(in_group(group), text), buttons)
    call.mentions = [question.id]
    return call


def announce(work: UnitOfWork, group: Group, question: Question, clue: Clue, number: int) -> None:
    """Post the clue in the group, and invite each player who has forecast to revise."""
    work.announce(group, *views.invitation(question, group, clue, number), about=question)
    listeners = set(question_scores.listeners(work.db, question)) - {clue.given_by}
    work.outgoing += (
        _invitation.message(private_chat(each), [clue.id, number]) for each in sorted(listeners)
    )
