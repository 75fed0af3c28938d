"""Telling a group's organisers, once for each question, that its card could not be posted."""

from typing import Any

from bot.delivery.failures import Failure, Undelivered
from bot.routing import Priority, RenderContext, Router, UnitOfWork
from bot.telegram import calls
from bot.telegram.html import html, lines
from bot.text.phrases import BRIEF, heading, in_group
from storage.groups import audit_log, members
from storage.messaging import outbox
from storage.messaging.outbox import CARD
from storage.tables import Group, Question, State, private_chat

router = Router()

_MAX_LISTED = 10
_MAX_REASON = 200
_BLOCKED = {
    Failure.MUTED: "I am not allowed to send messages in the group. "
    "Allow that in its permissions, and I will post what is still open.",
    Failure.SHUT_OUT: "I am no longer in the group. "
    "Add me again, and I will post what is still open.",
    Failure.NO_TOPIC: "The group's topics are closed to me. "
    "Reopen General, and I will post what is still open.",
}
_REFUSED = "Telegram refused the card, saying “{reason}”."
_BROKEN = "I failed to write the card, and the cause is in the bot's log."
_ASK_AGAIN = "Cancel the question with /void and ask it again, or leave it open in /questions."


@router.event(Undelivered)
def report(work: UnitOfWork, event: Undelivered) -> None:
    letter, failure, reason = event
    question = work.db.get(Question, letter.args) if letter.kind == CARD else None
    if question is None or question.state != State.OPEN:
        return
    group = work.db.get_one(Group, question.group_id)
    action = f"could not post #{question.number}"
    showing = outbox.message_showing(work.db, CARD, question.id, group.chat_id)
    if showing or audit_log.has(work.db, group, action):
        return
    work.log_as_bot(group, action)
    readers = [
        private_chat(player.id) for player in members.organisers(work.db, group) if player.listens
    ]
    if failure in _BLOCKED:
        advice = _BLOCKED[failure]
    else:
        cause = _REFUSED.format(reason=calls.clip(reason, _MAX_REASON)) if failure else _BROKEN
        advice, readers = f"{cause} {_ASK_AGAIN}", readers or [group.chat]
    for chat_id in readers:
        work.send(_unposted.message(chat_id, [question.id, advice], merge=f"{group.id} {advice}"))


@router.render_on_send("unposted", Priority.NOTICE)
def _unposted(ctx: RenderContext, merged: list[Any]) -> calls.Call:
    questions = [ctx.db.get_one(Question, question_id) for question_id, _ in merged]
    group, private = ctx.db.get_one(Group, questions[0].group_id), ctx.chat.is_private
    text = lines(
        in_group(group) if private else None,
        *(
            html("⚠️ I could not post {heading}", heading=heading(question, BRIEF))
            for question in questions[:_MAX_LISTED]
        ),
        merged[0][1],
    )
    call = calls.message(text, topic_id=None if private else questions[0].topic_id)
    merge = f"{group.id} {merged[0][1]}"
    call.then = [_unposted.message(ctx.chat, args, merge=merge) for args in merged[_MAX_LISTED:]]
    return call
