"""A contest's finals, with the chart of the race."""

from typing import Any

from bot import calls
from bot.buttons import RANKING
from bot.html import lines
from bot.letters import Lane, Scene, composer
from bot.turn import Work
from bot.views import contests
from bot.views.phrases import in_group, name
from storage import members, seasons, standings, teams
from storage.boards import Board
from storage.calibration import best_calibrated
from storage.tables.groups import Group
from storage.tables.play import Season

_PODIUM_ROWS = 12
_RUNNERS = 6


@composer("finals", Lane.REPLY)
def _finals(scene: Scene, merged: list[Any]) -> calls.Call:
    db, (season_id, topic_id) = scene.db, merged[0]
    contest = db.get_one(Season, season_id)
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
    return calls.message(text, [[everyone]], topic_id=topic_id)


@composer("race_chart", Lane.PICTURE)
def _race(scene: Scene, merged: list[Any]) -> calls.Call | None:
    db, (season_id, topic_id) = scene.db, merged[0]
    contest = db.get_one(Season, season_id)
    board = Board.of_season(contest)
    leaders = standings.page(db, board, 0, _RUNNERS)
    if not leaders:
        return None
    title, names = contest.name, [name(place.name) for place in leaders]
    earned = standings.points_by_question(db, board, [place.player_id for place in leaders])
    crowd = standings.crowd_by_question(db, board)

    def draw() -> bytes:
        from bot.charts.race import race_chart

        return race_chart(title, names, earned.cumsum(axis=1), crowd.cumsum())

    return calls.photo(draw, topic_id=topic_id)


def show_finals(work: Work, chat_id: int, topic_id: int | None, contest: Season) -> None:
    for part in (_finals, _race):
        work.send(part.letter(chat_id, [contest.id, topic_id]))


def conclude(work: Work, group: Group, season: Season) -> bool:
    """Post the finals if this is the moment at which a contest is decided."""
    decided = seasons.finish_if_decided(work.db, season, work.now)
    if decided:
        show_finals(work, group.chat_id, group.topic_id, season)
    return decided
