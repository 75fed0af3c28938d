"""Posting a question's card, keeping it up to date, and reporting once if it cannot be posted."""

from typing import NamedTuple

from sqlalchemy.orm import Session

from bot.delivery.failures import Failure, Undelivered
from bot.features.cards import views
from bot.features.crowd import reasons
from bot.features.crowd import views as crowd_views
from bot.routing import Priority, RenderContext, Router, UnitOfWork
from bot.telegram import calls
from bot.telegram.html import Html, html, lines
from bot.text.phrases import BRIEF, heading, in_group
from questions.i18n import _, sentences
from storage import lifecycle, rounds
from storage.game import clues, forecasts, question_clock, seasons
from storage.groups import audit_log, members
from storage.messaging import outbox
from storage.messaging.outbox import CARD, RESULT
from storage.scores import crowd
from storage.tables import Group, Question, State, private_chat

router = Router()
_UNPOSTED = router.log_action("unposted", "<b>{actor}</b> could not post #{number}")
_MAX_LISTED = 10
_MAX_REASON = 200
_BLOCKED = {
    Failure.MUTED: _(
        "I am not allowed to send messages in the group. "
        "Allow that in its permissions, and I will post what is still open."
    ),
    Failure.SHUT_OUT: _(
        "I am no longer in the group. Add me again, and I will post what is still open."
    ),
    Failure.NO_TOPIC: _(
        "The group's topics are closed to me. Reopen General, and I will post what is still open."
    ),
}
_BLOCKED_IN_CHANNEL = _(
    "Make me an admin of the channel who can post messages, and I will post what is still open."
)
_BROKEN = _("I failed to write the card, and the cause is in the bot's log.")
_ASK_AGAIN = _("Cancel the question with /void and ask it again.")


@router.render_on_send("card", Priority.REDRAW)
def _card(ctx: RenderContext, merged: list[int]) -> calls.Call | None:
    db = ctx.db
    question = db.get_one(Question, merged[0])
    group = db.get_one(Group, question.group_id)
    count = question.score_count or forecasts.count(db, question)
    notes, evidence = lifecycle.clarifications(db, question), clues_on_card(db, group, question)
    if question.card_due_by:
        # Show the close that this delivery will set. Detached, the row is changed only here.
        db.expunge(question)
        question.closes_at, question.resolves_at = question_clock.times_if_shown(question, ctx.now)
    text = views.card(question, group, seasons.of(db, question), count, notes, evidence)
    buttons = views.card_buttons(question, group)
    if question.first_round_id and question.state == State.OPEN:
        buttons = [*buttons, reasons.button(db, rounds.first(db, question))]
    if message_id := outbox.message_showing(db, CARD, question.id, ctx.chat.id):
        is_result = message_id == outbox.message_showing(db, RESULT, question.id, ctx.chat.id)
        return None if is_result else calls.edit(message_id, text, buttons)
    if question.state != State.OPEN or ctx.now > (question.card_due_by or ctx.now):
        return None
    silent = lifecycle.follows_another(db, question)
    call = calls.message(text, buttons, topic_id=question.topic_id, silent=silent)
    call.role, call.question_ids, call.shows_close = CARD, [question.id], question.closes_at
    return call


def post_card(work: UnitOfWork, group: Group, question: Question) -> None:
    work.send(_card.message(group.chat, question.id, priority=Priority.REPLY))


def redraw_card(work: UnitOfWork, group: Group, question: Question) -> None:
    """An open question whose card is missing gets a new one. A solo game has no cards."""
    if not group.is_solo:
        work.send(_card.message(group.chat, question.id, merge=question.id))


def clear_former_card(work: UnitOfWork, group: Group, question: Question) -> None:
    """An open second round quotes reasons, and its card in the old chat is about to be forgotten.

    Were they left there, a player's deletion could not remove them.
    """
    chat = group.former_chat
    if chat and (message_id := outbox.message_showing(work.db, CARD, question.id, chat.id)):
        work.send(_former_card.message(chat, (question.id, message_id)))


@router.render_on_send("former_card", Priority.REDRAW)
def _former_card(ctx: RenderContext, merged: list[tuple[int, int]]) -> calls.Call:
    question_id, message_id = merged[0]
    question = ctx.db.get_one(Question, question_id)
    buttons = views.card_buttons(question, ctx.db.get_one(Group, question.group_id))
    return calls.edit(message_id, heading(question), buttons)


def clues_on_card(db: Session, group: Group, question: Question) -> Html | None:
    """The released clues, and before them in a second round, the first round's crowd."""
    # A channel with one post a question gets no post for a clue, so its card shows it whole.
    limit = clues.MAX_TEXT if group.one_post else views.BRIEF_CLUE
    released = views.released_clues(clues.released(db, question), limit)
    if not question.first_round_id:
        return released or None
    first, notation = rounds.first(db, question), group.notation(question)
    before = crowd_views.asked_again(first, notation)
    if question.state != State.OPEN:
        return lines(before, released)
    return lines(
        before,
        crowd_views.outer_reasons(crowd.outer_reasons(db, first), first, notation),
        _("If you do not answer again, your first forecast stays in the crowd."),
        released,
    )


class Unposted(NamedTuple):
    question_id: int
    # None if the card could not be rendered.
    failure: Failure | None
    reason: str


@router.event(Undelivered)
def report(work: UnitOfWork, event: Undelivered) -> None:
    message, failure, reason = event
    question = work.db.get(Question, message.args) if message.kind == CARD else None
    if question is None or question.state != State.OPEN:
        return
    group = work.db.get_one(Group, question.group_id)
    showing = outbox.message_showing(work.db, CARD, question.id, group.chat_id)
    if showing or audit_log.has(work.db, group, _UNPOSTED, number=question.number):
        return
    work.log_as_bot(group, _UNPOSTED, number=question.number)
    readers = [private_chat(each.id) for each in members.listening_organisers(work.db, group)]
    args = Unposted(question.id, failure, calls.clip(reason, _MAX_REASON))
    for chat in readers or ([] if failure in _BLOCKED or group.chat.is_channel else [group.chat]):
        work.send(_unposted.message(chat, args, merge=_cause(group, args)))


def _cause(group: Group, args: Unposted) -> str:
    """Cards that failed alike share a message."""
    return f"{group.id} {args.failure if args.failure in _BLOCKED else args.reason}"


@router.render_on_send("unposted", Priority.NOTICE)
def _unposted(ctx: RenderContext, merged: list[Unposted]) -> calls.Call:
    questions = [ctx.db.get_one(Question, each.question_id) for each in merged[:_MAX_LISTED]]
    group, private = ctx.db.get_one(Group, questions[0].group_id), ctx.chat.is_private
    _id, failure, reason = merged[0]
    cause = (
        _("Telegram refused the card, saying “{reason}”.", reason=reason) if failure else _BROKEN
    )
    if failure in _BLOCKED:
        remedy = _BLOCKED_IN_CHANNEL if group.chat.is_channel else _BLOCKED[failure]
    else:
        remedy = sentences(cause, _ASK_AGAIN)
    text = lines(
        in_group(group) if private else None,
        *(html("⚠️ I could not post {heading}", heading=heading(q, BRIEF)) for q in questions),
        remedy,
    )
    call = calls.message(text, topic_id=None if private else questions[0].topic_id)
    rest = merged[_MAX_LISTED:]
    call.then = [_unposted.message(ctx.chat, each, merge=_cause(group, each)) for each in rest]
    return call
