"""A teacher's questions for a class, which each student plays as a series of practice sets."""

import random
import secrets
from collections.abc import Iterator
from datetime import datetime
from math import ceil
from typing import NamedTuple

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.refusal import Refusal
from storage.game import bank_usage, practice
from storage.messaging import deadlines
from storage.tables import Assignment, Feedback, FixedQuestion, Player, PracticeItem, PracticeSet

READ_PACK = "read_assigned_pack"
MAX_QUESTIONS, MAX_STUDENTS, MAX_PER_TEACHER, MAX_TITLE = 90, 1000, 50, 40

# The most that a link or a button can carry: 17 digits, or 56 bits.
_CODES = range(10**16, 10**17)


class Student(NamedTuple):
    name: str
    answers_at_end: bool
    answered: int
    finished: bool


def create(
    db: Session, teacher_id: int, title: str, now: datetime, file_id: str | None = None
) -> Assignment:
    """It has no questions until `fill`. A file with them is read later, by a deadline."""
    earlier = taught_by(db, teacher_id)
    if len(earlier) >= MAX_PER_TEACHER:
        raise Refusal(
            "You have {n} assignments, the limit. Close and delete one first.", n=MAX_PER_TEACHER
        )
    assignment = Assignment(
        teacher_id=teacher_id,
        code=secrets.choice(_CODES),
        number=earlier[0].number + 1 if earlier else 1,
        title=title,
        questions=[],
        file_id=file_id,
        created_at=now,
    )
    db.add(assignment)
    db.flush()
    if file_id:
        deadlines.schedule(db, READ_PACK, assignment.id, None, now)
    return assignment


def unread_file(db: Session, assignment_id: int) -> tuple[str, str] | None:
    """The id of the file that it waits for, and its teacher's language."""
    assignment = db.get(Assignment, assignment_id)
    if assignment is None or assignment.file_id is None:
        return None
    return assignment.file_id, db.get_one(Player, assignment.teacher_id).language


def fill(assignment: Assignment, questions: list[FixedQuestion]) -> None:
    assignment.questions, assignment.file_id = questions, None


def taught_by(db: Session, teacher_id: int) -> list[Assignment]:
    query = select(Assignment).filter_by(teacher_id=teacher_id)
    return list(db.scalars(query.order_by(col(Assignment.id).desc())))


def unfinished_by(db: Session, player_id: int) -> list[Assignment]:
    joined = select(col(PracticeSet.assignment_id)).filter_by(player_id=player_id)
    found = db.scalars(select(Assignment).where(col(Assignment.id).in_(joined)))
    return [each for each in found if _has_more(each, latest_set(db, each, player_id))]


def _has_more(assignment: Assignment, run: PracticeSet | None) -> bool:
    return run is not None and (not run.finished or has_next_set(assignment, run))


def by_code(db: Session, code: int) -> Assignment:
    if assignment := db.scalar(select(Assignment).filter_by(code=code, file_id=None)):
        return assignment
    raise Refusal("That link leads to no assignment. Ask your teacher for it again.")


def owned(db: Session, assignment_id: int, teacher_id: int) -> Assignment:
    assignment = db.get(Assignment, assignment_id)
    if assignment is None or assignment.teacher_id != teacher_id:
        raise Refusal("You have no such assignment. /assign lists yours.")
    return assignment


def set_feedback(db: Session, assignment: Assignment, feedback: Feedback) -> None:
    if any(_arm_sizes(db, assignment)):
        raise Refusal("A student has started, so the feedback can no longer be changed.")
    assignment.feedback = feedback


def discard(db: Session, assignment: Assignment) -> None:
    """Delete it. If it has been played, an empty row stays, as students keep their forecasts."""
    if db.scalar(select(PracticeSet).filter_by(assignment_id=assignment.id).limit(1)):
        assignment.teacher_id, assignment.closed = None, True
        assignment.title, assignment.questions = "", []
    else:
        db.delete(assignment)


def set_sizes(questions: int) -> list[int]:
    """As few sets as will do, and as even as can be.

    >>> set_sizes(9), set_sizes(10), set_sizes(20)
    ([9], [5, 5], [7, 7, 6])
    """
    sets = ceil(questions / practice.MAX_SIZE)
    return [len(range(first, questions, sets)) for first in range(sets)]


