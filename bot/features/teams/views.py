"""Teams: their table, and their part in one question."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.features.ranking.views import team_rows
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.scoring_rules import signed
from questions.i18n import Text, _, ngettext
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
    season: Text | str,
    places: Sequence[TeamPlace],
    teams: Sequence[Team],
    sizes: Mapping[int | None, int],
    viewer: Text | str,
    own: Team | None,
) -> Html:
    if not teams and not places:
        return html(
            "There are no teams yet. Start one with <code>/team Sales</code>, "
            "or as an organiser set them all up with <code>/team add Sales, Support</code>."
        )
    rosters = ", ".join(f"{team.name} ({sizes.get(team.id, 0)})" for team in teams)
    where = _("{player} is in {team}.", player=viewer, team=own.name) if own else None
    title = html("👥 <b>Teams: {season}</b>", season=season)
    return paragraphs(
        lines(title, team_rows(places) or _("No scores yet.")),
        _("On each question a team scores the mean of its members who answered."),
        lines(_("Members: {teams}", teams=rosters), where or _("Tap a team to join it."))
        if teams
        else None,
    )


def moved(team: Team | None) -> Text:
    if team is None:
        return _("You are in no team, for every question that closes from now on.")
    return _("You are in {team}, for every question that closes from now on.", team=team.name)


def on_question(shown: Sequence[Pooled], teams: int, number: int, notation: Notation) -> Html:
    rows = [html("<b>Teams</b>, by their members' mean")]
    for place, breaks, points in shown:
        rank, team, mean = place.rank, place.team.name, signed(place.points)
        rows.append(html("{rank}. {team} <b>{mean}</b>", rank=rank, team=team, mean=mean))
        if breaks:
            pooled = {"breaks": notation.rounded_breaks(breaks), "points": signed(points)}
            rows.append(html("<i>Pooled, unranked: {breaks} ({points})</i>", **pooled))
    more = ngettext(
        "/team #{number} shows all {n} team.",
        "/team #{number} shows all {n} teams.",
        teams,
        number=number,
    )
    return lines(*rows, more if teams > len(shown) else None)
