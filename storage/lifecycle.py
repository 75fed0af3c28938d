"""A question's life: asked, closed, then resolved or voided. It never reopens."""

import secrets
from collections.abc import Collection
from dataclasses import asdict
from datetime import datetime

from sqlalchemy import bindparam, func, select, update
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.i18n import Text, _
from questions.kinds import kind_of
from questions.question import Draft
from questions.reasons import CodedRefusal, Why
from questions.refusal import Refusal
from storage import rounds
from storage.game import forecasts, question_clock, seasons
from storage.messaging import deadlines
from storage.scores.rescore import rescoring
from storage.tables import (
    ChatKind,
    Clarification,
    EventOrder,
    Group,
    Member,
    Question,
    Season,
    State,
)

MAX_OPEN = 100
MAX_CLARIFICATIONS = 5
MAX_CLARIFICATION = 200

_BY_ID = select(Question).where(col(Question.id).in_(bindparam("ids")))
_BY_ID = _BY_ID.order_by(col(Question.number))


def numbered(db: Session, group: Group, number: int) -> Question:
    question = db.scalar(select(Question).filter_by(group_id=group.id, number=number))
    if question is None:
        raise Refusal(
            "There is no question #{number}. /questions lists the open ones.", number=number
        )
    return question


def by_number(db: Session, group: Group, numbers: Collection[int]) -> list[Question]:
    query = select(Question).filter_by(group_id=group.id).where(col(Question.number).in_(numbers))
    return list(db.scalars(query.order_by(col(Question.number))))


def by_id(db: Session, question_ids: Collection[int]) -> list[Question]:
    return list(db.scalars(_BY_ID, {"ids": list(question_ids)}))


def in_state(db: Session, group: Group, *states: State) -> list[Question]:
    query = select(Question).filter_by(group_id=group.id).where(col(Question.state).in_(states))
    return list(db.scalars(query.order_by(col(Question.number))))


def follows_another(db: Session, question: Question) -> bool:
    """Whether it was asked in the same moment as the question before, as in a drop."""
    before = select(col(Question.asked_at))
    before = before.filter_by(group_id=question.group_id, number=question.number - 1)
    return db.scalar(before) == question.asked_at


def room_left(db: Session, group: Group) -> int:
    """How many more questions the group may have open."""
    count = select(func.count()).select_from(Question)
    return MAX_OPEN - (db.scalar(count.filter_by(group_id=group.id, state=State.OPEN)) or 0)


def ask(
    db: Session,
    group: Group,
    draft: Draft,
    now: datetime,
    asked_by: int | None,
    sent_at: datetime | None = None,
    season: Season | None = None,
) -> Question:
    """`sent_at` picks the season of a question that was held up on its way, if none is given."""
    closes_at = draft.closing_time(now)
    if draft.open_for and closes_at <= now < closes_at - draft.open_for + question_clock.HOUR:
        # The command was held up for less than an hour, so its length of time starts again.
        # But an answer that is not stored must not be due before the new close.
        afresh = now + draft.open_for
        if draft.answer is not None or afresh <= (draft.resolves or afresh):
            closes_at = afresh
    if closes_at <= now:
        raise Refusal("That question's closing time has passed. Ask it again with a later one.")
    if room_left(db, group) <= 0:
        raise CodedRefusal(Why.TOO_MANY_OPEN, limit=MAX_OPEN)
    if group.kind == ChatKind.DISCUSSION:
        group.kind = ChatKind.GROUP  # Replies to its card are forecasts, and no longer comments.
    group.last_number += 1
    question = Question(
        group_id=group.id,
        season_id=(season or seasons.in_play(db, group, sent_at or now)).id,
        number=group.last_number,
        topic_id=group.topic_id,
        text=draft.text,
        unit=draft.unit,
        source=draft.source,
        asked_by=asked_by,
        asked_at=now,
        closes_at=closes_at,
        open_for=draft.time_allowed(now),
        resolves_at=draft.resolves and max(draft.resolves, closes_at),
        **asdict(draft.spec),
    )
    if draft.answer is not None:
        question.stored_answer = draft.answer
        question.salt = secrets.token_hex(16)
    db.add(question)
    db.flush()
    question_clock.await_card(db, question)
    question.closes_at, question.resolves_at = question_clock.times_if_shown(question, now)
    return question


def ask_again(db: Session, group: Group, first: Question, now: datetime) -> Question:
    """Open a second round, for a day or until the answer is due."""
    if why_not := rounds.why_not_again(first, now):
        raise Refusal(why_not)
    draft = Draft(first.text, first.spec, first.unit, resolves=first.resolves_at)
    second = ask(db, group, draft, now, first.asked_by, first.asked_at)
    second.season_id, second.topic_id = first.season_id, first.topic_id
    second.pools_by_median = first.pools_by_median
    second.first_round_id, first.second_round_id = first.id, second.id
    return second


def check_close_can_move(question: Question, until: datetime, order: EventOrder) -> None:
    number = question.number
    if not question.takes(order):
        raise Refusal("#{number} has closed, and a closed question never reopens.", number=number)
    if question.feed_plan and until > question.closes_at:
        raise Refusal("#{number} must close before its feed starts measuring.", number=number)


def move_close(db: Session, question: Question, until: datetime, order: EventOrder) -> None:
    check_close_can_move(question, until, order)
    if question.resolves_at and question.resolves_at < until:
        question.resolves_at = None
    question_clock.move_close(db, question, until)


