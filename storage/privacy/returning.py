"""Keeping a player from gaining anything by deleting themselves and coming back.

A deleted player's `Member` row keeps a salted hash of their id while fair play needs it. If they
come back in that time, the row is theirs again. After it, nothing leads from the row to a person.
"""

import hmac
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, delete, func, select, update
from sqlalchemy.orm import Session
from sqlmodel import col

from storage.game import teams
from storage.messaging import deadlines
from storage.tables import MetInPractice, PracticeItem, QuestionScore, Queued, QueueStatus
from storage.tables.game import EventOrder, Forecast, Question, Season, State, StepOut
from storage.tables.groups import Group, Member, Status, TeamMove

REVIEW = "review_restrictions"
_GROUPS_WITH_ANY = "groups with digests"
# Unlike "is not null", a range is looked up in the index.
_HAS_DIGEST = col(Member.digest) > ""


def unlink(db: Session, group: Group, member: Member, now: datetime) -> None:
    """Detach a member from their player. Call it before the player's practice is deleted."""
    assert member.player_id is not None
    practised = select(col(PracticeItem.bank_id), func.min(col(PracticeItem.locked_at)))
    practised = practised.filter_by(player_id=member.player_id).group_by(col(PracticeItem.bank_id))
    for bank_id, at in db.execute(practised).all():
        if at and not db.get(MetInPractice, (member.id, bank_id)):
            db.add(MetInPractice(member_id=member.id, bank_id=bank_id, at=at))
    member.digest, member.deleted_at = _digest(group, member.player_id), now
    member.player_id, member.checked_at = None, None
    member.status, member.named_organiser = Status.LEFT, False
    member.alias, member.shows_name = None, False
    db.info.pop(_GROUPS_WITH_ANY, None)
    _review(db, group, member, now)


def relink(db: Session, group: Group, player_id: int) -> Member | None:
    """Reattach a deleted player who has come back. Groups with no hashes share one query."""
    if _GROUPS_WITH_ANY not in db.info:
        db.info[_GROUPS_WITH_ANY] = set(db.scalars(select(col(Member.group_id)).where(_HAS_DIGEST)))
    if group.id not in db.info[_GROUPS_WITH_ANY]:
        return None
    member = db.scalar(select(Member).filter_by(digest=_digest(group, player_id)))
    if member:
        member.player_id, member.status = player_id, Status.MEMBER
        member.digest = member.deleted_at = None
        theirs = update(Queued).filter_by(group_id=group.id, member_id=member.id)
        db.execute(theirs.values(asked_by=player_id))
    return member


def is_away(db: Session, group: Group, player_id: int) -> bool:
    """Whether this person has deleted themselves, and has play here that a return would name."""
    query = select(col(Member.id)).filter_by(digest=_digest(group, player_id))
    return db.scalar(query) is not None


def review(db: Session, group: Group, now: datetime) -> None:
    """Drop the hashes that are no longer needed."""
    for member in db.scalars(select(Member).filter_by(group_id=group.id).where(_HAS_DIGEST)).all():
        _review(db, group, member, now)


def _review(db: Session, group: Group, member: Member, now: datetime) -> None:
    if _has_play_pending(db, group, member):
        if not deadlines.is_set(db, REVIEW, group.id):
            deadlines.schedule(db, REVIEW, group.id, group.id, now + timedelta(hours=1))
        return
    asked = select(col(Question.bank_id)).filter_by(group_id=group.id)
    asked = asked.where(col(Question.bank_id).is_not(None))
    met = delete(MetInPractice).filter_by(member_id=member.id)
    db.execute(met.where(col(MetInPractice.bank_id).not_in(asked)))
    if member.excluded:
        return
    member.digest = member.deleted_at = None
    if (last := teams.last_move(db, member)) and last.team_id:
        after = max(EventOrder(now), EventOrder(last.sent_at, last.update_id + 1))
        db.add(TeamMove(group_id=group.id, member_id=member.id, **after._asdict()))


def _has_play_pending(db: Session, group: Group, member: Member) -> bool:
    """Whether, back as a new player, they could forecast twice, be ranked unfairly or shed points.

    Here a quiz is a contest, and a question is open until its second round has closed.
    """
    contests = select(col(Season.id)).filter_by(group_id=group.id, finished_at=None)
    contests = contests.where(col(Season.ends_at).is_not(None) | (col(Season.quiz_rounds) > 0))
    questions = select(col(Question.id)).filter_by(group_id=group.id)
    opened = questions.filter_by(state=State.OPEN).correlate(None)
    still_open = questions.where(
        col(Question.id).in_(opened) | col(Question.second_round_id).in_(opened)
    )
    waiting = select(Queued).filter_by(group_id=group.id)
    waiting = waiting.where(col(Queued.status) != QueueStatus.POSTED)
    met = select(col(MetInPractice.bank_id)).filter_by(member_id=member.id)
    in_contest = questions.where(col(Question.season_id).in_(contests))
    # A score can be without its forecast, and a forecast without its score.
    played = select(col(Forecast.question_id)).filter_by(member_id=member.id)
    scored = select(col(QuestionScore.question_id)).filter_by(member_id=member.id)
    scored = scored.where(col(QuestionScore.question_id).in_(in_contest.correlate(None)))
    knew = select(col(StepOut.question_id)).filter_by(member_id=member.id, confirmed=True)
    reasons: list[ColumnElement[bool]] = [
        still_open.where(col(Question.id).in_(played.union(knew))).exists(),
        still_open.filter_by(stored_by=member.id).exists(),
        still_open.where(col(Question.bank_id).in_(met)).exists(),
        waiting.filter_by(member_id=member.id).exists(),
        waiting.where(col(Queued.bank_id).in_(met)).exists(),
        in_contest.where(col(Question.id).in_(played.union(scored))).exists(),
    ]
    contest = contests.where(col(Season.started_at) <= member.deleted_at).exists()
    reasons.append(contest & met.exists())
    if (last := teams.last_move(db, member)) and last.assigned:
        reasons += [contest, still_open.where(col(Question.asked_at) <= member.deleted_at).exists()]
    return any(db.execute(select(*reasons)).one())


def _digest(group: Group, player_id: int) -> str:
    return hmac.new(group.salt.encode(), str(player_id).encode(), "sha256").hexdigest()
