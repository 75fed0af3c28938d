"""A practice set's life. Its questions are drawn, or copied from a list, as they are reached."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict
from datetime import datetime

from sqlalchemy import ColumnElement, Select, Subquery, func, select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions import bank
from questions.kinds import kind_of
from questions.question import Breaks
from questions.scoring import DEFAULT_RULE, Rule
from storage.game import bank_usage
from storage.tables import (
    Assignment,
    FixedQuestion,
    Member,
    MetInPractice,
    Player,
    PracticeItem,
    PracticeSet,
    Puzzle,
    Question,
)

MAX_SIZE = 9


def running(db: Session, player_id: int) -> PracticeSet | None:
    """The player's own set. A puzzle or a class's set may be under way beside it."""
    query = select(PracticeSet).filter_by(puzzle_id=None, assignment_id=None)
    return db.scalar(query.filter_by(player_id=player_id, finished=False))


def start(
    db: Session,
    player_id: int,
    size: int,
    topic: str | None,
    answers_at_end: bool,
    rule: Rule = DEFAULT_RULE,
) -> PracticeSet:
    run = PracticeSet(
        player_id=player_id, size=size, topic=topic, answers_at_end=answers_at_end, rule=rule
    )
    db.add(run)
    db.flush()
    return run


def items(db: Session, run: PracticeSet) -> list[PracticeItem]:
    query = select(PracticeItem).filter_by(set_id=run.id, skipped=False)
    return list(db.scalars(query.order_by(col(PracticeItem.id))))


def revealed(db: Session, run: PracticeSet) -> list[PracticeItem]:
    return [item for item in items(db, run) if item.revealed]


def just_skipped(db: Session, run: PracticeSet) -> range:
    """The numbers of the fixed questions that have been left out since the last answer."""
    if not run.is_fixed:
        return range(0)
    asked = items(db, run)
    last = max((item.number for item in asked if item.locked_at), default=0)
    return range(last + 1, next((i.number for i in asked if i.number > last), run.size + 1))


def current_item(db: Session, run: PracticeSet) -> PracticeItem | None:
    """The question to answer now, drawn if need be; None when the set or the bank is used up."""
    asked = items(db, run)
    if asked and asked[-1].locked_at is None:
        if not is_in_play(db, asked[-1]):
            return asked[-1]
        asked.pop().skipped = True
    if run.is_fixed:
        return _next_fixed(db, run)
    if len(asked) >= run.size:
        return None
    drawn = bank_usage.draw_for_player(db, run.player_id, run.topic, {item.topic for item in asked})
    return _put(db, run, len(asked) + 1, bank_usage.fixed(drawn)) if drawn else None


def _next_fixed(db: Session, run: PracticeSet) -> PracticeItem | None:
    """A question that is skipped keeps its number, and has no replacement."""
    source = db.get(Puzzle, run.puzzle_id) if run.puzzle_id else assignment_of(db, run)
    assert source
    reached = (
        db.scalar(select(func.count()).select_from(PracticeItem).filter_by(set_id=run.id)) or 0
    )
    left = source.questions[run.preceding + reached : run.preceding + run.size]
    for number, question in enumerate(left, reached + 1):
        item = _put(db, run, number, question)
        if not is_in_play(db, item):
            return item
        item.skipped = True
    return None


def _put(db: Session, run: PracticeSet, number: int, question: FixedQuestion) -> PracticeItem:
    language = db.get_one(Player, run.player_id).language
    draft = bank.translated(question.bank_id, question.draft, language)
    assert draft.answer is not None
    item = PracticeItem(
        set_id=run.id,
        player_id=run.player_id,
        number=number,
        bank_id=question.bank_id,
        topic=question.topic,
        text=draft.text,
        unit=draft.unit,
        source=draft.source,
        answer=draft.answer,
        **asdict(draft.spec),
    )
    db.add(item)
    db.flush()
    return item


def assignment_of(db: Session, run: PracticeSet) -> Assignment | None:
    return db.get(Assignment, run.assignment_id) if run.assignment_id else None


def has_expired(db: Session, run: PracticeSet, now: datetime) -> bool:
    """A puzzle can be finished on the next day, and a class's set until its teacher closes it."""
    if run.puzzle_id:
        return Puzzle.id_at(now) > run.puzzle_id + 1
    assignment = assignment_of(db, run)
    return assignment is not None and assignment.closed


