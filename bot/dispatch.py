"""Handing each event to its handler, and turning refusals into answers."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot import calls, routes
from bot.allowance import IN_A_GROUP, Allowance, TooFast, limit_of
from bot.buttons import MAX_GROUP_BUTTONS, read_data
from bot.events import (
    Act,
    BotMoved,
    Event,
    Invocation,
    MembersMoved,
    Said,
    StrayTap,
    Tapped,
    TopicReopened,
    Upgraded,
)
from bot.handlers import group_life, masks, private_messages, replies
from bot.handlers.replied_to import groups_replied_to
from bot.html import html
from bot.letters import Lane, finished
from bot.turn import Access, Turn, Work, command_option
from bot.views import guidance
from bot.wire import one_line
from questions.refusal import Refusal
from storage import conversations, members, outbox
from storage.tables.groups import Group, Member

DOCUMENT = "document"
"""The conversation that takes a file sent in private, whatever else the player is doing."""
# A newcomer's quick correction may arrive ahead of the message that it corrects.
_OVERTAKING_SECONDS = 60


def dispatch(work: Work, event: Event, allowance: Allowance) -> None:
    match event:
        case Said() if event.command and event.edited:
            pass  # Editing a command never runs it again.
        case Said() if event.edited and _is_forgotten(work, event):
            pass
        case Said() if event.is_masked:
            _masked(work, event, allowance)
        case Said() if event.command is None and event.chat.is_group:
            # The hot path: it checks before it writes, and so needs no savepoint.
            turn = _begin(work, event)
            if turn.member.present:
                replies.reply_to_bot(turn, event)
                allowance.trim(turn)
        case Said() | Tapped():
            _attempt(_begin(work, event), event, allowance)
        case StrayTap():
            work.send(finished(event.sender.id, calls.tap_answer(event.tap_id), Lane.TAP))
        case BotMoved():
            group_life.bot_moved(work, event)
        case MembersMoved():
            group_life.members_moved(work, event)
        case Upgraded():
            group_life.upgraded(work, event.old_chat_id, event.new_chat_id)
        case TopicReopened():
            group_life.topic_reopened(work, event)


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


def _begin(work: Work, act: Said | Tapped) -> Turn:
    player = work.roll.enrol_player(act.sender.id, act.sender.name, act.sender.username)
    if act.chat.is_private:
        if not player.reachable:
            player.reachable = True
        return Turn(work, act, player, None)
    group = _group_of(work, act)
    member = work.roll.memberships(player.id).get(group.id)
    if member is None or (not member.present and _proves_return(act, member)):
        work.roll.enrol_member(group, player)
    if isinstance(act, Said) and not act.edited:
        _wake(work, group)
    return Turn(work, act, player, group)


def _wake(work: Work, group: Group) -> None:
    if not group.bot_present:
        # In a unit of its own, so that its letters are not charged to the sender.
        waking = Work(work.db, work.roll, work.now, work.me)
        group_life.bot_heard_from(waking, group)
        outbox.add(work.db, waking.letters, work.now)


def _is_forgotten(work: Work, edit: Said) -> bool:
    """A reaction to a deleted player's old reply must not bring them and their numbers back."""
    age = edit.stamp.sent_at.timestamp() - edit.message.date
    return age > _OVERTAKING_SECONDS and work.roll.player(edit.sender.id) is None


def _proves_return(act: Said | Tapped, member: Member) -> bool:
    """Others' reactions arrive as edits, and old buttons can be tapped from outside."""
    return not act.edited if isinstance(act, Said) else member.checked_at is None


def _attempt(turn: Turn, act: Said | Tapped, allowance: Allowance) -> None:
    try:
        allowance.check(turn)
        with undoable(turn):
            _route(turn, act)
            allowance.spend(turn)
    except Refusal as refusal:
        _refuse(turn, refusal, allowance)
    if isinstance(act, Tapped):
        _answer_once(turn)


def _refuse(turn: Turn, refusal: Refusal, allowance: Allowance) -> None:
    reason, too_fast = str(refusal), isinstance(refusal, TooFast)
    needs_message = turn.said or calls.width(reason) > calls.MAX_ALERT
    if needs_message and not too_fast and allowance.admits(turn):
        turn.reply(html("{reason}", reason=reason))
    elif turn.said:
        why = refusal if isinstance(refusal, TooFast) else TooFast(limit_of(turn))
        allowance.warn(turn, turn.act, why)
    else:
        turn.alert(reason)


def _answer_once(turn: Turn) -> None:
    """Telegram takes one answer to a tap, and shows a spinner until it has it."""
    turn.alert("")
    answers = [letter for letter in turn.letters if letter.lane == Lane.TAP]
    fullest = max(answers, key=lambda letter: len(letter.args["params"]))
    turn.letters[:] = [fullest, *(letter for letter in turn.letters if letter.lane != Lane.TAP)]


def _route(turn: Turn, act: Said | Tapped) -> None:
    if isinstance(act, Tapped):
        _press(turn, act.data)
    elif turn.anonymous and not act.command:
        _press(turn, masks.named_button(act))
    elif turn.private and act.message.document and DOCUMENT in routes.CONVERSATIONS:
        routes.CONVERSATIONS[DOCUMENT](turn, {})
    elif act.command:
        run_command(turn, act.command, None if turn.private else turn.group.id)
    elif private_messages.revisits(turn, act):
        pass
    elif talk := conversations.current(turn.db, turn.player.id):
        routes.CONVERSATIONS[talk.kind](turn, dict(talk.state))
    else:
        routes.CONVERSATIONS[routes.IDLE](turn, {})


def _press(turn: Turn, data: str) -> None:
    action, numbers = read_data(data)
    route = routes.BUTTONS.get(action) if action else None
    if route is None or route.numbers != len(numbers):
        raise Refusal(guidance.STALE_BUTTON)
    route.run(turn, *numbers)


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
        groups = groups_replied_to(turn, groups) or groups
        if len(groups) > 1:
            options = [command_option(each.title, name, args, each.id) for each in groups]
            turn.offer(guidance.which_group(name), options[:MAX_GROUP_BUTTONS])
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


def _masked(work: Work, said: Said, allowance: Allowance) -> None:
    if said.edited:
        return
    group = _group_of(work, said)
    if masks.gives_an_order(said):
        _wake(work, group)
        _attempt(Turn.of_anonymous_admin(work, said, group), said, allowance)
        return
    try:
        with undoable(work):
            masks.turn_away(work, group, said)
            if work.letters and not allowance.admits_masked(said):
                raise TooFast(IN_A_GROUP)
    except TooFast as refusal:
        allowance.warn(work, said, refusal)
