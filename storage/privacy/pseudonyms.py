"""A deleted player's part in one group's game, kept under a random id: their `alias`.

While it has more than points, an alias has a `Player` row, with no name and no membership.
"""

import secrets
from collections import defaultdict
from datetime import datetime

from sqlalchemy import ColumnElement, Select, delete, func, insert, select, update
from sqlalchemy.orm import Session
from sqlmodel import col

from storage import lifecycle
from storage.game import clues, teams
from storage.scores import rescore
from storage.scores.leaderboards import leaderboards_of
from storage.tables import Group, Player, QuestionScore, Queued, Standing, TeamMove
from storage.tables.columns import table
from storage.tables.game import EventOrder, Exclusion, Forecast, Question, Season, State, StepOut

_score, _standing, _forecast = table(QuestionScore), table(Standing), table(Forecast)
_step_out, _exclusion = table(StepOut), table(Exclusion)
_UNRESOLVED = col(Question.state).in_([State.OPEN, State.CLOSED])


def pseudonymise(db: Session, group: Group, player_id: int, order: EventOrder) -> int:
    """Move all of a player's part in the group to a new alias, and return it."""
    # Outside the range of Telegram's user ids, so that it can never collide with one.
    alias = -secrets.randbits(52) - 1
    db.add(Player(id=alias, name=""))
    _move_play(db, group, player_id, alias)
    _move_scores(db, _questions(group), player_id, alias)
    theirs = update(_standing).filter_by(group_id=group.id, player_id=player_id)
    db.execute(theirs.values(player_id=alias))
    db.execute(update(_forecast).filter_by(player_id=alias).values(chat_id=None, message_id=None))
    teams.move(db, group, alias, None, order, assigned=False)
    return alias


def drop_expired(db: Session, group: Group, alias: int, since: datetime) -> list[Question]:
    """Delete what fair play no longer needs. Return unresolved questions that lost a forecast."""
    closed = (col(Question.state) == State.CLOSED) | (col(Question.closes_at) <= since)
    awaiting_score = _questions(group, _in_contest(group), _UNRESOLVED, closed)
    answered = select(_forecast.c.question_id).filter_by(player_id=alias)
    lost = _questions(group, col(Question.id).in_(answered), ~col(Question.id).in_(awaiting_score))
    changed = _drop_forecasts(db, alias, lifecycle.by_id(db, db.scalars(lost).all()))

    live = _questions(group, _UNRESOLVED | _in_contest(group))
    binding = _step_out.c.confirmed & _step_out.c.question_id.in_(live)
    db.execute(delete(_step_out).filter_by(player_id=alias).where(~binding))
    sealed = update(Question).filter_by(group_id=group.id, stored_by=alias)
    db.execute(sealed.where(~col(Question.id).in_(live)).values(stored_by=None))
    return changed


def is_still_needed(db: Session, group: Group, alias: int, since: datetime) -> bool:
    """Whether its owner would gain by coming back as someone new. Call `drop_expired` first."""
    reasons = [
        select(Queued).filter_by(group_id=group.id, asked_by=alias).exists(),
        _questions(group, col(Question.stored_by) == alias).exists(),
        select(_step_out).filter_by(player_id=alias).exists(),
        select(_forecast).filter_by(player_id=alias).exists(),
        select(_score).where(_in_contest_as(group, alias)).exists(),
    ]
    _, *earlier = _moves(db, alias)
    if earlier and earlier[0].assigned:
        reasons += [
            _contests(group).where(col(Season.started_at) <= since).exists(),
            _questions(group, _UNRESOLVED, col(Question.asked_at) <= since).exists(),
        ]
    return any(db.execute(select(*reasons)).one())


def restore_to_player(db: Session, group: Group, alias: int, player_id: int) -> None:
    """Points from outside an undecided contest stay the alias's."""
    leaving, *earlier = _moves(db, alias)
    if earlier and (earlier[0].team_id is None or teams.by_id(db, earlier[0].team_id)):
        db.delete(leaving)
    _move_play(db, group, alias, player_id)
    _move_shares(db, group, alias, player_id)
    _move_scores(db, _questions(group, _in_contest(group)), alias, player_id)


def remove(db: Session, alias: int) -> None:
    """Deleting its row cascades to everything but its points."""
    db.execute(delete(Player).filter_by(id=alias))


