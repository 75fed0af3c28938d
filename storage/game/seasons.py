"""Seasons and contests. A question belongs to the one in play when it is asked."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Select, exists, func, select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.i18n import Text, _
from questions.refusal import Refusal
from questions.scoring import Rule
from storage.messaging import deadlines
from storage.tables import Group, Question, Season, State


def _newest_first(group: Group, *, quizzes: bool = False) -> Select[Season]:
    number = col(Season.number)
    query = select(Season).filter_by(group_id=group.id)
    query = query.order_by(number < 0, func.abs(number).desc())
    return query if quizzes else query.filter_by(quiz_rounds=None)


def every(db: Session, group: Group, *, quizzes: bool = False) -> list[Season]:
    """Newest first, with any quizzes after the rest."""
    return list(db.scalars(_newest_first(group, quizzes=quizzes)))


def latest(db: Session, group: Group) -> Season | None:
    return db.scalar(_newest_first(group).limit(1))


def numbered(db: Session, group: Group, number: int) -> Season | None:
    return db.scalar(select(Season).filter_by(group_id=group.id, number=number))


def of(db: Session, question: Question) -> Season:
    return db.get_one(Season, question.season_id)


def of_each(db: Session, asked: Sequence[Question]) -> dict[int, Season]:
    """By question id."""
    query = select(Season).where(col(Season.id).in_({each.season_id for each in asked}))
    found = {season.id: season for season in db.scalars(query)} if asked else {}
    return {each.id: found[each.season_id] for each in asked}


def running_contest(db: Session, group: Group, now: datetime) -> Season | None:
    season = latest(db, group)
    return season if season and season.is_running_contest(now) else None


def unfinished_contest(db: Session, group: Group) -> Season | None:
    """The contest whose end can still move: it has had no finals, and no season has followed it."""
    season = latest(db, group)
    return season if season and season.ends_at and not season.finished_at else None


def undecided(db: Session, group: Group) -> list[Season]:
    """The ordinary season in play, and every contest or quiz that has not had its finals."""
    newest = latest(db, group)
    return [
        season
        for season in every(db, group, quizzes=True)
        if not season.finished_at and (season is newest or season.ends_at or season.quiz_rounds)
    ]


def in_play(db: Session, group: Group, now: datetime) -> Season:
    """The season that a question asked now joins. After a contest, an ordinary one begins."""
    season = latest(db, group)
    if season and (season.ends_at is None or season.is_running_contest(now)):
        return season
    return _begin(db, group, Rule(group.rule), now)


def has_questions(db: Session, season: Season, *states: State) -> bool:
    asked = exists().where(col(Question.season_id) == season.id)
    return bool(db.scalar(select(asked.where(col(Question.state).in_(states or list(State))))))


def check_has_closed(db: Session, season: Season, try_earlier: Text) -> None:
    if not has_questions(db, season, State.CLOSED, State.RESOLVED):
        why = _(
            "{season} has no closed question yet, and forecasts are sealed until the close.",
            season=season.title,
        )
        raise Refusal(why, try_earlier if season.number > 1 else None)


def questions(db: Session, season: Season, *states: State) -> list[Question]:
    """In order, and without second rounds."""
    query = select(Question).filter_by(season_id=season.id, first_round_id=None)
    query = query.where(col(Question.state).in_(states))
    return list(db.scalars(query.order_by(col(Question.number))))


def first_question_id(db: Session, season: Season) -> int | None:
    return db.scalar(select(func.min(col(Question.id))).filter_by(season_id=season.id))


def change_rule(db: Session, group: Group, rule: Rule, now: datetime) -> Season:
    """Points are never rescaled, so once a season has a question a new rule needs a new season."""
    season = in_play(db, group, now)
    if season.ends_at is None:
        group.rule = rule
    if season.rule == rule or not has_questions(db, season):
        season.rule = rule
        return season
    if season.ends_at:
        raise Refusal("The rule of “{name}” is fixed, now that play has started.", name=season.name)
    return _begin(db, group, rule, now)


def start_contest(
    db: Session, group: Group, name: str, rule: Rule, ends_at: datetime, now: datetime
) -> Season:
    if ends_at <= now:
        raise Refusal("That contest's end has passed. Send /contest again.")
    if running := running_contest(db, group, now):
        raise Refusal(
            "“{name}” is still running. End it first with /contest end.", name=running.name
        )
    season = _begin(db, group, rule, now)
    season.name = name
    move_end(db, season, ends_at)
    return season


def start_quiz(db: Session, group: Group, rounds: int, now: datetime) -> Season:
    lowest = db.scalar(select(func.min(col(Season.number))).filter_by(group_id=group.id)) or 0
    season = _add(db, group, min(lowest, 0) - 1, Rule(group.rule), now)
    # Every quiz has this name, so that /ranking quiz finds the latest.
    season.name, season.quiz_rounds = "Quiz", rounds
    return season


def move_end(db: Session, contest: Season, ends_at: datetime) -> None:
    contest.ends_at = ends_at
    deadlines.schedule(db, deadlines.CONTEST_END, contest.id, contest.group_id, ends_at)


def finish_if_decided(db: Session, season: Season, now: datetime) -> bool:
    """Make a contest's standings final, once: when it has ended and no question is left."""
    if season.ends_at is None or now < season.ends_at or season.finished_at:
        return False
    if has_questions(db, season, State.OPEN, State.CLOSED):
        return False
    if deadlines.any_in_group(db, deadlines.RERANK, season.group_id):
        return False
    season.finished_at = now
    return True


def _begin(db: Session, group: Group, rule: Rule, now: datetime) -> Season:
    season = latest(db, group)
    if season and season.ends_at is None and not has_questions(db, season):
        season.rule, season.started_at = rule, now
        return season
    return _add(db, group, season.number + 1 if season else 1, rule, now)


def _add(db: Session, group: Group, number: int, rule: Rule, now: datetime) -> Season:
    season = Season(group_id=group.id, number=number, rule=rule, started_at=now)
    db.add(season)
    db.flush()
    return season
