"""Asking a feed for questions: one to check a new subject, or those of a drop."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice

from sqlalchemy.orm import Session

from bot.features.drops import views, warnings
from bot.features.lifecycle import actions as lifecycle_actions
from bot.routing import Router, Services, UnitOfWork
from bot.telegram import calls
from bot.telegram.buttons import Keyboard
from bot.telegram.html import html, lines, paragraphs
from bot.text.phrases import in_group
from questions.feeds import FEEDS, FeedFailure, NeverComing, Plan, Subscription, TryLater
from questions.feeds.subscription import MAX_PERIODS
from questions.question import Draft
from questions.queued import in_time
from storage import lifecycle
from storage.drops import feed_readings, schedules
from storage.messaging import deadlines
from storage.tables import Drop, Group, private_chat

router = Router()

Record = Callable[[UnitOfWork], None]

_FIRST_RETRY = timedelta(minutes=1)
_LONGEST_RETRY = timedelta(hours=6)


def nothing(_work: UnitOfWork) -> None:
    pass


def next_try(first: datetime, now: datetime) -> datetime:
    """Waits double from the first try, so questions that were due together stay together."""
    at = first + _FIRST_RETRY
    while at <= now:
        at += min(at - first, _LONGEST_RETRY)
    return at


@router.network_job(schedules.CHECK_FEED)
async def check(services: Services, drop_id: int) -> Record:
    drop = await services.database.read(lambda db: db.get(Drop, drop_id))
    if drop is None or (feed := drop.source.feed) is None:
        return nothing
    outcome: Draft | FeedFailure
    try:
        outcome = await services.feeds.draft(
            feed.plan(services.clock.now() + drop.schedule.open_for)
        )
    except FeedFailure as failure:
        outcome = failure
    return lambda work: _checked(work, work.db.get_one(Drop, drop_id), outcome)


def _checked(work: UnitOfWork, drop: Drop, outcome: Draft | FeedFailure) -> None:
    group, answer_to = work.db.get_one(Group, drop.group_id), drop.answer_to or {}
    private_chat_id, drop.answer_to = answer_to["private_chat_id"], None
    if isinstance(outcome, NeverComing):
        schedules.delete(work.db, drop)
        work.log_as_bot(group, f"deleted drop {drop.number}. {outcome.reason}")
        text = html("I did not add that drop. {reason}", reason=outcome.reason)
        buttons: Keyboard = ()
    else:
        schedules.start(work.db, drop, group.zone, work.now)
        text, buttons = views.created(drop, group, 0, work.now, work.me, bool(private_chat_id))
        text = paragraphs(
            text,
            html("For example: <i>{text}</i>", text=outcome.text)
            if isinstance(outcome, Draft)
            else f"⚠️ I could not check the feed: {outcome.reason} I will try again at each drop.",
        )
    text = lines(in_group(group) if private_chat_id else None, text)
    if answer_to["tapped_id"]:
        call = calls.edit(answer_to["tapped_id"], text, buttons)
    else:
        call = calls.message(text, buttons, topic_id=None if private_chat_id else group.topic_id)
    work.call(private_chat(private_chat_id) if private_chat_id else group.chat, call)


def _unused_plans(feed: Subscription, closes: datetime, used: Collection[str]) -> Iterator[Plan]:
    subjects = 1 if feed.subject else len(FEEDS[feed.feed].subjects)
    plans = (feed.plan(closes, variety) for variety in range(subjects * MAX_PERIODS))
    return (plan for plan in plans if plan.key not in used)


@router.network_job(schedules.DRAFT_FEED)
async def draft(services: Services, drop_id: int) -> Record:
    def load(db: Session) -> tuple[Drop | None, set[str]]:
        drop = db.get(Drop, drop_id)
        return drop, feed_readings.keys_in_use(
            db, drop.group_id, services.clock.now()
        ) if drop else set()

    drop, used = await services.database.read(load)
    if drop is None or (due := drop.drafting_for) is None or (feed := drop.source.feed) is None:
        return nothing
    closes = due + drop.schedule.open_for
    drafted: list[tuple[Plan, Draft]] = []
    failure: FeedFailure | None = None
    if in_time(due, closes, services.clock.now()):
        for plan in islice(_unused_plans(feed, closes, used), drop.schedule.count):
            try:
                drafted.append((plan, await services.feeds.draft(plan)))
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
    closes, retry = due + drop.schedule.open_for, next_try(due, work.now)
    if not (group.bot_present and in_time(due, closes, work.now)):
        work.log_as_bot(group, f"skipped drop {drop.number}, as it was too late")
    elif isinstance(failure, TryLater) and in_time(due, closes, retry):
        deadlines.schedule(db, schedules.DRAFT_FEED, drop.id, group.id, retry)
        return
    elif feed_readings.keys_in_use(db, group.id, work.now) & {plan.key for plan, _ in drafted}:
        # Another schedule asked the same thing meanwhile.
        deadlines.schedule(db, schedules.DRAFT_FEED, drop.id, group.id, work.now)
        return
    elif drafted:
        drop.trouble = ""
        for plan, each in drafted[: max(0, lifecycle.room_left(db, group))]:
            question = lifecycle_actions.ask(
                work, group, replace(each, source=""), None, feed_note=each.source
            )
            feed_readings.expect(db, question, plan)
    else:
        why = failure.reason if failure else "Its feed has nothing new to ask yet."
        warnings.skipped(work, group, drop, why)
    drop.drafting_for = None
