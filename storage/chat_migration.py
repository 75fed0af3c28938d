"""Following a group to its new chat id when it becomes a supergroup.

Updates from the new chat can overtake the news of the upgrade. If a second game has begun there
by then, it is merged into the first.
"""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import case, delete, select, update
from sqlalchemy.orm import Session
from sqlmodel import SQLModel, col

from storage import lifecycle
from storage.game import seasons
from storage.groups import members
from storage.privacy import returning
from storage.scores.rescore import rescoring
from storage.tables import (
    ChatKind,
    Deadline,
    Exclusion,
    Forecast,
    MetInPractice,
    Question,
    Season,
    Standing,
    State,
    StepOut,
)
from storage.tables.columns import table
from storage.tables.drops import Drop, FeedReading, Queued, Upload
from storage.tables.groups import Group, LogLine, Member, Team, TeamMove

# What becomes of the second game's rows. Its standings are dropped and derived again.
RENUMBERED: tuple[type[SQLModel], ...] = (Season, Question, Drop)
# A row is dropped if the first game has one with the same value in this column.
UNIQUE_BY: dict[type[SQLModel], str] = {Team: "name"}
MOVED: tuple[type[SQLModel], ...] = (
    Member,
    TeamMove,
    LogLine,
    Deadline,
    Queued,
    Upload,
    FeedReading,
)
# Columns that name a member, to repoint for someone in both games. The third item is the other
# column of the table's key, by which duplicates are dropped.
OF_A_MEMBER: tuple[tuple[type[SQLModel], str, str | None], ...] = (
    (Forecast, "member_id", None),
    (StepOut, "member_id", None),
    (TeamMove, "member_id", None),
    (Queued, "member_id", None),
    (Question, "stored_by", None),
    (Exclusion, "member_id", "season_id"),
    (MetInPractice, "member_id", "bank_id"),
)

# Not copied from the second game. Its language and kind were guessed, and not chosen.
_NOT_SETTINGS = {"id", "chat_id", "former_chat_id", "salt", "last_number", "language", "kind"}


class Upgrade(NamedTuple):
    group: Group
    renumbered: list[Question]


def suspects(db: Session, title: str, group_ids: Collection[int]) -> list[int]:
    """The chats that an unknown supergroup may have been: its namesakes, and a member's groups."""
    namesake = col(Group.title) == title
    known = col(Group.id).in_(group_ids)
    query = select(col(Group.chat_id)).where(col(Group.former_chat_id).is_(None), namesake | known)
    query = query.where(col(Group.kind).not_in([ChatKind.PRIVATE, ChatKind.CHANNEL]))
    likeliest = query.order_by(known.desc(), namesake.desc(), col(Group.id).desc())
    return list(db.scalars(likeliest.limit(10)))


def follow(db: Session, old_chat_id: int, new_chat_id: int, now: datetime) -> Upgrade | None:
    """Re-key the group, unless that has been done already."""
    group = db.scalar(select(Group).filter_by(chat_id=old_chat_id))
    second = db.scalar(select(Group).filter_by(chat_id=new_chat_id))
    if group is None and second:
        second.former_chat_id = second.former_chat_id or old_chat_id
    if group is None or group is second:
        return None
    renumbered = _merge(db, second, group, now) if second else []
    group.chat_id, group.former_chat_id = new_chat_id, old_chat_id
    group.bot_present = group.greeted = True
    return Upgrade(group, renumbered)


def _merge(db: Session, second: Group, group: Group, now: datetime) -> list[Question]:
    for name, field in Group.model_fields.items():
        if name not in _NOT_SETTINGS and getattr(second, name) != field.default:
            setattr(group, name, getattr(second, name))
    questions = lifecycle.in_state(db, second, *State)
    for season in seasons.every(db, second):
        if season.ends_at is None:
            kept_id = seasons.in_play(db, group, now).id
            _move(db, Question, "season_id", season.id, kept_id)
            _move(db, Exclusion, "season_id", season.id, kept_id, "member_id")
            db.execute(delete(table(Season)).filter_by(id=season.id))
    db.flush()
    _merge_members(db, second, group)
    kept_teams = {team.name: team for team in db.scalars(select(Team).filter_by(group_id=group.id))}
    for team in db.scalars(select(Team).filter_by(group_id=second.id)).all():
        _move(db, TeamMove, "team_id", team.id, kept_teams.get(team.name, team).id)
    for rows in map(table, RENUMBERED):
        number = rows.c.number
        taken = [0, *db.scalars(select(number).filter_by(group_id=group.id))]
        # A quiz's number is negative.
        shift = case((number < 0, min(taken)), else_=max(taken))
        moved = {"group_id": group.id, "number": number + shift}
        db.execute(update(rows).filter_by(group_id=second.id).values(moved))
    for model in (*UNIQUE_BY, *MOVED):
        _move(db, model, "group_id", second.id, group.id, UNIQUE_BY.get(model))
    db.execute(delete(Standing).filter_by(group_id=second.id))
    db.execute(delete(table(Group)).filter_by(id=second.id))
    for stale in [second, *(row for row in db if isinstance(row, Member))]:
        db.expunge(stale)
    db.expire_all()
    group.last_number += len(questions)
    for question in questions:
        _score_again(db, question)
    return questions


def _merge_members(db: Session, second: Group, group: Group) -> None:
    for member in db.scalars(select(Member).filter_by(group_id=second.id)).all():
        if member.player_id is None:
            continue
        returning.relink(db, group, member.player_id)
        if kept_id := members.id_of(db, group.id, member.player_id):
            for model, name, unique_by in OF_A_MEMBER:
                _move(db, model, name, member.id, kept_id, unique_by)
            db.execute(delete(table(Member)).filter_by(id=member.id))


def _move(
    db: Session, model: type[SQLModel], name: str, old: int, new: int, unique_by: str | None = None
) -> None:
    """Change a column from `old` to `new`, dropping the rows that would become duplicates."""
    rows = table(model)
    if unique_by:
        taken = select(rows.c[unique_by]).filter_by(**{name: new})
        db.execute(delete(rows).where(rows.c[name] == old, rows.c[unique_by].in_(taken)))
    db.execute(update(rows).where(rows.c[name] == old).values({name: new}))


def _score_again(db: Session, question: Question) -> None:
    """Its points went with the second game's standings, so there are none to subtract."""
    state = question.state
    if state != State.OPEN:
        question.state = State.CLOSED
        with rescoring(db, question):
            question.state = state
