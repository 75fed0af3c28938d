"""/me: a player's place, their L, M and N, and the advice, in a group or in practice."""

from typing import Any

from bot.features.advice.views import advice
from bot.features.ranking.views import own_place
from bot.routing import Access, Context, Priority, RenderContext, Router
from bot.telegram import calls
from bot.telegram.buttons import MAX_GROUP_BUTTONS, Action
from bot.telegram.html import html, lines, paragraphs
from bot.text.phrases import STALE_BUTTON, which_group
from bot.text.shared_buttons import START_PRACTICE
from questions.i18n import Language, _
from questions.refusal import Refusal
from storage.game import seasons
from storage.groups import members
from storage.scores import player_record, standings
from storage.scores.leaderboards import Leaderboard

router = Router()

RECORD = Action[int]("me")

_PRACTICE = 0
"""Stands in place of a group's id."""


@router.command("me", _("My record and advice"), Access.ANYONE)
def me(ctx: Context, _args: str) -> None:
    ctx.require_identity()
    if not ctx.private:
        _group_record(ctx)
        return
    memberships = ctx.cache.memberships(ctx.player.id).values()
    groups = members.groups_by_id(ctx.db, [each.group_id for each in memberships if each.present])
    if len(groups) < 2:
        show_record(ctx, groups[0].id if groups else _PRACTICE)
        return
    buttons = [[RECORD.button(group.title, group.id)] for group in groups[:MAX_GROUP_BUTTONS]]
    ctx.reply(which_group("me"), [*buttons, [RECORD.button(_("Practice"), _PRACTICE)]])


@router.button(RECORD)
def show_record(ctx: Context, group_id: int) -> None:
    if not ctx.private:
        raise Refusal(STALE_BUTTON)
    if group_id == _PRACTICE:
        _practice_record(ctx)
    else:
        ctx.authorise(group_id)
        _group_record(ctx)


def _group_record(ctx: Context) -> None:
    db, group, player = ctx.db, ctx.group, ctx.player
    standing = None
    if season := seasons.latest(db, group):
        board = Leaderboard.of_season(season)
        if place := standings.place_of(db, board, player.id):
            standing = f"🏆 {season.title}: {own_place(place, standings.size_of(db, board))}."
    record = player_record.advice_for(db, group.id, player.id)
    has_practised = ctx.private and record.coached > record.answered
    ctx.reply_about_group(
        paragraphs(lines(html("<b>{name}</b>", name=player.shown), standing), advice(record)),
        [[RECORD.button(_("My practice record"), _PRACTICE)]] if has_practised else [],
    )
    if record.answered:
        ctx.send(_calibration.message(ctx.chat, [group.id, player.id, ctx.topic_id]))


def _practice_record(ctx: Context) -> None:
    record = player_record.practice_advice(ctx.db, ctx.player.id)
    more = START_PRACTICE.button(_("▶ Practise"), 5, 0, False)
    ctx.reply(advice(record, "Practice", in_season=False), [[more]])
    if record.answered:
        ctx.send(_calibration.message(ctx.chat, [_PRACTICE, ctx.player.id, None]))


@router.render_on_send("calibration_chart", Priority.PICTURE)
def _calibration(ctx: RenderContext, merged: list[Any]) -> calls.Call | None:
    group_id, player_id, topic_id = merged[0]
    if group_id == _PRACTICE:
        record = player_record.in_practice(ctx.db, player_id)
    else:
        record = player_record.in_group(ctx.db, group_id, player_id)

    def draw(_language: Language) -> bytes:
        from bot.features.advice.chart import calibration_chart

        return calibration_chart(record.shares, record.actual, record.expected, record.variance)

    return calls.photo(draw, topic_id=topic_id) if len(record.actual) else None
