"""Handing each event to its handler, and turning refusals into answers."""

import re
from typing import NamedTuple

from bot.routing import edited_commands
from bot.routing.commands import run_command
from bot.routing.context import Context
from bot.routing.outgoing import Priority, enqueue
from bot.routing.prompts import leaves_prompt
from bot.routing.rate_limits import RateLimiter
from bot.routing.router import Incoming
from bot.routing.work import UnitOfWork
from bot.routing.zone_prompt import is_reply_to_prompt, take_typed_zone
from bot.telegram import calls
from bot.telegram.buttons import parse_callback_data
from bot.telegram.events import (
    ButtonPressed,
    Commented,
    Event,
    MessageReceived,
    StrayButtonPress,
    UserEvent,
)
from bot.telegram.models import Button, one_line
from bot.text.phrases import STALE_BUTTON
from questions.i18n import DEFAULT_LANGUAGE, _, load_language
from questions.keywords import reading_in
from questions.refusal import Refusal
from storage import lifecycle
from storage.messaging import conversations, outbox
from storage.tables import ChatKind, Group, State, private_chat

# An edit made this soon may arrive before its message, and so from a player who is still unknown.
_OVERTAKING_SECONDS = 60
_ORNAMENT = re.compile(r"^[^\w\s+-]+ |[.!]$")


class PostingResumed(NamedTuple):
    """A sign that the bot can post in a group where it could not."""

    group: Group


@reading_in(DEFAULT_LANGUAGE)
def dispatch(work: UnitOfWork, event: Event, limiter: RateLimiter) -> None:
    """A `Context` sets the languages of the input, and they last until this returns."""
    match event:
        case MessageReceived() if event.edited and _is_ignored_edit(work, event):
            pass
        case MessageReceived() if event.command is None and _is_comment(work, event):
            work.handle(Commented(event.message))
        case MessageReceived() if event.is_anonymous:
            _from_anonymous(work, event, limiter)
        case MessageReceived() if is_reply_to_prompt(work, event):
            _attempt(_context(work, event), limiter)
        case MessageReceived() if event.command is None and event.chat.is_group:
            # The hot path: it checks before it writes, and so needs no savepoint.
            ctx = _context(work, event)
            work.handle(event)
            if ctx.member.present:
                work.routes.messages[Incoming.GROUP_REPLY](ctx, event)
                limiter.trim(ctx)
        case MessageReceived() | ButtonPressed():
            _attempt(_context(work, event), limiter)
        case StrayButtonPress():
            work.call(private_chat(event.sender.id), calls.tap_answer(event.tap_id), Priority.TAP)
        case _:
            work.handle(event)


def _is_comment(work: UnitOfWork, received: MessageReceived) -> bool:
    """Whether it is about a channel's post. A reply to the time zone prompt never is."""
    group = work.cache.group(received.chat.id) if received.chat.is_group else None
    is_discussion = group is not None and group.kind == ChatKind.DISCUSSION
    if is_discussion:
        return not is_reply_to_prompt(work, received)
    return _may_mean_channel(work, Commented(received.message))


def _may_mean_channel(work: UnitOfWork, comment: Commented) -> bool:
    """Under a channel's post, "#1" is the channel's, even in a group that has a #1 of its own."""
    post = comment.post
    if not (post and post.chat and post.message_id and (channel := work.cache.group(post.chat.id))):
        return False
    is_card = outbox.questions_shown(work.db, outbox.CARD, post.chat.id, post.message_id)
    return bool(is_card or lifecycle.in_state(work.db, channel, State.OPEN))


def _is_ignored_edit(work: UnitOfWork, edit: MessageReceived) -> bool:
    """Whether an edit may be only a reaction, which Telegram also reports as an edit.

    A reaction to a deleted player's old reply must not bring back the player and their numbers.
    """
    if edit.message.web_app_data is not None:
        return True
    if edit.command and not edited_commands.may_be_changed(work, edit):
        return True
    if edit.is_anonymous:
        return not (edit.command and edit.is_from_anonymous_admin)
    age = edit.order.sent_at.timestamp() - edit.message.date
    return age > _OVERTAKING_SECONDS and work.cache.player(edit.sender.id) is None


def _context(work: UnitOfWork, event: UserEvent) -> Context:
    sender = event.sender
    player = work.cache.get_or_create_player(sender.id, sender.name, sender.username)
    player.follow_language(sender.language_code)
    if event.chat.is_private:
        if not player.reachable:
            player.reachable = True
        return Context(work, event, player, None)
    group = _group_of(work, event)
    member = work.cache.memberships(player.id).get(group.id)
    is_new_message = isinstance(event, MessageReceived) and not event.edited
    # Others' reactions arrive as edits, and old buttons can be tapped from outside the group.
    is_unchecked_tap = member and isinstance(event, ButtonPressed) and member.checked_at is None
    is_back = member and not member.present and (is_new_message or is_unchecked_tap)
    if (member is None or is_back) and (group.id, player.id) not in work.cache.outsiders:
        work.cache.get_or_create_member(group, player)
    if is_new_message:
        _resume_posting(work, group)
    return Context(work, event, player, group)


def _group_of(work: UnitOfWork, event: UserEvent) -> Group:
    chat = event.chat
    return work.cache.get_or_create_group(chat.id, one_line(chat.title), chat.ref.kind)


def _resume_posting(work: UnitOfWork, group: Group) -> None:
    if not group.bot_present:
        # In a unit of its own, so that its messages do not count against the sender's limit.
        resuming = work.fork()
        resuming.handle(PostingResumed(group))
        enqueue(work.db, resuming.outgoing, work.now)


