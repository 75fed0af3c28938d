"""A live quiz: a season of its own, beside the group's, with the players who have joined it."""

from datetime import datetime

from sqlalchemy import ColumnElement, Select, delete, func, select, update
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.parsing.commands.quiz import QuizPlan
from questions.refusal import Refusal
from storage.game import seasons
from storage.groups import members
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
    StepOut,
)

# At 30 messages a second, a round reaches the last of them 7 seconds after the first.
MAX_PLAYERS = 200

# Deadlines, by season id. ADVANCE asks the next round, or ends the quiz.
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


def is_last_round(db: Session, quiz: Quiz) -> bool:
    latest = latest_round(db, quiz)
    return bool(latest and latest.quiz_round == season_of(db, quiz).quiz_rounds)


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


def add_round(db: Session, quiz: Quiz, question: Question) -> None:
    latest = latest_round(db, quiz)
    question.quiz_round = 1 + ((latest.quiz_round or 0) if latest else 0)
    question.topic_id, quiz.question_id = quiz.topic_id, question.id


def check_running(quiz: Quiz, *, paused: bool = False) -> None:
    """Refuse unless it has started, and is paused or not as given."""
    if not quiz.question_id:
        raise Refusal("The quiz has not started yet. Tap Start, or send /quiz start")
    if quiz.paused and not paused:
        raise Refusal("The quiz is paused already. /quiz resume carries on.")
    if paused and not quiz.paused:
        raise Refusal("The quiz is not paused.")


def pause(db: Session, quiz: Quiz) -> None:
    """An open round runs to its close, so that nobody gains time to look the answer up."""
    check_running(quiz)
    if is_last_round(db, quiz):
        raise Refusal("This is the last round, so there is nothing to pause.")
    quiz.paused = True


def resume(quiz: Quiz) -> None:
    check_running(quiz, paused=True)
    quiz.paused, quiz.idle_rounds = False, 0


def finish(db: Session, quiz: Quiz, now: datetime) -> None:
    """A quiz that never started has its season deleted too."""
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
    """Returns False if they had joined already."""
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
    return db.scalar(select(func.count()).where(col(QuizPlayer.season_id) == quiz.season_id)) or 0


def player_names(db: Session, quiz: Quiz) -> list[str]:
    query = _joined(db, quiz).with_only_columns(SHOWN_NAME, maintain_column_froms=True)
    return sorted(db.scalars(query))


def readers(db: Session, quiz: Quiz) -> list[int]:
    """The ids of the players who have joined and whom the bot can write to."""
    return list(db.scalars(_joined(db, quiz).where(col(Player.reachable))))


def served(db: Session, question: Question) -> set[int]:
    """The ids of the players who learn this question's result from its quiz."""
    quiz = playing(db, question)
    return set(readers(db, quiz)) if quiz else set()


def awaited(db: Session, quiz: Quiz, question: Question) -> set[int]:
    """Who has yet to answer: of those who joined, and those who answered the round before."""
    expected = set(db.scalars(_joined(db, quiz)))
    if before := round_before(db, question):
        expected.update(db.scalars(_eligible(db, quiz).where(_has_answered(before))))
    stepped_out = select(col(StepOut.member_id)).filter_by(question_id=question.id, confirmed=True)
    knows_it = col(Member.id).in_(stepped_out) | (col(Member.id) == question.stored_by)
    done = _has_answered(question) | knows_it
    return expected.difference(db.scalars(_eligible(db, quiz).where(done)))


def set_awaits_round(db: Session, season_id: int, player_ids: list[int], awaits: bool) -> None:
    rows = update(QuizPlayer).filter_by(season_id=season_id)
    db.execute(rows.where(col(QuizPlayer.player_id).in_(player_ids)).values(awaits_round=awaits))


def not_reached(db: Session, quiz: Quiz) -> set[int]:
    """The readers to whom the latest round has not been delivered."""
    query = _joined(db, quiz).where(col(QuizPlayer.awaits_round), col(Player.reachable))
    return set(db.scalars(query))


def _eligible(db: Session, quiz: Quiz) -> Select[int]:
    return members.who_may_play(season_of(db, quiz).group_id)


def _joined(db: Session, quiz: Quiz) -> Select[int]:
    query = _eligible(db, quiz).join(QuizPlayer, col(QuizPlayer.player_id) == Player.id)
    return query.filter_by(season_id=quiz.season_id)


def _has_answered(question: Question) -> ColumnElement[bool]:
    return col(Member.id).in_(select(col(Forecast.member_id)).filter_by(question_id=question.id))
