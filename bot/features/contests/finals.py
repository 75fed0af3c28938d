"""A contest's finals, with the chart of the race."""

from typing import Any

from bot.features.contests import views
from bot.routing import Priority, RenderContext, Router, UnitOfWork
from bot.telegram import calls
from bot.telegram.html import lines
from bot.text.phrases import in_group, name
from bot.text.shared_buttons import RANKING
from questions.i18n import Language, _
from storage.game import seasons
from storage.groups import members
from storage.messaging import outbox
from storage.scores import standings
from storage.scores.best_calibrated import best_calibrated
from storage.scores.leaderboards import Leaderboard
from storage.scores.team_standings import on_board
from storage.tables import ChatRef, Group, Season

router = Router()

_PODIUM_ROWS = 12
_RUNNERS = 6
_FINALS, _RACE = "finals", "race"
_ANNOUNCE, _REDRAW, _LOOK_UP = "announce", "redraw", "look up"


class _Spot:
    """Where a part of the finals goes. Posts are kept by question, here the contest's first."""

    def __init__(
        self, ctx: RenderContext, role: str, season_id: int, topic_id: int | None, purpose: str
    ) -> None:
        self.contest = ctx.db.get_one(Season, season_id)
        self.topic_id = topic_id
        self._role, self._purpose = role, purpose
        self._anchor = seasons.first_question_id(ctx.db, self.contest)
        self.message_id = None
        if purpose == _REDRAW and self._anchor:
            self.message_id = outbox.message_showing(ctx.db, role, self._anchor, ctx.chat.id)
        self.is_gone = purpose == _REDRAW and self.message_id is None

    def remembering(self, call: calls.Call) -> calls.Call:
        if self._purpose == _ANNOUNCE and self._anchor:
            call.role, call.question_ids = self._role, [self._anchor]
        return call


@router.render_on_send("finals", Priority.REPLY)
def _finals(ctx: RenderContext, merged: list[Any]) -> calls.Call | None:
    db, spot = ctx.db, _Spot(ctx, _FINALS, *merged[0])
    contest = spot.contest
    if spot.is_gone:
        return None
    board = Leaderboard.of_season(contest)
    extent = standings.size_of(db, board)
    calibrated = best_calibrated(db, board)
    names = members.names(db, calibrated)
    crowd = extent.crowd_points
    text = views.finals(
        contest,
        standings.page(db, board, 0, _PODIUM_ROWS),
        extent,
        on_board(db, board),
        [names.get(player_id) for player_id in calibrated],
        None if crowd is None else standings.rank_of(db, board, crowd),
    )
    if ctx.chat.is_private:
        text = lines(in_group(db.get_one(Group, contest.group_id)), text)
    everyone = RANKING.button(_("Full ranking"), contest.group_id, contest.number)
    if spot.message_id:
        return calls.edit(spot.message_id, text, [[everyone]])
    return spot.remembering(calls.message(text, [[everyone]], topic_id=spot.topic_id))


@router.render_on_send("race_chart", Priority.PICTURE)
def _race(ctx: RenderContext, merged: list[Any]) -> calls.Call | None:
    db, spot = ctx.db, _Spot(ctx, _RACE, *merged[0])
    contest = spot.contest
    board = Leaderboard.of_season(contest)
    leaders = standings.page(db, board, 0, _RUNNERS)
    if spot.is_gone or not leaders:
        return None
    title, names = contest.name, [str(name(place.name)) for place in leaders]
    earned = standings.points_by_question(db, board, [place.player_id for place in leaders])
    crowd = standings.crowd_by_question(db, board)

    def draw(_language: Language) -> bytes:
        from bot.features.contests.chart import race_chart

        return race_chart(title, names, earned.cumsum(axis=1), crowd.cumsum())

    if spot.message_id:
        return calls.replace_photo(spot.message_id, draw)
    return spot.remembering(calls.photo(draw, topic_id=spot.topic_id))


def show_finals(
    work: UnitOfWork, chat: ChatRef, topic_id: int | None, contest: Season, purpose: str = _LOOK_UP
) -> None:
    for part in (_finals, _race):
        work.send(part.message(chat, [contest.id, topic_id, purpose]))


def redraw_finals(work: UnitOfWork, group: Group, contest: Season) -> None:
    args = [contest.id, None, _REDRAW]
    work.send(_finals.message(group.chat, args, merge=contest.id, priority=Priority.REDRAW))
    work.send(_race.message(group.chat, args, merge=contest.id))


def conclude(work: UnitOfWork, group: Group, season: Season) -> bool:
    """Post the finals if this is the moment at which a contest is decided."""
    decided = seasons.finish_if_decided(work.db, season, work.processed_at)
    if decided:
        show_finals(work, group.chat, group.topic_id, season, _ANNOUNCE)
    return decided