def _attempt(ctx: Context, limiter: RateLimiter) -> None:
    try:
        limiter.run(ctx, _route)
    except Refusal as refusal:
        _refuse(ctx, refusal, limiter)
    if ctx.received:
        edited_commands.remember(ctx, ctx.received)
    else:
        # After the handler, so that a refusal does not roll back what the tap tells us.
        ctx.handle(ctx.event)
        if ctx.event.chat.is_channel:
            _point_to_private_answer(ctx)
        _answer_tap_once(ctx)
    # A group is one chat, which has its turn like any other.
    ctx.outgoing[:] = [m._replace(flow=ctx.flow) if m.chat.is_private else m for m in ctx.outgoing]


def _route(ctx: Context) -> None:
    messages = ctx.routes.messages
    match event := ctx.event:
        case ButtonPressed():
            press(ctx, event.data)
        case MessageReceived() if ctx.private and event.message.document:
            if not messages[Incoming.ASSIGNED_FILE](ctx, event):
                messages[Incoming.FILE](ctx, event)
        case MessageReceived() if event.message.web_app_data is not None:
            messages[Incoming.WEB_APP_DATA](ctx, event)
        case MessageReceived() if event.command and event.edited:
            edited_commands.run_or_offer(ctx, event.command)
        case MessageReceived() if event.command:
            run_command(ctx, event.command)
        case MessageReceived() if ctx.anonymous:
            press(ctx, _named_button(ctx, event.text))
        case MessageReceived() if take_typed_zone(ctx, event):
            pass
        case MessageReceived() if leaves_prompt(ctx, event):
            pass
        case _ if messages[Incoming.BEFORE_CONVERSATION](ctx, event):
            pass
        case _ if row := conversations.current(ctx.db, ctx.player.id):
            ctx.routes.conversations[row.kind](ctx, event, dict(row.state))
        case _:
            messages[Incoming.NO_CONVERSATION](ctx, event)


def press(ctx: Context, data: str) -> None:
    action, numbers = parse_callback_data(data)
    route = ctx.routes.buttons.get(action)
    if route is None or not (ctx.private or route.in_groups):
        raise Refusal(STALE_BUTTON)
    try:
        values = route.values(numbers)
    except ValueError:
        raise Refusal(STALE_BUTTON) from None
    ctx.request = data.partition(":")[0]
    route.run(ctx, *values)


def _refuse(ctx: Context, refusal: Refusal, limiter: RateLimiter) -> None:
    reason = refusal.reason
    too_long = calls.width(reason.render(load_language(ctx.player.language))) > calls.MAX_ALERT
    if ctx.received or (too_long and (ctx.event.chat.is_group or ctx.player.reachable)):
        ctx.reply(reason)
        limiter.trim(ctx)
    if not (ctx.received or ctx.outgoing):
        ctx.alert(reason)


def _point_to_private_answer(ctx: Context) -> None:
    """A tap in a channel is answered in private, where the tapper is not looking."""
    answers = [m for m in ctx.outgoing if m.chat == ctx.chat and m.priority != Priority.TAP]
    has_alert = any(each.priority == Priority.TAP for each in ctx.outgoing)
    if not ctx.player.reachable:
        ctx.outgoing[:] = [each for each in ctx.outgoing if each not in answers]
    if has_alert or not answers:
        return
    if ctx.player.reachable:
        ctx.alert(_("I have sent it to you in private."), dialog=False)
    else:
        how = _(
            "That comes in private. Open @{bot}, tap Start, and tap here again.",
            bot=ctx.me.username,
        )
        ctx.alert(how)


def _answer_tap_once(ctx: Context) -> None:
    """Telegram takes one answer to a tap, and shows a spinner until it has it."""
    ctx.alert(None)
    answers = [each for each in ctx.outgoing if each.priority == Priority.TAP]
    fullest = max(answers, key=lambda each: len(each.args["params"]))
    ctx.outgoing[:] = [fullest, *(each for each in ctx.outgoing if each.priority != Priority.TAP)]


def _from_anonymous(work: UnitOfWork, received: MessageReceived, limiter: RateLimiter) -> None:
    """Anonymous admins may organise. Neither they nor those who write as a channel can play."""
    group = _group_of(work, received)
    ctx = Context.of_anonymous_admin(work, received, group)
    if received.is_from_anonymous_admin and (received.command or _organisers_buttons(ctx)):
        _resume_posting(work, group)
        _attempt(ctx, limiter)
        return
    if received.command is None:
        work.routes.messages[Incoming.ANONYMOUS_REPLY](ctx, received)
    elif received.command.addressed:
        ctx.reply(_("I can't tell who writes as a channel. Send it as yourself."))
    limiter.trim(ctx)


def _organisers_buttons(ctx: Context) -> list[Button]:
    """Those on the post that the message replies to."""
    target = ctx.event.message.replies_to
    buttons = target.buttons if target else []
    return [each for each in buttons if ctx.routes.checks_rights(each.callback_data)]


def _named_button(ctx: Context, text: str) -> str:
    """The data of the one button that a reply names: "Yes" is enough for "Yes, 44".

    Telegram hides an anonymous admin from a bot that is no admin, so their taps prove nothing.
    Their messages do, and so they work an organiser's button by replying with its words.
    """
    wanted, buttons = _words(text), _organisers_buttons(ctx)
    named = [each for each in buttons if _words(each.text) == wanted] or [
        each for each in buttons if _words(each.text).startswith(f"{wanted}, ")
    ]
    if len(named) != 1:
        raise Refusal(
            "That is not one of the buttons. Reply to that message with a button's exact words."
        )
    return named[0].callback_data


def _words(text: str) -> str:
    return _ORNAMENT.sub("", " ".join(text.casefold().replace("−", "-").split()))
