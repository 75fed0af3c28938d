"""Handing each event to its handler, and turning refusals into answers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from bot import calls, routes
from bot.allowance import Allowance
from bot.buttons import OFFER, read_data
from bot.events import Act, BotMoved, Event, Invocation, MembersMoved, Said, Tapped, Upgraded
from bot.handlers import group_life, replies
from bot.html import html
from bot.letters import Lane, finished
from bot.turn import DO_NOTHING, RUN_COMMAND, Access, Turn, Work, command_option
from bot.views import guidance
from bot.wire import one_line
from questions.refusal import Refusal
from storage import conversations, members
from storage.tables.groups import Group

DOCUMENT = "document"
"""The conversation that takes a file sent in private, whatever else the player is doing."""
_MAX_GROUP_BUTTONS = 50


def dispatch(work: Work, event: Event, allowance: Allowance) -> None:
    match event:
        case BotMoved():
            group_life.bot_moved(work, event)
        case MembersMoved():
            group_life.members_moved(work, event)
        case Upgraded():
            group_life.upgraded(work, event.old_chat_id, event.new_chat_id)
        case Said() if event.command and event.edited:
            pass  # Editing a command never runs it again.
        case Said() if event.is_masked:
            _masked(work, event)
        case _ if event.sender.is_bot or not (event.chat.is_private or event.chat.is_group):
            pass
        case Said() if event.command is None and event.chat.is_group:
            # The hot path: it checks before it writes, and so needs no savepoint.
            replies.reply_to_bot(_begin(work, event), event)
        case _:
            turn = _begin(work, event)
            _attempt(turn, lambda: _route(turn, event), allowance)


@contextmanager
def undoable(work: Work) -> Iterator[None]:
    """If the block raises, neither its changes nor its letters remain."""
    sent = len(work.letters)
    try:
        with work.db.begin_nested():
            yield
    except Exception:
        del work.letters[sent:]
        work.roll.clear()
        raise


def _group_of(work: Work, act: Act) -> Group:
    return work.roll.enrol_group(act.chat.id, one_line(act.chat.title))


def _begin(work: Work, act: Act) -> Turn:
    player = work.roll.enrol_player(act.sender.id, act.sender.name, act.sender.username)
    if act.chat.is_private:
        if not player.reachable:
            player.reachable = True
        return Turn(work, act, player, None)
    group = _group_of(work, act)
    if isinstance(act, Said) and not group.bot_present:
        group.bot_present = True
    work.roll.enrol_member(group, player)
    return Turn(work, act, player, group)


def _attempt(turn: Turn, handle: Callable[[], None], allowance: Allowance) -> None:
    try:
        with undoable(turn):
            handle()
            allowance.spend(turn)
    except Refusal as refusal:
        if not turn.said and calls.width(str(refusal)) <= calls.MAX_ALERT:
            turn.alert(str(refusal))
        elif allowance.admits(turn):
            turn.reply(html("{reason}", reason=refusal))
    if not turn.said and not any(letter.lane == Lane.TAP for letter in turn.letters):
        turn.alert("")


def _route(turn: Turn, act: Said | Tapped) -> None:
    if isinstance(act, Tapped):
        action, numbers = read_data(act.data)
        route = routes.BUTTONS.get(action) if action else None
        if route is None or route.numbers != len(numbers):
            raise Refusal(guidance.STALE_BUTTON)
        route.run(turn, *numbers)
    elif act.command:
        run_command(turn, act.command, None if turn.private else turn.group.id)
    elif act.message.document and DOCUMENT in routes.CONVERSATIONS:
        routes.CONVERSATIONS[DOCUMENT](turn, {})
    elif talk := conversations.current(turn.db, turn.player.id):
        routes.CONVERSATIONS[talk.kind](turn, dict(talk.state))
    else:
        routes.CONVERSATIONS[routes.IDLE](turn, {})


def run_command(turn: Turn, invocation: Invocation, group_id: int | None) -> None:
    name, args, addressed = invocation
    command = routes.COMMANDS.get(name)
    if command is None:
        if turn.private or addressed:
            raise Refusal(f"I don't know /{name}. /help lists what I can do.")
        return
    if not (command.in_private if turn.private else command.in_groups):
        turn.reply(*guidance.wrong_chat(name, turn.private, turn.me))
        return
    access = command.access(args)
    if group_id is None and access is not Access.ANYONE:
        groups = eligible_groups(turn, access)
        if len(groups) > 1:
            options = [command_option(each.title, name, args, each.id) for each in groups]
            turn.offer(guidance.which_group(name), options[:_MAX_GROUP_BUTTONS])
            return
        group_id = groups[0].id
    if group_id is not None:
        turn.enter(group_id, access)
    command.run(turn, args)


def eligible_groups(turn: Turn, access: Access) -> list[Group]:
    memberships = turn.roll.memberships(turn.player.id)
    groups = members.groups_by_id(turn.db, memberships)
    eligible = [group for group in groups if access.admits(group, memberships[group.id])]
    if not eligible:
        raise Refusal(guidance.no_group(access is Access.MEMBER, turn.me))
    return eligible


def _masked(work: Work, said: Said) -> None:
    """An anonymous admin's command waits for a tap, which shows who they are."""
    if not said.chat.is_group:
        return
    group = _group_of(work, said)
    mask = said.message.sender_chat
    if said.command and said.command.name in routes.COMMANDS and mask and mask.id == said.chat.id:
        name, args, _ = said.command
        option = command_option(f"Run /{name}", name, args, group.id)
        call = calls.message(
            guidance.ANONYMOUS_ADMIN,
            work.offer_buttons(said.chat.id, [option], owner_id=None),
            topic_id=said.message.topic_id,
            reply_to=said.message.message_id,
        )
        work.send(finished(said.chat.id, call))
    else:
        replies.masked(work, group, said)


@routes.button(OFFER, checks_rights=True)
def _take_offer(turn: Turn, offer_id: int, index: int) -> None:
    offer = conversations.find_offer(turn.db, offer_id, turn.chat_id)
    if offer is None or not 0 <= index < len(offer.options):
        raise Refusal(guidance.STALE_BUTTON)
    if offer.owner_id is None:
        turn.enter(turn.group.id, Access.ORGANISER)
    elif offer.owner_id != turn.player.id:
        raise Refusal("These buttons are for the person who sent the command.")
    kind, payload = offer.options[index]
    conversations.withdraw(turn.db, offer)
    turn.send(finished(turn.chat_id, calls.remove_buttons(turn.act.message.message_id)))
    routes.CHOICES[kind](turn, payload)


@routes.choice(RUN_COMMAND)
def _run_chosen_command(turn: Turn, payload: list[Any]) -> None:
    name, args, group_id, turn.confirmed = payload
    run_command(turn, Invocation(name, args), group_id)


@routes.choice(DO_NOTHING)
def _do_nothing(turn: Turn, _payload: None) -> None:
    turn.alert("Nothing was changed.", dialog=False)
