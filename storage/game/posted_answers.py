"""When an answer was first posted, by Telegram's clock. No forecast from after that is taken.

It matters only if a wrong clock has revealed the answer early, or dates a later tap too early.
"""

from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import select, update
from sqlalchemy.orm import Session
from sqlmodel import col

from storage.tables import EventOrder, Group, Inbox, Question, State

# Webhook updates can arrive out of order, so the highest id is among this many of the last stored.
_MAX_IN_FLIGHT = 100
# A date this long before a question was asked is wrong, and shows nothing about our clock.
_IMPOSSIBLY_EARLY = timedelta(days=1)


def record(db: Session, at: datetime, question_ids: Collection[int], group: Group | None) -> None:
    """Date the answers that a post may have shown, unless an earlier post did.

    They are of the questions that it names, and of any in its group that were resolved early.
    """
    second_rounds = select(col(Question.second_round_id)).where(col(Question.id).in_(question_ids))
    shown = col(Question.id).in_(question_ids) | col(Question.id).in_(second_rounds.correlate(None))
    if group:
        shown |= (col(Question.group_id) == group.id) & (col(Question.closes_at) > at)
    shown &= col(Question.asked_at) < at + _IMPOSSIBLY_EARLY
    latest = select(col(Inbox.update_id)).order_by(col(Inbox.id).desc()).limit(_MAX_IN_FLIGHT)
    newest = max(db.scalars(latest), default=0)
    undated = update(Question).filter_by(state=State.RESOLVED)
    undated = undated.where(col(Question.answer_posted).is_(None))
    db.execute(undated.where(shown).values(answer_posted=EventOrder(at, newest)))
