"""Each player's own result: sent in private, or shown by the button under the group's post."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy.orm import Session

from bot.features.advice.views import hedging, hedging_chances
from bot.features.ranking.commands import own_standing
from bot.features.results import views
from bot.routing import Context, Priority, RenderContext, Router, UnitOfWork
from bot.telegram import calls
from bot.telegram.html import html, lines, paragraphs
from bot.text.phrases import in_group
from bot.text.shared_buttons import MY_RECORD, MY_RESULT, PREDICTION
from questions.i18n import Text, _
from questions.kinds import kind_of
from questions.refusal import Refusal
from questions.scoring.chance_advice import advise
from storage import lifecycle
from storage.game import quizzes, seasons
from storage.messaging import deadlines
from storage.scores import chance_record, player_record, question_scores
from storage.tables import POINT, Forecast, Group, Question, State, private_chat

router = Router()

_PER_MESSAGE = 6
_QUEUED_AT_ONCE = 1000
_PAGE, _PAGE_TAKES = 250, timedelta(seconds=7)
_QUEUE_RESULTS = "queue_results"


class _OwnResult(NamedTuple):
    question_id: int
    rescored: bool


def outcome_of(db: Session, question: Question, player_id: int) -> views.Outcome | None:
    score = question_scores.of(db, question, player_id)
    if score is None or score.points is None:
        return None
    points = score.points / POINT
    ahead, players = question_scores.ahead_of(db, question, points)
    breaks = db.get_one(Forecast, score.forecast_id).breaks if score.forecast_id else None
    is_ranked = score.ranked and not question.first_round_id
    return views.Outcome(breaks, points, ahead + 1 if is_ranked else None, players)


def _hedging(db: Session, question: Question, player_id: int) -> Text:
    """The advice from the record that this question counts towards."""
    if not kind_of(question.spec).has_range:
        return hedging_chances(advise(chance_record.in_group(db, question.group_id, player_id)))
    return hedging(player_record.advice_for(db, question.group_id, player_id))


@router.button(MY_RESULT, can_wait=True)
def my_result(ctx: Context, question_id: int) -> None:
    question = ctx.question(question_id)
    if question.state == State.VOIDED:
        raise Refusal("#{number} is void.", number=question.number)
    if question.state != State.RESOLVED:
        raise Refusal("#{number} is still waiting for its answer.", number=question.number)
    outcome = outcome_of(ctx.db, question, ctx.player.id)
    ctx.alert(views.personal_alert(question, outcome, _hedging(ctx.db, question, ctx.player.id)))


@router.render_on_send("own_result", Priority.BULK)
def _own_result(ctx: RenderContext, merged: list[_OwnResult]) -> calls.Call | None:
    db, player_id = ctx.db, ctx.chat.id
    latest = {each.question_id: each for each in merged}
    resolved = [each for each in lifecycle.by_id(db, latest) if each.state == State.RESOLVED]
    if not resolved:
        return None
    shown, rest = resolved[:_PER_MESSAGE], resolved[_PER_MESSAGE:]
    group = db.get_one(Group, shown[0].group_id)
    parts = (
        lines(
            html("✏️ <b>Rescored</b>") if latest[each.id].rescored else None,
            views.personal(
                each, group.notation(each), outcome_of(db, each, player_id), group.is_solo
            ),
        )
        for each in shown
    )
    standing = None if group.is_solo else own_standing(db, seasons.of(db, shown[-1]), player_id)
    one_for_each_record = {kind_of(each.spec).has_range: each for each in shown}.values()
    advice = (html("💬 {advice}", advice=_hedging(db, q, player_id)) for q in one_for_each_record)
    text = paragraphs(*parts, standing, lines(*advice))
    record = MY_RECORD.button(_("My record: L, M and N"), group.id)
    change = [PREDICTION.button(_("Correct or void"), shown[-1].id)] if group.is_solo else []
    call = calls.message(lines(in_group(group), text), [[record], change])
    call.mentions = [question.id for question in shown]
    call.then = [_own_result.message(ctx.chat, latest[each.id], merge=group.id) for each in rest]
    return call


def send_to_all(work: UnitOfWork, questions: Sequence[Question], *, rescored: bool = False) -> None:
    """Queue each player's result; for a large crowd, by pages, as fast as Telegram takes them."""
    small = [each for each in questions if 0 < each.score_count <= _QUEUED_AT_ONCE]
    listeners = question_scores.listeners_of_each(work.db, small)
    for question in questions:
        if question.id in listeners:
            _send(work, question, listeners[question.id], rescored)
        elif question.score_count:
            question.results_queued_to, question.results_rescored = None, rescored
            deadlines.schedule(work.db, _QUEUE_RESULTS, question.id, question.group_id, work.now)


@router.deadline(_QUEUE_RESULTS)
def _queue_results(work: UnitOfWork, group: Group, question_ids: list[int]) -> None:
    db = work.db
    for question in lifecycle.by_id(db, question_ids):
        after = question.results_queued_to
        page = question_scores.forecasters(db, question, after, _PAGE)
        if page and question.state == State.RESOLVED:
            listeners = question_scores.listeners(db, question, page)
            _send(work, question, listeners, question.results_rescored)
            question.results_queued_to = page[-1]
            deadlines.schedule(db, _QUEUE_RESULTS, question.id, group.id, work.now + _PAGE_TAKES)


@contextmanager
def telling_affected(work: UnitOfWork, question: Question, *, everyone: bool) -> Iterator[None]:
    """Rescore in this block. `everyone` spares a large crowd a comparison of every score."""
    db, compares = work.db, not everyone or question.score_count <= _QUEUED_AT_ONCE
    before = question_scores.outcomes(db, question) if compares else {}
    yield
    if question.state != State.RESOLVED or question.first_round_id:
        return
    if not compares:
        send_to_all(work, [question], rescored=True)
        return
    after = question_scores.outcomes(db, question)
    listeners = question_scores.listeners(db, question)
    affected = [each for each in listeners if before.get(each) != after.get(each)]
    _send(work, question, affected, rescored=True)


def _send(work: UnitOfWork, question: Question, player_ids: Iterable[int], rescored: bool) -> None:
    args = _OwnResult(question.id, rescored)
    told_by_quiz = () if rescored else quizzes.served(work.db, question)
    for player_id in player_ids:
        if player_id not in told_by_quiz:
            work.send(_own_result.message(private_chat(player_id), args, merge=question.group_id))
