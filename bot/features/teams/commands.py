"""/team: joining teams, setting them up, and their table."""

import re
from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from difflib import get_close_matches

from bot.features.teams import views
from bot.features.teams.posts import in_result
from bot.routing import Access, Context, Router
from bot.routing.arguments import question_and_rest, season_named
from bot.routing.member_lookup import Directory
from bot.telegram.buttons import Action, in_rows
from bot.telegram.html import html, paragraphs
from bot.telegram.models import one_line
from bot.text.phrases import BRIEF, EXCLUDED, STALE_BUTTON, heading, name
from questions.i18n import _
from questions.refusal import Refusal
from storage.game import seasons, teams
from storage.scores.leaderboards import Leaderboard
from storage.scores.team_standings import on_board
from storage.tables import Team

router = Router()

_JOIN = Action[int]("tj")
_MAX_ASSIGNED = 100
_MOVES_A_DAY = 10
_SHOWING = ("", "help", "list", "table", "ranking", "standings", "join", "create")
_LEAVING = ("quit", "exit", "none", "off")
_JOINING = ("join", "create", "new", "change", "switch")
_ASSIGNMENT = re.compile(r"(.*)(?:\||\sto\s)(.*)", re.DOTALL)


def _verb(args: str) -> tuple[str, str]:
    first, rest = [*args.split(maxsplit=1), "", ""][:2]
    return first.lower(), rest


@router.command(
    "team",
    _("Join a team, and see the teams' table"),
    lambda args: Access.ORGANISER if _verb(args)[0] in _FOR_ORGANISERS else Access.MEMBER,
)
def team(ctx: Context, args: str) -> None:
    verb, rest = _verb(args)
    if args.lower() in _SHOWING:
        _show(ctx)
    elif verb in _FOR_ORGANISERS:
        _FOR_ORGANISERS[verb](ctx, rest)
    elif args.lower() in _LEAVING or verb == "leave":
        _move_self(ctx, None)
    elif args.startswith("#"):
        _show_question(ctx, args)
    elif verb == "rename":
        raise Refusal(
            "A team keeps its name. An organiser can /team add another, and assign people."
        )
    else:
        _join(ctx, _team_name(rest.removeprefix("to ") if verb in _JOINING else args))


def _show(ctx: Context) -> None:
    db, group = ctx.db, ctx.group
    season, every = season_named(ctx, ""), teams.every(db, group)
    rosters = teams.rosters(db, group.id)
    own = next((each for each in every if each.id == rosters.get(ctx.player.id)), None)
    places = on_board(db, Leaderboard.of_season(season))
    text = views.overview(
        season.title, places, every, Counter(rosters.values()), str(name(ctx.player.shown)), own
    )
    ctx.reply_about_group(
        text,
        in_rows((_JOIN.button(_("Join {name}", name=each.name), each.id) for each in every), 2),
    )


def _show_question(ctx: Context, args: str) -> None:
    question, _ = question_and_rest(ctx, args, "/team #1")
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


def _join(ctx: Context, wanted: str) -> None:
    ctx.require_identity()
    db, group = ctx.db, ctx.group
    if found := teams.named(db, group, wanted):
        _move_self(ctx, found)
        return
    every = teams.every(db, group)
    if any(each.official for each in every):
        known = ", ".join(each.name for each in every)
        raise Refusal(
            "There is no team “{wanted}”. The organisers have set up: {known}.",
            wanted=wanted,
            known=known,
        )
    alike = get_close_matches(wanted, [each.name for each in every], cutoff=0.75)
    if alike and not ctx.confirmed:
        options = [ctx.rerun(f"Join {each}", "team", f"join {each}") for each in alike]
        found_it = ctx.rerun(f"Found {wanted}", "team", f"join {wanted}", confirmed=True)
        ctx.offer(
            ctx.with_group_title(html("There is no team “{w}”.", w=wanted)), [*options, found_it]
        )
    else:
        _move_self(ctx, teams.create(db, group, wanted))


