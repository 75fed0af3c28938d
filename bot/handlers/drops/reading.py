"""Reading a question's answer from its feed."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from sqlalchemy.orm import Session

from bot import play
from bot.feed_client import Reading
from bot.handlers.drops.drafting import Record, next_try, nothing
from bot.routes import Outside, errand
from bot.turn import Work
from questions.feeds import FEEDS, FeedFailure, NeverComing, Plan
from questions.times import show_time
from storage import deadlines, log, readings
from storage.tables.drops import FeedReading
from storage.tables.groups import Group
from storage.tables.play import Question

_WAIT_FOR_OTHERS = timedelta(minutes=1)


@errand(deadlines.READ_FEED)
async def read(outside: Outside, question_id: int) -> Record:
    def load(db: Session) -> tuple[Question | None, FeedReading | None]:
        return db.get(Question, question_id), db.get(FeedReading, question_id)

    question, row = await outside.database.read(load)
    if question is None or row is None:
        return nothing
    outcome: Reading | FeedFailure | None = None
    if question.state in readings.UNSETTLED and row.value is None:
        try:
            outcome = await outside.feeds.read(row.plan)
        except FeedFailure as failure:
            outcome = failure
    return lambda work: _was_read(work, question_id, outcome)


def _was_read(work: Work, question_id: int, outcome: Reading | FeedFailure | None) -> None:
    db = work.db
    question, row = db.get_one(Question, question_id), db.get_one(FeedReading, question_id)
    group = db.get_one(Group, question.group_id)
    if question.state not in readings.UNSETTLED:
        pass  # An organiser's /resolve or /void stands.
    elif isinstance(outcome, Reading):
        row.value, row.url, row.read_at = outcome.value, outcome.url, outcome.read_at
        if readings.more_are_due(db, group.id, work.now):
            # The last of them posts all the results. This deadline only bounds the wait.
            at = work.now + _WAIT_FOR_OTHERS
            deadlines.schedule(db, deadlines.READ_FEED, question.id, group.id, at)
    elif isinstance(outcome, NeverComing):
        play.void(work, group, question, question.cutoff, outcome.reason)
        log.write(db, group, work.now, None, f"voided #{question.number}. {outcome.reason}")
    elif outcome:
        _try_later(work, question, row.plan)
    if outcome is None or not readings.more_are_due(db, group.id, work.now):
        _announce(work, group)


def _try_later(work: Work, question: Question, plan: Plan) -> None:
    if work.now < plan.give_up_at:
        kind, at = deadlines.READ_FEED, min(next_try(plan.read_at, work.now), plan.give_up_at)
    else:
        # The reveal finds no answer and asks for one. Rounding up lets several share that nudge.
        kind, at = deadlines.REVEAL, work.now.replace(second=0) + 2 * _WAIT_FOR_OTHERS
    deadlines.schedule(work.db, kind, question.id, question.group_id, at)


def _announce(work: Work, group: Group) -> None:
    answers = []
    for question, row in readings.unannounced(work.db, group.id):
        assert row.value is not None and row.read_at
        deadlines.cancel(work.db, deadlines.READ_FEED, question.id)
        value = group.notation(question.unit).quantity(row.value)
        when = show_time(row.read_at.replace(second=0), ZoneInfo("UTC"))
        question.source = f"{FEEDS[row.plan.feed].credit}. Read {value} on {when}.\n{row.url}"
        answers.append((question, row.value))
    play.resolve(work, group, answers)
