"""/ranking, with its boards and pages."""

from bot.features.ranking import views
from bot.routing import Access, Context, Router
from bot.routing.arguments import season_named
from bot.telegram.buttons import Action, Keyboard
from bot.telegram.html import Html
from bot.text.phrases import STALE_BUTTON
from bot.text.shared_buttons import RANKING
from questions.i18n import _
from questions.refusal import Refusal
from storage.game import seasons
from storage.scores import standings
from storage.scores.leaderboards import Leaderboard
from storage.tables import Season

router = Router()

_TURN_PAGE = Action[int, int, int, int]("rp")

_SEASON, _MONTH, _ALL_TIME = range(3)
_SPANS = {"Season": _SEASON, "This month": _MONTH, "All time": _ALL_TIME}
_PAGE = 10


@router.command("ranking", _("The standings"), Access.MEMBER)
def ranking(ctx: Context, args: str) -> None:
    span = {"month": _MONTH, "this month": _MONTH, "all": _ALL_TIME, "all time": _ALL_TIME}
    if args.lower() in span:
        ctx.reply_about_group(*_page(ctx, season_named(ctx, ""), span[args.lower()], 0))
    else:
        ctx.reply_about_group(*_page(ctx, season_named(ctx, args), _SEASON, 0))


@router.button(RANKING)
def show_season(ctx: Context, group_id: int, number: int) -> None:
    ctx.reply_about_group(*_page(ctx, _season(ctx, group_id, number), _SEASON, 0))


@router.button(_TURN_PAGE)
def turn_page(ctx: Context, group_id: int, number: int, span: int, page: int) -> None:
    if span not in _SPANS.values():
        raise Refusal(STALE_BUTTON)
    text, buttons = _page(ctx, _season(ctx, group_id, number), span, page)
    ctx.redraw_about_group(text, buttons)


def _season(ctx: Context, group_id: int, number: int) -> Season:
    season = seasons.numbered(ctx.db, ctx.authorise(group_id), number)
    if season is None:
        raise Refusal(STALE_BUTTON)
    return season


def _page(ctx: Context, season: Season, span: int, page: int) -> tuple[Html, Keyboard]:
    db, group = ctx.db, ctx.group
    today = ctx.now.astimezone(group.zone)
    status = None
    if span == _SEASON:
        title, board = season.title, Leaderboard.of_season(season)
        if season.ends_at:
            status = "final" if season.finished_at else "provisional"
    elif span == _MONTH:
        title, board = f"{today:%B %Y}", Leaderboard(group.id, season.rule, month=f"{today:%Y-%m}")
    else:
        title, board = "All time", Leaderboard(group.id, season.rule)
    if span != _SEASON:
        status = "seasons under other rules are not added in"

    extent = standings.size_of(db, board)
    last = max(extent.players - 1, 0) // _PAGE
    page = min(max(page, 0), last)
    places = standings.page(db, board, page * _PAGE, _PAGE)
    own = next((place for place in places if place.player_id == ctx.player.id), None)
    undecided = page == 0 and not (span == _SEASON and season.finished_at)
    crowd = extent.crowd_points
    text = views.ranking(
        title,
        status,
        season.rule,
        places,
        extent,
        viewer=None if ctx.anonymous else ctx.player.shown,
        own=own or standings.place_of(db, board, ctx.player.id),
        crowd_rank=None if crowd is None else standings.rank_of(db, board, crowd),
        too_close=undecided and standings.lead_is_close(db, board, places),
    )
    here = (group.id, season.number)
    spans = [
        _TURN_PAGE.button(f"• {label}" if each == span else label, *here, each, 0)
        for label, each in _SPANS.items()
    ]
    turns = [
        _TURN_PAGE.button(label, *here, span, target)
        for label, target in (("‹ Previous", page - 1), ("Next ›", page + 1))
        if 0 <= target <= last
    ]
    return text, [spans, turns]
