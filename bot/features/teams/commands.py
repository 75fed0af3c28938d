"""/team: telling its forms from a team's name, and joining."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.features.teams import organising, table
from bot.features.teams.actions import JOIN, move_self, team_name
from bot.routing import CANCEL, Access, Context, Option, Router
from bot.routing.arguments import season_named
from bot.routing.commands import RunCommand
from bot.telegram.models import one_line
from bot.text.phrases import STALE_BUTTON
from questions.i18n import _
from questions.keywords import keyword, verb_and_rest
from questions.refusal import Ambiguous, Refusal
from storage.game import seasons, teams
from storage.tables import Team

router = Router()

_TABLE = ("table", "ranking", "standings")
_SHOWING = ("", "help", "list", "join", "create", *_TABLE)
_LEAVING = ("leave", "quit", "exit", "none", "off")
_JOINING = ("join", "create", "new", "change", "switch")
# With a capital, these begin a name far more often than an instruction.
_NAME_OPENERS = ("New", "Change")
_FOR_ORGANISERS: dict[str, Callable[[Context, str], None]] = {
    "add": organising.add,
    "assign": organising.assign,
    "rename": organising.rename,
    "remove": organising.remove,
}


@dataclass
class JoinTeam:
    group_id: int
    team: str
    confirmed: bool = False  # Found the team even if others have similar names.


@dataclass
class LeaveTeam:
    group_id: int


def _access(args: str) -> Access:
    return Access.ORGANISER if verb_and_rest(args)[0] in _FOR_ORGANISERS else Access.MEMBER


@router.command("teams", None, _access)
@router.command("team", _("Join a team, and see the teams' table"), _access)
def team(ctx: Context, args: str) -> None:
    (verb, rest), group = verb_and_rest(args), ctx.group
    if keyword(args) in _SHOWING:
        table.show_current(ctx)
    elif keyword(args) in _LEAVING:
        move_self(ctx, None)
    elif args.startswith("#"):
        table.show_question(ctx, args)
    elif teams.named(ctx.db, group, one_line(args)):
        _join(ctx, JoinTeam(group.id, one_line(args)))
    elif verb in _FOR_ORGANISERS:
        _FOR_ORGANISERS[verb](ctx, rest)
    elif _names_season(ctx, args):
        table.show_season(ctx, season_named(ctx, args))
    elif verb in _TABLE and (rest.isdecimal() or _names_season(ctx, rest, "quiz")):
        table.show_season(ctx, season_named(ctx, rest))
    elif verb == "leave":
        _ask_meaning(ctx, Option(_("Leave my team"), LeaveTeam(group.id)), args)
    elif "," in args and verb not in _JOINING and ctx.member.organises:
        several = RunCommand("team", f"add {args}", group.id)
        _ask_meaning(ctx, Option(_("Set up these teams"), several), args)
    elif verb in _JOINING:
        _join_after_verb(ctx, args)
    else:
        _join(ctx, JoinTeam(group.id, team_name(args)))


def _names_season(ctx: Context, text: str, *also: str) -> bool:
    names = set(also)
    for each in seasons.every(ctx.db, ctx.group, quizzes=True):
        ordinary = each.name.casefold(), f"season {each.number}"
        names.update([each.reference] if each.quiz_rounds else ordinary)
    return text.casefold() in names or keyword(text) in names


def _join_after_verb(ctx: Context, args: str) -> None:
    verb, rest = verb_and_rest(args)
    short = JoinTeam(ctx.group.id, team_name(rest.removeprefix("to ")))
    exists = teams.named(ctx.db, ctx.group, short.team)
    if exists and verb == "join":
        _join(ctx, short)
    elif not exists and args.startswith(_NAME_OPENERS):
        _join(ctx, JoinTeam(ctx.group.id, team_name(args)))
    else:
        label = _("Join {team}", team=short.team) if exists else _("Found {team}", team=short.team)
        _ask_meaning(ctx, Option(label, short), args)


def _ask_meaning(ctx: Context, as_instruction: Option, args: str) -> None:
    """Ask whether `args` is an instruction, or the name of a new team."""
    ctx.require_identity()
    teams.check_not_fixed(ctx.db, ctx.group, ctx.player.id, ctx.order)
    options, name = [as_instruction], one_line(args)
    if len(args) <= teams.MAX_NAME:
        options.append(Option(_("Found “{team}”", team=name), JoinTeam(ctx.group.id, name, True)))
    text = _("Which do you mean? Nothing has changed yet.")
    ctx.offer(ctx.with_group_title(text), [*options, CANCEL])


@router.choice(LeaveTeam)
def _leave(ctx: Context, leave: LeaveTeam) -> None:
    ctx.authorise(leave.group_id)
    move_self(ctx, None)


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


@router.button(JOIN)
def join_tapped(ctx: Context, team_id: int) -> None:
    target = ctx.db.get(Team, team_id)
    if target is None or target.retired:
        raise Refusal(STALE_BUTTON)
    ctx.authorise(target.group_id)
    move_self(ctx, target)
