"""Taking a player out of a group's game, and letting them back in."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import delete, func, literal, select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.i18n import Text
from questions.refusal import Refusal
from storage.game import seasons
from storage.messaging import deadlines
from storage.tables import (
    POINT,
    Exclusion,
    Forecast,
    Group,
    Member,
    Question,
    QuestionScore,
    Season,
)
from storage.tables.columns import table


class FormerPlayer(NamedTuple):
    """A deleted player has no name, so organisers tell them apart by their play in a season."""

    member_id: int
    season: Season
    points: float
    answered: int


def former_players(db: Session, group: Group, *, excluded: bool) -> list[FormerPlayer]:
    """Those with a part in an undecided season, best first."""
    deleted = select(col(Member.id)).filter_by(group_id=group.id, player_id=None, excluded=excluded)
    score, forecast, found = table(QuestionScore), table(Forecast), []
    for season in seasons.undecided(db, group):
        asked = select(col(Question.id)).filter_by(season_id=season.id, first_round_id=None)
        # An open question has no score yet, and a deletion under schema 0001 left no forecast.
        scores, forecasts = (
            select(*rows.c["member_id", "question_id"], points).where(
                rows.c.member_id.in_(deleted), rows.c.question_id.in_(asked)
            )
            for rows, points in ((score, score.c.points), (forecast, literal(0)))
        )
        played = scores.union_all(forecasts).subquery().c
        sums = func.sum(played.points), func.count(played.question_id.distinct())
        query = select(played.member_id, *sums).group_by(played.member_id)
        found += [
            FormerPlayer(member_id, season, int(points or 0) / POINT, answered)
            for member_id, points, answered in db.execute(query)
        ]
    return sorted(found, key=lambda each: (-each.points, each.member_id))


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
    scored = select(QuestionScore).filter_by(question_id=Question.id, member_id=member.id)
    query = select(col(Question.id)).where(col(Question.season_id).in_(undecided))
    query = query.where(scored.exists())
    # Deadlines at different times run in separate transactions, so none of them is long.
    for index, question_id in enumerate(db.scalars(query).all()):
        at = now - timedelta(microseconds=index)
        deadlines.schedule(db, deadlines.RERANK, question_id, group.id, at)
