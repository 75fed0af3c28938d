"""/me: a player's place, their L, M and N, and the advice, in a group or in practice."""

from typing import Any

from bot import calls
from bot.buttons import MAX_GROUP_BUTTONS, Action
from bot.html import html, lines, paragraphs
from bot.letters import Lane, Scene, composer
from bot.routes import button, command
from bot.turn import Access, Turn
from bot.views import guidance, practice
from bot.views.advice import advice
from bot.views.standings import own_place
from questions.refusal import Refusal
from storage import history, members, seasons, standings
from storage.boards import Board

RECORD = Action("me")

_PRACTICE = 0
"""Stands in place of a group's id."""


@command("me", "My record and advice", Access.ANYONE)
def me(turn: Turn, _args: str) -> None:
    turn.require_identity()
    if not turn.private:
        _group_record(turn)
        return
    memberships = turn.roll.memberships(turn.player.id).values()
    groups = members.groups_by_id(turn.db, [each.group_id for each in memberships if each.present])
    if len(groups) < 2:
        show_record(turn, groups[0].id if groups else _PRACTICE)
        return
    buttons = [[RECORD.button(group.title, group.id)] for group in groups[:MAX_GROUP_BUTTONS]]
    turn.reply(guidance.which_group("me"), [*buttons, [RECORD.button("Practice", _PRACTICE)]])


@button(RECORD)
def show_record(turn: Turn, group_id: int) -> None:
    if not turn.private:
        raise Refusal(guidance.STALE_BUTTON)
    if group_id == _PRACTICE:
        _practice_record(turn)
    else:
        turn.enter(group_id)
        _group_record(turn)


def _group_record(turn: Turn) -> None:
    db, group, player = turn.db, turn.group, turn.player
    standing = None
    if season := seasons.latest(db, group):
        board = Board.of_season(season)
        if place := standings.place_of(db, board, player.id):
            standing = f"🏆 {season.name}: {own_place(place, standings.extent(db, board))}."
    record = history.advice_for(db, group.id, player.id)
    has_practised = turn.private and record.coached > record.answered
    turn.report(
        paragraphs(lines(html("<b>{name}</b>", name=player.shown), standing), advice(record)),
        [[RECORD.button("My practice record", _PRACTICE)]] if has_practised else [],
    )
    if record.answered:
        turn.send(_calibration.letter(turn.chat_id, [group.id, player.id, turn.topic_id]))


def _practice_record(turn: Turn) -> None:
    record = history.practice_advice(turn.db, turn.player.id)
    more = practice.START.button("▶ Practise", *practice.Plan())
    turn.reply(advice(record, "Practice", in_season=False), [[more]])
    if record.answered:
        turn.send(_calibration.letter(turn.chat_id, [_PRACTICE, turn.player.id, None]))


@composer("calibration_chart", Lane.PICTURE)
def _calibration(scene: Scene, merged: list[Any]) -> calls.Call | None:
    group_id, player_id, topic_id = merged[0]
    if group_id == _PRACTICE:
        record = history.in_practice(scene.db, player_id)
    else:
        record = history.in_group(scene.db, group_id, player_id)

    def draw() -> bytes:
        from bot.charts.calibration import calibration_chart

        return calibration_chart(record.shares, record.actual, record.expected, record.variance)

    return calls.photo(draw, topic_id=topic_id) if len(record.actual) else None
