"""/me: a player's place, their L, M and N, and the advice."""

from typing import Any

from bot import calls
from bot.html import html, lines, paragraphs
from bot.letters import Lane, Scene, composer
from bot.routes import command
from bot.turn import Access, Turn
from bot.views.advice import advice
from bot.views.standings import own_place
from storage import history, seasons, standings
from storage.boards import Board


@command("me", "My record and advice", Access.MEMBER)
def me(turn: Turn, _args: str) -> None:
    db, group, player = turn.db, turn.group, turn.player
    standing = None
    if season := seasons.latest(db, group):
        board = Board.of_season(season)
        if place := standings.place_of(db, board, player.id):
            standing = f"🏆 {season.name}: {own_place(place, standings.extent(db, board))}."
    record = history.advice_for(db, group.id, player.id)
    turn.report(
        paragraphs(lines(html("<b>{name}</b>", name=player.shown), standing), advice(record))
    )
    if record.answered:
        turn.send(_calibration.letter(turn.chat_id, [group.id, player.id, turn.topic_id]))


@composer("calibration_chart", Lane.PICTURE)
def _calibration(scene: Scene, merged: list[Any]) -> calls.Call | None:
    group_id, player_id, topic_id = merged[0]
    record = history.in_group(scene.db, group_id, player_id)

    def draw() -> bytes:
        from bot.charts.calibration import calibration_chart

        return calibration_chart(record.shares, record.actual, record.expected, record.variance)

    return calls.photo(draw, topic_id=topic_id) if len(record.actual) else None
