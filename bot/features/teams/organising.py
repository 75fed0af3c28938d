"""What organisers do with /team: add, assign, rename and remove."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from bot.features.teams import table
from bot.features.teams.actions import team_name
from bot.routing import CANCEL, Access, Context, Option, Router
from bot.routing.arguments import splits_at_to
from bot.routing.member_lookup import Directory, Who, pointed_at
from bot.text.phrases import listed_names
from questions.i18n import _, sentences
from questions.keywords import keyword
from questions.refusal import Refusal
from storage.game import teams
from storage.tables import Team

router = Router()

_MAX_ASSIGNED = 100
_NO_TEAM = ("none", "no team")

_ASSIGNED = router.log_action("assigned_to_team", "<b>{actor}</b> assigned to {team}: {player}")
_UNASSIGNED = router.log_action("assigned_to_no_team", "<b>{actor}</b> put in no team: {player}")
_REMOVED = router.log_action("removed_team", "<b>{actor}</b> removed the team {team}")
_RENAMED = router.log_action("renamed_team", "<b>{actor}</b> renamed the team {old} to {team}")
_SET_UP = router.log_count(
    "set_up_teams", "<b>{actor}</b> set up a team", "<b>{actor}</b> set up {n} teams"
)


@dataclass
class AddTeams:
    group_id: int
    names: list[str]
    settled: int = 0  # How many of the names have been confirmed.
    respell: str | None = None  # An existing team to rename to the last confirmed name.


@dataclass
class AssignTeam:
    group_id: int
    people: list[Who]
    team: str
    confirmed: bool = False
    respell: str | None = None  # An existing team to rename to `team`.


def _ask_which(
    ctx: Context, name: str, alike: Sequence[Team], intent: Callable[[str, str | None], object]
) -> None:
    """Ask about a name that resembles other teams'. A choice is `intent(name, team to rename)`."""
    options = []
    for team in alike:
        use, back = _("Use {team}", team=team.name), _("Bring back {team}", team=team.name)
        options.append(Option(back if team.retired else use, intent(team.name, None)))
    closest = alike[0].name
    options.append(Option(_("Rename {old} to {new}", old=closest, new=name), intent(name, closest)))
    if closest.casefold() != name.casefold():
        options.append(Option(_("Found {team}", team=name), intent(name, None)))
    text = _(
        "There is no team “{team}”, but it looks like {other}. Nothing has changed yet.",
        team=name,
        other=closest,
    )
    ctx.offer(ctx.with_group_title(text), [*options, CANCEL])


def add(ctx: Context, names: str) -> None:
    if any(teams.named(ctx.db, ctx.group, where) for _who, where in splits_at_to(names)):
        assign(ctx, names)
        return
    listed = re.split(r"[,\n]+", names.strip(", \n"))
    if len(listed) > teams.MAX_TEAMS:
        raise Refusal("A group can have {limit} teams at most.", limit=teams.MAX_TEAMS)
    _add(ctx, AddTeams(ctx.group.id, list(map(team_name, listed))))


@router.choice(AddTeams)
def _add(ctx: Context, adding: AddTeams) -> None:
    group, names = ctx.authorise(adding.group_id, Access.ORGANISER), adding.names
    if adding.respell:
        _rename(ctx, teams.set_up(ctx.db, group, adding.respell), names[adding.settled - 1])
    for index in range(adding.settled, len(names)):
        alike = [t for t in teams.alike(ctx.db, group, names[index]) if t.name not in names]
        if alike:

            def settle(name: str, respell: str | None, at: int = index) -> AddTeams:
                return AddTeams(group.id, [*names[:at], name, *names[at + 1 :]], at + 1, respell)

            _ask_which(ctx, names[index], alike, settle)
            return
    ctx.log(_SET_UP, n=len({teams.set_up(ctx.db, group, each).id for each in names}))
    table.show_current(ctx)


def assign(ctx: Context, args: str) -> None:
    """Takes "Bo, Cy to Sales", or in reply to someone's message just "Sales"."""
    splits = [("", args), *splits_at_to(args)]
    known = [each for each in splits if teams.named(ctx.db, ctx.group, each[1])]
    who, where = (known or splits[1:] or splits)[0]
    if not who and not pointed_at(ctx):
        raise Refusal("Say who goes to which team, as in /team assign Bo, Cy to Sales")
    people = [each.strip() for each in re.split(r"[,\n]|\s(?=@)", who) if each.strip()] or [""]
    if len(people) > _MAX_ASSIGNED:
        raise Refusal("Assign {limit} people at a time at most.", limit=_MAX_ASSIGNED)
    _assign(ctx, AssignTeam(ctx.group.id, people, where))


@router.choice(AssignTeam)
def _assign(ctx: Context, placing: AssignTeam) -> None:
    group = ctx.authorise(placing.group_id, Access.ORGANISER)
    players = Directory(ctx, "team").each(placing.people, lambda ids: replace(placing, people=ids))
    if players is None:
        return
    name, target = team_name(placing.team), None
    if keyword(name) not in _NO_TEAM or teams.named(ctx.db, group, name):
        if not placing.confirmed and (alike := teams.alike(ctx.db, group, name)):
            ids: list[Who] = [player.id for player in players]
            _ask_which(ctx, name, alike, lambda n, old: AssignTeam(group.id, ids, n, True, old))
            return
        target = teams.set_up(ctx.db, group, placing.respell or name)
        if placing.respell:
            _rename(ctx, target, name)
    for player in players:
        member = ctx.cache.memberships(player.id)[group.id]
        teams.move(ctx.db, member, target, ctx.order, assigned=True)
        ctx.log(_ASSIGNED if target else _UNASSIGNED, player.id, team=target and target.name)
    names = listed_names([ctx.name_of(ctx.group, player) for player in players], 20)
    news = _("Now in no team: {names}.", names=names)
    if target:
        news = _("Now in {team}: {names}.", team=target.name, names=names)
    ctx.reply_about_group(sentences(news, _("That holds for questions that close from now on.")))


def rename(ctx: Context, args: str) -> None:
    splits = [each for each in splits_at_to(args) if all(each)]
    if not splits:
        raise Refusal("Give both names, as in /team rename Blu to Blue")
    known = [each for each in splits if teams.named(ctx.db, ctx.group, each[0])]
    old, new = (known or splits)[0]
    target = _existing(ctx, old)
    old = target.name
    _rename(ctx, target, team_name(new))
    ctx.reply_about_group(_("{old} is now {new}, and keeps its points.", old=old, new=target.name))


def _rename(ctx: Context, target: Team, name: str) -> None:
    ctx.log(_RENAMED, old=target.name, team=name)
    teams.rename(ctx.db, ctx.group, target, name)


def remove(ctx: Context, text: str) -> None:
    target = _existing(ctx, text)
    teams.retire(ctx.db, ctx.group, target, ctx.order)
    ctx.log(_REMOVED, team=target.name)
    ctx.reply_about_group(_("{team} is gone. The points it has won stay.", team=target.name))


def _existing(ctx: Context, text: str) -> Team:
    if target := teams.named(ctx.db, ctx.group, team_name(text)):
        return target
    raise Refusal("There is no team “{team}”.", team=team_name(text))
