"""/team: joining teams, setting them up, and their table."""

import re
from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from difflib import get_close_matches

from bot.buttons import Action, in_rows
from bot.handlers.arguments import question_and_rest, season_named
from bot.handlers.people import Directory
from bot.html import html, paragraphs
from bot.posts.teams import in_result
from bot.routes import button, command
from bot.turn import Access, Turn
from bot.views import teams as view
from bot.views.guidance import EXCLUDED, STALE_BUTTON
from bot.views.phrases import BRIEF, heading, name
from bot.wire import one_line
from questions.refusal import Refusal
from storage import seasons, teams
from storage.boards import Board
from storage.tables.groups import Team

_JOIN = Action("tj")
_MAX_ASSIGNED = 100
_MOVES_A_DAY = 10
_SHOWING = ("", "help", "list", "table", "ranking", "standings", "join", "create")
_LEAVING = ("quit", "exit", "none", "off")
_JOINING = ("join", "create", "new", "change", "switch")
_ASSIGNMENT = re.compile(r"(.*)(?:\||\sto\s)(.*)", re.DOTALL)


def _verb(args: str) -> tuple[str, str]:
    first, rest = [*args.split(maxsplit=1), "", ""][:2]
    return first.lower(), rest


@command(
    "team",
    "Join a team, and see the teams' table",
    lambda args: Access.ORGANISER if _verb(args)[0] in _FOR_ORGANISERS else Access.MEMBER,
)
def team(turn: Turn, args: str) -> None:
    verb, rest = _verb(args)
    if args.lower() in _SHOWING:
        _show(turn)
    elif verb in _FOR_ORGANISERS:
        _FOR_ORGANISERS[verb](turn, rest)
    elif args.lower() in _LEAVING or verb == "leave":
        _move_self(turn, None)
    elif args.startswith("#"):
        _show_question(turn, args)
    elif verb == "rename":
        raise Refusal(
            "A team keeps its name. An organiser can /team add another, and assign people."
        )
    else:
        _join(turn, _team_name(rest.removeprefix("to ") if verb in _JOINING else args))


def _show(turn: Turn) -> None:
    db, group = turn.db, turn.group
    season, every = season_named(turn, ""), teams.every(db, group)
    rosters = teams.rosters(db, group.id)
    own = next((each for each in every if each.id == rosters.get(turn.player.id)), None)
    places = teams.on_board(db, Board.of_season(season))
    text = view.overview(
        season.name, places, every, Counter(rosters.values()), name(turn.player.shown), own
    )
    turn.report(text, in_rows((_JOIN.button(f"Join {each.name}", each.id) for each in every), 2))


def _show_question(turn: Turn, args: str) -> None:
    question, _ = question_and_rest(turn, args, "/team #1")
    table = in_result(turn.db, turn.group, question, teams.MAX_TEAMS)
    if table is None:
        raise Refusal(f"No team has a score on #{question.number}.")
    turn.report(paragraphs(heading(question, BRIEF), table))


def _team_name(text: str) -> str:
    if not one_line(text):
        raise Refusal("Give the team's name, as in /team Sales")
    if len(text.strip()) > teams.MAX_NAME:
        raise Refusal(f"A team's name can have {teams.MAX_NAME} characters at most.")
    return one_line(text)


def _join(turn: Turn, wanted: str) -> None:
    turn.require_identity()
    db, group = turn.db, turn.group
    if found := teams.named(db, group, wanted):
        _move_self(turn, found)
        return
    every = teams.every(db, group)
    if any(each.official for each in every):
        known = ", ".join(each.name for each in every)
        raise Refusal(f"There is no team “{wanted}”. The organisers have set up: {known}.")
    alike = get_close_matches(wanted, [each.name for each in every], cutoff=0.75)
    if alike and not turn.confirmed:
        options = [turn.rerun(f"Join {each}", "team", f"join {each}") for each in alike]
        found_it = turn.rerun(f"Found {wanted}", "team", f"join {wanted}", confirmed=True)
        turn.offer(turn.headed(html("There is no team “{w}”.", w=wanted)), [*options, found_it])
    else:
        _move_self(turn, teams.create(db, group, wanted))


