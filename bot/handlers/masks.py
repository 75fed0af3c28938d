"""Anonymous admins and channels, which write under ids that many people share."""

from datetime import datetime
from typing import NamedTuple

from pydantic import TypeAdapter

from bot import calls, routes
from bot.buttons import Keyboard
from bot.events import Invocation, Said
from bot.handlers import replies
from bot.html import Html, html
from bot.letters import finished
from bot.posts.notices import hush
from bot.turn import Option, Turn, Work
from bot.views import guidance
from bot.wire import Message
from questions.asking import mentions_answer
from storage.tables.groups import Group
from storage.tables.play import Stamp

UNMASK = "unmask"
# These take effect from when the group could read them; the rest, from the tap.
_DATED = ("close", "resolve", "void", "extend", "clue")


class _Kept(NamedTuple):
    name: str
    args: str
    message: Message
    sent_at: datetime
    update_id: int


_KEPT = TypeAdapter(_Kept)


def masked(work: Work, group: Group, said: Said) -> None:
    """An anonymous admin's command waits for a tap, which shows who they are."""
    mask, message = said.message.sender_chat, said.message
    if not (said.command and said.command.name in routes.COMMANDS):
        if said.command is None:
            replies.masked(work, group, said)
        return
    name, args, addressed = said.command
    if mask and mask.id != said.chat.id:
        if addressed:
            _say(work, said, html("I can't tell who writes as a channel. Send it as yourself."))
    elif name == "ask" and mentions_answer(args):
        hush(work, group, said, guidance.ANSWER_IN_PUBLIC)
    elif name != "start" or not args:
        kept = _KEPT.dump_python(
            _Kept(name, args, message, *said.stamp),
            mode="json",
            by_alias=True,
            exclude_defaults=True,
        )
        buttons = work.offer_buttons(said.chat.id, [Option(f"Run /{name}", UNMASK, kept)], None)
        _say(work, said, guidance.ANONYMOUS_ADMIN, buttons)


def _say(work: Work, said: Said, text: Html, buttons: Keyboard = ()) -> None:
    message = said.message
    call = calls.message(text, buttons, topic_id=message.topic_id, reply_to=message.message_id)
    work.send(finished(said.chat.id, call))


def unmasked(turn: Turn, payload: object) -> tuple[Turn, Invocation]:
    """The command as if the tapper had sent it."""
    kept = _KEPT.validate_python(payload)
    command = Invocation(kept.name, kept.args, addressed=True)
    stamp = Stamp(kept.sent_at, kept.update_id) if kept.name in _DATED else turn.stamp
    said = Said(turn.act.sender, kept.message, stamp, kept.message.text, False, command)
    return Turn(turn, said, turn.player, turn.group), command
