"""Saving revisions, and finding the ones that count."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Select, Table, bindparam, func, select, tuple_, update
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.question import BREAK_NAMES, Breaks, Kind
from questions.refusal import Refusal
from storage.engine.dialects import in_table_order, last_by, records, split_by
from storage.groups.members import belongs_to
from storage.messaging import deadlines
from storage.tables import EventOrder, Forecast, Member, Player, Question, State, StepOut
from storage.tables.columns import table

CONFIRM_WITHIN = timedelta(minutes=1)
# More than a clock is set wrong by, and less than the quiet week after which update ids restart.
_CLOSE_BY = timedelta(days=1)

_forecast = table(Forecast)


class Counted(NamedTuple):
    """Each member's last forecast before some moment, in order of member id."""

    ids: NDArray[np.int64]
    member_ids: NDArray[np.int64]
    breaks: NDArray[np.float64]


def before(rows: Table, order: EventOrder) -> ColumnElement[bool]:
    return tuple_(rows.c.sent_at, rows.c.update_id) < tuple(order)


def before_bound(rows: Table) -> ColumnElement[bool]:
    """The same for a statement that is built once, and given the order's fields as parameters."""
    columns = rows.c[EventOrder._fields]
    return tuple_(*columns) < tuple_(*(bindparam(each.name, type_=each.type) for each in columns))


def before_close(rows: Table) -> ColumnElement[bool]:
    """The same for rows joined to their closed questions."""
    cutoff = tuple_(col(Question.closes_at), col(Question.closing_update_id))
    return tuple_(*rows.c[EventOrder._fields]) < cutoff


_REVISION = np.dtype(
    [("question_id", "i8"), ("member_id", "i8"), ("id", "i8"), *((n, "f8") for n in BREAK_NAMES)]
)
_REVISIONS = select(*_forecast.c[("question_id", "member_id", "id", *BREAK_NAMES)]).order_by(
    *_forecast.c["question_id", "sent_at", "update_id", "id"]
)
_REVISIONS_IN_TIME = _REVISIONS.where(before_bound(_forecast))
_REVISIONS_AT_CLOSE = _REVISIONS.join(Question).where(before_close(_forecast))


def check_in_time(question: Question, order: EventOrder) -> None:
    if question.state == State.VOIDED:
        raise Refusal("#{number} was voided.", number=question.number)
    if order >= question.cutoff or (question.answer_posted and order > question.answer_posted):
        raise Refusal("#{number} had already closed.", number=question.number)


def save(
    db: Session,
    question: Question,
    member: Member,
    breaks: Breaks,
    order: EventOrder,
    message: tuple[int, int] | None = None,
    *,
    best_guess: float | None = None,
    reason: str = "",
) -> None:
    """Keep a revision. One dated before the cut-off counts, however late it arrives."""
    check_in_time(question, order)
    if message:
        date_taps_before(db, question, order, member.id)
    columns: dict[str, Any] = dict(zip(BREAK_NAMES, breaks, strict=True)) | order._asdict()
    columns.update(best_guess=best_guess, reason=reason or None)
    if message:
        columns["chat_id"], columns["message_id"] = message
    db.add(Forecast(question_id=question.id, member_id=member.id, **columns))
    if question.state != State.OPEN:
        deadlines.schedule(db, deadlines.RECOUNT, question.id, question.group_id, order.sent_at)


def place_of_tap(question: Question, mine: Forecast | None, order: EventOrder) -> EventOrder:
    """Telegram gives a tap no date, so it is dated on arrival, which is never before it was made.

    Our clock may differ from Telegram's, so update ids decide against what was sent close by.
    """
    closed_by = question.cutoff if question.closing_update_id else None
    for other in (mine and mine.order, closed_by, question.answer_posted):
        if other and abs(other.sent_at - order.sent_at) <= _CLOSE_BY:
            nearer = max if order.update_id > other.update_id else min
            order = order._replace(sent_at=nearer(order.sent_at, other.sent_at))
    return order


def date_taps_before(
    db: Session, question: Question, order: EventOrder, member_id: int | None = None
) -> None:
    """A tap that was held up came before any message with a later update id, and takes its date."""
    if question.kind != Kind.YES_NO or not order.update_id:
        return
    taps = update(Forecast).filter_by(question_id=question.id, message_id=None)
    taps = taps.where(_forecast.c.update_id < order.update_id, _forecast.c.sent_at > order.sent_at)
    own = taps.filter_by(member_id=member_id) if member_id else taps
    db.execute(own.values(sent_at=order.sent_at))


def _own(player_id: int) -> Select[Forecast]:
    return select(Forecast).where(belongs_to(_forecast, player_id))


