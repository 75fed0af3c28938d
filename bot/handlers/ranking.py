"""/ranking, with its boards and pages."""

from bot.buttons import RANKING, Action, Keyboard
from bot.handlers.arguments import season_named
from bot.html import Html
from bot.routes import button, command
from bot.turn import Access, Turn
from bot.views import standings as view
from bot.views.guidance import STALE_BUTTON
from questions.refusal import Refusal
from storage import seasons, standings
from storage.boards import Board
from storage.tables.play import Season

_TURN_PAGE = Action("rp")

_SEASON, _MONTH, _ALL_TIME = range(3)
_SPANS = {"Season": _SEASON, "This month": _MONTH, "All time": _ALL_TIME}
_PAGE = 10


@command("ranking", "The standings", Access.MEMBER)
def ranking(turn: Turn, args: str) -> None:
    span = {"month": _MONTH, "this month": _MONTH, "all": _ALL_TIME, "all time": _ALL_TIME}
    if args.lower() in span:
        turn.report(*_page(turn, season_named(turn, ""), span[args.lower()], 0))
    else:
        turn.report(*_page(turn, season_named(turn, args), _SEASON, 0))


@button(RANKING)
def show_season(turn: Turn, group_id: int, number: int) -> None:
    turn.report(*_page(turn, _season(turn, group_id, number), _SEASON, 0))


@button(_TURN_PAGE)
def turn_page(turn: Turn, group_id: int, number: int, span: int, page: int) -> None:
    if span not in _SPANS.values():
        raise Refusal(STALE_BUTTON)
    text, buttons = _page(turn, _season(turn, group_id, number), span, page)
    turn.redraw(turn.headed(text), buttons)


def _season(turn: Turn, group_id: int, number: int) -> Season:
    season = seasons.numbered(turn.db, turn.enter(group_id), number)
    if season is None:
        raise Refusal(STALE_BUTTON)
    return season


def _page(turn: Turn, season: Season, span: int, page: int) -> tuple[Html, Keyboard]:
    db, group = turn.db, turn.group
    today = turn.now.astimezone(group.zone)
    status = None
    if span == _SEASON:
        title, board = season.name, Board.of_season(season)
        if season.ends_at:
            status = "final" if season.finished_at else "provisional"
    elif span == _MONTH:
        title, board = f"{today:%B %Y}", Board(group.id, season.rule, month=f"{today:%Y-%m}")
    else:
        title, board = "All time", Board(group.id, season.rule)
    if span != _SEASON:
        status = "seasons under other rules are not added in"

    extent = standings.extent(db, board)
    last = max(extent.players - 1, 0) // _PAGE
    page = min(max(page, 0), last)
    places = standings.page(db, board, page * _PAGE, _PAGE)
    own = next((place for place in places if place.player_id == turn.player.id), None)
    undecided = page == 0 and not (span == _SEASON and season.finished_at)
    crowd = extent.crowd_points
    text = view.ranking(
        title,
        status,
        season.rule,
        places,
        extent,
        viewer=None if turn.anonymous else turn.player.shown,
        own=own or standings.place_of(db, board, turn.player.id),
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
