"""Stepping out of a question, excluding a player, and naming organisers."""

from bot.buttons import STEP_OUT
from bot.handlers.people import Directory, pointed_at
from bot.html import html, lines
from bot.posts.finals import conclude
from bot.routes import button, command, deadline
from bot.turn import Access, Turn, Work
from bot.views.phrases import name
from questions.refusal import Refusal
from storage import deadlines, forecasts, lifecycle, members, seasons, settlement
from storage.exclusions import set_excluded
from storage.tables.groups import Group, Status

_LISTED = 50


@button(STEP_OUT)
def step_out(turn: Turn, question_id: int) -> None:
    question = turn.question(question_id)
    if forecasts.step_out(turn.db, question, turn.player.id, turn.stamp):
        turn.alert(f"You are unranked on #{question.number}. Thank you for playing fair.")
    else:
        turn.alert(
            f"Already know the answer? Tap again within a minute to step out of "
            f"#{question.number}. You will be unranked on it, and that cannot be undone."
        )


@command("exclude", "Take a player out of the game", Access.ORGANISER)
def exclude(turn: Turn, args: str) -> None:
    _set_excluded(turn, args, excluded=True)


@command("include", "", Access.ORGANISER)
def include(turn: Turn, args: str) -> None:
    _set_excluded(turn, args, excluded=False)


def _set_excluded(turn: Turn, who: str, *, excluded: bool) -> None:
    player = Directory(turn).one(who, "exclude" if excluded else "include")
    if player is None:
        return
    member, shown = turn.roll.memberships(player.id)[turn.group.id], name(player.shown)
    if member.excluded == excluded:
        raise Refusal(f"{shown} is {'already' if excluded else 'not'} excluded.")
    set_excluded(turn.db, turn.group, member, excluded, turn.now)
    turn.log("excluded" if excluded else "let back in", player.id)
    outcome = (
        "can no longer forecast here, and is unranked this season. /include undoes that."
        if excluded
        else "can forecast again, and is ranked again this season."
    )
    turn.report(html("{name} {outcome}", name=shown, outcome=outcome))


@deadline(deadlines.RERANK)
def rerank(work: Work, group: Group, question_ids: list[int]) -> None:
    """Old posts are left as they are: editing a whole season's would flood the group."""
    for question in lifecycle.by_id(work.db, question_ids):
        settlement.rerank(work.db, question)
    for season in seasons.undecided(work.db, group):
        conclude(work, group, season)


@command("organiser", "Name another organiser", Access.ORGANISER)
def organiser(turn: Turn, args: str) -> None:
    first, _, rest = args.partition(" ")
    removing = first.lower() == "remove"
    who = rest.strip() if removing or first.lower() == "add" else args
    if not args and not pointed_at(turn):
        names = [name(each.shown) for each in members.organisers(turn.db, turn.group)]
        turn.report(
            lines(
                f"Organisers: {', '.join(names[:_LISTED])}",
                "Add one with /organiser and their name; /organiser remove undoes that.",
            )
        )
        return
    player = Directory(turn).one(who, "organiser", "remove {}" if removing else "{}")
    if player is None:
        return
    member, shown = turn.roll.memberships(player.id)[turn.group.id], name(player.shown)
    if member.status == Status.ADMIN:
        raise Refusal(f"{shown} is an admin of the group, and admins always organise.")
    member.named_organiser = not removing
    turn.log("removed as organiser" if removing else "named as organiser", player.id)
    role = "no longer" if removing else "now"
    turn.report(html("{name} is {role} an organiser.", name=shown, role=role))
