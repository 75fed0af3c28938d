"""A practice set's life. Its questions are drawn one at a time, as the player reaches them."""

from dataclasses import asdict
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Select, select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.question import Breaks, ScoringSpec
from questions.scoring import DEFAULT_RULE, Rule
from storage.game import bank_usage
from storage.tables import Member, MetInPractice, PracticeItem, PracticeSet, Question

MAX_SIZE = 9


class PracticeForecast(NamedTuple):
    """A row of a player's own data. It has no answer until they have been told it."""

    question: str
    spec: ScoringSpec
    breaks: Breaks
    answer: float | None
    rule: Rule


def running(db: Session, player_id: int) -> PracticeSet | None:
    return db.scalar(select(PracticeSet).filter_by(player_id=player_id, finished=False))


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


def current_item(db: Session, run: PracticeSet) -> PracticeItem | None:
    """The question to answer now, drawn if need be; None when the set or the bank is used up."""
    asked = items(db, run)
    if asked and asked[-1].locked_at is None:
        if not is_in_play(db, asked[-1]):
            return asked[-1]
        asked.pop().skipped = True
    if len(asked) >= run.size:
        return None
    drawn = bank_usage.draw_for_player(db, run.player_id, run.topic, {item.topic for item in asked})
    if drawn is None:
        return None
    draft = drawn.draft
    assert draft.answer is not None
    item = PracticeItem(
        set_id=run.id,
        player_id=run.player_id,
        number=len(asked) + 1,
        bank_id=drawn.id,
        topic=drawn.topic,
        text=draft.text,
        unit=draft.unit,
        source=draft.source,
        answer=draft.answer,
        **asdict(draft.spec),
    )
    db.add(item)
    db.flush()
    return item


def is_in_play(db: Session, item: PracticeItem) -> bool:
    """Whether one of the player's groups is waiting for this question's answer."""
    return item.bank_id in bank_usage.unresolved_for(db, item.player_id)


def practised_by(question: Question) -> Select[int]:
    """The members who answered a question in practice before it closed, and so are unranked."""
    practised = select(col(PracticeItem.player_id)).filter_by(bank_id=question.bank_id)
    practised = practised.where(col(PracticeItem.locked_at) <= question.closes_at)
    met = select(col(MetInPractice.member_id)).filter_by(bank_id=question.bank_id)
    met = met.where(col(MetInPractice.at) <= question.closes_at)
    query = select(col(Member.id)).filter_by(group_id=question.group_id)
    return query.where(col(Member.player_id).in_(practised) | col(Member.id).in_(met))


def has_practised(db: Session, question: Question, player_id: int) -> bool:
    if question.bank_id is None:
        return False
    return db.scalar(practised_by(question).filter_by(player_id=player_id)) is not None


def revise(item: PracticeItem, breaks: Breaks, best_guess: float | None = None) -> None:
    item.breaks, item.best_guess, item.revision = list(breaks), best_guess, item.revision + 1


def lock(run: PracticeSet, item: PracticeItem, now: datetime) -> None:
    item.locked_at, item.revealed = now, not run.answers_at_end


def finish(db: Session, run: PracticeSet) -> list[PracticeItem]:
    """End the set, and return what was locked in. An answer now in play stays unrevealed."""
    run.finished = True
    in_play = bank_usage.unresolved_for(db, run.player_id)
    locked = [item for item in items(db, run) if item.locked_at]
    for item in locked:
        item.revealed = item.revealed or item.bank_id not in in_play
    return locked


def forecasts_of(db: Session, player_id: int) -> list[PracticeForecast]:
    """Every forecast that the player has locked in, oldest first."""
    query = select(PracticeItem, col(PracticeSet.rule)).join(PracticeSet)
    query = query.where(col(PracticeItem.player_id) == player_id).order_by(col(PracticeItem.id))
    return [
        PracticeForecast(
            i.text, i.spec, tuple(i.breaks), i.answer if i.revealed else None, Rule(rule)
        )
        for i, rule in db.execute(query)
        if i.breaks and i.locked_at
    ]
