"""/team: joining teams, setting them up, and their table."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from bot.features.ranking.commands import team_rows
from bot.features.teams.actions import move_self
from bot.features.teams.posts import in_result
from bot.routing import Access, Context, Option, Router
from bot.routing.arguments import question_and_rest, season_named
from bot.routing.member_lookup import Directory, Who
from bot.telegram.buttons import Action, in_rows
from bot.telegram.html import Html, html, lines, paragraphs
from bot.telegram.models import one_line
from bot.text.phrases import BRIEF, STALE_BUTTON, heading, listed_names, name
from questions.i18n import _
from questions.refusal import Ambiguous, Refusal
from storage.game import teams
from storage.scores.leaderboards import Leaderboard
from storage.scores.team_standings import on_leaderboard
from storage.tables import Team

router = Router()

_JOIN = Action[int]("tj")
_MAX_ASSIGNED = 100
_SHOWING = ("", "help", "list", "table", "ranking", "standings", "join", "create")
_LEAVING = ("quit", "exit", "none", "off")
_JOINING = ("join", "create", "new", "change", "switch")
_ASSIGNMENT = re.compile(r"(.*)(?:\||\sto\s)(.*)", re.DOTALL)
_NO_TEAMS = html(
    "There are no teams yet. Start one with <code>/team Sales</code>, "
    "or as an organiser set them all up with <code>/team add Sales, Support</code>."
)

_ASSIGNED = router.log_action("assigned_to_team", "<b>{actor}</b> assigned to {team}: {player}")
_REMOVED = router.log_action("removed_team", "<b>{actor}</b> removed the team {team}")
_SET_UP = router.log_count(
    "set_up_teams", "<b>{actor}</b> set up a team", "<b>{actor}</b> set up {n} teams"
)


@dataclass
class JoinTeam:
    group_id: int
    team: str
    confirmed: bool = False  # to found it, although other teams have names like it


@dataclass
class AssignTeam:
    group_id: int
    people: list[Who]
    team: str


def _verb(args: str) -> tuple[str, str]:
    first, rest = [*args.split(maxsplit=1), "", ""][:2]
    return first.lower(), rest


def _access(args: str) -> Access:
    return Access.ORGANISER if _verb(args)[0] in _FOR_ORGANISERS else Access.MEMBER


@router.command("team", _("Join a team, and see the teams' table"), _access)
def team(ctx: Context, args: str) -> None:
    verb, rest = _verb(args)
    if args.lower() in _SHOWING:
        _show(ctx)
    elif verb in _FOR_ORGANISERS:
        _FOR_ORGANISERS[verb](ctx, rest)
    elif args.lower() in _LEAVING or verb == "leave":
        move_self(ctx, None)
    elif args.startswith("#"):
        _show_question(ctx, args)
    elif verb == "rename":
        raise Refusal(
            "A team keeps its name. An organiser can /team add another, and assign people."
        )
    else:
        wanted = _team_name(rest.removeprefix("to ") if verb in _JOINING else args)
        _join(ctx, JoinTeam(ctx.group.id, wanted))


def _show(ctx: Context) -> None:
    db, group = ctx.db, ctx.group
    season, every = season_named(ctx, ""), teams.every(db, group)
    places = on_leaderboard(db, Leaderboard.of_season(season))
    text = paragraphs(
        lines(
            html("👥 <b>Teams: {season}</b>", season=season.title),
            team_rows(places) or _("No scores yet."),
        ),
        _("On each question a team scores the mean of its members who answered."),
        _members(ctx, every) if every else None,
    )
    buttons = (_JOIN.button(_("Join {team}", team=each.name), each.id) for each in every)
    ctx.reply_about_group(text if every or places else _NO_TEAMS, in_rows(buttons, 2))


def _members(ctx: Context, every: Sequence[Team]) -> Html:
    rosters, where = teams.rosters(ctx.db, ctx.group.id), _("Tap a team to join it.")
    if own := next((each for each in every if each.id == rosters.get(ctx.player.id)), None):
        where = _("{player} is in {team}.", player=name(ctx.player.shown), team=own.name)
    sizes = Counter(rosters.values())
    listed = ", ".join(f"{each.name} ({sizes[each.id]})" for each in every)
    return lines(_("Members: {teams}", teams=listed), where)


def _show_question(ctx: Context, args: str) -> None:
    question, _rest = question_and_rest(ctx, args, _("/team #1"))
    table = in_result(ctx.db, ctx.group, question, teams.MAX_TEAMS)
    if table is None:
        raise Refusal("No team has a score on #{number}.", number=question.number)
    ctx.reply_about_group(paragraphs(heading(question, BRIEF), table))


def _team_name(text: str) -> str:
    if not one_line(text):
        raise Refusal("Give the team's name, as in /team Sales")
    if len(text.strip()) > teams.MAX_NAME:
        raise Refusal("A team's name can have {limit} characters at most.", limit=teams.MAX_NAME)
    return one_line(text)


@router.choice(JoinTeam)
def _join(ctx: Context, join: JoinTeam) -> None:
    group = ctx.authorise(join.group_id)
    ctx.require_identity()
    if not teams.named(ctx.db, group, join.team):
        teams.check_not_fixed(ctx.db, group, ctx.player.id, ctx.order)
    try:
        move_self(ctx, teams.find_or_found(ctx.db, group, join.team, confirmed=join.confirmed))
    except Ambiguous as unsure:
        alike = [Option(_("Join {team}", team=t), replace(join, team=t)) for t in unsure.readings]
        found = Option(_("Found {team}", team=join.team), replace(join, confirmed=True))
        ctx.offer(ctx.with_group_title(unsure.reason), [*alike, found])


@router.button(_JOIN)
def join_tapped(ctx: Context, team_id: int) -> None:
    target = teams.by_id(ctx.db, team_id)
    if target is None:
        raise Refusal(STALE_BUTTON)
    ctx.authorise(target.group_id)
    move_self(ctx, target)


def _add(ctx: Context, names: str) -> None:
    placing = _ASSIGNMENT.fullmatch(names)
    if placing and teams.named(ctx.db, ctx.group, placing[2].strip()):
        _parse_and_assign(ctx, names)
        return
    listed = re.split(r"[,\n]+", names.strip(", \n"))
    if len(listed) > teams.MAX_TEAMS:
        raise Refusal("A group can have {limit} teams at most.", limit=teams.MAX_TEAMS)
    for each in listed:
        teams.set_up(ctx.db, ctx.group, _team_name(each))
    ctx.log(_SET_UP, n=len(listed))
    _show(ctx)


def _parse_and_assign(ctx: Context, args: str) -> None:
    """Takes "Bo, Cy to Sales", or in reply to someone's message just "Sales"."""
    match = _ASSIGNMENT.fullmatch(args)
    who, where = match.groups() if match else ("", args.removeprefix("to "))
    people = [each.strip() for each in re.split(r"[,\n]|\s(?=@)", who) if each.strip()] or [""]
    if len(people) > _MAX_ASSIGNED:
        raise Refusal("Assign {limit} people at a time at most.", limit=_MAX_ASSIGNED)
    _assign(ctx, AssignTeam(ctx.group.id, people, where))


