"""/ranking, and the rows of its tables, which results and finals show too."""

import re
from collections.abc import Sequence
from enum import IntEnum

from sqlalchemy.orm import Session

from bot.routing import Access, Context, Router
from bot.routing.arguments import season_named, season_numbered
from bot.routing.commands import run_command
from bot.telegram.buttons import Action, Keyboard
from bot.telegram.events import Invocation
from bot.telegram.html import Html, html, join, lines, nhtml, paragraphs
from bot.text.phrases import name
from bot.text.scoring_rules import RULE_TITLES, signed
from bot.text.shared_buttons import RANKING, TEAM_TABLE
from questions.formatting import format_date
from questions.i18n import Text, _, format_count, ngettext, sentences
from questions.keywords import keyword, verb_in_english
from questions.scoring import Rule
from storage.game import seasons
from storage.scores import standings
from storage.scores.leaderboards import Leaderboard
from storage.scores.standings import LeaderboardSize, Place
from storage.scores.team_standings import TeamPlace, scored_seasons
from storage.tables import Season

router = Router()


class Span(IntEnum):
    SEASON = 0
    MONTH = 1
    ALL_TIME = 2


_PAGE = Action[int, int, Span, int]("rp")

_PER_PAGE = 10
_TEAMS = re.compile(r"(?:by )?teams?(?: (.+))?", re.IGNORECASE)
_LABELS = {Span.SEASON: _("Season"), Span.MONTH: _("This month"), Span.ALL_TIME: _("All time")}
_KEYWORDS = {
    "month": Span.MONTH,
    "this month": Span.MONTH,
    "all": Span.ALL_TIME,
    "all time": Span.ALL_TIME,
}


@router.command("ranking", _("The standings"), Access.MEMBER, can_wait=True)
def ranking(ctx: Context, args: str) -> None:
    teams = _TEAMS.fullmatch(verb_in_english(args))
    if teams and args.casefold() not in (
        s.name.casefold() for s in seasons.every(ctx.db, ctx.group, quizzes=True)
    ):
        season = season_named(ctx, teams[1]).reference if teams[1] else ""
        run_command(ctx, Invocation("team", f"table {season}".strip()), ctx.group.id)
        return
    span = _KEYWORDS.get(keyword(args), Span.SEASON)
    ctx.reply_about_group(*_page(ctx, season_named(ctx, args if span is Span.SEASON else ""), span))


@router.button(RANKING, can_wait=True)
def show_season(ctx: Context, group_id: int, number: int) -> None:
    ctx.reply_about_group(*_page(ctx, season_numbered(ctx, group_id, number), Span.SEASON))


@router.button(_PAGE)
def show_page(ctx: Context, group_id: int, number: int, span: Span, page: int) -> None:
    ctx.redraw_about_group(*_page(ctx, season_numbered(ctx, group_id, number), span, page))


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
    undecided = not (span is Span.SEASON and season.finished_at)
    table = _table(ctx, leaderboard, size, page, undecided=undecided)
    here = (group.id, season.number)
    spans = [
        _PAGE.button(sentences("•", label) if each is span else label, *here, each, 0)
        for each, label in _LABELS.items()
    ]
    neighbours = [(_("‹ Previous"), page - 1), (_("Next ›"), page + 1)]
    pages = [_PAGE.button(label, *here, span, to) for label, to in neighbours if 0 <= to <= last]
    has_teams = span is Span.SEASON and season in scored_seasons(db, group)
    teams = [TEAM_TABLE.button(_("Teams"), *here)] if has_teams else []
    return paragraphs(_title(season, period), table), [spans, pages, teams]


def _title(season: Season, period: Text | None) -> Html:
    """`period` names a leaderboard that spans seasons."""
    status = _("seasons under other rules are not added in") if period else None
    if season.ends_at and not period:
        status = _("final") if season.finished_at else _("provisional")
    title = html("🏆 <b>{title}</b>", title=period or season.title)
    return lines(
        title, join(" · ", [_("{rule} rule", rule=RULE_TITLES[Rule(season.rule)]), status])
    )


def _table(
    ctx: Context, leaderboard: Leaderboard, size: LeaderboardSize, page: int, *, undecided: bool
) -> Html:
    db, player = ctx.db, ctx.player
    places = standings.page(db, leaderboard, page * _PER_PAGE, _PER_PAGE)
    if not places:
        return html("No scores yet. They appear when a question gets its answer.")
    own = next((place for place in places if place.player_id == player.id), None)
    own = own or standings.place_of(db, leaderboard, player.id)
    too_close = page == 0 and undecided and standings.lead_is_close(db, leaderboard, places)

    def marked(place: Place) -> Html:
        return join(" ", [row(place, size.questions), "👈" if place == own else None])

    foot = lines(
        None if own or ctx.anonymous else _("{name}: not ranked here yet", name=ctx.name),
        marked(own) if own and own not in places else None,
        crowd_place(db, leaderboard, size),
        _("⚖️ The lead is still too close to call.") if too_close else None,
        ngettext("{n} player", "{n} players", size.players) if size.players > len(places) else None,
    )
    columns = html("<i>Points · answered · average per answer</i>")
    return paragraphs(lines(columns, *map(marked, places)), foot)


def row(place: Place, questions: int, *, mean: bool = True) -> Html:
    shown = {"rank": place.rank, "name": name(place.name), "points": signed(place.points)}
    shown |= {"answered": place.answered, "questions": questions}
    if not mean:
        return html("{rank}. {name} <b>{points}</b> · {answered}/{questions}", **shown)
    shown["mean"] = signed(place.points / place.answered)
    return html("{rank}. {name} <b>{points}</b> · {answered}/{questions} · avg {mean}", **shown)


def team_rows(places: Sequence[TeamPlace]) -> Html:
    def team_row(place: TeamPlace) -> Html:
        return nhtml(
            "{rank}. {name} <b>{points}</b> · {n} question",
            "{rank}. {name} <b>{points}</b> · {n} questions",
            place.answered,
            rank=place.rank,
            name=place.team.name,
            points=signed(place.points),
        )

    return lines(*map(team_row, places))


def crowd_place(db: Session, leaderboard: Leaderboard, size: LeaderboardSize) -> Text | None:
    if size.crowd_points is None:
        return None
    points, rank = signed(size.crowd_points), standings.rank_of(db, leaderboard, size.crowd_points)
    return _("👥 The crowd, unranked: {points}, good for place {rank}", points=points, rank=rank)


def own_standing(
    db: Session, season: Season, player_id: int, *, points: bool = True
) -> Text | None:
    leaderboard = Leaderboard.of_season(season)
    if (place := standings.place_of(db, leaderboard, player_id)) is None:
        return None
    size = standings.size_of(db, leaderboard)
    shown = {"season": season.title, "rank": place.rank, "players": format_count(size.players)}
    shown |= {"answered": place.answered, "questions": size.questions}
    if not points:
        return _(
            "🏆 {season}: place {rank} of {players}, {answered} of {questions} answered.", **shown
        )
    return _(
        "🏆 {season}: place {rank} of {players} with {points} points, "
        "{answered} of {questions} answered.",
        points=signed(place.points),
        **shown,
    )
