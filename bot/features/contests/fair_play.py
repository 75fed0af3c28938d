"""Stepping out of a question, excluding a player, and naming organisers."""

from dataclasses import dataclass, replace

from bot.features.contests.finals import conclude
from bot.routing import CANCEL, Access, Context, Option, Router, UnitOfWork
from bot.routing.member_lookup import Directory, Who, pointed_at
from bot.telegram.html import lines
from bot.text.phrases import FORMER_PLAYER, STALE_BUTTON, former_player_names, name
from bot.text.scoring_rules import signed
from bot.text.shared_buttons import STEP_OUT
from questions.i18n import _, join_text, sentences
from questions.keywords import verb_and_rest
from questions.refusal import Refusal
from storage import lifecycle
from storage.game import forecasts, seasons
from storage.game.exclusions import FormerPlayer, former_players, set_excluded
from storage.groups import members
from storage.messaging import deadlines
from storage.privacy import returning
from storage.scores import rescore
from storage.tables import Group, Member

router = Router()

_MAX_FORMER = 10

_EXCLUDED = router.log_action("excluded", "<b>{actor}</b> excluded {player}")
_INCLUDED = router.log_action("included", "<b>{actor}</b> let back in {player}")
_NAMED = router.log_action("named_organiser", "<b>{actor}</b> named as organiser {player}")
_UNNAMED = router.log_action("removed_organiser", "<b>{actor}</b> removed as organiser {player}")


@dataclass
class SetExcluded:
    group_id: int
    who: Who
    excluded: bool


@dataclass
class SetFormerExcluded:
    group_id: int
    member_id: int
    excluded: bool


@dataclass
class SetOrganiser:
    group_id: int
    who: Who
    named: bool


@router.button(STEP_OUT)
def step_out(ctx: Context, question_id: int) -> None:
    question = ctx.question(question_id)
    done = _("You are unranked on #{number}. Thank you for playing fair.", number=question.number)
    warning = _(
        "Already know the answer? Tap again within a minute to step out of #{number}. You "
        "will be unranked on it, and that cannot be undone.",
        number=question.number,
    )
    ctx.alert(done if forecasts.step_out(ctx.db, question, ctx.member, ctx.order) else warning)


@router.command("exclude", _("Take a player out of the game"), Access.ORGANISER)
def exclude(ctx: Context, args: str) -> None:
    _set_excluded(ctx, SetExcluded(ctx.group.id, args, excluded=True))


@router.command("include", None, Access.ORGANISER)
def include(ctx: Context, args: str) -> None:
    _set_excluded(ctx, SetExcluded(ctx.group.id, args, excluded=False))


@router.choice(SetExcluded)
def _set_excluded(ctx: Context, change: SetExcluded) -> None:
    group, excluded = ctx.authorise(change.group_id, Access.ORGANISER), change.excluded
    command = "exclude" if excluded else "include"
    former = former_players(ctx.db, group, excluded=not excluded)
    if former and str(change.who).casefold().startswith(former_player_names()):
        _ask_which_former(ctx, former, excluded)
        return
    try:
        player = Directory(ctx, command).one(change.who, lambda who: replace(change, who=who))
    except Refusal as unknown:
        if not former:
            raise
        how = _(
            "For someone who has deleted their data, send /{command} {name}",
            command=command,
            name=FORMER_PLAYER,
        )
        raise Refusal(sentences(unknown.reason, how)) from None
    if player:
        _exclude_member(ctx, ctx.cache.memberships(player.id)[group.id], excluded)


def _ask_which_former(ctx: Context, former: list[FormerPlayer], excluded: bool) -> None:
    options = []
    for each in former[:_MAX_FORMER]:
        label = _(
            "{points} · {answered} answered · {season}",
            points=signed(each.points),
            answered=each.answered,
            season=each.season.title,
        )
        options.append(Option(label, SetFormerExcluded(ctx.group.id, each.member_id, excluded)))
    text = _("Which former player? Nothing has changed yet.")
    ctx.offer(ctx.with_group_title(text), [*options, CANCEL])


@router.choice(SetFormerExcluded)
def _set_former_excluded(ctx: Context, change: SetFormerExcluded) -> None:
    group = ctx.authorise(change.group_id, Access.ORGANISER)
    if (member := ctx.db.get(Member, change.member_id)) is None:
        raise Refusal(STALE_BUTTON)
    _exclude_member(ctx, member, change.excluded)
    # The exclusion may have been the last reason to keep the hash of their Telegram id.
    returning.review(ctx.db, group, ctx.now)


def _exclude_member(ctx: Context, member: Member, excluded: bool) -> None:
    player = ctx.cache.player(member.player_id) if member.player_id else None
    group, shown = ctx.group, name(ctx.name_of(ctx.group, player) if player else None)
    set_excluded(ctx.db, group, member, shown, excluded, ctx.now)
    ctx.log(_EXCLUDED if excluded else _INCLUDED, member.player_id)
    out = _(
        "{player} can no longer forecast here, and is unranked this season. /include undoes that.",
        player=shown,
    )
    back = _("{player} can forecast again, and is ranked again this season.", player=shown)
    stands = None
    if (latest := seasons.latest(ctx.db, group)) and latest.finished_at:
        out = _("{player} can no longer forecast here. /include undoes that.", player=shown)
        back = _("{player} can forecast again.", player=shown)
        stands = _("“{name}” is over, so its standings stay as they ended.", name=latest.name)
    ctx.reply_about_group(lines(out if excluded else back, stands))


@router.deadline(deadlines.RERANK)
def rerank(work: UnitOfWork, group: Group, question_ids: list[int]) -> None:
    """Old posts are left as they are: editing a whole season's would flood the group."""
    for question in lifecycle.by_id(work.db, question_ids):
        rescore.rerank(work.db, question)
    for season in seasons.undecided(work.db, group):
        conclude(work, group, season)


@router.command("organiser", _("Name another organiser"), Access.ORGANISER)
def organiser(ctx: Context, args: str) -> None:
    verb, rest = verb_and_rest(args)
    if args or pointed_at(ctx):
        who = rest if verb in ("add", "remove") else args
        _set_organiser(ctx, SetOrganiser(ctx.group.id, who, named=verb != "remove"))
        return
    listed = members.organisers(ctx.db, ctx.group)[:50]
    names = [name(ctx.name_of(ctx.group, each)) for each in listed]
    how = _("Add one with /organiser and their name; /organiser remove undoes that.")
    ctx.reply_about_group(lines(_("Organisers: {names}", names=join_text(", ", names)), how))


@router.choice(SetOrganiser)
def _set_organiser(ctx: Context, change: SetOrganiser) -> None:
    group = ctx.authorise(change.group_id, Access.ORGANISER)
    player = Directory(ctx, "organiser").one(change.who, lambda who: replace(change, who=who))
    if player is None:
        return
    member, shown = ctx.cache.memberships(player.id)[group.id], name(ctx.name_of(group, player))
    members.set_organiser(member, shown, named=change.named)
    ctx.log(_NAMED if change.named else _UNNAMED, player.id)
    named = _("{player} is now an organiser.", player=shown)
    removed = _("{player} is no longer an organiser.", player=shown)
    ctx.reply_about_group(named if change.named else removed)
