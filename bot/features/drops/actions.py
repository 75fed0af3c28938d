"""Adding a drop, and posting what is due: a drop's questions, or those with their own date."""

from dataclasses import replace
from datetime import datetime, timedelta

from bot.features.asking.actions import hold_for_approval, lacks_approval
from bot.features.drops import schedule_words, views
from bot.features.drops.repeating import check_feed, feed_buttons
from bot.features.lifecycle import actions as lifecycle_actions
from bot.routing import Context, Router, UnitOfWork
from bot.routing.router import from_json
from questions import bank
from questions.feeds import FEEDS, RowPlan
from questions.i18n import Text, _, load_language, ngettext
from questions.question import DEFAULT_OPEN_FOR
from questions.queued import in_time
from questions.reasons import CodedRefusal, Reason, Why
from questions.refusal import Refusal
from questions.schedule import Repeat, Schedule, Source
from storage import lifecycle
from storage.drops import feed_readings, queue, schedules
from storage.game.bank_usage import draw_for_group
from storage.messaging import deadlines, outbox
from storage.tables import Drop, Group, Question, Queued, QueueStatus

router = Router()

# Organisers are warned when the queue has enough for only this many drops.
_DROPS_OF_NOTICE = 2
# Even a one-minute drop may wait this long behind other groups' drops.
_NEVER_TOO_LATE = timedelta(minutes=10)


def logged_reason(stored: object, _group: Group) -> Text:
    return from_json(Reason, stored).text


ADDED = router.log_action(
    "drop_added",
    "<b>{actor}</b> added drop {number}: {schedule}",
    schedule=lambda stored, _group: schedule_words.describe(from_json(Schedule, stored)),
)
SKIPPED = router.log_action(
    "drop_skipped", "<b>{actor}</b> skipped drop {number}. {reason}", reason=logged_reason
)
MISSED = router.log_count(
    "drops_missed",
    "<b>{actor}</b> skipped drop {number} {n} time, as it was too late",
    "<b>{actor}</b> skipped drop {number} {n} times, as it was too late",
)


def create(ctx: Context, schedule: Schedule) -> None:
    group, source = ctx.group, schedule.source
    in_line = queue.counts(ctx.db, group)[QueueStatus.IN_LINE]
    trivia = lifecycle_actions.allows_trivia(ctx, group)
    if source == Source():
        schedule = replace(schedule, source=Source(queue=True, bank=trivia and not in_line))
    elif source.bank and not source.queue and not trivia:
        raise CodedRefusal(Why.NO_TRIVIA)
    drop = schedules.add(ctx.db, group, schedule)
    if not ctx.private:
        group.topic_id = ctx.topic_id
    ctx.log(ADDED, number=drop.number, schedule=schedule)
    if source.question and not ctx.anonymous:
        drop.asked_by = ctx.player.id
    if source.feed:
        check_feed(ctx, drop, FEEDS[source.feed.feed].service)
    elif source.question and source.question.feed:
        check_feed(ctx, drop, source.question.feed)
    else:
        schedules.start(ctx.db, drop, group.zone, ctx.now)
        text, buttons = views.created(drop, group, in_line, ctx.now, ctx.me, ctx.private)
        ctx.redraw_about_group(text, [*feed_buttons(ctx, drop), *buttons])


@router.deadline(schedules.DROP)
def drop_due(work: UnitOfWork, group: Group, drop_ids: list[int]) -> None:
    for drop in schedules.of(work.db, group):
        if drop.id not in drop_ids:
            continue
        due, missed = schedules.take_due(drop, group.zone, work.now)
        is_late = not in_time(due, drop.schedule.closes_at(due, group.zone), work.now)
        if is_late and drop.schedule.length and work.now - due <= _NEVER_TOO_LATE:
            due, is_late = work.now, False
        if is_late:
            missed += 1
        elif group.bot_present:
            _post_drop(work, group, drop, due)
        if missed:
            work.log_as_bot(group, MISSED, number=drop.number, n=missed)
        # Set last, so that a close at the same moment is posted ahead of the next drop.
        schedules.start(work.db, drop, group.zone, work.now)


def _post_drop(work: UnitOfWork, group: Group, drop: Drop, due: datetime) -> None:
    wanted = min(drop.schedule.count, lifecycle.room_left(work.db, group))
    if wanted <= 0:
        skip(work, group, drop, Why.NO_ROOM.given(limit=lifecycle.MAX_OPEN))
    elif outbox.held_since(work.db, group.chat_id):
        skip(work, group, drop, Why.MUTED.given())
    elif drop.schedule.source.feed:
        drop.drafting_for = due
        deadlines.schedule(work.db, schedules.DRAFT_FEED, drop.id, group.id, work.now)
    elif repeat := drop.schedule.source.question:
        _post_repeat(work, group, drop, repeat, due)
    elif why := _post_questions(work, group, drop.schedule, wanted, due):
        skip(work, group, drop, why.given())
    else:
        drop.trouble = None


def _post_repeat(work: UnitOfWork, group: Group, drop: Drop, repeat: Repeat, due: datetime) -> None:
    schedule, zone = drop.schedule, group.zone
    day, resolves = schedule.day_of(due, zone), schedule.answer_due(due, zone)
    draft = replace(
        repeat.on(day, load_language(group.language)),
        closes=schedule.closes_at(due, zone),
        open_for=schedule.length,
        resolves=resolves,
    )
    question = lifecycle_actions.ask(work, group, draft, drop.asked_by)
    question.repeats, drop.trouble = True, None
    if name := repeat.feed:
        plan = RowPlan(name=name, day=day, read_at=resolves, spec=draft.spec, unit=draft.unit)
        feed_readings.expect(work.db, question, plan)


