"""Numbers in a channel's discussion group.

They are not saved: a comment shows its writer's real name, and its numbers would reveal the alias.
"""

from typing import NamedTuple

from bot.routing import Priority, RenderContext, Router, UnitOfWork
from bot.telegram import calls
from bot.telegram.buttons import in_rows, link
from bot.telegram.events import Commented
from bot.text.shared_buttons import FORECAST_LINK
from questions.i18n import _
from storage import lifecycle
from storage.messaging import outbox
from storage.tables import Question, State

router = Router()

_MAX_LINKS = 6


class _Comment(NamedTuple):
    message_id: int
    question_ids: list[int]


@router.event(Commented)
def commented(work: UnitOfWork, comment: Commented) -> None:
    message = comment.message
    if any(map(str.isdigit, message.text)) and (meant := _questions_meant(work, comment)):
        ids = [each.id for each in meant[-_MAX_LINKS:]]
        # Comments in one thread share an answer while it waits to be sent.
        args, thread = _Comment(message.message_id, ids), f"{message.message_thread_id} {ids}"
        work.send(_answer.message(message.chat.ref, args, merge=thread))


def _questions_meant(work: UnitOfWork, comment: Commented) -> list[Question]:
    """Any number under an open card may be a forecast. Elsewhere, a number among words is not."""
    post = comment.post
    if post and post.chat and post.message_id:
        ids = outbox.questions_shown(work.db, outbox.CARD, post.chat.id, post.message_id)
        shown = lifecycle.by_id(work.db, ids)
        is_forecast = comment.is_only_numbers or comment.names_question
        if shown or not comment.names_question:
            return [each for each in shown if is_forecast or each.is_open(work.now)]
    group = work.cache.group(comment.message.chat.id)
    chat_id = post.chat.id if post and post.chat else group and group.channel_chat_id
    channel = work.cache.group(chat_id) if chat_id else None
    return lifecycle.in_state(work.db, channel, State.OPEN) if channel else []


@router.render_on_send("comment_answer", Priority.NOTICE)
def _answer(ctx: RenderContext, merged: list[_Comment]) -> calls.Call:
    message_id, ids = merged[-1]
    links = [
        link(_("Forecast #{number}", number=each.number), ctx.me.link(f"{FORECAST_LINK}{each.id}"))
        for each in lifecycle.by_id(ctx.db, ids)
        if each.is_open(ctx.now)
    ]
    text = _("Numbers written here do not count. Tap below to give your forecast in private.")
    if not links:
        text = _("Numbers written here do not count, and that question has closed.")
    return calls.message(text, in_rows(links, 2), reply_to=message_id)
