"""Moving what was set by the clock, so that it keeps its hour in a group's new time zone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import StrEnum, auto
from zoneinfo import ZoneInfo

from sqlalchemy.orm import Session

from questions.question import DEFAULT_OPEN_FOR
from storage.drops import queue
from storage.game import clues, question_clock, seasons
from storage.messaging import deadlines
from storage.tables import Clue, Group, Question, Queued, QueueStatus, Season


class Timed(StrEnum):
    QUEUED_OPENS = auto()
    QUEUED_CLOSES = auto()
    QUEUED_RESOLVES = auto()
    CLOSES = auto()
    RESOLVES = auto()
    CLUE = auto()
    CONTEST_ENDS = auto()


_QUEUED = (Timed.QUEUED_OPENS, Timed.QUEUED_CLOSES, Timed.QUEUED_RESOLVES)


@dataclass(frozen=True)
class Move:
    """`row_id` is of a queued question, a question, a clue or a season; `number` a question's."""

    what: Timed
    row_id: int
    was: datetime
    to: datetime
    number: int = 0


def moves(
    db: Session, group: Group, old: ZoneInfo, open_questions: list[Question], now: datetime
) -> list[Move]:
    """The times that can move, earliest first. None moves into the past, or out of order."""

    def moved(at: datetime) -> datetime:
        # A time with seconds came from a duration, such as "2h", and so does not move.
        to = at if at.second else at.astimezone(old).replace(tzinfo=group.zone).astimezone(UTC)
        return to if min(at, to) > now else at

    def of_question(question: Question) -> Iterator[Move]:
        closes, resolves, number = question.closes_at, question.resolves_at, question.number
        is_duration = question.open_for or closes - question.asked_at == DEFAULT_OPEN_FOR
        to = closes if question.feed_plan or is_duration else moved(closes)
        if resolves and moved(resolves) < to:
            return
        yield Move(Timed.CLOSES, question.id, closes, to, number)
        if resolves and not question.feed_plan:
            yield Move(Timed.RESOLVES, question.id, resolves, moved(resolves), number)
        for clue in clues.waiting(db, question):
            if moved(clue.due_at) < to:
                yield Move(Timed.CLUE, clue.id, clue.due_at, moved(clue.due_at), number)

    found = [move for question in open_questions for move in of_question(question)]
    for row in queue.by_id(db, queue.ids(db, group)):
        draft = row.question.draft
        times = zip(_QUEUED, (draft.opens, draft.closes, draft.resolves), strict=True)
        own = [Move(what, row.id, at, moved(at)) for what, at in times if at]
        if row.status != QueueStatus.SET_ASIDE and own == sorted(own, key=lambda move: move.to):
            found += own
    if (contest := seasons.running_contest(db, group, now)) and contest.ends_at:
        found.append(Move(Timed.CONTEST_ENDS, contest.id, contest.ends_at, moved(contest.ends_at)))
    return sorted((move for move in found if move.to != move.was), key=lambda move: move.to)


def apply(db: Session, group: Group, chosen: list[Move]) -> None:
    for move in chosen:
        match move.what:
            case Timed.CLOSES:
                question_clock.move_close(db, db.get_one(Question, move.row_id), move.to)
            case Timed.RESOLVES:
                db.get_one(Question, move.row_id).resolves_at = move.to
            case Timed.CLUE:
                db.get_one(Clue, move.row_id).due_at = move.to
                deadlines.schedule(db, clues.RELEASE, move.row_id, group.id, move.to)
            case Timed.CONTEST_ENDS:
                seasons.move_end(db, db.get_one(Season, move.row_id), move.to)
    _apply_to_queue(db, group, [move for move in chosen if move.what in _QUEUED])


def _apply_to_queue(db: Session, group: Group, chosen: list[Move]) -> None:
    to = {(move.row_id, move.what): move.to for move in chosen}
    for row_id in {move.row_id for move in chosen}:
        row = db.get_one(Queued, row_id)
        draft = row.question.draft
        draft = replace(
            draft,
            opens=to.get((row_id, Timed.QUEUED_OPENS), draft.opens),
            closes=to.get((row_id, Timed.QUEUED_CLOSES), draft.closes),
            resolves=to.get((row_id, Timed.QUEUED_RESOLVES), draft.resolves),
        )
        row.content, row.opens_at = replace(row.question, draft=draft), draft.opens
    queue.watch_dates(db, group)
