"""Asking for a group's time zone, once, when a command first depends on it."""

from dataclasses import dataclass
from datetime import timedelta

from bot.routing.arguments import reads
from bot.routing.commands import RunCommand, run_command
from bot.routing.context import Context
from bot.routing.router import Router, from_json
from bot.routing.work import CANCEL, CHOOSE, Option, UnitOfWork
from bot.telegram.buttons import parse_callback_data
from bot.telegram.events import Invocation, MessageReceived
from bot.telegram.html import html
from bot.text.phrases import slash
from questions.formatting import city_name
from questions.i18n import DEFAULT_LANGUAGE, _
from questions.parsing.times.local_clock import has_local_clock
from questions.parsing.times.zones import parse_zone
from questions.refusal import Refusal
from storage.messaging import conversations
from storage.tables import Offer, Question

router = Router()

# Where most speakers of each language live.
_COMMON = {
    DEFAULT_LANGUAGE: (
        *("America/Los_Angeles", "America/Chicago", "America/New_York", "Europe/London"),
        *("Europe/Berlin", "Asia/Kolkata", "Asia/Singapore", "Australia/Sydney"),
    ),
    "es": (
        *("Europe/Madrid", "America/Mexico_City", "America/Bogota", "America/Lima"),
        *("America/Caracas", "America/Santiago", "America/Argentina/Buenos_Aires"),
        "America/New_York",
    ),
    "ru": (
        *("Europe/Moscow", "Europe/Minsk", "Europe/Berlin", "Asia/Tbilisi"),
        *("Asia/Yekaterinburg", "Asia/Almaty", "Asia/Novosibirsk", "Asia/Vladivostok"),
    ),
}
# A zone that is typed later than this is no answer to the prompt. Its buttons still work.
_WAITS = timedelta(hours=1)


@dataclass
class ChooseZone:
    # None keeps UTC.
    zone_key: str | None
    waiting: RunCommand


def asks_for_zone(
    ctx: Context, name: str, args: str, question: Question | None = None, *, times: str = ""
) -> bool:
    """Whether `/name args` must wait for the zone, in which case it is run again later.

    `times` is the part of `args` that can hold a time, if that is not all of it.
    """
    group = ctx.group
    if group.zone_key != "UTC" or not ctx.member.organises or not has_local_clock(times or args):
        return False
    if group.zone_asked:
        # A command that is sent again must not run a second time when the zone is set.
        _take_waiting(ctx)
        return False
    group.zone_asked = True
    waiting = RunCommand(name, f"#{question.number} {args}" if question else args, group.id)
    zones = _COMMON.get(group.language, _COMMON[DEFAULT_LANGUAGE])
    options = [Option(city_name(key), ChooseZone(key, waiting)) for key in zones]
    options += [Option(_("Keep UTC"), ChooseZone(None, waiting)), CANCEL]
    text = html(
        "🌍 <b>Which time zone is this group in?</b>\n"
        "I ask only once, and will then carry on with your command. Tap one, reply with your "
        "city, or send <code>{settings} zone Madrid</code>",
        settings=slash("settings", ctx.me, private=ctx.private),
    )
    if group.is_solo:
        text = html(
            "🌍 <b>Which time zone are you in?</b>\n"
            "I ask only once, and will then carry on. Tap one, or send your city."
        )
    ctx.offer(ctx.with_group_title(text), options, across=2)
    return True


@router.choice(ChooseZone)
def _chosen(ctx: Context, choice: ChooseZone) -> None:
    if choice.zone_key:
        _set_zone(ctx, choice.zone_key, choice.waiting)
    _carry_on(ctx, choice.waiting)


def zone_was_set(ctx: Context) -> None:
    """Run the sender's command that waits for the zone, if there is one."""
    ctx.group.zone_asked = True
    if waiting := _take_waiting(ctx):
        _carry_on(ctx, waiting)


def offer_replied_to(work: UnitOfWork, received: MessageReceived) -> Offer | None:
    """What the post that it replies to offers its sender. Other replies cost no query."""
    post = received.message.replies_to
    if received.edited or not (post and post.buttons):
        return None
    action, numbers = parse_callback_data(post.buttons[0].callback_data)
    if action != CHOOSE or not numbers:
        return None
    offer = conversations.find_offer(work.db, numbers[0], received.chat.id)
    return offer if offer and offer.owner_id == received.sender.id else None


def is_reply_to_prompt(work: UnitOfWork, received: MessageReceived) -> bool:
    offer = offer_replied_to(work, received)
    return bool(offer and _command_in(offer))


def take_typed_zone(ctx: Context, received: MessageReceived) -> bool:
    """Set the zone if the message answers the prompt. In private it need not be a reply."""
    text, is_reply = received.text, is_reply_to_prompt(ctx, received)
    if not (is_reply or (text[:1].isalpha() and not received.edited)):
        return False
    waiting = [command for _offer, command in _prompts(ctx)]
    if is_reply and not waiting:
        raise Refusal("That was a while ago. Set the zone with /settings, and send it again.")
    if not waiting or not (is_reply or reads(lambda: parse_zone(text))):
        return False
    _set_zone(ctx, text, waiting[-1])
    return True


def _set_zone(ctx: Context, place: str, waiting: RunCommand) -> None:
    run_command(ctx, Invocation("settings", f"zone {place}"), waiting.group_id)


def _carry_on(ctx: Context, waiting: RunCommand) -> None:
    """The zone stays set even if the command is then refused."""
    try:
        with ctx.undoable():
            run_command(ctx, Invocation(waiting.name, waiting.args), waiting.group_id)
    except Refusal as refusal:
        ctx.reply(refusal.reason)


def _command_in(offer: Offer) -> RunCommand | None:
    kind, intent = offer.options[0]
    return from_json(ChooseZone, intent).waiting if kind == ChooseZone.__name__ else None


def _prompts(ctx: Context) -> list[tuple[Offer, RunCommand]]:
    offers = conversations.made_to(ctx.db, ctx.player.id, ctx.chat.id, since=ctx.now - _WAITS)
    return [(offer, command) for offer in offers if (command := _command_in(offer))]


def _take_waiting(ctx: Context) -> RunCommand | None:
    for offer, command in _prompts(ctx):
        if command.group_id == ctx.group.id:
            conversations.withdraw(ctx.db, offer)
            return command
    return None
