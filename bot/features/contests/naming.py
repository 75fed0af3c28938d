"""A contest's name: checking it, finding a contest by it, and /contest rename."""

from dataclasses import dataclass

from bot.features.cards.posts import redraw_card
from bot.features.contests.finals import redraw_finals
from bot.routing import CANCEL, Access, Context, Option, Router
from bot.routing.arguments import season_numbered, splits_at_to
from bot.telegram.html import html
from bot.telegram.models import MAX_NAME, one_line
from questions.i18n import _
from questions.refusal import Refusal
from storage.game import seasons
from storage.tables import Season, State

router = Router()

_RENAMED = router.log_action("renamed_contest", "<b>{actor}</b> renamed {old} to {name}")


@dataclass
class RenameContest:
    group_id: int
    number: int
    name: str


def checked_name(text: str) -> str:
    if len(text) > MAX_NAME:
        raise Refusal(
            "A contest's name can have {limit} characters, not {n}.", limit=MAX_NAME, n=len(text)
        )
    return one_line(text)


def contest_called(ctx: Context, name: str) -> Season | None:
    contests = (each for each in seasons.every(ctx.db, ctx.group) if each.name)
    return next((each for each in contests if each.name.casefold() == name.casefold()), None)


def parse_and_rename(ctx: Context, args: str) -> None:
    """Takes "Old to New". Anything else is offered as the latest contest's name."""
    for old, new in splits_at_to(args):
        if (season := contest_called(ctx, old)) and one_line(new):
            _rename(ctx, RenameContest(ctx.group.id, season.number, checked_name(new)))
            return
    latest = next((each for each in seasons.every(ctx.db, ctx.group) if each.name), None)
    name = checked_name(args.removeprefix("to "))
    if latest is None:
        raise Refusal("There is no contest to rename.")
    if not name:
        raise Refusal(
            "Give both names, as in /contest rename {name} to Summer Cup", name=latest.name
        )
    text = _("Rename “{old}” to “{name}”?", old=latest.name, name=name)
    confirm = Option(_("Yes, rename it"), RenameContest(ctx.group.id, latest.number, name))
    ctx.offer(ctx.with_group_title(text), [confirm, CANCEL], across=2)


@router.choice(RenameContest)
def _rename(ctx: Context, rename: RenameContest) -> None:
    group = ctx.authorise(rename.group_id, Access.ORGANISER)
    season = season_numbered(ctx, group.id, rename.number)
    old, season.name = season.name, rename.name
    for question in seasons.questions(ctx.db, season, State.OPEN, State.CLOSED):
        redraw_card(ctx, group, question)
    redraw_finals(ctx, group, season)
    text = html("🏆 {old} is now <b>{name}</b>.", old=old, name=season.name)
    ctx.announce(group, text)
    ctx.log(_RENAMED, old=old, name=season.name)
    ctx.reply_if_dm(text)
