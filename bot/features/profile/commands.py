"""/profile, its buttons, and the commands that do the same."""

import unicodedata
from dataclasses import dataclass

from bot.features.lifecycle import close_post
from bot.features.profile import my_data, views
from bot.features.profile.views import PROFILE, Item
from bot.features.reminders.posts import catch_up
from bot.routing import Access, Context, Router, UnitOfWork
from bot.routing.prompts import may_be_forecast
from bot.telegram.buttons import MAX_GROUP_BUTTONS, link
from bot.telegram.events import MessageReceived
from bot.telegram.html import html
from bot.telegram.models import MAX_NAME, one_line
from bot.text.languages import tapped_language
from bot.text.phrases import STALE_BUTTON, former_player_names
from questions.i18n import Text, _
from questions.keywords import keyword
from questions.refusal import Refusal
from storage.groups import members
from storage.messaging import conversations
from storage.privacy import erasure, returning
from storage.tables import Group, Member, Status

router = Router()

_CONFIRM_WITHIN_SECONDS = 600
_ON, _OFF = ("", "on", "me", "yes"), ("off", "no", "stop")
# Letters and symbols that draw nothing.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"


@dataclass
class AwaitingNickname:
    """Interrupts whatever the player was doing, such as giving a forecast."""


@router.command(
    "profile", _("Language, nickname, reminders and my data"), Access.ANYONE, in_groups=False
)
def profile(ctx: Context, _args: str) -> None:
    _show(ctx)


@router.command("silence", None, Access.ANYONE, in_groups=False)
def silence(ctx: Context, args: str) -> None:
    _set_silence(ctx, _parse_switch("silence", args))


@router.command("remind", _("Remind me before questions close"), Access.ANYONE)
def remind(ctx: Context, args: str) -> None:
    ctx.require_identity()
    _set_reminders(ctx, _parse_switch("remind", args))


@router.command("nickname", None, Access.ANYONE, in_groups=False)
def nickname(ctx: Context, args: str) -> None:
    if args:
        _set_nickname(ctx, _parse_nickname(args))
    else:
        _ask_for_nickname(ctx)


@router.conversation(AwaitingNickname)
def nickname_sent(ctx: Context, received: MessageReceived, _state: AwaitingNickname) -> None:
    # A forecast taken for a nickname would be lost, and shown to everyone.
    if received.edited or may_be_forecast(received.text):
        raise Refusal("I was waiting for a nickname, so nothing was saved. Send one, or tap Back.")
    _set_nickname(ctx, _parse_nickname(received.text))


@router.button(views.CONFIRM_DELETION, in_groups=False)
def deletion_confirmed(ctx: Context, asked_at: int) -> None:
    """A second tap creates the player afresh, and so must delete them again."""
    if ctx.now.timestamp() - asked_at > _CONFIRM_WITHIN_SECONDS:
        _warn_of_deletion(ctx)
        ctx.alert(_("That was a while ago. Tap again if you still mean it."))
    else:
        _delete_player(ctx)


@router.deadline(returning.REVIEW)
def review_links(work: UnitOfWork, group: Group, _group_ids: list[int]) -> None:
    returning.review(work.db, group, work.now)


@router.button(PROFILE, in_groups=False)
def item_tapped(ctx: Context, item: Item) -> None:
    match item:
        case Item.MENU:
            _show(ctx)
        case Item.NICKNAME:
            _ask_for_nickname(ctx)
        case Item.NO_NICKNAME:
            _set_nickname(ctx, None)
        case Item.REMIND | Item.NO_REMINDERS:
            _set_reminders(ctx, item is Item.REMIND)
        case Item.SILENCE | Item.NO_SILENCE:
            _set_silence(ctx, item is Item.SILENCE)
        case Item.DOWNLOAD:
            my_data.send_file(ctx)
        case Item.DELETE:
            _warn_of_deletion(ctx)
        case Item.LANGUAGE:
            ctx.redraw(*views.language_menu(ctx.player))
        case Item.TELEGRAMS_LANGUAGE:
            ctx.player.chose_language = False
            ctx.player.follow_language(ctx.event.sender.language_code)
            _show(ctx)


