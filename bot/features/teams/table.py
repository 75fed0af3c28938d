"""The teams' table, for a season or a question."""

from collections import Counter
from collections.abc import Sequence

from sqlalchemy.orm import Session

from bot.features.ranking.commands import team_rows
from bot.features.teams.actions import JOIN
from bot.routing import Context, Router
from bot.routing.arguments import question_and_rest, season_named, season_numbered
from bot.telegram.buttons import in_rows
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.phrases import BRIEF, heading, name
from bot.text.scoring_rules import signed
from bot.text.shared_buttons import TEAM_TABLE
from questions.i18n import _, ngettext
from questions.kinds import kind_of
from questions.refusal import Refusal
from questions.scoring import Rule
from storage.game import seasons, teams
from storage.scores import question_scores
from storage.scores.leaderboards import Leaderboard
from storage.scores.team_standings import on_leaderboard, on_question, scored_seasons
from storage.tables import Group, Question, Season, State, Team

router = Router()

_SEASON_BUTTONS = 4
_HOW_SCORED = _("On each question a team scores the mean of its members who answered.")
_NO_TEAMS = html(
    "There are no teams yet. Start one with <code>/team Sales</code>, "
    "or as an organiser set them all up with <code>/team add Sales, Support</code>."
)


def show_current(ctx: Context) -> None:
    """Until the season has a score, the table of the last one that had is shown too."""
    group, season = ctx.group, season_named(ctx, "")
    every, scored = teams.every(ctx.db, group), scored_seasons(ctx.db, group)
    shown = [season] if season in scored else [season, *scored[:1]]
    text = paragraphs(
        *(_table(ctx, each) for each in shown),
        _HOW_SCORED,
        _members(ctx, every) if every else None,
    )
    joins = (JOIN.button(_("Join {team}", team=each.name), each.id) for each in every)
    earlier = [
        TEAM_TABLE.button(_("Table: {season}", season=each.title), group.id, each.number)
        for each in scored
        if each not in shown
    ]
    buttons = [*in_rows(joins, 2), *in_rows(earlier[:_SEASON_BUTTONS], 2)]
    ctx.reply_about_group(text if every or scored else _NO_TEAMS, buttons)


def show_season(ctx: Context, season: Season) -> None:
    ctx.reply_about_group(paragraphs(_table(ctx, season), _HOW_SCORED))


@router.button(TEAM_TABLE)
def season_tapped(ctx: Context, group_id: int, number: int) -> None:
    show_season(ctx, season_numbered(ctx, group_id, number))


def show_question(ctx: Context, args: str) -> None:
    question, _rest = question_and_rest(ctx, args, _("/team #1"))
    if question.state in (State.OPEN, State.CLOSED):
        raise Refusal("Teams are scored on #{number} once it is resolved.", number=question.number)
    table = in_result(ctx.db, ctx.group, question, teams.MAX_TEAMS)
    if table is None:
        raise Refusal("No team has a score on #{number}.", number=question.number)
    ctx.reply_about_group(paragraphs(heading(question, BRIEF), table))


def in_result(db: Session, group: Group, question: Question, limit: int) -> Html | None:
    """Each team's mean, then its members' forecasts pooled and what that would score."""
    places = on_question(db, question)
    if not places or question.answer is None:
        return None
    rule, spec = Rule(seasons.of(db, question).rule), question.spec
    rows = [html("<b>Teams</b>, by their members' mean")]
    for place in places[:limit]:
        rank, team, mean = place.rank, place.team, signed(place.points)
        rows.append(html("{rank}. {team} <b>{mean}</b>", rank=rank, team=team.name, mean=mean))
        _ids, forecasts = question_scores.ranked_breaks(db, question, team.id)
        if len(forecasts) and (pooled := question.pool(forecasts)):
            earned = signed(float(kind_of(spec).points(rule, [pooled], question.answer, spec)[0]))
            shown = {"breaks": group.notation(question).rounded_breaks(pooled), "points": earned}
            rows.append(html("<i>Pooled, unranked: {breaks} ({points})</i>", **shown))
    more = ngettext(
        "/team #{number} shows all {n} team.",
        "/team #{number} shows all {n} teams.",
        len(places),
        number=question.number,
    )
    return lines(*rows, more if len(places) > limit else None)


def _table(ctx: Context, season: Season) -> Html:
    places = on_leaderboard(ctx.db, Leaderboard.of_season(season))
    return lines(
        html("👥 <b>Teams: {season}</b>", season=season.title),
        team_rows(places) or _("No scores yet."),
    )


def _members(ctx: Context, every: Sequence[Team]) -> Html:
    rosters, where = teams.rosters(ctx.db, ctx.group.id), _("Tap a team to join it.")
    if own := next((each for each in every if each.id == rosters.get(ctx.player.id)), None):
        where = _("{player} is in {team}.", player=name(ctx.name), team=own.name)
    sizes = Counter(rosters.values())
    listed = ", ".join(f"{each.name} ({sizes[each.id]})" for each in every)
    return lines(_("Members: {teams}", teams=listed), where)
