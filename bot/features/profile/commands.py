"""/profile, its buttons, and the commands that do the same."""

import unicodedata

from bot.features.cards.posts import redraw_card
from bot.features.profile import actions, my_data, views
from bot.features.profile.actions import AwaitingNickname
from bot.features.profile.views import Item
from bot.routing import Access, Context, Router, UnitOfWork
from bot.telegram.events import MessageReceived
from bot.telegram.models import MAX_NAME, one_line
from bot.text.phrases import FORMER_PLAYER
from questions.i18n import _
from questions.refusal import Refusal
from storage.privacy import rejoining
from storage.tables import Group

router = Router()

_CONFIRM_WITHIN_SECONDS = 600
_ON, _OFF = ("", "on", "me", "yes"), ("off", "no", "stop")
# Letters and symbols that draw nothing.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"


@router.command("profile", _("Nickname, reminders and my data"), Access.ANYONE, in_groups=False)
def profile(ctx: Context, _args: str) -> None:
    actions.show(ctx)


@router.command("silence", None, Access.ANYONE, in_groups=False)
def silence(ctx: Context, args: str) -> None:
    actions.set_silence(ctx, _parse_switch("silence", args))


@router.command("remind", _("Remind me before questions close"), Access.ANYONE)
def remind(ctx: Context, args: str) -> None:
    ctx.require_identity()
    actions.set_reminders(ctx, _parse_switch("remind", args))


@router.command("nickname", None, Access.ANYONE, in_groups=False)
def nickname(ctx: Context, args: str) -> None:
    if args:
        actions.set_nickname(ctx, _parse_nickname(args))
    else:
        actions.ask_for_nickname(ctx)


@router.conversation(AwaitingNickname)
def nickname_sent(ctx: Context, received: MessageReceived, _state: AwaitingNickname) -> None:
    # A forecast taken for a nickname would be lost, and shown to everyone.
    if received.edited or sum(map(str.isdigit, received.text)) >= 6:
        raise Refusal("I was waiting for a nickname, so nothing was saved. Send one, or tap Back.")
    actions.set_nickname(ctx, _parse_nickname(received.text))


@router.command("mydata", None, Access.ANYONE, in_groups=False)
def download(ctx: Context, _args: str) -> None:
    my_data.send_file(ctx)


@router.command("deleteme", None, Access.ANYONE, in_groups=False)
def delete_me(ctx: Context, _args: str) -> None:
    actions.warn_of_deletion(ctx)


@router.button(views.CONFIRM_DELETION, in_groups=False)
def deletion_confirmed(ctx: Context, asked_at: int) -> None:
    """A second tap creates the player afresh, and so must delete them again."""
    if ctx.now.timestamp() - asked_at > _CONFIRM_WITHIN_SECONDS:
        actions.warn_of_deletion(ctx)
        ctx.alert(_("That was a while ago. Tap again if you still mean it."))
    else:
        actions.delete_player(ctx)


@router.deadline(rejoining.REVIEW)
def review_restrictions(work: UnitOfWork, group: Group, _group_ids: list[int]) -> None:
    for question in rejoining.review(work.db, group, work.now):
        redraw_card(work, group, question)


@router.button(views.PROFILE, in_groups=False)
def item_tapped(ctx: Context, item: Item) -> None:
    match item:
        case Item.MENU:
            actions.show(ctx)
        case Item.NICKNAME:
            actions.ask_for_nickname(ctx)
        case Item.NO_NICKNAME:
            actions.set_nickname(ctx, None)
        case Item.REMIND | Item.NO_REMINDERS:
            actions.set_reminders(ctx, item is Item.REMIND)
        case Item.SILENCE | Item.NO_SILENCE:
            actions.set_silence(ctx, item is Item.SILENCE)
        case Item.DOWNLOAD:
            my_data.send_file(ctx)
        case Item.DELETE:
            actions.warn_of_deletion(ctx)


def _parse_switch(command: str, args: str) -> bool:
    if args.lower() not in _ON + _OFF:
        raise Refusal("Send /{command} to turn it on, or /{command} off.", command=command)
    return args.lower() in _ON


def _parse_nickname(typed: str) -> str | None:
    name, length = one_line(typed), len(" ".join(typed.split()))
    if length > MAX_NAME:
        raise Refusal("A nickname can have {limit} characters, not {n}.", limit=MAX_NAME, n=length)
    if not any(unicodedata.category(c)[0] in "LNPS" and c not in _BLANKS for c in name):
        raise Refusal("A nickname needs a letter, a digit or an emoji.")
    if name.casefold() == str(FORMER_PLAYER).casefold():
        raise Refusal("That name marks deleted players. Choose another.")
    return None if name.lower() in ("off", "none", "clear", "-") else name
