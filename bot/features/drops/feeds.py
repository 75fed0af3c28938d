"""The jobs that call a feed: to check a new subject, draft a drop's questions or read an answer."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

from sqlalchemy.orm import Session

from bot.features.drops import views
from bot.features.drops.actions import logged_reason, skip
from bot.features.lifecycle import actions as lifecycle_actions
from bot.feed_client import FeedValue
from bot.routing import Router, Services, UnitOfWork
from bot.telegram import calls
from bot.telegram.buttons import Keyboard
from bot.telegram.html import html, lines, paragraphs
from bot.text.phrases import in_group
from questions.feeds import (
    FEEDS,
    CustomFeed,
    FeedFailure,
    NeverComing,
    Plan,
    RowPlan,
    Subscription,
    TryLater,
)
from questions.feeds.plan import MAX_PERIODS
from questions.formatting import format_time
from questions.i18n import _, load_language
from questions.question import Draft
from questions.queued import in_time
from questions.reasons import Why
from storage import lifecycle
from storage.drops import feed_readings, schedules
from storage.drops.feed_readings import keys_in_use
from storage.messaging import deadlines
from storage.tables import Drop, FeedReading, Group, Question, private_chat

router = Router()

REJECTED = router.log_action(
    "drop_rejected", "<b>{actor}</b> deleted drop {number}. {reason}", reason=logged_reason
)
TOO_LATE = router.log_action(
    "drop_late", "<b>{actor}</b> skipped drop {number}, as it was too late"
)

Record = Callable[[UnitOfWork], None]
Drafted = list[tuple[Plan, Draft]]

_FIRST_RETRY = timedelta(minutes=1)
_LONGEST_RETRY = timedelta(hours=6)
_WARN_AFTER = timedelta(hours=8)


VOIDED = router.log_action(
    "feed_voided", "<b>{actor}</b> voided #{number}. {reason}", reason=logged_reason
)

_WAIT_FOR_OTHERS = timedelta(minutes=1)


def _next_try(first: datetime, now: datetime) -> datetime:
    """Waits double from the first try, so questions that were due together stay together."""
    at = first + _FIRST_RETRY
    while at <= now:
        at += min(at - first, _LONGEST_RETRY)
    return at


def _load(db: Session, drop_id: int) -> tuple[Drop, Group] | None:
    drop = db.get(Drop, drop_id)
    return (drop, db.get_one(Group, drop.group_id)) if drop else None


def _custom_feed(services: Services, name: str, group: Group) -> CustomFeed:
    """Looked up at each reading, since the operator may have taken it from the group."""
    for feed in services.me.custom_feeds:
        if feed.name == name and feed.serves(group.chat_id, group.former_chat_id):
            return feed
    raise TryLater(Why.NO_SUCH_FEED, service=name)


@router.network_job(schedules.CHECK_FEED)
async def check(services: Services, drop_id: int) -> Record:
    if not (loaded := await services.database.read(lambda db: _load(db, drop_id))):
        return lambda _work: None
    (drop, group), source = loaded, loaded[0].schedule.source
    outcome: Draft | set[date] | FeedFailure
    try:
        if source.feed:
            plan = source.feed.plan(
                services.clock.now() + drop.schedule.open_for, 0, group.language
            )
            outcome = await services.feeds.draft(plan, load_language(group.language))
        else:
            assert source.question and source.question.feed
            table = await services.feeds.table(_custom_feed(services, source.question.feed, group))
            outcome = table.days()
    except FeedFailure as failure:
        outcome = failure
    return lambda work: _checked(work, work.db.get_one(Drop, drop_id), outcome)


def _checked(work: UnitOfWork, drop: Drop, outcome: Draft | set[date] | FeedFailure) -> None:
    assert drop.answer_to
    group = work.db.get_one(Group, drop.group_id)
    private_id, tapped_id = drop.answer_to.private_chat_id, drop.answer_to.tapped_id
    drop.answer_to = None
    if isinstance(outcome, NeverComing):
        schedules.delete(work.db, drop)
        work.log_as_bot(group, REJECTED, number=drop.number, reason=outcome.why)
        text = html("I did not add that drop. {reason}", reason=outcome.reason)
        buttons: Keyboard = ()
    else:
        schedules.start(work.db, drop, group.zone, work.now)
        text, buttons = views.created(drop, group, 0, work.now, work.me, bool(private_id))
        text = paragraphs(text, views.feed_checked(outcome, drop.schedule))
    text = lines(in_group(group) if private_id else None, text)
    if tapped_id:
        call = calls.edit(tapped_id, text, buttons)
    else:
        call = calls.message(text, buttons, topic_id=None if private_id else group.topic_id)
    work.call(private_chat(private_id) if private_id else group.chat, call)


def _unused_plans(
    feed: Subscription, closes: datetime, used: Collection[str], language: str
) -> Iterator[Plan]:
    subjects = 1 if feed.subject else len(FEEDS[feed.feed].subjects_for(language))
    plans = (feed.plan(closes, variety, language) for variety in range(subjects * MAX_PERIODS))
    return (plan for plan in plans if plan.key not in used)


@router.network_job(schedules.DRAFT_FEED)
async def draft(services: Services, drop_id: int) -> Record:
    loaded = await services.database.read(lambda db: _load(db, drop_id))
    if not loaded or (due := loaded[0].drafting_for) is None:
        return lambda _work: None
    (drop, group), now = loaded, services.clock.now()
    feed = drop.schedule.source.feed
    assert feed
    used = await services.database.read(lambda db: keys_in_use(db, drop.group_id, now))
    closes, language = drop.schedule.closes_at(due, group.zone), load_language(group.language)
    drafted: Drafted = []
    failure: FeedFailure | None = None
    if in_time(due, closes, now):
        for plan in islice(_unused_plans(feed, closes, used, group.language), drop.schedule.count):
            try:
                drafted.append((plan, await services.feeds.draft(plan, language)))
            except FeedFailure as error:
                failure = error
                if isinstance(error, TryLater):
                    break
    return lambda work: _drafted(work, work.db.get_one(Drop, drop_id), due, drafted, failure)


def _drafted(
    work: UnitOfWork, drop: Drop, due: datetime, drafted: Drafted, failure: FeedFailure | None
) -> None:
    db, group = work.db, work.db.get_one(Group, drop.group_id)
    closes, retry = drop.schedule.closes_at(due, group.zone), _next_try(due, work.now)
    if not (group.bot_present and in_time(due, closes, work.now)):
        work.log_as_bot(group, TOO_LATE, number=drop.number)
    elif isinstance(failure, TryLater) and in_time(due, closes, retry):
        deadlines.schedule(db, schedules.DRAFT_FEED, drop.id, group.id, retry)
        return
    elif keys_in_use(db, group.id, work.now) & {plan.key for plan, _draft in drafted}:
        # Another schedule asked the same thing meanwhile.
        deadlines.schedule(db, schedules.DRAFT_FEED, drop.id, group.id, work.now)
        return
    elif drafted:
        drop.trouble = None
        for plan, each in drafted[: max(0, lifecycle.room_left(db, group))]:
            timed = replace(each, open_for=drop.schedule.length)
            feed_readings.expect(db, lifecycle_actions.ask(work, group, timed, None), plan)
    else:
        skip(work, group, drop, failure.why if failure else Why.NOTHING_NEW.given())
    drop.drafting_for = None


@router.network_job(deadlines.READ_FEED)
async def read(services: Services, question_id: int) -> Record:
    def load(db: Session) -> tuple[Question | None, FeedReading | None]:
        return db.get(Question, question_id), db.get(FeedReading, question_id)

    question, row = await services.database.read(load)
    if question is None or row is None or question.feed_plan is None:
        return lambda _work: None
    outcome: FeedValue | FeedFailure | None = None
    if question.state in feed_readings.UNANSWERED and row.value is None:
        try:
            if isinstance(plan := question.feed_plan, RowPlan):
                group_id = question.group_id
                group = await services.database.read(lambda db: db.get_one(Group, group_id))
                feed = _custom_feed(services, plan.name, group)
                outcome = await services.feeds.read_row(feed, plan)
            else:
                outcome = await services.feeds.read(plan)
        except FeedFailure as failure:
            outcome = failure
    return lambda work: _was_read(work, question_id, outcome)


def _was_read(work: UnitOfWork, question_id: int, outcome: FeedValue | FeedFailure | None) -> None:
    db = work.db
    question, row = db.get_one(Question, question_id), db.get_one(FeedReading, question_id)
    group = db.get_one(Group, question.group_id)
    if question.state not in feed_readings.UNANSWERED:
        pass  # An organiser's /resolve or /void stands.
    elif isinstance(outcome, FeedValue):
        row.value, row.url, row.read_at = outcome.value, outcome.url, outcome.read_at
        if feed_readings.more_are_due(db, group.id, work.now):
            # Results wait for the group's other readings, but no longer than this deadline.
            at = work.now + _WAIT_FOR_OTHERS
            deadlines.schedule(db, deadlines.READ_FEED, question.id, group.id, at)
    elif isinstance(outcome, NeverComing):
        row.read_at = work.now
        lifecycle_actions.void(work, group, question, question.cutoff, outcome.reason)
        work.log_as_bot(group, VOIDED, number=question.number, reason=outcome.why)
    elif outcome and question.feed_plan:
        _try_later(work, group, question, question.feed_plan, outcome)
    if outcome is None or not feed_readings.more_are_due(db, group.id, work.now):
        _announce(work, group)


def _try_later(
    work: UnitOfWork, group: Group, question: Question, plan: Plan | RowPlan, failure: FeedFailure
) -> None:
    if work.now < plan.give_up_at:
        kind, at = deadlines.READ_FEED, min(_next_try(plan.read_at, work.now), plan.give_up_at)
        # Unlike a public service, their own table is something that organisers can mend.
        if isinstance(plan, RowPlan) and work.now < plan.read_at + _WARN_AFTER <= at:
            work.warn_organisers(group, views.still_unread(question.number, failure))
    else:
        # With no answer to reveal, organisers are asked. Rounding up lets several share a post.
        kind, at = deadlines.REVEAL, work.now.replace(second=0) + 2 * _WAIT_FOR_OTHERS
    deadlines.schedule(work.db, kind, question.id, question.group_id, at)


def _announce(work: UnitOfWork, group: Group) -> None:
    answers = []
    for question, row in feed_readings.unannounced(work.db, group.id):
        assert row.value is not None and row.read_at and question.feed_plan
        deadlines.cancel(work.db, deadlines.READ_FEED, question.id)
        value = group.notation(question).quantity(row.value)
        when = format_time(row.read_at.replace(second=0), ZoneInfo("UTC"))
        credit = question.feed_plan.credit
        source = _("{credit}. Read {value} on {when}.", credit=credit, value=value, when=when)
        question.source = f"{source.render(load_language(group.language))}\n{row.url}".strip()
        answers.append((question, row.value))
    lifecycle_actions.resolve(work, answers)