@router.button(views.SPEAK, in_groups=False)
def language_tapped(ctx: Context, number: int) -> None:
    ctx.player.language, ctx.player.chose_language = tapped_language(number), True
    _show(ctx)


@router.button(views.SHOW_NAME, in_groups=False)
def show_name(ctx: Context, group_id: int, shown: bool) -> None:
    if (member := ctx.cache.memberships(ctx.player.id).get(group_id)) is None:
        raise Refusal(STALE_BUTTON)
    member.shows_name = shown
    _show(ctx, None if shown else _("Posts that already have your name keep it."))


def _channels(ctx: Context) -> list[tuple[Group, Member]]:
    """Their channels, with any that they have left: their name still stands in its rankings."""
    theirs = {i: m for i, m in ctx.cache.memberships(ctx.player.id).items() if m.alias}
    channels = members.groups_by_id(ctx.db, theirs)[:MAX_GROUP_BUTTONS]
    return [(each, theirs[each.id]) for each in channels]


def _parse_switch(command: str, args: str) -> bool:
    if keyword(args) not in _ON + _OFF:
        raise Refusal("Send /{command} to turn it on, or /{command} off.", command=command)
    return keyword(args) in _ON


def _parse_nickname(typed: str) -> str | None:
    name, length = one_line(typed), len(" ".join(typed.split()))
    if length > MAX_NAME:
        raise Refusal("A nickname can have {limit} characters, not {n}.", limit=MAX_NAME, n=length)
    if not any(unicodedata.category(c)[0] in "LNPS" and c not in _BLANKS for c in name):
        raise Refusal("A nickname needs a letter, a digit or an emoji.")
    if name.casefold() in former_player_names():
        raise Refusal("That name marks deleted players. Choose another.")
    return None if name.lower() in ("off", "none", "clear", "-") else name


def _show(ctx: Context, news: Text | None = None) -> None:
    """The profile, which ends any wait for a nickname."""
    conversations.resume(ctx.db, ctx.player.id)
    ctx.redraw(*views.menu(ctx.player, _channels(ctx), news))


@router.prompt(AwaitingNickname)
def _ask_for_nickname(ctx: Context, _state: object = None) -> None:
    conversations.interrupt(ctx.db, ctx.player.id, AwaitingNickname, ctx.processed_at)
    text = html("Send the name to show in all your groups (up to {n} characters).", n=MAX_NAME)
    own = PROFILE.button(_("Use my Telegram name"), Item.NO_NICKNAME)
    ctx.redraw(text, [[own] if ctx.player.nickname else [], [PROFILE.button(_("Back"), Item.MENU)]])


def _set_nickname(ctx: Context, name: str | None) -> None:
    ctx.player.nickname = name
    _show(ctx)


def _set_silence(ctx: Context, wanted: bool) -> None:
    ctx.player.silenced = wanted
    _show(ctx)


def _set_reminders(ctx: Context, wanted: bool) -> None:
    player = ctx.player
    if wanted and not player.reachable:
        invitation = _("Reminders come in private. Tap to turn them on.")
        ctx.reply(invitation, [[link(_("Remind me"), ctx.me.link("remind"))]])
        return
    player.reminded = wanted
    news = views.reminders_news(player)
    if ctx.private:
        _show(ctx, news)
    else:
        ctx.react("👌")
        if player.reachable:
            ctx.send_dm(player.id, *views.menu(player, _channels(ctx), news))
    catch_up(ctx)


@router.command("deleteme", None, Access.ANYONE, in_groups=False)
def _warn_of_deletion(ctx: Context, _args: str = "") -> None:
    memberships = ctx.cache.memberships(ctx.player.id).values()
    administered = [each.group_id for each in memberships if each.status == Status.ADMIN]
    groups = members.groups_by_id(ctx.db, administered)
    # The time to confirm runs from when the warning is shown, which is later after an outage.
    ctx.redraw(*views.deletion_warning(groups, int(ctx.processed_at.timestamp())))


def _delete_player(ctx: Context) -> None:
    close_post.withdraw_reasons(ctx, ctx.player.id)
    # Reply before erasing, while the player's language is still known.
    ctx.redraw(views.DELETED)
    erasure.erase(ctx.db, ctx.player.id, ctx.now)
    ctx.cache.clear()
