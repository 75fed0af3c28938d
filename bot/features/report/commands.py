"""/report, whose page is made as it is sent."""

from typing import NamedTuple

from bot.features.report.page import page
from bot.routing import Access, Context, Priority, RenderContext, Router
from bot.routing.arguments import season_named
from bot.telegram import calls
from bot.telegram.html import html
from questions.i18n import _
from storage.game import seasons
from storage.tables import Group, Season

router = Router()


class _Report(NamedTuple):
    season_id: int
    topic_id: int | None


@router.command("report", _("A season's report, to forward or print"), Access.MEMBER)
def report(ctx: Context, args: str) -> None:
    season = season_named(ctx, args)
    earlier = _("For the season before, /report {number}.", number=season.number - 1)
    seasons.check_has_closed(ctx.db, season, earlier)
    ctx.send(_file.message(ctx.chat, _Report(season.id, ctx.topic_id), merge=season.id))


@router.render_on_send("report", Priority.FILE)
def _file(ctx: RenderContext, merged: list[_Report]) -> calls.Call:
    season_id, topic_id = merged[0]
    season = ctx.db.get_one(Season, season_id)
    group = ctx.db.get_one(Group, season.group_id)
    language = ctx.language
    content = page(ctx.db, group, season, ctx.now, language).encode()
    caption = html("{group}: {season}. Opens in a browser.", group=group.title, season=season.title)
    name = f"sixbreak-report-{season.reference.replace(' ', '-')}.html"
    return calls.document(name, content, caption, topic_id=topic_id)