def _newest(query: Select[Forecast]) -> Select[Forecast]:
    return query.order_by(col(Forecast.sent_at).desc(), col(Forecast.update_id).desc()).limit(1)


_IN_TIME = (_forecast.c.question_id == bindparam("question_id")) & before_bound(_forecast)
_CURRENT = _newest(select(Forecast).where(belongs_to(_forecast, bindparam("player_id")), _IN_TIME))


def current_forecast(db: Session, question: Question, player_id: int) -> Forecast | None:
    """The player's forecast that counts."""
    whose = {"player_id": player_id, "question_id": question.id}
    return db.scalar(_CURRENT, whose | question.cutoff._asdict())


def replaced(db: Session, question_id: int, player_id: int, update_id: int) -> Forecast | None:
    """The revision just before the one that came from this update."""
    own = _own(player_id).filter_by(question_id=question_id)
    later = db.scalar(own.filter_by(update_id=update_id).limit(1))
    if later is None:
        return None
    return db.scalar(_newest(own.where(before(_forecast, EventOrder(later.sent_at, update_id)))))


def typed_in(db: Session, player_id: int, chat_id: int, message_id: int) -> Forecast | None:
    """The last revision that came from this message."""
    query = _own(player_id).filter_by(chat_id=chat_id, message_id=message_id)
    return db.scalar(_newest(query))


def _on(db: Session, question_ids: list[int]) -> ColumnElement[bool]:
    return in_table_order(db, _forecast, _forecast.c.question_id.in_(question_ids))


def counted(db: Session, question: Question, cutoff: EventOrder) -> Counted:
    db.flush()
    query = _REVISIONS_IN_TIME.where(_on(db, [question.id]))
    return _last_of_each(records(db, query, _REVISION, cutoff._asdict()))


def counted_at_close(db: Session, questions: Sequence[Question]) -> dict[int, Counted]:
    """By question. The cut-offs are read from the database, so flush first."""
    ids = [question.id for question in questions]
    query = _REVISIONS_AT_CLOSE.where(_on(db, ids))
    revisions = split_by("question_id", records(db, query, _REVISION))
    return {each: _last_of_each(revisions[each]) for each in ids}


def _last_of_each(revisions: NDArray[np.void]) -> Counted:
    last = last_by("member_id", revisions)
    return Counted(last["id"], last["member_id"], breaks_in(last))


def breaks_in(rows: NDArray[np.void]) -> NDArray[np.float64]:
    return np.column_stack([rows[name] for name in BREAK_NAMES])


def players_past_cutoff(db: Session, question: Question) -> list[Player]:
    """Players whose saved revision no longer counts, because the close was moved before it."""
    late = select(_forecast.c.member_id).where(_on(db, [question.id]))
    late = late.where(~before(_forecast, question.cutoff))
    return list(db.scalars(select(Player).join(Member).where(col(Member.id).in_(late))))


def count(db: Session, question: Question) -> int:
    """How many players have a forecast that counts."""
    return db.scalar(_players_in_time(question)) or 0


def sent_since(db: Session, question: Question, order: EventOrder) -> int:
    """How many of them would lose it if the question closed at `order`."""
    return db.scalar(_players_in_time(question).where(~before(_forecast, order))) or 0


def _players_in_time(question: Question) -> Select[int]:
    players = select(func.count(_forecast.c.member_id.distinct()))
    return players.where(_forecast.c.question_id == question.id, before(_forecast, question.cutoff))


def answered(db: Session, player_id: int, question_ids: Collection[int]) -> set[int]:
    """Those of the questions on which the player has a forecast."""
    query = select(col(Forecast.question_id)).where(belongs_to(_forecast, player_id))
    return set(db.scalars(query.where(col(Forecast.question_id).in_(question_ids))))


def unrank(db: Session, question: Question, member: Member, order: EventOrder) -> None:
    """Unrank, without the two taps, a member who gave the answer to their own question."""
    known = StepOut(question_id=question.id, member_id=member.id, **order._asdict())
    db.merge(known).confirmed = True


def step_out(db: Session, question: Question, member: Member, order: EventOrder) -> bool:
    """Take one of the two taps that unrank a player for good; say whether they are now out."""
    if not question.takes(order):
        raise Refusal(
            "#{number} has closed, so it is too late to step out.", number=question.number
        )
    first = db.get(StepOut, (question.id, member.id))
    if first and first.confirmed:
        return True
    confirmed = first is not None and order.sent_at - first.sent_at <= CONFIRM_WITHIN
    tap = StepOut(question_id=question.id, member_id=member.id, **order._asdict())
    db.merge(tap).confirmed = confirmed
    return confirmed