@router.choice(AssignTeam)
def _assign(ctx: Context, assign: AssignTeam) -> None:
    group = ctx.authorise(assign.group_id, Access.ORGANISER)
    players = Directory(ctx, "team").each(assign.people, lambda ids: replace(assign, people=ids))
    if players is None:
        return
    target = teams.set_up(ctx.db, group, _team_name(assign.team))
    for player in players:
        teams.move(ctx.db, group, player.id, target, ctx.order, assigned=True)
        ctx.log(_ASSIGNED, player.id, team=target.name)
    names = listed_names([player.shown for player in players], 20)
    ctx.reply_about_group(_("Now in {team}: {names}.", team=target.name, names=names))


def _remove(ctx: Context, text: str) -> None:
    target = teams.named(ctx.db, ctx.group, _team_name(text))
    if target is None:
        raise Refusal("There is no team “{team}”.", team=_team_name(text))
    teams.retire(ctx.db, ctx.group, target, ctx.order)
    ctx.log(_REMOVED, team=target.name)
    ctx.reply_about_group(_("{team} is gone. The points it has won stay.", team=target.name))


_FOR_ORGANISERS: dict[str, Callable[[Context, str], None]] = {
    "add": _add,
    "assign": _parse_and_assign,
    "remove": _remove,
}
