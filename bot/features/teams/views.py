"""Teams: their table, and their part in one question."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.features.ranking.views import team_rows
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.plurals import counted
from bot.text.scoring_rules import signed
from questions.notation import Notation
from questions.question import Breaks
from storage.scores.team_standings import TeamPlace
from storage.tables import Team


class Pooled(NamedTuple):
    """A team's place on one question, with its members' forecasts pooled and what that scores."""

    place: TeamPlace
    breaks: Breaks | None
    points: float


def overview(
    season: object,
    places: Sequence[TeamPlace],
    teams: Sequence[Team],
    sizes: Mapping[int | None, int],
    viewer: str,
    own: Team | None,
) -> Html:
    if not teams and not places:
        return html(
            "There are no teams yet. Start one with <code>/team Sales</code>, "
            "or as an organiser set them all up with <code>/team add Sales, Support</code>."
        )
    rosters = ", ".join(f"{team.name} ({sizes.get(team.id, 0)})" for team in teams)
    return paragraphs(
        lines(
            html("👥 <b>Teams: {season}</b>", season=season), team_rows(places) or "No scores yet."
        ),
        "On each question a team scores the mean of its members who answered.",
        lines(
            f"Members: {rosters}" if teams else None,
            f"{viewer} is in {own.name}." if own else "Tap a team to join it." if teams else None,
        ),
    )


def on_question(shown: Sequence[Pooled], teams: int, number: int, notation: Notation) -> Html:
    def row(team: Pooled) -> Html:
        mean = html(
            "{rank}. {name} <b>{points}</b>",
            rank=team.place.rank,
            name=team.place.team.name,
            points=signed(team.place.points),
        )
        if team.breaks is None:
            return mean
        pooled = notation.rounded_breaks(team.breaks)
        return lines(
            mean, html("<i>Pooled, unranked: {b} ({p})</i>", b=pooled, p=signed(team.points))
        )

    more = f"/team #{number} shows all {counted(teams, 'team')}." if teams > len(shown) else None
    return lines(html("<b>Teams</b>, by their members' mean"), *map(row, shown), more)
