"""Reading the leaderboards."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Select, Table, bindparam, func, select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.scoring import ranks
from questions.scoring.standings import least_above, page_ranks, too_close_to_call
from storage.groups.names import NAME_KEY, SHOWN_NAME, told_apart
from storage.scores import totals
from storage.scores.leaderboards import Leaderboard
from storage.scores.totals import Totals
from storage.tables import POINT, Member, Player, Question, QuestionScore
from storage.tables.columns import table

_score, _member, _player = table(QuestionScore), table(Member), table(Player)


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


def _rank(among: Totals, points: float) -> int:
    return 1 + int(np.count_nonzero(among["points"] >= least_above(points, POINT)))


def rank_of(db: Session, leaderboard: Leaderboard, points: float) -> int:
    return _rank(totals.of(db, leaderboard), points)


def _people(*where: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
    query = select(_member.c.id, _member.c.player_id, SHOWN_NAME, NAME_KEY).select_from(_member)
    return query.outerjoin(_player, _player.c.id == _member.c.player_id).where(*where)


def page(db: Session, leaderboard: Leaderboard, first: int, size: int) -> list[Place]:
    """Up to `size` places, after skipping `first`. Totals that are displayed alike share a rank."""
    everyone = totals.of(db, leaderboard)
    points = everyone["points"]
    on_page = np.sort(points)[::-1][first : first + size]
    if not len(on_page):
        return []
    # With all who tie at either end, since it takes their player ids to put them in order.
    near = everyone[(on_page[-1] <= points) & (points <= on_page[0])].tolist()
    total_of = {member_id: (total / POINT, answered) for member_id, total, answered in near}
    # Written into the statement, which can take only so many parameters.
    is_near = _member.c.id.in_(bindparam("ids", list(total_of), literal_execute=True))
    people = db.execute(_people(is_near).order_by(*among_equals())).all()
    skipped = first - np.count_nonzero(points > on_page[0])
    rows = sorted(people, key=lambda row: -total_of[row.id][0])[skipped : skipped + size]
    shown = (on_page / POINT).tolist()
    places = page_ranks(shown, first, _rank(everyone, shown[0]))
    names = told_apart([(row[-1], row[2]) for row in rows])
    return [
        Place(rank, row.id, row.player_id, name, *total_of[row.id])
        for rank, row, name in zip(places, rows, names, strict=True)
    ]


def place_of(db: Session, leaderboard: Leaderboard, player_id: int) -> Place | None:
    theirs = _member.c.group_id == leaderboard.group_id, _member.c.player_id == player_id
    person, everyone = db.execute(_people(*theirs)).first(), totals.of(db, leaderboard)
    if person is None or not (own := everyone.compress(everyone["member_id"] == person.id)).size:
        return None
    ((member_id, total, answered),) = own.tolist()
    points = total / POINT
    return Place(_rank(everyone, points), member_id, player_id, person[2], points, answered)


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


def size_of(db: Session, leaderboard: Leaderboard) -> LeaderboardSize:
    query = select(func.count(), func.sum(col(Question.crowd_points))).where(leaderboard.questions)
    return LeaderboardSize(totals.count(db, leaderboard), *db.execute(query).one())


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
