"""Posting what is due: a schedule's drop, or questions with a date of their own."""

from dataclasses import replace
from datetime import datetime, timedelta

from bot.features.drops import warnings
from bot.features.lifecycle import actions as lifecycle_actions
from bot.routing import Router, UnitOfWork
from bot.text.phrases import NO_TRIVIA
from bot.text.plurals import counted
from questions import bank
from questions.question import DEFAULT_OPEN_FOR
from questions.queued import in_time
from questions.refusal import Refusal
from storage import lifecycle
from storage.drops import queue, schedules
from storage.game.bank_usage import draw_for_group
from storage.messaging import deadlines, outbox
from storage.tables import Drop, Group, Question, Queued, QueueStatus

router = Router()

NO_ROOM = f"The group has {lifecycle.MAX_OPEN} questions open, which is the limit."
_EMPTY = "The queue is empty. Organisers add to it with /queue in private."
_MUTED = "I am not allowed to post in the group, or its topic is closed."
_BANK_USED_UP = "The group has had every ready-made question of that kind."
_TOO_LATE = "Its time passed before it could be posted. Add it again with new times."


@router.deadline(schedules.DROP)
def drop_due(work: UnitOfWork, group: Group, drop_ids: list[int]) -> None:
    for drop in schedules.of(work.db, group):
        if drop.id not in drop_ids:
            continue
        due, missed = schedules.take_due(drop, group.zone, work.now)
        if not in_time(due, due + drop.schedule.open_for, work.now):
            missed += 1
        elif group.bot_present:
            _release(work, group, drop, due)
        if missed:
            action = f"skipped drop {drop.number} {counted(missed, 'time')}, as it was too late"
            work.log_as_bot(group, action)
        # Set last, so that a close at the same moment is posted ahead of the next drop.
        schedules.start(work.db, drop, group.zone, work.now)


def _release(work: UnitOfWork, group: Group, drop: Drop, due: datetime) -> None:
    schedule, source = drop.schedule, drop.source
    wanted = min(schedule.count, lifecycle.room_left(work.db, group))
    if wanted <= 0:
        warnings.skipped(work, group, drop, NO_ROOM)
        return
    if outbox.held_since(work.db, group.chat_id):
        warnings.skipped(work, group, drop, _MUTED)
        return
    if source.feed:
        drop.drafting_for = due
        deadlines.schedule(work.db, schedules.DRAFT_FEED, drop.id, group.id, work.now)
        return
    posted = _from_queue(work, group, wanted, due, schedule.open_for) if source.queue else 0
    trouble = _EMPTY
    if source.bank and not lifecycle_actions.allows_trivia(work, group):
        trouble = f"{_EMPTY} {NO_TRIVIA}" if source.queue else str(NO_TRIVIA)
    elif source.bank and posted < wanted:
        trouble = _BANK_USED_UP
        for each in draw_for_group(work.db, group, wanted - posted, source.topic):
            draft = replace(each.draft, closes=due + schedule.open_for)
            lifecycle_actions.ask(work, group, draft, None, bank_id=each.id)
            posted += 1
    if posted:
        drop.trouble = ""
    else:
        warnings.skipped(work, group, drop, trouble)


def _from_queue(
    work: UnitOfWork, group: Group, wanted: int, due: datetime, open_for: timedelta
) -> int:
    posted = aside = 0
    while posted < wanted and (row := queue.first(work.db, group, QueueStatus.IN_LINE)):
        if _post_or_set_aside(work, group, row, due, open_for):
            posted += 1
        else:
            aside += 1
    _tell_of_set_aside(work, group, aside)
    if posted:
        warnings.check_supply(work, group)
    return posted


@router.deadline(queue.OPEN)
def open_dated(work: UnitOfWork, group: Group, _group_ids: list[int]) -> None:
    aside = 0
    while row := queue.first(work.db, group, QueueStatus.DATED):
        opens = row.waiting.draft.opens
        if opens is None or opens > work.now:
            break
        aside += not _post_or_set_aside(work, group, row, opens, DEFAULT_OPEN_FOR)
    _tell_of_set_aside(work, group, aside)
    queue.watch_dates(work.db, group)


def post_queued(
    work: UnitOfWork, group: Group, row: Queued, due: datetime, open_for: timedelta
) -> Question:
    """Checks before it writes, so a refusal leaves nothing behind."""
    draft, bank_id = row.waiting.opened(due, open_for, work.now), row.bank_id
    if not group.bot_present:
        raise Refusal("I was not in the group to post it.")
    if draft is None:
        raise Refusal(_TOO_LATE)
    if bank_id and queue.has_had(work.db, group, bank_id):
        others = draw_for_group(work.db, group, 1, bank.by_id(bank_id).topic)
        if not others:
            raise Refusal(_BANK_USED_UP)
        draft, bank_id = replace(others[0].draft, closes=draft.closes), others[0].id
    question = lifecycle_actions.ask(work, group, draft, row.asked_by, bank_id=bank_id)
    queue.mark_posted(row)
    return question


def _post_or_set_aside(
    work: UnitOfWork, group: Group, row: Queued, due: datetime, open_for: timedelta
) -> bool:
    try:
        post_queued(work, group, row, due, open_for)
    except Refusal as refusal:
        queue.set_aside(row, str(refusal))
        return False
    return True


def _tell_of_set_aside(work: UnitOfWork, group: Group, count: int) -> None:
    if count:
        what = counted(count, "queued question")
        warning = f"I set aside {what} that could not be posted. /queue in private says why."
        work.warn_organisers(group, warning)