def _move_self(ctx: Context, target: Team | None) -> None:
    ctx.require_identity()
    db, group = ctx.db, ctx.group
    last = teams.last_move(db, group, ctx.player.id)
    if ctx.member.excluded:
        raise Refusal(EXCLUDED)
    if (last.team_id if last else None) == (target.id if target else None):
        raise Refusal(f"You are in {target.name} already." if target else "You are in no team.")
    if last and last.assigned and not ctx.member.organises:
        raise Refusal("An organiser chose your team, so only an organiser can change it.")
    if teams.moves_since(db, group, ctx.player.id, ctx.now - timedelta(days=1)) >= _MOVES_A_DAY:
        raise Refusal(
            "You can change teams {moves_a_day} times a day at most.", moves_a_day=_MOVES_A_DAY
        )
    if last and last.team_id and seasons.running_contest(db, group, ctx.now):
        ctx.log(f"moved to {target.name}" if target else "left their team")
    teams.move(db, group, ctx.player.id, target, ctx.order, assigned=False)
    if last and last.team_id:
        teams.retire_if_abandoned(db, group, last.team_id)
    where = f"You are in {target.name}" if target else "You are in no team"
    outcome = f"{where}, for every question that closes from now on."
    if ctx.received:
        ctx.reply_about_group(html("{outcome}", outcome=outcome))
    else:
        ctx.alert(outcome)


@router.button(_JOIN)
def join_tapped(ctx: Context, team_id: int) -> None:
    target = teams.by_id(ctx.db, team_id)
    if target is None:
        raise Refusal(STALE_BUTTON)
    ctx.authorise(target.group_id)
    _move_self(ctx, target)


def _set_up(ctx: Context, text: str) -> Team:
    made = teams.create(ctx.db, ctx.group, _team_name(text))
    made.official = True
    return made


def _add(ctx: Context, names: str) -> None:
    placing = _ASSIGNMENT.fullmatch(names)
    if placing and teams.named(ctx.db, ctx.group, placing[2].strip()):
        _assign(ctx, names)
        return
    listed = re.split(r"[,\n]+", names.strip(", \n"))
    if len(listed) > teams.MAX_TEAMS:
        raise Refusal("A group can have {limit} teams at most.", limit=teams.MAX_TEAMS)
    added = [_set_up(ctx, each) for each in listed]
    ctx.log(f"set up {'a team' if len(added) == 1 else f'{len(added)} teams'}")
    _show(ctx)


def _assign(ctx: Context, args: str) -> None:
    """Takes "Bo, Cy to Sales", or in reply to someone's message just "Sales"."""
    match = _ASSIGNMENT.fullmatch(args)
    who, where = match.groups() if match else ("", args.removeprefix("to "))
    people = [each.strip() for each in re.split(r"[,\n]|\s(?=@)", who) if each.strip()] or [""]
    if len(people) > _MAX_ASSIGNED:
        raise Refusal("Assign {limit} people at a time at most.", limit=_MAX_ASSIGNED)
    players, directory = [], Directory(ctx)
    for index, each in enumerate(people):
        again = ", ".join([*people[:index], "{}", *people[index + 1 :]])
        player = directory.one(each, "team", f"assign {again} | {where}")
        if player is None:
            return
        players.append(player)
    target = _set_up(ctx, where)
    for player in players:
        teams.move(ctx.db, ctx.group, player.id, target, ctx.order, assigned=True)
        ctx.log(f"assigned to {target.name}:", player.id)
    names = ", ".join(str(name(player.shown)) for player in players[:20])
    more = f" and {len(players) - 20} more" if len(players) > 20 else ""
    ctx.reply_about_group(
        html("Now in {team}: {names}{more}.", team=target.name, names=names, more=more)
    )


def _remove(ctx: Context, text: str) -> None:
    target = teams.named(ctx.db, ctx.group, _team_name(text))
    if target is None:
        raise Refusal("There is no team “{team_name}”.", team_name=_team_name(text))
    teams.retire(ctx.db, ctx.group, target, ctx.order)
    ctx.log(f"removed the team {target.name}")
    ctx.reply_about_group(html("{team} is gone. The points it has won stay.", team=target.name))


_FOR_ORGANISERS: dict[str, Callable[[Context, str], None]] = {
    "add": _add,
    "assign": _assign,
    "remove": _remove,
}
