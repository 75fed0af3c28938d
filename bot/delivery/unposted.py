"""Telling a group's organisers, once for each question, that its card could not be posted."""

from typing import Any

from bot import calls
from bot.delivery.failures import Failure
from bot.html import html, lines
from bot.letters import Lane, Scene, composer
from bot.posts.cards import CARD
from bot.turn import Work
from bot.views.phrases import BRIEF, heading, in_group
from storage import log, members, outbox
from storage.outbox import Letter
from storage.tables.groups import Group
from storage.tables.play import Question, State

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


def report(work: Work, letter: Letter, failure: Failure | None = None, reason: str = "") -> None:
    """For any letter that was held or dropped. With no failure, it could not be composed."""
    question = work.db.get(Question, letter.args) if letter.kind == CARD else None
    if question is None or question.state != State.OPEN:
        return
    group = work.db.get_one(Group, question.group_id)
    action = f"could not post #{question.number}"
    showing = outbox.message_showing(work.db, CARD, question.id, group.chat_id)
    if showing or log.has(work.db, group, action):
        return
    log.write(work.db, group, work.now, None, action)
    readers = [player.id for player in members.organisers(work.db, group) if player.listens]
    if failure in _BLOCKED:
        advice = _BLOCKED[failure]
    else:
        cause = _REFUSED.format(reason=calls.clip(reason, _MAX_REASON)) if failure else _BROKEN
        advice, readers = f"{cause} {_ASK_AGAIN}", readers or [group.chat_id]
    for chat_id in readers:
        work.send(_unposted.letter(chat_id, [question.id, advice], merge=f"{group.id} {advice}"))


@composer("unposted", Lane.NOTICE)
def _unposted(scene: Scene, merged: list[Any]) -> calls.Call:
    questions = [scene.db.get_one(Question, question_id) for question_id, _ in merged]
    group, private = scene.db.get_one(Group, questions[0].group_id), scene.chat_id > 0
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
    call.then = [
        _unposted.letter(scene.chat_id, args, merge=merge) for args in merged[_MAX_LISTED:]
    ]
    return call