def _move_self(turn: Turn, target: Team | None) -> None:
    turn.require_identity()
    db, group = turn.db, turn.group
    last = teams.last_move(db, group, turn.player.id)
    if turn.member.excluded:
        raise Refusal(EXCLUDED)
    if (last.team_id if last else None) == (target.id if target else None):
        raise Refusal(f"You are in {target.name} already." if target else "You are in no team.")
    if last and last.assigned and not turn.member.organises:
        raise Refusal("An organiser chose your team, so only an organiser can change it.")
    if teams.moves_since(db, group, turn.player.id, turn.now - timedelta(days=1)) >= _MOVES_A_DAY:
        raise Refusal(f"You can change teams {_MOVES_A_DAY} times a day at most.")
    if last and last.team_id and seasons.running_contest(db, group, turn.now):
        turn.log(f"moved to {target.name}" if target else "left their team")
    teams.move(db, group, turn.player.id, target, turn.stamp, assigned=False)
    if last and last.team_id:
        teams.retire_if_abandoned(db, group, last.team_id)
    where = f"You are in {target.name}" if target else "You are in no team"
    outcome = f"{where}, for every question that closes from now on."
    if turn.said:
        turn.report(html("{outcome}", outcome=outcome))
    else:
        turn.alert(outcome)


@button(_JOIN)
def join_tapped(turn: Turn, team_id: int) -> None:
    target = teams.by_id(turn.db, team_id)
    if target is None:
        raise Refusal(STALE_BUTTON)
    turn.enter(target.group_id)
    _move_self(turn, target)


def _set_up(turn: Turn, text: str) -> Team:
    made = teams.create(turn.db, turn.group, _team_name(text))
    made.official = True
    return made


def _add(turn: Turn, names: str) -> None:
    placing = _ASSIGNMENT.fullmatch(names)
    if placing and teams.named(turn.db, turn.group, placing[2].strip()):
        _assign(turn, names)
        return
    listed = re.split(r"[,\n]+", names.strip(", \n"))
    if len(listed) > teams.MAX_TEAMS:
        raise Refusal(f"A group can have {teams.MAX_TEAMS} teams at most.")
    added = [_set_up(turn, each) for each in listed]
    turn.log(f"set up {'a team' if len(added) == 1 else f'{len(added)} teams'}")
    _show(turn)


def _assign(turn: Turn, args: str) -> None:
    """Takes "Bo, Cy to Sales", or in reply to someone's message just "Sales"."""
    match = _ASSIGNMENT.fullmatch(args)
    who, where = match.groups() if match else ("", args.removeprefix("to "))
    people = [each.strip() for each in re.split(r"[,\n]|\s(?=@)", who) if each.strip()] or [""]
    if len(people) > _MAX_ASSIGNED:
        raise Refusal(f"Assign {_MAX_ASSIGNED} people at a time at most.")
    players, directory = [], Directory(turn)
    for index, each in enumerate(people):
        again = ", ".join([*people[:index], "{}", *people[index + 1 :]])
        player = directory.one(each, "team", f"assign {again} | {where}")
        if player is None:
            return
        players.append(player)
    target = _set_up(turn, where)
    for player in players:
        teams.move(turn.db, turn.group, player.id, target, turn.stamp, assigned=True)
        turn.log(f"assigned to {target.name}:", player.id)
    names = ", ".join(name(player.shown) for player in players[:20])
    more = f" and {len(players) - 20} more" if len(players) > 20 else ""
    turn.report(html("Now in {team}: {names}{more}.", team=target.name, names=names, more=more))


def _remove(turn: Turn, text: str) -> None:
    target = teams.named(turn.db, turn.group, _team_name(text))
    if target is None:
        raise Refusal(f"There is no team “{_team_name(text)}”.")
    teams.retire(turn.db, turn.group, target, turn.stamp)
    turn.log(f"removed the team {target.name}")
    turn.report(html("{team} is gone. The points it has won stay.", team=target.name))


_FOR_ORGANISERS: dict[str, Callable[[Turn, str], None]] = {
    "add": _add,
    "assign": _assign,
    "remove": _remove,
}
