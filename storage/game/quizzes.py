"""A live quiz: a season of its own, beside the group's, with the players who have joined it."""

from datetime import datetime

from sqlalchemy import Select, delete, func, select, update
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.parsing.commands.quiz import QuizPlan
from questions.refusal import Refusal
from storage.game import seasons
from storage.groups.names import SHOWN_NAME
from storage.messaging import deadlines
from storage.tables import (
    Forecast,
    Group,
    Member,
    Player,
    Question,
    Quiz,
    QuizPlayer,
    Season,
    State,
    Status,
    StepOut,
)

# At 30 messages a second, a round reaches the last of them 7 seconds after the first.
MAX_PLAYERS = 200

# Both deadlines carry the season's id. The first asks the next round, or ends the quiz.
ADVANCE, LAST_CALL = "quiz_advance", "quiz_last_call"


def running(db: Session, group: Group) -> Quiz | None:
    return db.scalar(select(Quiz).join(Season).filter_by(group_id=group.id).limit(1))


def season_of(db: Session, quiz: Quiz) -> Season:
    return db.get_one(Season, quiz.season_id)


def latest_round(db: Session, quiz: Quiz) -> Question | None:
    return db.get_one(Question, quiz.question_id) if quiz.question_id else None


def open_round(db: Session, quiz: Quiz) -> Question | None:
    question = latest_round(db, quiz)
    return question if question and question.state == State.OPEN else None


def playing(db: Session, question: Question) -> Quiz | None:
    """The quiz whose latest round this is."""
    quiz = db.get(Quiz, question.season_id) if question.quiz_round else None
    return quiz if quiz and quiz.question_id == question.id else None


def round_before(db: Session, question: Question) -> Question | None:
    earlier = select(Question).filter_by(season_id=question.season_id)
    earlier = earlier.where(col(Question.id) < question.id)
    return db.scalar(earlier.order_by(col(Question.id).desc()).limit(1))


def create(db: Session, group: Group, plan: QuizPlan, topic_id: int | None, now: datetime) -> Quiz:
    season = seasons.start_quiz(db, group, plan.rounds, now)
    quiz = Quiz(
        season_id=season.id, topic_id=topic_id, round_length=plan.length, source=plan.source
    )
    db.add(quiz)
    return quiz


def finish(db: Session, quiz: Quiz, now: datetime) -> None:
    """One that never left its lobby leaves no season behind."""
    season = season_of(db, quiz)
    season.finished_at = now
    for kind in (ADVANCE, LAST_CALL):
        deadlines.cancel(db, kind, season.id)
    db.execute(delete(QuizPlayer).filter_by(season_id=season.id))
    db.delete(quiz)
    db.flush()
    if not quiz.question_id:
        db.delete(season)


def join(db: Session, quiz: Quiz, player_id: int) -> bool:
    """Say whether they are new to it."""
    if db.get(QuizPlayer, (quiz.season_id, player_id)):
        return False
    if player_count(db, quiz) >= MAX_PLAYERS:
        raise Refusal(
            "This quiz is full, with {limit} players. You can still answer by each round's card.",
            limit=MAX_PLAYERS,
        )
    db.add(QuizPlayer(season_id=quiz.season_id, player_id=player_id))
    return True


def leave(db: Session, quiz: Quiz, player_id: int) -> None:
    db.execute(delete(QuizPlayer).filter_by(season_id=quiz.season_id, player_id=player_id))


def player_count(db: Session, quiz: Quiz) -> int:
    count = select(func.count()).select_from(QuizPlayer)
    return db.scalar(count.filter_by(season_id=quiz.season_id)) or 0


def players(db: Session, quiz: Quiz) -> list[Player]:
    """Those who have joined and may still play, by name."""
    return list(db.scalars(_joined(db, quiz).order_by(col(Player.name), col(Player.id))))


def player_names(db: Session, quiz: Quiz) -> list[str]:
    return list(
        db.scalars(_joined(db, quiz).with_only_columns(SHOWN_NAME, maintain_column_froms=True))
    )


def readers(db: Session, quiz: Quiz) -> list[int]:
    """The ids of those of them whom the bot can write to."""
    return [player.id for player in players(db, quiz) if player.reachable]


def served(db: Session, question: Question) -> set[int]:
    """The ids of the players who learn this question's result from its quiz."""
    quiz = playing(db, question)
    return set(readers(db, quiz)) if quiz else set()


def awaited(db: Session, quiz: Quiz, question: Question) -> set[int]:
    """Who has yet to answer: of those who joined, and those who answered the round before."""
    expected = {player.id for player in players(db, quiz)}
    if before := round_before(db, question):
        expected |= _answered(db, before)
    out = select(col(Member.player_id)).join(StepOut)
    out = out.filter_by(question_id=question.id, confirmed=True)
    return expected - _answered(db, question) - set(db.scalars(out))


def set_awaits_round(db: Session, season_id: int, player_ids: list[int], awaits: bool) -> None:
    rows = update(QuizPlayer).filter_by(season_id=season_id)
    db.execute(rows.where(col(QuizPlayer.player_id).in_(player_ids)).values(awaits_round=awaits))


def not_reached(db: Session, quiz: Quiz) -> set[int]:
    query = _joined(db, quiz).where(col(QuizPlayer.awaits_round), col(Player.reachable))
    return {player.id for player in db.scalars(query)}


def _joined(db: Session, quiz: Quiz) -> Select[Player]:
    query = select(Player).join(QuizPlayer).filter_by(season_id=quiz.season_id)
    query = query.join(Member, col(Member.player_id) == Player.id)
    query = query.filter_by(group_id=season_of(db, quiz).group_id, excluded=False)
    return query.where(col(Member.status) != Status.LEFT)


def _answered(db: Session, question: Question) -> set[int]:
    query = select(col(Member.player_id)).join(Forecast).filter_by(question_id=question.id)
    return {player_id for player_id in db.scalars(query) if player_id}
