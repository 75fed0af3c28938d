"""One private reminder before the close, for players who opted in or left a draft."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import NamedTuple

from bot.features.cards import views as cards_views
from bot.features.cards.opening import Opened
from bot.routing import Context, Priority, RenderContext, Router, UnitOfWork
from bot.telegram import calls
from bot.telegram.html import html, lines, paragraphs
from bot.text.phrases import in_group
from questions.i18n import Text, _
from storage import lifecycle
from storage.game import reminders
from storage.messaging import deadlines
from storage.tables import Group, Question, State, private_chat

router = Router()

REMIND = "remind"

_SHORTEST_QUESTION = timedelta(minutes=2)
_TIME_TO_ANSWER = timedelta(minutes=5)
_LONGEST_LEAD = timedelta(days=1)
# Questions that close this near each other, as a drop's do, share a reminder.
_TOGETHER = timedelta(minutes=2)
_MAX_NOTES = 10


class Owed(NamedTuple):
    group_id: int
    question_ids: list[int]


def lead_time(open_for: timedelta) -> timedelta:
    """A quarter of the time, from five minutes to a day, but never more than half.

    >>> [str(lead_time(timedelta(minutes=m))) for m in (4, 15, 480, 43200)]
    ['0:02:00', '0:05:00', '2:00:00', '1 day, 0:00:00']
    """
    lead = min(max(open_for / 4, _TIME_TO_ANSWER), open_for / 2, _LONGEST_LEAD)
    return timedelta(seconds=int(lead.total_seconds()))


@router.event(Opened)
def opened(work: UnitOfWork, event: Opened) -> None:
    plan(work, event.question)


def plan(work: UnitOfWork, question: Question) -> None:
    """Called when a question's card is delivered and when its close is extended."""
    open_for = question.closes_at - work.processed_at
    if open_for >= _SHORTEST_QUESTION and not (question.card_due_by or question.quiz_round):
        due = question.closes_at - lead_time(open_for)
        deadlines.schedule(work.db, REMIND, question.id, question.group_id, due)


def _remindable(work: UnitOfWork, group: Group) -> list[Question]:
    """The open questions whose cards are posted. A quiz's rounds have their own last call."""
    still_open = lifecycle.in_state(work.db, group, State.OPEN)
    return [each for each in still_open if not (each.card_due_by or each.quiz_round)]


def catch_up(ctx: Context) -> None:
    """Someone who has just opted in gets the reminders that the others have had."""
    for group in ctx.groups():
        if player_ids := reminders.opted_in(ctx.db, group.id, ctx.player.id):
            shown = _remindable(ctx, group)
            missed = [q for q in shown if not deadlines.is_set(ctx.db, REMIND, q.id)]
            _remind(ctx, group, missed, player_ids, ())


@router.deadline(REMIND)
def closing_soon(work: UnitOfWork, group: Group, question_ids: list[int]) -> None:
    shown = _remindable(work, group)
    closes = {each.closes_at for each in shown if each.id in question_ids}
    due = [q for q in shown if any(abs(q.closes_at - at) <= _TOGETHER for at in closes)]
    player_ids = reminders.opted_in(work.db, group.id)
    drafts = reminders.unfinished(work.db, group.id, due)
    if player_ids or drafts:
        reminders.forget_closed(work.db, group.id)
        _remind(work, group, due, player_ids, drafts)


def _remind(
    work: UnitOfWork,
    group: Group,
    questions: Sequence[Question],
    player_ids: list[int],
    drafts: Collection[tuple[int, int]],
) -> None:
    for player_id, owed in reminders.claim(work.db, questions, player_ids, drafts).items():
        work.send(_reminder.message(private_chat(player_id), Owed(group.id, owed), merge=group.id))


@router.render_on_send("reminder", Priority.BULK)
def _reminder(ctx: RenderContext, merged: list[Owed]) -> calls.Call | None:
    """Everything is checked again, since the message may have waited long in the outbox."""
    db, player_id = ctx.db, ctx.chat.id
    group = db.get_one(Group, merged[0].group_id)
    asked = lifecycle.by_id(db, [each for owed in merged for each in owed.question_ids])
    questions = [q for q in asked if q.is_open(ctx.now)]
    opted_in = bool(reminders.opted_in(db, group.id, player_id))
    answered = reminders.answered(db, questions, player_id)
    drafts = reminders.unfinished(db, group.id, questions, player_id)
    pairs = {(q.id, player_id): q for q in questions}
    waiting = [
        q for pair, q in pairs.items() if pair in drafts or (opted_in and pair not in answered)
    ]
    if not (waiting and group.bot_present):
        return None
    listed, buttons = cards_views.listing(waiting, group, (), ctx.now)
    top = lines(in_group(group), html("⏰ Still waiting for your forecast:"))
    notes = [_unsaved(q.number, drafts[pair]) for pair, q in pairs.items() if pair in drafts]
    footer = _("To stop reminders: /profile") if opted_in else None
    call = calls.message(paragraphs(top, listed, lines(*notes[:_MAX_NOTES]), footer), buttons)
    call.mentions = [question.id for question in waiting]
    return call


def _unsaved(number: int, is_revision: bool) -> Text:
    if is_revision:
        return _("✏️ Your change to #{number} is unfinished, and not saved.", number=number)
    return _("✏️ Your forecast on #{number} is unfinished, and not saved.", number=number)
