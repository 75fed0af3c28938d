"""Asking a feed for questions: one to check a new subject, or those of a drop."""

from collections.abc import Callable, Collection, Iterator
from datetime import datetime, timedelta
from itertools import islice

from sqlalchemy.orm import Session

from bot.features.drops import actions, views
from bot.features.lifecycle import actions as lifecycle_actions
from bot.routing import Router, Services, UnitOfWork
from bot.telegram import calls
from bot.telegram.buttons import Keyboard
from bot.telegram.html import html, lines, paragraphs
from bot.text.phrases import in_group
from questions.feeds import FEEDS, FeedFailure, NeverComing, Plan, Subscription, TryLater
from questions.feeds.plan import MAX_PERIODS
from questions.i18n import load_language
from questions.question import Draft
from questions.queued import in_time
from questions.reasons import Why
from storage import lifecycle
from storage.drops import feed_readings, schedules
from storage.messaging import deadlines
from storage.tables import Drop, Group, private_chat

router = Router()

REJECTED = router.log_action(
    "drop_rejected", "<b>{actor}</b> deleted drop {number}. {reason}", reason=actions.logged_reason
)
TOO_LATE = router.log_action(
    "drop_late", "<b>{actor}</b> skipped drop {number}, as it was too late"
)

Record = Callable[[UnitOfWork], None]

_FIRST_RETRY = timedelta(minutes=1)
_LONGEST_RETRY = timedelta(hours=6)


def next_try(first: datetime, now: datetime) -> datetime:
    """Waits double from the first try, so questions that were due together stay together."""
    at = first + _FIRST_RETRY
    while at <= now:
        at += min(at - first, _LONGEST_RETRY)
    return at


def _load(db: Session, drop_id: int) -> tuple[Drop, Subscription, Group] | None:
    drop = db.get(Drop, drop_id)
    if drop is None or (feed := drop.schedule.source.feed) is None:
        return None
    return drop, feed, db.get_one(Group, drop.group_id)


@router.network_job(schedules.CHECK_FEED)
async def check(services: Services, drop_id: int) -> Record:
    if not (loaded := await services.database.read(lambda db: _load(db, drop_id))):
        return lambda _work: None
    drop, feed, group = loaded
    plan = feed.plan(services.clock.now() + drop.schedule.open_for)
    try:
        outcome: Draft | FeedFailure = await services.feeds.draft(
            plan, load_language(group.language)
        )
    except FeedFailure as failure:
        outcome = failure
    return lambda work: _checked(work, work.db.get_one(Drop, drop_id), outcome)


def _checked(work: UnitOfWork, drop: Drop, outcome: Draft | FeedFailure) -> None:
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
        text = paragraphs(text, views.feed_checked(outcome))
    text = lines(in_group(group) if private_id else None, text)
    if tapped_id:
        call = calls.edit(tapped_id, text, buttons)
    else:
        call = calls.message(text, buttons, topic_id=None if private_id else group.topic_id)
    work.call(private_chat(private_id) if private_id else group.chat, call)


def _unused_plans(feed: Subscription, closes: datetime, used: Collection[str]) -> Iterator[Plan]:
    subjects = 1 if feed.subject else len(FEEDS[feed.feed].subjects)
    plans = (feed.plan(closes, variety) for variety in range(subjects * MAX_PERIODS))
    return (plan for plan in plans if plan.key not in used)


@router.network_job(schedules.DRAFT_FEED)
async def draft(services: Services, drop_id: int) -> Record:
    loaded = await services.database.read(lambda db: _load(db, drop_id))
    if not loaded or (due := loaded[0].drafting_for) is None:
        return lambda _work: None
    (drop, feed, group), now = loaded, services.clock.now()
    used = await services.database.read(
        lambda db: feed_readings.keys_in_use(db, drop.group_id, now)
    )
    closes, language = drop.schedule.closes_at(due, group.zone), load_language(group.language)
    drafted: list[tuple[Plan, Draft]] = []
    failure: FeedFailure | None = None
    if in_time(due, closes, now):
        for plan in islice(_unused_plans(feed, closes, used), drop.schedule.count):
            try:
                drafted.append((plan, await services.feeds.draft(plan, language)))
            except FeedFailure as error:
                failure = error
                if isinstance(error, TryLater):
                    break
    return lambda work: _drafted(work, work.db.get_one(Drop, drop_id), due, drafted, failure)


def _drafted(
    work: UnitOfWork,
    drop: Drop,
    due: datetime,
    drafted: list[tuple[Plan, Draft]],
    failure: FeedFailure | None,
) -> None:
    db, group = work.db, work.db.get_one(Group, drop.group_id)
    closes, retry = drop.schedule.closes_at(due, group.zone), next_try(due, work.now)
    if not (group.bot_present and in_time(due, closes, work.now)):
        work.log_as_bot(group, TOO_LATE, number=drop.number)
    elif isinstance(failure, TryLater) and in_time(due, closes, retry):
        deadlines.schedule(db, schedules.DRAFT_FEED, drop.id, group.id, retry)
        return
    elif feed_readings.keys_in_use(db, group.id, work.now) & {plan.key for plan, _draft in drafted}:
        # Another schedule asked the same thing meanwhile.
        deadlines.schedule(db, schedules.DRAFT_FEED, drop.id, group.id, work.now)
        return
    elif drafted:
        drop.trouble = None
        for plan, each in drafted[: max(0, lifecycle.room_left(db, group))]:
            feed_readings.expect(db, lifecycle_actions.ask(work, group, each, None), plan)
    else:
        actions.skip(work, group, drop, failure.why if failure else Why.NOTHING_NEW.given())
    drop.drafting_for = None
