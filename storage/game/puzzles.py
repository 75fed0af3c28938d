"""The daily puzzle: one practice set for everyone, from midnight to midnight in UTC."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session
from sqlmodel import col

from storage.game import bank_usage, practice
from storage.messaging import deadlines
from storage.tables import Player, PracticeSet, Puzzle, PuzzleReminder

SIZE = 3
REMIND = "puzzle_reminders"

_DAY = timedelta(days=1)
_REMINDERS_AT_ONCE = 200


class Standing(NamedTuple):
    beaten: int
    # The other players who have finished the same puzzle so far.
    others: int
    streak: int


def played(db: Session, player_id: int, puzzle_id: int) -> PracticeSet | None:
    return db.scalar(select(PracticeSet).filter_by(player_id=player_id, puzzle_id=puzzle_id))


def start(db: Session, player_id: int, puzzle_id: int) -> PracticeSet:
    """The day's first player has its questions drawn."""
    if (puzzle := db.get(Puzzle, puzzle_id)) is None:
        recent = select(col(Player.language)).join(PracticeSet).distinct()
        spoken = db.scalars(recent.where(col(PracticeSet.puzzle_id) >= puzzle_id - 7)).all()
        puzzle = Puzzle(id=puzzle_id, questions=bank_usage.draw_for_puzzle(db, SIZE, spoken))
    run = PracticeSet(player_id=player_id, size=len(puzzle.questions), puzzle_id=puzzle_id)
    db.add_all([puzzle, run])
    db.flush()
    return run


def score(db: Session, run: PracticeSet) -> None:
    """A question that was left out earns 0, as knowing nothing does."""
    run.points = round(sum(practice.earned(run, item) for item in practice.revealed(db, run)), 1)


def standing(db: Session, run: PracticeSet) -> Standing:
    assert run.puzzle_id
    points, day = col(PracticeSet.points), col(PracticeSet.puzzle_id)
    counts = select(func.count(points).filter(points < run.points), func.count(points))
    beaten, finished = db.execute(counts.where(day == run.puzzle_id)).one()
    own = col(PracticeSet.player_id) == run.player_id
    days, streak = set(db.scalars(select(day).where(own, points.is_not(None)))), 0
    while run.puzzle_id - streak in days:
        streak += 1
    return Standing(beaten, finished - 1, streak)


def is_reminded(db: Session, player_id: int) -> bool:
    return db.get(PuzzleReminder, player_id) is not None


def start_reminding(db: Session, player_id: int, now: datetime) -> None:
    """Daily at this time, which suits the player wherever they live."""
    db.merge(PuzzleReminder(player_id=player_id, due_at=now + _DAY))
    _schedule(db)


def stop_reminding(db: Session, player_id: int) -> None:
    db.execute(delete(PuzzleReminder).filter_by(player_id=player_id))


def take_due_reminders(db: Session, now: datetime) -> list[int]:
    """The players to remind now. After an outage of days, each is reminded once."""
    query = select(PuzzleReminder, Player).join(Player).where(col(PuzzleReminder.due_at) <= now)
    due = []
    for reminder, player in db.execute(query.limit(_REMINDERS_AT_ONCE)).all():
        reminder.due_at += ((now - reminder.due_at) // _DAY + 1) * _DAY
        run = played(db, player.id, Puzzle.id_at(now))
        if player.listens and not (run and run.finished):
            due.append(player.id)
    _schedule(db)
    return due


def _schedule(db: Session) -> None:
    """One deadline serves all the reminders, so that none holds a player's id."""
    if first := db.scalar(select(func.min(col(PuzzleReminder.due_at)))):
        deadlines.schedule(db, REMIND, 0, None, first)