def latest_set(db: Session, assignment: Assignment, player_id: int) -> PracticeSet | None:
    query = select(PracticeSet).filter_by(assignment_id=assignment.id, player_id=player_id)
    return db.scalar(query.order_by(col(PracticeSet.id).desc()).limit(1))


def has_next_set(assignment: Assignment, run: PracticeSet) -> bool:
    return not assignment.closed and run.preceding + run.size < len(assignment.questions)


def start_set(db: Session, assignment: Assignment, player_id: int) -> PracticeSet:
    """A student's first set decides their arm, and their later sets keep it."""
    last = latest_set(db, assignment, player_id)
    preceding = last.preceding + last.size if last else 0
    run = PracticeSet(
        player_id=player_id,
        assignment_id=assignment.id,
        preceding=preceding,
        size=set_sizes(len(assignment.questions) - preceding)[0],
        answers_at_end=last.answers_at_end if last else _allot_arm(db, assignment, player_id),
    )
    db.add(run)
    db.flush()
    return run


def _allot_arm(db: Session, assignment: Assignment, player_id: int) -> bool:
    """Randomised in blocks of two: a coin decides for one student, and the next evens it up."""
    after_each, at_end = _arm_sizes(db, assignment)
    if after_each + at_end >= MAX_STUDENTS:
        raise Refusal("This class is full: it has {n} students.", n=MAX_STUDENTS)
    if assignment.feedback != Feedback.RANDOMISED:
        return assignment.feedback == Feedback.AT_END
    if at_end != after_each:
        return at_end < after_each
    # Seeded, so that deleting oneself and joining again does not toss it again.
    return random.Random(f"{assignment.code} {player_id}").choice((False, True))


def _arm_sizes(db: Session, assignment: Assignment) -> tuple[int, int]:
    at_end = col(PracticeSet.answers_at_end)
    counts = select(func.count().filter(~at_end), func.count().filter(at_end))
    first_sets = counts.where(_of_students(assignment), col(PracticeSet.preceding) == 0)
    return db.execute(first_sets).one()


def _of_students(assignment: Assignment) -> ColumnElement[bool]:
    """A teacher may try their own link, and is then no student."""
    is_student = col(PracticeSet.player_id) != assignment.teacher_id
    return (col(PracticeSet.assignment_id) == assignment.id) & is_student


def students(db: Session, assignment: Assignment) -> dict[int, Student]:
    """By player id, in order of joining."""
    answered = func.count(col(PracticeItem.locked_at))
    query = (
        select(PracticeSet, Player, answered, func.count().filter(col(PracticeItem.skipped)))
        .select_from(PracticeSet)
        .join(Player)
        .outerjoin(PracticeItem, col(PracticeItem.set_id) == PracticeSet.id)
        .where(_of_students(assignment))
        .group_by(col(PracticeSet.id), col(Player.id))
        .order_by(col(PracticeSet.id))
    )
    found: dict[int, Student] = {}
    for run, player, locked, skipped in db.execute(query):
        earlier = found[player.id].answered if player.id in found else 0
        finished = run.preceding + locked + skipped == len(assignment.questions)
        found[player.id] = Student(player.shown, run.answers_at_end, earlier + locked, finished)
    return found


def answers(db: Session, assignment: Assignment) -> Iterator[tuple[PracticeSet, PracticeItem]]:
    """Every forecast that a student has locked in."""
    return practice.locked_in(db, _of_students(assignment))


def tell_teacher(db: Session, assignment: Assignment, now: datetime) -> None:
    """Note the bank's answers that an export tells: none that the teacher's groups await."""
    assert assignment.teacher_id
    answered = select(col(PracticeItem.bank_id)).join(PracticeSet).distinct()
    answered = answered.where(_of_students(assignment), col(PracticeItem.locked_at).is_not(None))
    ids = set(db.scalars(answered)) - bank_usage.unresolved_for(db, assignment.teacher_id)
    told = [each for each in assignment.questions if each.bank_id in ids]
    practice.record_told(db, assignment.teacher_id, told, now)
