"""Taking a player out of a group's game, and letting them back in."""

from datetime import datetime, timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.i18n import Text
from questions.refusal import Refusal
from storage.game import seasons
from storage.messaging import deadlines
from storage.tables import Exclusion, Group, Member, Question, QuestionScore


def set_excluded(
    db: Session, group: Group, member: Member, shown: Text | str, excluded: bool, now: datetime
) -> None:
    """Applies to the seasons still undecided. Finished ones stay as they ended."""
    if member.excluded and excluded:
        raise Refusal("{player} is already excluded.", player=shown)
    if not member.excluded and not excluded:
        raise Refusal("{player} is not excluded.", player=shown)
    member.excluded = excluded
    undecided = [season.id for season in seasons.undecided(db, group)]
    for season_id in undecided:
        if excluded:
            db.merge(Exclusion(season_id=season_id, member_id=member.id))
        else:
            db.execute(delete(Exclusion).filter_by(season_id=season_id, member_id=member.id))
    scored = select(col(QuestionScore.question_id)).filter_by(member_id=member.id)
    query = select(col(Question.id)).where(col(Question.season_id).in_(undecided))
    query = query.where(col(Question.id).in_(scored))
    # Each gets its own instant, and so its own transaction: a long season holds nobody up.
    for index, question_id in enumerate(db.scalars(query).all()):
        at = now - timedelta(microseconds=index)
        deadlines.schedule(db, deadlines.RERANK, question_id, group.id, at)
