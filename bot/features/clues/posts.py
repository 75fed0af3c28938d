"""Releasing a clue, and what clues add to a question's result."""

from typing import NamedTuple

from sqlalchemy.orm import Session

from bot.features.cards.posts import redraw_card
from bot.features.clues import views
from bot.routing import Context, Priority, RenderContext, Router, UnitOfWork
from bot.telegram import calls
from bot.telegram.html import Html, lines
from bot.text.phrases import in_group
from storage.game import clues
from storage.scores import question_scores
from storage.tables import Clue, EventOrder, Group, Question, private_chat

router = Router()


class Invitation(NamedTuple):
    clue_id: int
    number: int


def in_result(db: Session, group: Group, question: Question, *, brief: bool = False) -> Html | None:
    return views.effects(clues.effects(db, question), question.cutoff, brief=brief) or None


@router.render_on_send("clue_invitation", Priority.BULK)
def _invitation(ctx: RenderContext, merged: list[Invitation]) -> calls.Call | None:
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


def release_now(ctx: Context, question: Question, clue: Clue) -> None:
    """Typed in the group, it could be read at once; sent in private, only once it is posted."""
    seen_at = ctx.processed_at.replace(microsecond=0) if ctx.private else ctx.now
    release(ctx, ctx.group, question, clue, EventOrder(seen_at, ctx.order.update_id))


def release(work: UnitOfWork, group: Group, question: Question, clue: Clue, at: EventOrder) -> None:
    """Post the clue in the group, and invite each player who has forecast to revise."""
    number = clues.release(work.db, question, clue, at)
    work.announce(group, *views.invitation(question, group, clue, number), about=question)
    listeners = set(question_scores.listeners(work.db, question)) - {clue.given_by}
    for player_id in sorted(listeners):
        work.send(_invitation.message(private_chat(player_id), Invitation(clue.id, number)))
    redraw_card(work, group, question)
