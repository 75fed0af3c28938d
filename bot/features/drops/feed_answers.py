"""Reading a question's answer from its feed."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from sqlalchemy.orm import Session

from bot.features.drops.actions import logged_reason
from bot.features.drops.feed_questions import Record, next_try
from bot.features.lifecycle import actions as lifecycle_actions
from bot.feed_client import FeedValue
from bot.routing import Router, Services, UnitOfWork
from questions.feeds import FEEDS, FeedFailure, NeverComing, Plan
from questions.formatting import format_time
from questions.i18n import _, load_language
from storage.drops import feed_readings
from storage.messaging import deadlines
from storage.tables import FeedReading, Group, Question

router = Router()

VOIDED = router.log_action(
    "feed_voided", "<b>{actor}</b> voided #{number}. {reason}", reason=logged_reason
)

_WAIT_FOR_OTHERS = timedelta(minutes=1)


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
            outcome = await services.feeds.read(question.feed_plan)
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
        lifecycle_actions.void(work, group, question, question.cutoff, outcome.reason)
        work.log_as_bot(group, VOIDED, number=question.number, reason=outcome.why)
    elif outcome and question.feed_plan:
        _try_later(work, question, question.feed_plan)
    if outcome is None or not feed_readings.more_are_due(db, group.id, work.now):
        _announce(work, group)


def _try_later(work: UnitOfWork, question: Question, plan: Plan) -> None:
    if work.now < plan.give_up_at:
        kind, at = deadlines.READ_FEED, min(next_try(plan.read_at, work.now), plan.give_up_at)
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
        credit = FEEDS[question.feed_plan.feed].credit
        source = _("{credit}. Read {value} on {when}.", credit=credit, value=value, when=when)
        question.source = f"{source.render(load_language(group.language))}\n{row.url}"
        answers.append((question, row.value))
    lifecycle_actions.resolve(work, group, answers)
