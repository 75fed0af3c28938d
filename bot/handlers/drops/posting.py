"""Posting what is due: a schedule's drop, or questions with a date of their own."""

from dataclasses import replace
from datetime import datetime, timedelta

from bot import play
from bot.handlers.drops import warnings
from bot.routes import deadline
from bot.turn import Work
from bot.views.drops import NO_TRIVIA
from bot.views.plurals import counted
from questions import bank
from questions.refusal import Refusal
from questions.waiting import in_time
from storage import deadlines, drops, lifecycle, log, outbox, queue
from storage.bank import draw_for_group
from storage.tables.drops import Drop, Queued, Shelf
from storage.tables.groups import Group
from storage.tables.play import Question

NO_ROOM = f"The group has {lifecycle.MAX_OPEN} questions open, which is the limit."
_EMPTY = "The queue is empty. Organisers add to it with /queue in private."
_MUTED = "I am not allowed to post in the group, or its topic is closed."
_BANK_USED_UP = "The group has had every ready-made question of that kind."
_TOO_LATE = "Its time passed before it could be posted. Add it again with new times."


@deadline(drops.DROP)
def drop_due(work: Work, group: Group, drop_ids: list[int]) -> None:
    for drop in drops.of(work.db, group):
        if drop.id not in drop_ids:
            continue
        due, missed = drops.take_due(drop, group.zone, work.now)
        if not in_time(due, due + drop.schedule.open_for, work.now):
            missed += 1
        elif group.bot_present:
            _release(work, group, drop, due)
        if missed:
            action = f"skipped drop {drop.number} {counted(missed, 'time')}, as it was too late"
            log.write(work.db, group, work.now, None, action)
        # Set last, so that a close at the same moment is posted ahead of the next drop.
        drops.start(work.db, drop, group.zone, work.now)


def _release(work: Work, group: Group, drop: Drop, due: datetime) -> None:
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
        deadlines.schedule(work.db, drops.DRAFT_FEED, drop.id, group.id, work.now)
        return
    posted = _from_queue(work, group, wanted, due, schedule.open_for) if source.queue else 0
    trouble = _EMPTY
    if source.bank and not play.allows_trivia(work, group):
        trouble = f"{_EMPTY} {NO_TRIVIA}" if source.queue else NO_TRIVIA
    elif source.bank and posted < wanted:
        trouble = _BANK_USED_UP
        for each in draw_for_group(work.db, group, wanted - posted, source.topic):
            draft = replace(each.draft, closes=due + schedule.open_for)
            play.ask(work, group, draft, None, bank_id=each.id)
            posted += 1
    if posted:
        drop.trouble = ""
    else:
        warnings.skipped(work, group, drop, trouble)


def _from_queue(work: Work, group: Group, wanted: int, due: datetime, open_for: timedelta) -> int:
    posted = aside = 0
    while posted < wanted and (row := queue.first(work.db, group, Shelf.IN_LINE)):
        if _post_or_set_aside(work, group, row, due, open_for):
            posted += 1
        else:
            aside += 1
    _tell_of_set_aside(work, group, aside)
    if posted:
        warnings.check_supply(work, group)
    return posted


@deadline(queue.OPEN)
def open_dated(work: Work, group: Group, _group_ids: list[int]) -> None:
    aside = 0
    while row := queue.first(work.db, group, Shelf.DATED):
        opens = row.waiting.draft.opens
        if opens is None or opens > work.now:
            break
        aside += not _post_or_set_aside(work, group, row, opens, lifecycle.DEFAULT_OPEN_FOR)
    _tell_of_set_aside(work, group, aside)
    queue.watch_dates(work.db, group)


def post_queued(
    work: Work, group: Group, row: Queued, due: datetime, open_for: timedelta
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
    question = play.ask(work, group, draft, row.asked_by, bank_id=bank_id)
    queue.mark_posted(row)
    return question


def _post_or_set_aside(
    work: Work, group: Group, row: Queued, due: datetime, open_for: timedelta
) -> bool:
    try:
        post_queued(work, group, row, due, open_for)
    except Refusal as refusal:
        queue.set_aside(row, str(refusal))
        return False
    return True


def _tell_of_set_aside(work: Work, group: Group, count: int) -> None:
    if count:
        what = counted(count, "queued question")
        warning = f"I set aside {what} that could not be posted. /queue in private says why."
        warnings.warn(work, group, warning)
