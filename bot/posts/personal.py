"""Each player's own result, in private."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy.orm import Session

from bot import calls
from bot.html import lines, paragraphs
from bot.letters import Lane, Scene, composer
from bot.turn import Work
from bot.views import results
from bot.views.advice import advice
from bot.views.phrases import in_group, mend_notice
from bot.views.standings import own_place
from storage import entries, history, lifecycle, seasons, standings
from storage.boards import Board
from storage.tables.groups import Group
from storage.tables.play import Forecast, Question, State
from storage.tables.scores import POINT

_PER_MESSAGE = 6


def outcome_of(db: Session, question: Question, player_id: int) -> results.Outcome | None:
    entry = entries.of(db, question, player_id)
    if entry is None or entry.points is None:
        return None
    points = entry.points / POINT
    ahead, field = entries.ahead_of(db, question, points)
    breaks = db.get_one(Forecast, entry.forecast_id).breaks if entry.forecast_id else None
    return results.Outcome(breaks, points, ahead + 1 if entry.ranked else None, field)


@composer("own_result", Lane.BULK)
def _own_result(scene: Scene, merged: list[Any]) -> calls.Call | None:
    db, player_id = scene.db, scene.chat_id
    mended = dict(merged)
    resolved = [each for each in lifecycle.by_id(db, mended) if each.state == State.RESOLVED]
    if not resolved:
        return None
    shown, rest = resolved[:_PER_MESSAGE], resolved[_PER_MESSAGE:]
    group = db.get_one(Group, shown[0].group_id)
    season = seasons.of(db, shown[-1])
    board = Board.of_season(season)
    place = standings.place_of(db, board, player_id)
    parts = (
        lines(
            mend_notice("Rescored" if mended[each.id] else None),
            results.personal(each, group.notation(each.unit), outcome_of(db, each, player_id)),
        )
        for each in shown
    )
    text = paragraphs(
        *parts,
        f"🏆 {season.name}: {own_place(place, standings.extent(db, board))}." if place else None,
        advice(history.advice_for(db, group.id, player_id)),
    )
    call = calls.message(lines(in_group(group), text))
    call.mentions = [question.id for question in shown]
    call.then = [_own_result.letter(player_id, [q.id, mended[q.id]], merge=group.id) for q in rest]
    return call


def send_results(
    work: Work, question: Question, player_ids: Iterable[int], *, mended: bool = False
) -> None:
    args = [question.id, mended]
    work.letters += (_own_result.letter(each, args, merge=question.group_id) for each in player_ids)