def _post_questions(
    work: UnitOfWork, group: Group, schedule: Schedule, wanted: int, due: datetime
) -> Why | None:
    """From the queue and the bank. If none was posted, returns why."""
    source = schedule.source
    posted = _from_queue(work, group, wanted, due, schedule) if source.queue else 0
    why = Why.EMPTY
    if source.bank and not lifecycle_actions.allows_trivia(work, group):
        why = Why.EMPTY_AND_NO_TRIVIA if source.queue else Why.NO_TRIVIA
    elif source.bank and posted < wanted:
        why = Why.BANK_USED_UP
        for each in draw_for_group(work.db, group, wanted - posted, source.topic):
            draft = replace(
                each.draft, closes=schedule.closes_at(due, group.zone), open_for=schedule.length
            )
            lifecycle_actions.ask(work, group, draft, None, bank_id=each.id)
            posted += 1
    return None if posted else why


def skip(work: UnitOfWork, group: Group, drop: Drop, why: Reason) -> None:
    """Organisers are told once, until the drop has worked again. /drops shows the latest reason."""
    if not drop.trouble:
        work.log_as_bot(group, SKIPPED, number=drop.number, reason=why)
        warning = _("Drop {number} was skipped. {reason}", number=drop.number, reason=why.text)
        work.warn_organisers(group, warning)
    drop.trouble = why


def _from_queue(
    work: UnitOfWork, group: Group, wanted: int, due: datetime, schedule: Schedule
) -> int:
    outcomes: list[bool] = []
    while sum(outcomes) < wanted and (row := queue.first(work.db, group, QueueStatus.IN_LINE)):
        outcomes.append(_post_or_set_aside(work, group, row, due, schedule))
    _warn_of_set_aside(work, group, outcomes.count(False))
    if any(outcomes):
        _warn_if_running_low(work, group)
    return sum(outcomes)


def _warn_if_running_low(work: UnitOfWork, group: Group) -> None:
    drops = schedules.from_queue(work.db, group)
    left = queue.counts(work.db, group)[QueueStatus.IN_LINE]
    needed = _DROPS_OF_NOTICE * sum(drop.schedule.count for drop in drops)
    if drops and left <= needed and not any(drop.warned_low for drop in drops):
        falls_back = all(drop.schedule.source.bank for drop in drops)
        work.warn_organisers(group, views.running_low(left, falls_back))
        for drop in drops:
            drop.warned_low = True


@router.deadline(queue.OPEN)
def open_dated(work: UnitOfWork, group: Group, _group_ids: list[int]) -> None:
    aside = 0
    while row := queue.first(work.db, group, QueueStatus.DATED):
        if row.opens_at is None or row.opens_at > work.now:
            break
        if not hold_for_approval(work, group, row):
            aside += not _post_or_set_aside(work, group, row, row.opens_at)
    _warn_of_set_aside(work, group, aside)
    queue.watch_dates(work.db, group)


def post_now(work: UnitOfWork, group: Group, row: Queued) -> Question:
    question = _post(work, group, row, work.processed_at)
    queue.watch_dates(work.db, group)
    return question


def _post(
    work: UnitOfWork, group: Group, row: Queued, due: datetime, schedule: Schedule | None = None
) -> Question:
    """Checks before it writes, so a refusal leaves nothing behind."""
    open_for = schedule.closes_at(due, group.zone) - due if schedule else DEFAULT_OPEN_FOR
    by_clock, bank_id = bool(schedule and schedule.closes_by_clock), row.bank_id
    draft = row.question.opened(due, open_for, work.processed_at, by_clock=by_clock)
    if not group.bot_present:
        raise CodedRefusal(Why.ABSENT)
    if draft is None:
        raise CodedRefusal(Why.TOO_LATE)
    # A drop may have drawn the same ready-made question while this one waited for its date.
    if bank_id and queue.has_had(work.db, group, bank_id):
        others = draw_for_group(work.db, group, 1, bank.topic_of(bank_id))
        if not others:
            raise CodedRefusal(Why.BANK_USED_UP)
        draft = replace(others[0].draft, closes=draft.closes, open_for=draft.open_for)
        bank_id = others[0].id
    question = lifecycle_actions.ask(
        work, group, draft, row.asked_by, bank_id=bank_id, member_id=row.member_id
    )
    queue.mark_posted(row)
    return question


def _post_or_set_aside(
    work: UnitOfWork, group: Group, row: Queued, due: datetime, schedule: Schedule | None = None
) -> bool:
    if lacks_approval(work, group, row):
        queue.set_aside(row, Why.NO_ORGANISER.given())
        return False
    try:
        _post(work, group, row, due, schedule)
        return True
    except CodedRefusal as refusal:
        queue.set_aside(row, refusal.why)
    except Refusal as refusal:
        note = refusal.reason.render(load_language(group.language))
        queue.set_aside(row, Why.NOTE.given(note=note))
    return False


def _warn_of_set_aside(work: UnitOfWork, group: Group, count: int) -> None:
    warning = ngettext(
        "I set aside {n} queued question that could not be posted. /queue in private says why.",
        "I set aside {n} queued questions that could not be posted. /queue in private says why.",
        count,
    )
    if count:
        work.warn_organisers(group, warning)
