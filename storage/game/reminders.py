"""Who is owed a reminder of which open questions."""

from collections.abc import Collection, Sequence

from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session
from sqlmodel import col

from storage.engine.dialects import load
from storage.game import forecasts
from storage.groups import members
from storage.groups.names import NAME_KEY, SHOWN_NAME, told_apart
from storage.tables import DraftForecast, Member, Player, TargetKind
from storage.tables.game import Forecast, Question, Reminder, State, StepOut


def opted_in(db: Session, group_id: int, only: int | None = None) -> list[int]:
    """The group's players who want reminders and may have them."""
    return list(db.scalars(_reachable(group_id, only).where(col(Player.reminded))))


def _reachable(group_id: int, only: int | None) -> Select[int]:
    query = members.who_may_play(group_id).where(col(Player.reachable), ~col(Player.silenced))
    return query if only is None else query.where(col(Player.id) == only)


def may_revise(db: Session, question: Question) -> set[int]:
    """The players who have forecast it, may still play, and may be written to."""
    query = _reachable(question.group_id, None).join(Forecast, col(Forecast.member_id) == Member.id)
    return set(db.scalars(query.filter_by(question_id=question.id)))


def unfinished(
    db: Session, group_id: int, questions: Sequence[Question], only: int | None = None
) -> dict[tuple[int, int], bool]:
    """Pairs of question and reachable player with unsaved numbers; True if they are a revision."""
    by_id = {question.id: question for question in questions}
    query = select(DraftForecast).where(
        col(DraftForecast.target_kind) == int(TargetKind.QUESTION),
        col(DraftForecast.target_id).in_(by_id),
        col(DraftForecast.player_id).in_(_reachable(group_id, only)),
    )
    pairs = {}
    for draft in db.scalars(query).all():
        saved = forecasts.current_forecast(db, by_id[draft.target_id], draft.player_id)
        revision, before = (saved.id, saved.breaks) if saved else (0, None)
        begun = any(number is not None for number in draft.numbers)
        awaits_margin = saved is None and draft.best_guess is not None
        is_changed = begun and tuple(draft.numbers) != before
        if draft.revision == revision and (awaits_margin or is_changed):
            pairs[draft.target_id, draft.player_id] = saved is not None
    return pairs


def answered(
    db: Session, questions: Sequence[Question], only: int | None = None
) -> set[tuple[int, int | None]]:
    """Pairs of question and player where the player has answered, or knows the answer."""
    ids = [question.id for question in questions]
    pairs: set[tuple[int, int | None]] = set()
    for query in (
        select(col(Question.id), col(Question.stored_by)),
        select(col(Question.second_round_id), col(Question.stored_by)).where(
            col(Question.id).in_([q.first_round_id for q in questions if q.first_round_id])
        ),
        select(col(Forecast.question_id), col(Forecast.member_id)),
        select(col(StepOut.question_id), col(StepOut.member_id)).filter_by(confirmed=True),
    ):
        question_id, member_id = query.selected_columns
        people = query.with_only_columns(question_id, col(Member.player_id))
        people = people.where(col(Member.id) == member_id, question_id.in_(ids))
        pairs.update(
            db.execute(people if only is None else people.where(col(Member.player_id) == only))
        )
    return pairs


def is_owed(db: Session, question_id: int) -> bool:
    """Whether anyone would be reminded of the question now."""
    question = db.get_one(Question, question_id)
    wanted = {(question_id, player_id) for player_id in opted_in(db, question.group_id)}
    owed = wanted - answered(db, [question]) or unfinished(db, question.group_id, [question])
    return question.state == State.OPEN and bool(owed)


def yet_to_answer(db: Session, question: Question) -> list[str]:
    """The names of the members who could still be ranked on an open question."""
    done = {player_id for _id, player_id in answered(db, [question])}
    everyone = members.who_may_play(question.group_id)
    players = db.execute(everyone.with_only_columns(col(Player.id), NAME_KEY, SHOWN_NAME))
    names = told_apart([(key, name) for player_id, key, name in players if player_id not in done])
    return sorted(filter(None, names), key=str.casefold)


def claim(
    db: Session,
    questions: Sequence[Question],
    player_ids: Collection[int],
    drafts: Collection[tuple[int, int]],
) -> dict[int, list[int]]:
    """Record the reminders that are owed and not yet sent. Returns question ids by player."""
    ids = [question.id for question in questions]
    sent = select(col(Reminder.question_id), col(Reminder.player_id))
    wanted = {(each, player) for player in player_ids for each in ids} - answered(db, questions)
    done = set(db.execute(sent.where(col(Reminder.question_id).in_(ids))))
    pairs = sorted(pair for pair in wanted.union(drafts) if pair not in done)
    load(db, Reminder, ("question_id", "player_id"), pairs)
    owed: dict[int, list[int]] = {}
    for question_id, player_id in pairs:
        owed.setdefault(player_id, []).append(question_id)
    return owed


def forget_closed(db: Session, group_id: int) -> None:
    question = select(col(Question.id)).filter_by(id=Reminder.question_id, group_id=group_id)
    db.execute(delete(Reminder).where(question.where(col(Question.state) != State.OPEN).exists()))
