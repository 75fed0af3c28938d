"""Following a group to its new chat id when it becomes a supergroup.

Updates from the new chat can overtake the news of the upgrade. If a second game has begun there
by then, it is merged into the first.
"""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import PrimaryKeyConstraint, Table, UniqueConstraint, delete, func, select, update
from sqlalchemy.orm import Session
from sqlmodel import SQLModel, col

from storage.game import seasons
from storage.scores.rescore import rescoring
from storage.tables import Group, Member, Question, Season, Standing, State
from storage.tables.columns import table

_MOST_SUSPECTS = 10
_NOT_SETTINGS = {"id", "chat_id", "former_chat_id", "salt", "last_number"}


class Upgrade(NamedTuple):
    group: Group
    renumbered: list[Question]


def suspects(db: Session, title: str, group_ids: Collection[int]) -> list[int]:
    """The chats that an unknown supergroup may have been: its namesakes, and a member's groups."""
    namesake = col(Group.title) == title
    known = col(Group.id).in_(group_ids)
    query = select(col(Group.chat_id)).where(col(Group.former_chat_id).is_(None), namesake | known)
    likeliest = query.order_by(known.desc(), namesake.desc(), col(Group.id).desc())
    return list(db.scalars(likeliest.limit(_MOST_SUSPECTS)))


def follow(db: Session, old_chat_id: int, new_chat_id: int, now: datetime) -> Upgrade | None:
    """Re-key the group, unless that has been done already."""
    group = db.scalar(select(Group).filter_by(chat_id=old_chat_id))
    newcomer = db.scalar(select(Group).filter_by(chat_id=new_chat_id))
    if group is None and newcomer:
        newcomer.former_chat_id = newcomer.former_chat_id or old_chat_id
    if group is None or group is newcomer:
        return None
    renumbered = _merge(db, newcomer, group, now) if newcomer else []
    group.chat_id, group.former_chat_id = new_chat_id, old_chat_id
    group.bot_present = group.greeted = True
    return Upgrade(group, renumbered)


def _merge(db: Session, newcomer: Group, group: Group, now: datetime) -> list[Question]:
    for name, field in Group.model_fields.items():
        if name not in _NOT_SETTINGS and getattr(newcomer, name) != field.default:
            setattr(group, name, getattr(newcomer, name))
    query = select(Question).filter_by(group_id=newcomer.id).order_by(col(Question.number))
    questions = list(db.scalars(query))
    for season in seasons.every(db, newcomer):
        if season.ends_at is None:
            _replace(db, table(Season), season.id, seasons.in_play(db, group, now).id)
    db.execute(delete(Standing).filter_by(group_id=newcomer.id))
    db.flush()
    for each in SQLModel.metadata.tables.values():
        if "group_id" in each.c:
            _move_rows(db, each, newcomer.id, group.id)
    db.execute(delete(table(Group)).filter_by(id=newcomer.id))
    for stale in [newcomer, *(row for row in db if isinstance(row, Member))]:
        db.expunge(stale)
    db.expire_all()
    group.last_number += len(questions)
    for question in questions:
        _score_again(db, question)
    return questions


def _move_rows(db: Session, rows: Table, from_id: int, to_id: int) -> None:
    """Numbered rows count on from the group's own. Others give way to a twin that it has."""
    group_id = rows.c.group_id
    for key in rows.constraints:
        if not isinstance(key, UniqueConstraint | PrimaryKeyConstraint) or "group_id" not in key:
            continue
        rest = [column for column in key.columns if column is not group_id]
        if [column.name for column in rest] == ["number"]:
            last = db.scalar(select(func.max(rows.c.number)).where(group_id == to_id)) or 0
            moved = {"group_id": to_id, "number": rows.c.number + last}
            db.execute(update(rows).where(group_id == from_id).values(moved))
            continue
        twin = rows.alias()
        is_twin = [twin.c.group_id == to_id, *(twin.c[column.name] == column for column in rest)]
        if "id" in rows.c:
            pairs = select(rows.c.id, twin.c.id).where(group_id == from_id, *is_twin)
            for row_id, twin_id in db.execute(pairs).all():
                _replace(db, rows, row_id, twin_id)
        else:
            has_twin = select(twin).where(*is_twin).exists()
            db.execute(delete(rows).where(group_id == from_id, has_twin))
    db.execute(update(rows).where(group_id == from_id).values(group_id=to_id))


def _replace(db: Session, rows: Table, row_id: int, twin_id: int) -> None:
    """Delete a row, and have all that referred to it refer to its twin."""
    for other in SQLModel.metadata.tables.values():
        for key in other.foreign_keys:
            if key.references(rows):
                db.execute(update(other).where(key.parent == row_id).values({key.parent: twin_id}))
    db.execute(delete(rows).filter_by(id=row_id))


def _score_again(db: Session, question: Question) -> None:
    """Its old share went with the newcomer's standings, so there is none to take out."""
    state = question.state
    if state != State.OPEN:
        question.state = State.CLOSED
        with rescoring(db, question):
            question.state = state