def clarifications(db: Session, question: Question) -> list[Clarification]:
    ids = {question.id, question.first_round_id} - {None}
    query = select(Clarification).where(col(Clarification.question_id).in_(ids))
    return list(db.scalars(query.order_by(col(Clarification.id))))


def clarify(db: Session, question: Question, text: str, now: datetime) -> None:
    if question.state == State.RESOLVED:
        raise Refusal("#{number} is resolved, so it cannot be clarified.", number=question.number)
    if question.state == State.VOIDED:
        raise Refusal("#{number} is voided, so it cannot be clarified.", number=question.number)
    if len(text) > MAX_CLARIFICATION:
        raise Refusal(
            "A clarification can have {limit} characters, not {count}.",
            limit=MAX_CLARIFICATION,
            count=len(text),
        )
    if len(clarifications(db, question)) >= MAX_CLARIFICATIONS:
        raise Refusal(
            "A question can have {limit} clarifications at most.", limit=MAX_CLARIFICATIONS
        )
    db.add(Clarification(question_id=question.id, at=now, text=text))


def close_due(db: Session, now: datetime) -> None:
    """Close every group's due questions at once. Each one's deadline then does the counting."""
    due = deadlines.subjects_due(deadlines.CLOSE, now)
    still_open = update(Question).where(col(Question.id).in_(due))
    still_open = still_open.filter_by(state=State.OPEN, card_due_by=None)
    db.execute(still_open.values(state=State.CLOSED).execution_options(synchronize_session=False))


def close(db: Session, question: Question, cutoff: EventOrder) -> None:
    """Close the question, or move its close earlier. Forecasts from before `cutoff` count."""
    for each in rounds.from_here(db, question):
        with rescoring(db, each):
            _cut_off(db, each, cutoff)


def why_not_resolve(db: Session, question: Question, member: Member) -> Text | None:
    """Organisers always may. So may whoever asked it, once, where little is at stake."""
    if member.organises:
        return None
    n = question.number
    if question.asked_by != member.player_id or question.feed_plan:
        return _("Only the organisers, or whoever asked it, can resolve #{n}.", n=n)
    if seasons.of(db, question).ends_at:
        return _("Only the organisers can resolve #{n}, as it is part of a contest.", n=n)
    if question.stored_answer is not None:
        return _("Only the organisers can resolve #{n}, as its answer is stored.", n=n)
    if question.answer is not None:
        return _("Only the organisers can correct the answer to #{n}.", n=n)
    return None


def resolve(
    db: Session, question: Question, answer: float, order: EventOrder, now: datetime
) -> None:
    """Score the question, closing it first if need be. On a resolved one this is a correction."""
    if question.state == State.VOIDED:
        raise Refusal(
            "#{number} was voided. /restore {number} brings it back.", number=question.number
        )
    for each in rounds.from_here(db, question):
        with rescoring(db, each):
            each.answer = answer
            _cut_off(db, each, order)
            # A second round that was voided by itself stays void.
            if each.state != State.VOIDED:
                each.state = State.RESOLVED
            if each.resolved_at is None:
                zone = db.get_one(Group, each.group_id).zone
                each.resolved_at, each.month = now, f"{now.astimezone(zone):%Y-%m}"
    # An answer that is revealed at the close was never waited for.
    if question.stored_answer is None or question.resolves_at:
        deadlines.cancel(db, deadlines.REVEAL, question.id)


def drop_step(db: Session, question: Question) -> None:
    """Score a closed question as one whose answer can be any number."""
    for each in rounds.from_here(db, question):
        with rescoring(db, each, recount=True):
            each.step = 0.0


def void(db: Session, question: Question, order: EventOrder) -> None:
    if question.state == State.VOIDED:
        raise Refusal("#{number} is already void.", number=question.number)
    for each in rounds.from_here(db, question):
        with rescoring(db, each):
            _cut_off(db, each, order)
            each.state = State.VOIDED
    deadlines.cancel(db, deadlines.REVEAL, question.id)


def restore(db: Session, question: Question) -> None:
    """Undo a void. The question comes back closed, with its scores if it had any."""
    if question.state != State.VOIDED:
        raise Refusal(
            "#{number} is not void, so there is nothing to restore.", number=question.number
        )
    first = rounds.first(db, question)
    if first is not question and first.state == State.VOIDED:
        raise Refusal(
            "Its first round is void. /restore {number} brings back both.", number=first.number
        )
    for each in rounds.from_here(db, question):
        with rescoring(db, each):
            each.state = State.RESOLVED if each.resolved_at else State.CLOSED
    if question.state == State.CLOSED and not question.quiz_round:
        seasons.of(db, question).finished_at = None


def _cut_off(db: Session, question: Question, cutoff: EventOrder) -> None:
    """An answer that came true while the question was open moves the close back to before it."""
    cutoff, question.former_cutoff = min(cutoff, question.former_cutoff or question.cutoff), None
    if cutoff < question.cutoff:
        forecasts.date_taps_before(db, question, cutoff)
    if question.answer is not None:
        zone = db.get_one(Group, question.group_id).zone
        known = kind_of(question.spec).known_from(question.answer, zone)
        # If it was asked on that day or later, no moment was safe, so all forecasts count.
        if known and rounds.first(db, question).asked_at < known < cutoff.sent_at:
            cutoff, question.former_cutoff = EventOrder(known), cutoff
    question.closes_at, question.closing_update_id = cutoff
    if question.state == State.OPEN:
        question.state, question.card_due_by = State.CLOSED, None
        deadlines.cancel(db, deadlines.CLOSE, question.id)
