"""A contest's finals, with the chart of the race."""

from typing import Any

from bot import calls
from bot.buttons import RANKING
from bot.html import lines
from bot.letters import Lane, Scene, composer
from bot.turn import Work
from bot.views import contests
from bot.views.phrases import in_group, name
from storage import members, outbox, seasons, standings, teams
from storage.boards import Board
from storage.calibration import best_calibrated
from storage.tables.groups import Group
from storage.tables.play import Season

_PODIUM_ROWS = 12
_RUNNERS = 6
_FINALS, _RACE = "finals", "race"
_ANNOUNCE, _REDRAW, _LOOK_UP = "announce", "redraw", "look up"


class _Spot:
    """Where a part of the finals goes. Posts are kept by question, here the contest's first."""

    def __init__(
        self, scene: Scene, role: str, season_id: int, topic_id: int | None, purpose: str
    ) -> None:
        self.contest = scene.db.get_one(Season, season_id)
        self.topic_id = topic_id
        self._role, self._purpose = role, purpose
        self._anchor = seasons.first_question_id(scene.db, self.contest)
        self.message_id = None
        if purpose == _REDRAW and self._anchor:
            self.message_id = outbox.message_showing(scene.db, role, self._anchor, scene.chat_id)
        self.is_gone = purpose == _REDRAW and self.message_id is None

    def remembering(self, call: calls.Call) -> calls.Call:
        if self._purpose == _ANNOUNCE and self._anchor:
            call.role, call.question_ids = self._role, [self._anchor]
        return call


@composer("finals", Lane.REPLY)
def _finals(scene: Scene, merged: list[Any]) -> calls.Call | None:
    db, spot = scene.db, _Spot(scene, _FINALS, *merged[0])
    contest = spot.contest
    if spot.is_gone:
        return None
    board = Board.of_season(contest)
    extent = standings.extent(db, board)
    calibrated = best_calibrated(db, board)
    names = members.names(db, calibrated)
    crowd = extent.crowd_points
    text = contests.finals(
        contest,
        standings.page(db, board, 0, _PODIUM_ROWS),
        extent,
        teams.on_board(db, board),
        [names.get(player_id) for player_id in calibrated],
        None if crowd is None else standings.rank_of(db, board, crowd),
    )
    if scene.chat_id > 0:
        text = lines(in_group(db.get_one(Group, contest.group_id)), text)
    everyone = RANKING.button("Full ranking", contest.group_id, contest.number)
    if spot.message_id:
        return calls.edit(spot.message_id, text, [[everyone]])
    return spot.remembering(calls.message(text, [[everyone]], topic_id=spot.topic_id))


@composer("race_chart", Lane.PICTURE)
def _race(scene: Scene, merged: list[Any]) -> calls.Call | None:
    db, spot = scene.db, _Spot(scene, _RACE, *merged[0])
    contest = spot.contest
    board = Board.of_season(contest)
    leaders = standings.page(db, board, 0, _RUNNERS)
    if spot.is_gone or not leaders:
        return None
    title, names = contest.name, [name(place.name) for place in leaders]
    earned = standings.points_by_question(db, board, [place.player_id for place in leaders])
    crowd = standings.crowd_by_question(db, board)

    def draw() -> bytes:
        from bot.charts.race import race_chart

        return race_chart(title, names, earned.cumsum(axis=1), crowd.cumsum())

    if spot.message_id:
        return calls.replace_photo(spot.message_id, draw)
    return spot.remembering(calls.photo(draw, topic_id=spot.topic_id))


def show_finals(
    work: Work, chat_id: int, topic_id: int | None, contest: Season, purpose: str = _LOOK_UP
) -> None:
    for part in (_finals, _race):
        work.send(part.letter(chat_id, [contest.id, topic_id, purpose]))


def redraw_finals(work: Work, group: Group, contest: Season) -> None:
    args = [contest.id, None, _REDRAW]
    work.send(_finals.letter(group.chat_id, args, merge=contest.id, lane=Lane.REDRAW))
    work.send(_race.letter(group.chat_id, args, merge=contest.id))


def conclude(work: Work, group: Group, season: Season) -> bool:
    """Post the finals if this is the moment at which a contest is decided."""
    decided = seasons.finish_if_decided(work.db, season, work.now)
    if decided:
        show_finals(work, group.chat_id, group.topic_id, season, _ANNOUNCE)
    return decided