def is_in_play(db: Session, item: PracticeItem) -> bool:
    """Whether the player is waiting for this question's answer, in a group or in a class."""
    if not item.bank_id:
        return False
    held = select(col(PracticeItem.id)).filter_by(player_id=item.player_id, bank_id=item.bank_id)
    held = held.filter_by(revealed=False).where(col(PracticeItem.locked_at).is_not(None))
    held = held.join(PracticeSet).filter_by(finished=False)
    held = held.where(col(PracticeSet.assignment_id).is_not(None))
    return item.bank_id in bank_usage.unresolved_for(db, item.player_id) or bool(db.scalar(held))


def met_by(db: Session, player_id: int) -> set[str]:
    """The bank's questions whose answers the player may know."""
    query = select(col(PracticeItem.bank_id)).filter_by(player_id=player_id)
    return set(db.scalars(query.where(col(PracticeItem.locked_at).is_not(None))))


def record_told(
    db: Session, player_id: int, questions: Sequence[FixedQuestion], now: datetime
) -> None:
    """Note answers that the player was told without playing, so that they count as practised."""
    met = met_by(db, player_id)
    if new := [each for each in questions if each.bank_id and each.bank_id not in met]:
        run = start(db, player_id, len(new), None, answers_at_end=False)
        run.finished = True
        for number, question in enumerate(new, 1):
            item = _put(db, run, number, question)
            item.locked_at, item.skipped = now, True


def earned(run: PracticeSet, item: PracticeItem) -> float:
    assert item.breaks
    spec = item.spec
    return float(kind_of(spec).points(Rule(run.rule), [item.breaks], item.answer, spec)[0])


def _practised(question_ids: Collection[int]) -> Subquery:
    pairs: Select[int, int] = select(
        col(Question.id).label("question_id"), col(Member.id).label("member_id")
    )
    pairs = pairs.where(
        col(Question.id).in_(question_ids), col(Member.group_id) == Question.group_id
    )
    practised = pairs.where(
        col(PracticeItem.bank_id) == Question.bank_id,
        col(PracticeItem.player_id) == Member.player_id,
        col(PracticeItem.locked_at) <= Question.closes_at,
    )
    met = pairs.where(
        col(MetInPractice.bank_id) == Question.bank_id,
        col(MetInPractice.member_id) == Member.id,
        col(MetInPractice.at) <= Question.closes_at,
    )
    return practised.union_all(met).subquery()


def practised(db: Session, questions: Sequence[Question]) -> list[tuple[int, int]]:
    """Pairs of ids: a question, and a member who met it in practice before it closed."""
    from_bank = [question.id for question in questions if question.bank_id]
    if not from_bank:
        return []
    return [(row.question_id, row.member_id) for row in db.execute(select(_practised(from_bank)))]


def has_practised(db: Session, question: Question, player_id: int) -> bool:
    if question.bank_id is None:
        return False
    theirs = select(col(Member.id)).filter_by(group_id=question.group_id, player_id=player_id)
    theirs = theirs.where(col(Member.id).in_(select(_practised([question.id]).c.member_id)))
    return db.scalar(theirs) is not None


def revise(item: PracticeItem, breaks: Breaks, best_guess: float | None = None) -> None:
    item.breaks, item.best_guess, item.revision = list(breaks), best_guess, item.revision + 1


def lock(run: PracticeSet, item: PracticeItem, now: datetime) -> None:
    item.locked_at, item.revealed = now, not run.answers_at_end


def finish(db: Session, run: PracticeSet) -> list[PracticeItem]:
    """End the set, and return what was locked in. An answer now in play stays unrevealed."""
    run.finished = True
    in_play = bank_usage.unresolved_for(db, run.player_id)
    if not run.assignment_id:
        told = select(col(PracticeItem.bank_id)).filter_by(player_id=run.player_id, revealed=True)
        in_play |= bank_usage.assigned_to(db, run.player_id).difference(db.scalars(told))
    locked = [item for item in items(db, run) if item.locked_at]
    for item in locked:
        item.revealed = item.revealed or item.bank_id not in in_play
    return locked


def locked_in(db: Session, sets: ColumnElement[bool]) -> Iterator[tuple[PracticeSet, PracticeItem]]:
    """Every final forecast in those sets, oldest set first."""
    query = select(PracticeSet, PracticeItem).join(PracticeItem).filter_by(skipped=False)
    query = query.where(sets, col(PracticeItem.locked_at).is_not(None))
    return iter(db.execute(query.order_by(col(PracticeSet.id), col(PracticeItem.id))))


def forecasts_of(db: Session, player_id: int) -> Iterator[tuple[PracticeSet, PracticeItem]]:
    return locked_in(db, col(PracticeSet.player_id) == player_id)
