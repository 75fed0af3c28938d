"""Reading a question's answer from its feed."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from sqlalchemy.orm import Session

from bot.features.drops.feed_questions import Record, next_try, nothing
from bot.features.lifecycle import actions as lifecycle_actions
from bot.feed_client import FeedValue
from bot.routing import Router, Services, UnitOfWork
from questions.feeds import FEEDS, FeedFailure, NeverComing, Plan
from questions.formatting import format_time
from storage.drops import feed_readings
from storage.messaging import deadlines
from storage.tables import FeedReading, Group, Question

router = Router()

_WAIT_FOR_OTHERS = timedelta(minutes=1)


@router.network_job(deadlines.READ_FEED)
async def read(services: Services, question_id: int) -> Record:
    def load(db: Session) -> tuple[Question | None, FeedReading | None]:
        return db.get(Question, question_id), db.get(FeedReading, question_id)

    question, row = await services.database.read(load)
    if question is None or row is None:
        return nothing
    outcome: FeedValue | FeedFailure | None = None
    if question.state in feed_readings.UNSETTLED and row.value is None:
        try:
            outcome = await services.feeds.read(row.plan)
        except FeedFailure as failure:
            outcome = failure
    return lambda work: _was_read(work, question_id, outcome)


def _was_read(work: UnitOfWork, question_id: int, outcome: FeedValue | FeedFailure | None) -> None:
    db = work.db
    question, row = db.get_one(Question, question_id), db.get_one(FeedReading, question_id)
    group = db.get_one(Group, question.group_id)
    if question.state not in feed_readings.UNSETTLED:
        pass  # An organiser's /resolve or /void stands.
    elif isinstance(outcome, FeedValue):
        row.value, row.url, row.read_at = outcome.value, outcome.url, outcome.read_at
        if feed_readings.more_are_due(db, group.id, work.now):
            # The last of them posts all the results. This deadline only bounds the wait.
            at = work.now + _WAIT_FOR_OTHERS
            deadlines.schedule(db, deadlines.READ_FEED, question.id, group.id, at)
    elif isinstance(outcome, NeverComing):
        lifecycle_actions.void(work, group, question, question.cutoff, outcome.reason)
        work.log_as_bot(group, f"voided #{question.number}. {outcome.reason}")
    elif outcome:
        _try_later(work, question, row.plan)
    if outcome is None or not feed_readings.more_are_due(db, group.id, work.now):
        _announce(work, group)


def _try_later(work: UnitOfWork, question: Question, plan: Plan) -> None:
    if work.now < plan.give_up_at:
        kind, at = deadlines.READ_FEED, min(next_try(plan.read_at, work.now), plan.give_up_at)
    else:
        # The reveal finds no answer and asks for one. Rounding up lets several share that nudge.
        kind, at = deadlines.REVEAL, work.now.replace(second=0) + 2 * _WAIT_FOR_OTHERS
    deadlines.schedule(work.db, kind, question.id, question.group_id, at)


def _announce(work: UnitOfWork, group: Group) -> None:
    answers = []
    for question, row in feed_readings.unannounced(work.db, group.id):
        assert row.value is not None and row.read_at
        deadlines.cancel(work.db, deadlines.READ_FEED, question.id)
        value = group.notation(question).quantity(row.value)
        when = format_time(row.read_at.replace(second=0), ZoneInfo("UTC"))
        question.source = f"{FEEDS[row.plan.feed].credit}. Read {value} on {when}.\n{row.url}"
        answers.append((question, row.value))
    lifecycle_actions.resolve(work, group, answers)
