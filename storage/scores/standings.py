"""Reading the leaderboards."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Select, Table, func, select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.scoring import ranks
from questions.scoring.standings import least_above, page_ranks, too_close_to_call
from storage.groups.members import belongs_to
from storage.groups.names import NAME_KEY, SHOWN_NAME, told_apart
from storage.scores.leaderboards import Leaderboard
from storage.tables import POINT, Member, Player, Question, QuestionScore, Standing
from storage.tables.columns import table

_standing, _score, _player = table(Standing), table(QuestionScore), table(Player)

_member = table(Member)


class Place(NamedTuple):
    rank: int
    member_id: int
    # Both are None for one who was deleted.
    player_id: int | None
    name: str | None
    points: float
    answered: int


class LeaderboardSize(NamedTuple):
    """How much has been played on a leaderboard. The crowd's points are None if it never formed."""

    players: int
    questions: int
    crowd_points: float | None


def with_names(query: Select[*tuple[Any, ...]], rows: Table) -> Select[*tuple[Any, ...]]:
    """Join each row's member, and their player if they still have one."""
    query = query.join(_member, _member.c.id == rows.c.member_id)
    return query.outerjoin(_player, _player.c.id == _member.c.player_id)


def among_equals() -> tuple[ColumnElement[Any], ...]:
    """A fixed order for players with the same points, in a query `with_names`."""
    return NAME_KEY.nulls_last(), _member.c.id


def _on(leaderboard: Leaderboard, *columns: Any) -> Select[*tuple[Any, ...]]:
    query = select(*columns).select_from(_standing)
    return query.where(
        _standing.c.group_id == leaderboard.group_id, _standing.c.leaderboard == leaderboard.key
    )


def _rows(leaderboard: Leaderboard) -> Select[*tuple[Any, ...]]:
    who = _standing.c.member_id, _member.c.player_id, SHOWN_NAME
    return with_names(_on(leaderboard, *who, *_standing.c["points", "answered"]), _standing)


def rank_of(db: Session, leaderboard: Leaderboard, points: float) -> int:
    ahead = _on(leaderboard, func.count()).where(_standing.c.points >= least_above(points, POINT))
    return 1 + int(db.scalar(ahead) or 0)


def page(db: Session, leaderboard: Leaderboard, first: int, size: int) -> list[Place]:
    """Up to `size` places, after skipping `first`. Totals that are displayed alike share a rank."""
    query = _rows(leaderboard).add_columns(NAME_KEY)
    query = query.order_by(_standing.c.points.desc(), *among_equals())
    rows = db.execute(query.offset(first).limit(size)).all()
    totals = [row.points / POINT for row in rows]
    top_rank = rank_of(db, leaderboard, totals[0]) if first and rows else 1
    names = told_apart([(row[-1], row[2]) for row in rows])
    shown = zip(page_ranks(totals, first, top_rank), rows, names, totals, strict=True)
    return [
        Place(rank, row[0], row[1], name, total, row.answered) for rank, row, name, total in shown
    ]


def place_of(db: Session, leaderboard: Leaderboard, player_id: int) -> Place | None:
    row = db.execute(_rows(leaderboard).where(belongs_to(_standing, player_id))).first()
    if row is None:
        return None
    member_id, _, name, total, answered = row
    return Place(
        rank_of(db, leaderboard, total / POINT), member_id, player_id, name, total / POINT, answered
    )


def climbers(db: Session, leaderboard: Leaderboard, last: Question) -> list[tuple[Place, int]]:
    """Who moved up by the latest question, each with their rank before it. The furthest first."""
    scores = select(_score.c.member_id, _score.c.points).filter_by(question_id=last.id, ranked=True)
    earned = dict(db.execute(scores).all())
    everyone = page(db, leaderboard, 0, size_of(db, leaderboard).players)
    veterans = [each for each in everyone if each.answered > (each.member_id in earned)]
    before = ranks([each.points - earned.get(each.member_id, 0) / POINT for each in veterans])
    moved = [
        (each, int(was)) for each, was in zip(veterans, before, strict=True) if each.rank < was
    ]
    return sorted(moved, key=lambda move: move[0].rank - move[1])


def member_ids(db: Session, leaderboard: Leaderboard) -> list[int]:
    return list(db.scalars(_on(leaderboard, _standing.c.member_id).order_by(_standing.c.member_id)))


def size_of(db: Session, leaderboard: Leaderboard) -> LeaderboardSize:
    players = _on(leaderboard, func.count()).scalar_subquery()
    query = select(players, func.count(), func.sum(col(Question.crowd_points)))
    return LeaderboardSize(*db.execute(query.where(leaderboard.questions)).one())


def last_resolved(db: Session, leaderboard: Leaderboard) -> int | None:
    """The number of the question that was resolved last."""
    query = select(col(Question.number)).where(leaderboard.questions).limit(1)
    return db.scalar(query.order_by(col(Question.resolved_at).desc(), col(Question.number).desc()))


def points_by_question(
    db: Session, leaderboard: Leaderboard, member_ids: Sequence[int]
) -> NDArray[np.float64]:
    """A row for each player and a column for each question in order, with 0 for a skip."""
    query = select(col(Question.id)).where(leaderboard.questions).order_by(col(Question.number))
    column_of = {question_id: column for column, question_id in enumerate(db.scalars(query))}
    earned = np.zeros((len(member_ids), len(column_of)))
    scores = select(_score.c.member_id, _score.c.question_id, _score.c.points).where(
        _score.c.member_id.in_(member_ids), _score.c.ranked, _score.c.question_id.in_(query)
    )
    for member_id, question_id, points in db.execute(scores):
        earned[member_ids.index(member_id), column_of[question_id]] = points / POINT
    return earned


def crowd_by_question(db: Session, leaderboard: Leaderboard) -> NDArray[np.float64]:
    query = select(col(Question.crowd_points)).where(leaderboard.questions)
    query = query.order_by(col(Question.number))
    return np.array([points or 0.0 for points in db.scalars(query)])


def lead_is_close(db: Session, leaderboard: Leaderboard, top: Sequence[Place]) -> bool:
    if len(top) < 2:
        return False
    leader, runner_up = points_by_question(db, leaderboard, [place.member_id for place in top[:2]])
    return bool(too_close_to_call(leader, runner_up))
