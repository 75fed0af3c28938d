"""Tables of players and teams."""

from collections.abc import Sequence

from bot.telegram.html import Html, html, join, lines, nhtml, paragraphs
from bot.text.phrases import name
from bot.text.scoring_rules import RULE_TITLES, signed
from questions.i18n import Text, _, format_count, ngettext
from questions.scoring import Rule
from storage.scores.standings import LeaderboardSize, Place
from storage.scores.team_standings import TeamPlace
from storage.tables import Season


def row(place: Place, questions: int, *, mean: bool = True) -> Html:
    shown = {"rank": place.rank, "name": name(place.name), "points": signed(place.points)}
    shown |= {"answered": place.answered, "questions": questions}
    if not mean:
        return html("{rank}. {name} <b>{points}</b> · {answered}/{questions} answered", **shown)
    shown["mean"] = signed(place.points / place.answered)
    return html("{rank}. {name} <b>{points}</b> · {answered}/{questions} · avg {mean}", **shown)


def own_place(season: Season, place: Place, size: LeaderboardSize) -> Text:
    return _(
        "🏆 {season}: place {rank} of {players} with {points} points, "
        "{answered} of {questions} answered.",
        season=season.title,
        rank=place.rank,
        players=format_count(size.players),
        points=signed(place.points),
        answered=place.answered,
        questions=size.questions,
    )


def crowd_place(points: float, rank: int) -> Text:
    return _(
        "👥 The crowd, unranked: {points}, good for place {rank}", points=signed(points), rank=rank
    )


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


def ranking_title(season: Season, period: Text | None) -> Html:
    """`period` names a leaderboard that spans seasons."""
    status = _("seasons under other rules are not added in") if period else None
    if season.ends_at and not period:
        status = _("final") if season.finished_at else _("provisional")
    title = html("🏆 <b>{title}</b>", title=period or season.title)
    return lines(
        title, join(" · ", [_("{rule} rule", rule=RULE_TITLES[Rule(season.rule)]), status])
    )


def ranking(
    places: Sequence[Place],
    size: LeaderboardSize,
    *,
    viewer: str | None,
    own: Place | None,
    crowd_rank: int | None,
    too_close: bool,
) -> Html:
    if not places:
        return html("No scores yet. They appear when a question gets its answer.")

    def marked(place: Place) -> Html:
        return join(" ", [row(place, size.questions), "👈" if place == own else None])

    crowd = size.crowd_points
    foot = lines(
        _("{name}: not ranked here yet", name=viewer) if viewer and not own else None,
        marked(own) if own and own not in places else None,
        crowd_place(crowd, crowd_rank) if crowd is not None and crowd_rank else None,
        _("⚖️ The lead is still too close to call.") if too_close else None,
        ngettext("{n} player", "{n} players", size.players) if size.players > len(places) else None,
    )
    columns = html("<i>Points · answered · average per answer</i>")
    return paragraphs(lines(columns, *map(marked, places)), foot)
