"""Who is owed a reminder of which open questions."""

from collections.abc import Collection, Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session
from sqlmodel import col

from storage.statements import load
from storage.tables.groups import Member, Player, Status
from storage.tables.play import Forecast, Question, State, StepOut
from storage.tables.profile import Reminder


def opted_in(db: Session, group_id: int, only: int | None = None) -> list[int]:
    """The group's players who want reminders and may have them."""
    query = select(col(Player.id)).filter_by(reminded=True, reachable=True, silenced=False)
    query = query.join(Member).filter_by(group_id=group_id, excluded=False)
    query = query.where(col(Member.status) != Status.LEFT)
    return list(db.scalars(query if only is None else query.where(col(Player.id) == only)))


def settled(
    db: Session, questions: Sequence[Question], only: int | None = None
) -> set[tuple[int, int | None]]:
    """Pairs of question and player where the player has answered, or knows the answer."""
    ids = [question.id for question in questions]
    pairs = {(question.id, question.stored_by) for question in questions}
    for query in (
        select(col(Forecast.question_id), col(Forecast.player_id)),
        select(col(StepOut.question_id), col(StepOut.player_id)).filter_by(confirmed=True),
    ):
        question_id, player_id = query.selected_columns
        mine = query if only is None else query.where(player_id == only)
        pairs.update(db.execute(mine.where(question_id.in_(ids))))
    return pairs


def claim(
    db: Session, questions: Sequence[Question], player_ids: Collection[int]
) -> dict[int, list[int]]:
    """By player, the questions of which they are now to have their one reminder."""
    ids = [question.id for question in questions]
    sent = select(col(Reminder.question_id), col(Reminder.player_id))
    done = settled(db, questions)
    done.update(db.execute(sent.where(col(Reminder.question_id).in_(ids))))
    pairs = [(each, player) for player in player_ids for each in ids if (each, player) not in done]
    load(db, Reminder, ("question_id", "player_id"), pairs)
    owed: dict[int, list[int]] = {}
    for question_id, player_id in pairs:
        owed.setdefault(player_id, []).append(question_id)
    return owed


def forget_closed(db: Session, group_id: int) -> None:
    question = select(col(Question.id)).filter_by(id=Reminder.question_id, group_id=group_id)
    db.execute(delete(Reminder).where(question.where(col(Question.state) != State.OPEN).exists()))
