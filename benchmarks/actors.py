"""People who follow a script, and the time that each of their steps takes.

A step is a message, or a button's label in brackets, or its data after `[=`. It happens in private
unless it starts with `group: `. After ` => ` come words that the answer must have, so that a
refusal is never timed in place of the work. `{open}`, `{next}` and `{last}` are open questions.
"""

import asyncio
from itertools import count
from typing import NamedTuple

from sqlalchemy import func, select

from benchmarks.audience import PICTURE, POSTS
from benchmarks.games import Shape
from benchmarks.stage import Stage, until
from bot.demo.standin import Call, Chat
from bot.demo.standin.model import Member
from bot.routing import Priority
from bot.telegram.buttons import parse_callback_data
from storage.tables import Inbox, Outbox

_OPEN = ("open", "next", "last")
_TAP_ANSWER = "answerCallbackQuery"
_ANSWERS = (Priority.TAP, Priority.REPLY, Priority.PICTURE, Priority.FILE)


class Timing(NamedTuple):
    """Milliseconds to the last text or file of the answer, and to its picture."""

    text: float | None
    picture: float | None


class OffScript(Exception):
    pass


class Actor:
    """A member of the main group, who before each step lets the chat's flood limit recover."""

    def __init__(self, stage: Stage, shape: Shape, number: int, *, organiser: bool = False) -> None:
        self.stage, self.group = stage, stage.tg.groups[0]
        self.user = stage.tg.players(self.group)[number]
        self.used: set[str] = set()
        self._numbers = dict(zip(_OPEN, count(shape.resolved + 1)))
        if organiser:
            self.group.members[self.user.id] = Member("administrator")

    def _chat(self, step: str) -> Chat:
        return self.group if step.startswith("group: ") else self.stage.tg.private(self.user)

    async def rest(self, step: str) -> None:
        chat_id, rested_at = self._chat(step).id, 0.0
        for call in self.stage.tg.calls:
            if call.params.get("chat_id") == chat_id and call.method.startswith(("send", "edit")):
                rested_at = max(rested_at, call.at) + 1.05
        if not step.startswith("group: ["):
            await asyncio.sleep(rested_at - self.stage.tg.now())

    async def perform(self, step: str) -> Timing:
        await self.rest(step)
        tg, chat = self.stage.tg, self._chat(step)
        action, _, expected = step.removeprefix("group: ").partition(" => ")
        # In the group, edits are the card's, which are paced on purpose.
        methods = POSTS if chat is self.group else (*POSTS, "editMessageText")
        first, started = len(tg.calls), tg.now()
        used = self._act(chat, action.format(**self._numbers))

        def answers() -> list[Call]:
            return [
                call
                for call in tg.calls[first:]
                if call.method == _TAP_ANSWER
                or (call.method in methods and call.params["chat_id"] == chat.id)
            ]

        owed = select(func.count(Outbox.id)).filter_by(chat_id=chat.id)
        owed = owed.where(Outbox.priority.in_(_ANSWERS))
        unprocessed = select(func.count(Inbox.id)).filter_by(done_at=None)

        def is_answered() -> bool:
            # A personal result may reach the chat before the step has even been processed.
            if not answers() or tg.pending_updates or self.stage.scalar(unprocessed):
                return False
            return not self.stage.scalar(owed)

        await until(is_answered, every=0.03)
        pictures = [call for call in answers() if call.method in PICTURE]
        texts = [call for call in answers() if call not in pictures and expected in _words(call)]
        if not texts:
            raise OffScript(f"`{action}` was answered with {[_words(c)[:99] for c in answers()]}")
        self.used.add(used)
        return Timing(*(1000 * (c[-1].at - started) if c else None for c in (texts, pictures)))

    def _act(self, chat: Chat, action: str) -> str:
        """Returns the command, or the button's tag."""
        tg = self.stage.tg
        if action.startswith("[="):
            data, message = action[2:-1], tg.latest(chat)
        elif action.startswith("["):
            label = action[1:-1]
            try:
                message = tg.latest(chat, label)
            except LookupError as missing:
                raise OffScript(missing) from None
            data = next(button.data for button in message.buttons if label in button.text)
        elif action.startswith("a pack of "):
            tg.upload(self.user, chat, "pack.csv", pack(int(action.split()[3])).encode())
            return "pack"
        else:
            tg.send(self.user, chat, action)
            return action.split()[0]
        tg.tap_data(self.user, message, data)
        return parse_callback_data(data)[0].tag


def _words(call: Call) -> str:
    return call.params.get("text") or call.params.get("caption", "")


def pack(rows: int) -> str:
    lines = (f"How many will ship in week {n}?,0,{100 + n},boxes,2d" for n in range(rows))
    return "\n".join(["question,low,high,unit,closes", *lines])


def title(step: str) -> str:
    """A step as a table shows it."""
    action = step.removeprefix("group: ").partition(" => ")[0].format(**dict.fromkeys(_OPEN, "N"))
    action = action if len(action) < 50 else action[:45] + "…"
    return f"`{action}`".replace("|", r"\|") + " in the group" * step.startswith("group: ")