def _contests(group: Group) -> Select[int]:
    """Those that have not had their finals."""
    unfinished = select(col(Season.id)).filter_by(group_id=group.id, finished_at=None)
    return unfinished.where(col(Season.ends_at).is_not(None)).correlate(None)


def _in_contest(group: Group) -> ColumnElement[bool]:
    return col(Question.season_id).in_(_contests(group))


def _in_contest_as(group: Group, alias: int) -> ColumnElement[bool]:
    in_contest = _score.c.question_id.in_(_questions(group, _in_contest(group)))
    return in_contest & (_score.c.player_id == alias)


def _questions(group: Group, *conditions: ColumnElement[bool]) -> Select[int]:
    return select(col(Question.id)).filter_by(group_id=group.id).where(*conditions).correlate(None)


def _moves(db: Session, alias: int) -> list[TeamMove]:
    """Newest first, which is the one that took the alias out of its team."""
    query = select(TeamMove).filter_by(player_id=alias).order_by(col(TeamMove.id).desc())
    return list(db.scalars(query))


def _move_play(db: Session, group: Group, old: int, new: int) -> None:
    db.flush()
    for rows, in_group in (
        (_forecast, _forecast.c.question_id.in_(_questions(group))),
        (_step_out, _step_out.c.question_id.in_(_questions(group))),
        (_exclusion, _exclusion.c.season_id.in_(_contests(group))),
    ):
        db.execute(update(rows).filter_by(player_id=old).where(in_group).values(player_id=new))
    for model, name in ((TeamMove, "player_id"), (Queued, "asked_by"), (Question, "stored_by")):
        db.execute(update(model).filter_by(group_id=group.id, **{name: old}).values({name: new}))


def _move_scores(db: Session, questions: Select[int], old: int, new: int) -> None:
    theirs = update(_score).filter_by(player_id=old).where(_score.c.question_id.in_(questions))
    db.execute(theirs.values(player_id=new))


def _move_shares(db: Session, group: Group, alias: int, player_id: int) -> None:
    """Move what undecided contests added to each leaderboard, so later corrections add up."""
    scored = select(Question, Season, _score.c.points).select_from(Question).join(Season)
    scored = scored.join(_score, _score.c.question_id == Question.id).where(
        _in_contest_as(group, alias), _score.c.ranked, col(Question.state) == State.RESOLVED
    )
    shares = defaultdict(list)
    for question, season, points in db.execute(scored):
        for leaderboard in leaderboards_of(question, season):
            shares[leaderboard.key].append(points)
    for key, earned in shares.items():
        place = {"group_id": group.id, "leaderboard": key}
        share = {"points": sum(earned), "answered": len(earned)}
        db.execute(insert(_standing).values(player_id=player_id, **place, **share))
        rest = {name: _standing.c[name] - amount for name, amount in share.items()}
        db.execute(update(_standing).filter_by(player_id=alias, **place).values(rest))
    db.execute(delete(_standing).filter_by(group_id=group.id, player_id=alias, answered=0))


def _drop_forecasts(db: Session, alias: int, questions: list[Question]) -> list[Question]:
    """Scores stay, so no rank, crowd, team score or clue's figure moves."""
    if not questions:
        return []
    ids = [question.id for question in questions]
    clues.keep_effects(db, questions)
    theirs = (_score.c.player_id == alias) & _score.c.question_id.in_(ids)
    ranked_on = select(_score.c.question_id).where(theirs, _score.c.ranked)
    alone_on = select(_score.c.question_id).where(_score.c.question_id.in_(ranked_on))
    alone_on = alone_on.where(_score.c.ranked).group_by(_score.c.question_id)
    # A crowd of one is that player's own forecast.
    crowds_of_one = col(Question.id).in_(alone_on.having(func.count() == 1))
    db.execute(update(Question).where(crowds_of_one).values(crowd=None))

    db.execute(delete(_score).where(theirs, _score.c.points.is_(None)))
    db.execute(update(_score).where(theirs).values(forecast_id=None))
    db.execute(delete(_forecast).filter_by(player_id=alias).where(_forecast.c.question_id.in_(ids)))
    changed = [question for question in questions if question.state != State.RESOLVED]
    for question in changed:
        if question.state != State.OPEN:
            rescore.recount(db, question)
    return changed
