"""Stepping out of a question, excluding a player, and naming organisers."""

from bot.features.contests.finals import conclude
from bot.routing import Access, Context, Router, UnitOfWork
from bot.routing.member_lookup import Directory, pointed_at
from bot.telegram.html import html, lines
from bot.text.phrases import name
from bot.text.shared_buttons import STEP_OUT
from questions.i18n import _
from questions.refusal import Refusal
from storage import lifecycle
from storage.game import forecasts, seasons
from storage.game.exclusions import set_excluded
from storage.groups import members
from storage.messaging import deadlines
from storage.scores import rescore
from storage.tables import Group, Status

router = Router()

_LISTED = 50


@router.button(STEP_OUT)
def step_out(ctx: Context, question_id: int) -> None:
    question = ctx.question(question_id)
    if forecasts.step_out(ctx.db, question, ctx.player.id, ctx.order):
        ctx.alert(
            _("You are unranked on #{number}. Thank you for playing fair.", number=question.number)
        )
    else:
        ctx.alert(
            _(
                "Already know the answer? Tap again within a minute to step out of #{number}. You "
                "will be unranked on it, and that cannot be undone.",
                number=question.number,
            )
        )


@router.command("exclude", _("Take a player out of the game"), Access.ORGANISER)
def exclude(ctx: Context, args: str) -> None:
    _set_excluded(ctx, args, excluded=True)


@router.command("include", None, Access.ORGANISER)
def include(ctx: Context, args: str) -> None:
    _set_excluded(ctx, args, excluded=False)


def _set_excluded(ctx: Context, who: str, *, excluded: bool) -> None:
    player = Directory(ctx).one(who, "exclude" if excluded else "include")
    if player is None:
        return
    member, shown = ctx.cache.memberships(player.id)[ctx.group.id], name(player.shown)
    if member.excluded == excluded:
        raise Refusal(
            "{shown} is {value} excluded.", shown=shown, value="already" if excluded else "not"
        )
    set_excluded(ctx.db, ctx.group, member, excluded, ctx.now)
    ctx.log("excluded" if excluded else "let back in", player.id)
    outcome = (
        "can no longer forecast here, and is unranked this season. /include undoes that."
        if excluded
        else "can forecast again, and is ranked again this season."
    )
    ctx.reply_about_group(html("{name} {outcome}", name=shown, outcome=outcome))


@router.deadline(deadlines.RERANK)
def rerank(work: UnitOfWork, group: Group, question_ids: list[int]) -> None:
    """Old posts are left as they are: editing a whole season's would flood the group."""
    for question in lifecycle.by_id(work.db, question_ids):
        rescore.rerank(work.db, question)
    for season in seasons.undecided(work.db, group):
        conclude(work, group, season)


@router.command("organiser", _("Name another organiser"), Access.ORGANISER)
def organiser(ctx: Context, args: str) -> None:
    first, _, rest = args.partition(" ")
    removing = first.lower() == "remove"
    who = rest.strip() if removing or first.lower() == "add" else args
    if not args and not pointed_at(ctx):
        names = [str(name(each.shown)) for each in members.organisers(ctx.db, ctx.group)]
        ctx.reply_about_group(
            lines(
                f"Organisers: {', '.join(names[:_LISTED])}",
                "Add one with /organiser and their name; /organiser remove undoes that.",
            )
        )
        return
    player = Directory(ctx).one(who, "organiser", "remove {}" if removing else "{}")
    if player is None:
        return
    member, shown = ctx.cache.memberships(player.id)[ctx.group.id], name(player.shown)
    if member.status == Status.ADMIN:
        raise Refusal("{shown} is an admin of the group, and admins always organise.", shown=shown)
    member.named_organiser = not removing
    ctx.log("removed as organiser" if removing else "named as organiser", player.id)
    role = "no longer" if removing else "now"
    ctx.reply_about_group(html("{name} is {role} an organiser.", name=shown, role=role))
