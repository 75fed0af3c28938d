"""Each player's own result, in private."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy.orm import Session

from bot.features.advice.views import advice
from bot.features.ranking.views import own_place
from bot.features.results import views
from bot.routing import Priority, RenderContext, Router, UnitOfWork
from bot.telegram import calls
from bot.telegram.html import lines, paragraphs
from bot.text.phrases import correction_notice, in_group
from storage import lifecycle
from storage.game import seasons
from storage.scores import player_record, question_scores, standings
from storage.scores.leaderboards import Leaderboard
from storage.tables import POINT, Forecast, Group, Question, State, private_chat

router = Router()

_PER_MESSAGE = 6


def outcome_of(db: Session, question: Question, player_id: int) -> views.Outcome | None:
    entry = question_scores.of(db, question, player_id)
    if entry is None or entry.points is None:
        return None
    points = entry.points / POINT
    ahead, field = question_scores.ahead_of(db, question, points)
    breaks = db.get_one(Forecast, entry.forecast_id).breaks if entry.forecast_id else None
    return views.Outcome(breaks, points, ahead + 1 if entry.ranked else None, field)


@router.render_on_send("own_result", Priority.BULK)
def _own_result(ctx: RenderContext, merged: list[Any]) -> calls.Call | None:
    db, player_id = ctx.db, ctx.chat.id
    mended = dict(merged)
    resolved = [each for each in lifecycle.by_id(db, mended) if each.state == State.RESOLVED]
    if not resolved:
        return None
    shown, rest = resolved[:_PER_MESSAGE], resolved[_PER_MESSAGE:]
    group = db.get_one(Group, shown[0].group_id)
    season = seasons.of(db, shown[-1])
    board = Leaderboard.of_season(season)
    place = standings.place_of(db, board, player_id)
    parts = (
        lines(
            correction_notice("Rescored" if mended[each.id] else None),
            views.personal(each, group.notation(each), outcome_of(db, each, player_id)),
        )
        for each in shown
    )
    text = paragraphs(
        *parts,
        f"🏆 {season.title}: {own_place(place, standings.size_of(db, board))}." if place else None,
        advice(player_record.advice_for(db, group.id, player_id)),
    )
    call = calls.message(lines(in_group(group), text))
    call.mentions = [question.id for question in shown]
    call.then = [
        _own_result.message(private_chat(player_id), [q.id, mended[q.id]], merge=group.id)
        for q in rest
    ]
    return call


def send_results(
    work: UnitOfWork, question: Question, player_ids: Iterable[int], *, mended: bool = False
) -> None:
    args = [question.id, mended]
    work.outgoing += (
        _own_result.message(private_chat(each), args, merge=question.group_id)
        for each in player_ids
    )
