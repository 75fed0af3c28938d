"""/me: a player's place, their L, M and N, and the advice, in a group or in practice."""

from typing import NamedTuple

from bot.features.advice.views import full_chance_record, full_record
from bot.features.ranking.commands import own_standing
from bot.routing import Access, Context, Priority, RenderContext, Router
from bot.telegram import calls
from bot.telegram.buttons import MAX_GROUP_BUTTONS, Action
from bot.telegram.html import html, lines, paragraphs
from bot.text.phrases import group_name, which_group
from bot.text.shared_buttons import MY_RECORD, RANKING, START_PRACTICE
from questions.i18n import Language, _
from questions.scoring.chance_advice import advise
from storage.game import seasons
from storage.scores import chance_record, player_record

router = Router()

PRACTICE_RECORD = Action[()](MY_RECORD.tag)


class _Calibration(NamedTuple):
    """With no group, the chart is of the player's practice."""

    group_id: int | None
    player_id: int
    topic_id: int | None


@router.command("me", _("My record and advice"), Access.ANYONE, can_wait=True)
def me(ctx: Context, _args: str) -> None:
    ctx.require_identity()
    if not ctx.private:
        _group_record(ctx)
        return
    groups = ctx.groups(solo=True)
    if len(groups) < 2:
        show_record(ctx, *(group.id for group in groups))
        return
    buttons = [[MY_RECORD.button(group_name(each), each.id)] for each in groups[:MAX_GROUP_BUTTONS]]
    ctx.reply(which_group("me"), [*buttons, [PRACTICE_RECORD.button(_("Practice"))]])


@router.button(MY_RECORD, in_groups=False, can_wait=True)
def show_record(ctx: Context, group_id: int | None = None) -> None:
    # Older practice buttons carry 0 in place of no value.
    if group_id:
        ctx.authorise(group_id)
        _group_record(ctx)
    else:
        _practice_record(ctx)


def _group_record(ctx: Context) -> None:
    db, group, player = ctx.db, ctx.group, ctx.player
    season = None if group.is_solo else seasons.latest(db, group)
    standing = season and own_standing(db, season, player.id, points=False)
    record = player_record.advice_for(db, group.id, player.id)
    chances = advise(chance_record.in_group(db, group.id, player.id))
    has_practised = record.coached > record.answered
    also = html("<i>The advice counts your practice and any predictions too.</i>")
    text = paragraphs(
        lines(html("<b>{name}</b>", name=ctx.name), standing),
        full_record(record) if record.coached or not chances.answered else None,
        also if has_practised else None,
        full_chance_record(chances) if chances.answered else None,
    )
    buttons = [RANKING.button(_("Ranking"), group.id, season.number)] if season and standing else []
    if has_practised and ctx.private:
        buttons.append(PRACTICE_RECORD.button(_("My practice record")))
    ctx.reply_about_group(text, [buttons])
    for chart, answered in ((_calibration, record.answered), (_chances, chances.answered)):
        if answered:
            ctx.send(chart.message(ctx.chat, _Calibration(group.id, player.id, ctx.topic_id)))


def _practice_record(ctx: Context) -> None:
    record = player_record.practice_advice(ctx.db, ctx.player.id)
    more = START_PRACTICE.button(_("▶ Practise"), 5, 0, False, 0)
    ctx.reply(paragraphs(html("<b>Practice</b>"), full_record(record)), [[more]])
    if record.answered:
        ctx.send(_calibration.message(ctx.chat, _Calibration(None, ctx.player.id, None)))


@router.render_on_send("calibration_chart", Priority.PICTURE)
def _calibration(ctx: RenderContext, merged: list[_Calibration]) -> calls.Call | None:
    group_id, player_id, topic_id = merged[0]
    if group_id is None:
        record = player_record.in_practice(ctx.db, player_id)
        comparison = player_record.practice_advice(ctx.db, player_id).comparison
    else:
        record = player_record.in_group(ctx.db, group_id, player_id)
        comparison = player_record.advice_for(ctx.db, group_id, player_id).comparison

    def draw(language: Language) -> bytes:
        from bot.features.advice.chart import calibration_chart

        return calibration_chart(record, comparison, language)

    return calls.photo(draw, topic_id=topic_id) if len(record.actual) else None


@router.render_on_send("chance_chart", Priority.PICTURE)
def _chances(ctx: RenderContext, merged: list[_Calibration]) -> calls.Call | None:
    group_id, player_id, topic_id = merged[0]
    assert group_id is not None
    played = chance_record.in_group(ctx.db, group_id, player_id)

    def draw(language: Language) -> bytes:
        from bot.features.advice.chart import chance_chart

        return chance_chart(played, language)

    return calls.photo(draw, topic_id=topic_id) if len(played.chance) else None
