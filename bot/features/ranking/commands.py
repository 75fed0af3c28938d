"""/ranking, with its leaderboards and pages."""

from enum import IntEnum

from sqlalchemy.orm import Session

from bot.features.ranking import views
from bot.routing import Access, Context, Router
from bot.routing.arguments import season_named
from bot.telegram.buttons import Action, Keyboard
from bot.telegram.html import Html, paragraphs
from bot.text.phrases import STALE_BUTTON
from bot.text.shared_buttons import RANKING
from questions.formatting import format_date
from questions.i18n import Text, _, sentences
from questions.refusal import Refusal
from storage.game import seasons
from storage.scores import standings
from storage.scores.leaderboards import Leaderboard
from storage.tables import Season

router = Router()


class Span(IntEnum):
    SEASON = 0
    MONTH = 1
    ALL_TIME = 2


_PAGE = Action[int, int, Span, int]("rp")

_PER_PAGE = 10
_LABELS = {Span.SEASON: _("Season"), Span.MONTH: _("This month"), Span.ALL_TIME: _("All time")}
_KEYWORDS = {
    "month": Span.MONTH,
    "this month": Span.MONTH,
    "all": Span.ALL_TIME,
    "all time": Span.ALL_TIME,
}


@router.command("ranking", _("The standings"), Access.MEMBER)
def ranking(ctx: Context, args: str) -> None:
    span = _KEYWORDS.get(args.lower(), Span.SEASON)
    ctx.reply_about_group(*_page(ctx, season_named(ctx, args if span is Span.SEASON else ""), span))


@router.button(RANKING)
def show_season(ctx: Context, group_id: int, number: int) -> None:
    ctx.reply_about_group(*_page(ctx, _season(ctx, group_id, number), Span.SEASON))


@router.button(_PAGE)
def show_page(ctx: Context, group_id: int, number: int, span: Span, page: int) -> None:
    ctx.redraw_about_group(*_page(ctx, _season(ctx, group_id, number), span, page))


def own_standing(db: Session, season: Season, player_id: int) -> Text | None:
    leaderboard = Leaderboard.of_season(season)
    place = standings.place_of(db, leaderboard, player_id)
    return place and views.own_place(season, place, standings.size_of(db, leaderboard))


def _season(ctx: Context, group_id: int, number: int) -> Season:
    season = seasons.numbered(ctx.db, ctx.authorise(group_id), number)
    if season is None:
        raise Refusal(STALE_BUTTON)
    return season


def _page(ctx: Context, season: Season, span: Span, page: int = 0) -> tuple[Html, Keyboard]:
    db, group, today = ctx.db, ctx.group, ctx.now.astimezone(ctx.group.zone)
    month = Leaderboard(group.id, season.rule, month=f"{today:%Y-%m}")
    period, leaderboard = {
        Span.SEASON: (None, Leaderboard.of_season(season)),
        Span.MONTH: (format_date(today, "LLLL y"), month),
        Span.ALL_TIME: (_LABELS[span], Leaderboard(group.id, season.rule)),
    }[span]
    size = standings.size_of(db, leaderboard)
    last = max(size.players - 1, 0) // _PER_PAGE
    page = min(max(page, 0), last)
    places = standings.page(db, leaderboard, page * _PER_PAGE, _PER_PAGE)
    own = next((place for place in places if place.player_id == ctx.player.id), None)
    undecided = page == 0 and not (span is Span.SEASON and season.finished_at)
    crowd = size.crowd_points
    table = views.ranking(
        places,
        size,
        viewer=None if ctx.anonymous else ctx.player.shown,
        own=own or standings.place_of(db, leaderboard, ctx.player.id),
        crowd_rank=None if crowd is None else standings.rank_of(db, leaderboard, crowd),
        too_close=undecided and standings.lead_is_close(db, leaderboard, places),
    )
    here = (group.id, season.number)
    spans = [
        _PAGE.button(sentences("•", label) if each is span else label, *here, each, 0)
        for each, label in _LABELS.items()
    ]
    neighbours = [(_("‹ Previous"), page - 1), (_("Next ›"), page + 1)]
    pages = [_PAGE.button(label, *here, span, to) for label, to in neighbours if 0 <= to <= last]
    return paragraphs(views.ranking_title(season, period), table), [spans, pages]
