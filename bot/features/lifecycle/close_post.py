"""The group's post of questions that have closed and await their answers."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.features.cards.views import closed
from bot.features.results.group_post import worded
from bot.routing import Priority, RenderContext, Router, UnitOfWork
from bot.telegram import calls
from bot.telegram.html import Html, paragraphs
from bot.text.phrases import correction_notice
from questions.i18n import Text
from storage import lifecycle
from storage.messaging import outbox
from storage.tables import Group, Question

router = Router()

_ROLE = "close"


class _Closed(NamedTuple):
    question_ids: list[int]
    # Already in the group's language.
    note: str | None


def _text(ctx: RenderContext, questions: Sequence[Question]) -> Html:
    group = ctx.db.get_one(Group, questions[0].group_id)
    return paragraphs(*(closed(each, group, ctx.me, ctx.now) for each in questions))


@router.render_on_send("close_post", Priority.REPLY)
def _post(ctx: RenderContext, merged: list[_Closed]) -> calls.Call:
    question_ids, note = merged[0]
    questions = lifecycle.by_id(ctx.db, question_ids)
    text = paragraphs(correction_notice(note), _text(ctx, questions))
    call = calls.message(text, topic_id=questions[0].topic_id)
    call.role, call.question_ids = _ROLE, question_ids
    return call


@router.render_on_send("close_post_edit", Priority.REDRAW)
def _edit(ctx: RenderContext, merged: list[int]) -> calls.Call | None:
    message_id = outbox.message_showing(ctx.db, _ROLE, merged[0], ctx.chat.id)
    if message_id is None:
        return None
    shown = outbox.questions_shown(ctx.db, _ROLE, ctx.chat.id, message_id)
    return calls.edit(message_id, _text(ctx, lifecycle.by_id(ctx.db, shown)))


def post(work: UnitOfWork, group: Group, questions: Sequence[Question], note: Text | None) -> None:
    args = _Closed([each.id for each in questions], worded(note, group) if note else None)
    work.send(_post.message(group.chat, args))


def redraw(work: UnitOfWork, group: Group, question: Question) -> None:
    work.send(_edit.message(group.chat, question.id, merge=question.id))
