"""The stand-in for Telegram, with a seeded game's people in it and a stopwatch on its replies."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Collection

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.clock import Clock
from bot.demo.standin import Call, Chat, Message, Telegram, User
from bot.demo.standin.model import Member as Standing
from bot.features.cards.views import card_buttons
from bot.telegram.buttons import reply_markup
from questions.i18n import ENGLISH
from storage.tables import Group, Member, Player, Question

TEXT = ("sendMessage",)
PICTURE = ("sendPhoto", "editMessageMedia")
POSTS = (*TEXT, "sendDocument", *PICTURE)
PATIENCE = 120
REAL_LATENCY = 0.05

_Watchers = dict[asyncio.Future[Call], Callable[[Call], bool]]


class _WatchedCalls(list[Call]):
    def __init__(self) -> None:
        # By chat, where None stands for calls that name none.
        self.watchers: dict[int | None, _Watchers] = defaultdict(dict)

    def append(self, call: Call) -> None:
        super().append(call)
        for future, wanted in self.watchers[call.params.get("chat_id")].items():
            if not future.done() and wanted(call):
                future.set_result(call)
                break


class Audience(Telegram):
    def __init__(self, *, flood_limits: bool = True, latency: float = 0.0) -> None:
        super().__init__(Clock(), flood_limits, latency)
        self.calls: _WatchedCalls = _WatchedCalls()
        self.groups: list[Chat] = []

    def seat(self, db: Session) -> None:
        """Add the database's players, groups and cards. A group's first player owns it."""
        for player_id, name in db.execute(select(Player.id, Player.name)):
            self.users[player_id] = User(player_id, name, started_bot=True)
            self.private(self.users[player_id])
        chats = {}
        for group in db.scalars(select(Group).order_by(Group.id)):
            chats[group.id] = self.chats[group.chat_id] = Chat(
                group.chat_id, group.title, "channel" if group.chat.is_channel else "supergroup"
            )
        members = select(Member.group_id, Member.player_id).order_by(Member.player_id)
        for group_id, player_id in db.execute(members):
            chat = chats[group_id]
            chat.members[player_id] = Standing("member" if chat.members else "creator")
            chat.seen_users.add(player_id)
        for question in db.scalars(select(Question).order_by(Question.number)):
            chat = chats[question.group_id]
            admin = Standing("administrator", can_post=True)
            chat.members[self.bot.id] = admin if chat.type == "channel" else Standing("member")
            markup = reply_markup(
                card_buttons(question, db.get_one(Group, question.group_id)), ENGLISH
            )
            self.append(chat, self.bot, question.text).keyboard = markup["inline_keyboard"]
        self.groups = list(chats.values())

    def seat_new_group(self, size: int, owner: User | None = None) -> tuple[Chat, list[User]]:
        """The bot is added quietly, so that no greeting uses up the flood limits."""
        players = [owner or self.add_user("Owner")]
        players += [self.add_user(f"Player {number}") for number in range(1, size)]
        group = self.add_group(f"Group {len(self.chats)}", players[0], players)
        group.members[self.bot.id], group.last_bot = Standing("member"), self.bot
        return group, players

    @property
    def floods(self) -> int:
        """How many calls were refused with 429."""
        return sum(call.status == 429 for call in self.calls)

    def players(self, group: Chat) -> list[User]:
        return [self.users[key] for key in group.members if key != self.bot.id]

    def latest(self, chat: Chat, label: str = "") -> Message:
        """The bot's last message in a chat, or its last with such a button."""
        for message in reversed(chat.messages):
            labelled = not label or any(label in button.text for button in message.buttons)
            if message.sender is self.bot and labelled:
                return message
        raise LookupError(f"No message with {label!r} in {chat.title}: {chat.messages[-2:]}")

    def expect(
        self,
        chat: Chat | None,
        methods: Collection[str] = TEXT,
        containing: str = "",
        patience: float = PATIENCE,
    ) -> asyncio.Future[float]:
        """Milliseconds from now until the bot's next such call reaches Telegram."""
        started, arrival = self.now(), asyncio.get_running_loop().create_future()
        watchers = self.calls.watchers[chat.id if chat else None]

        def wanted(call: Call) -> bool:
            return call.method in methods and containing in call.params.get("text", "")

        async def wait() -> float:
            try:
                call = await asyncio.wait_for(arrival, patience)
            except TimeoutError:
                last = chat.messages[-2:] if chat else ""
                raise SystemExit(f"No {methods[0]} with {containing!r} came after {last}") from None
            finally:
                del watchers[arrival]
            return 1000 * (call.at - started)

        watchers[arrival] = wanted
        return asyncio.ensure_future(wait())

    def ask(
        self, user: User, text: str, group: Chat | None = None, containing: str = ""
    ) -> asyncio.Future[float]:
        """Send a message, by default in private, and time the text that answers it."""
        chat = group or self.private(user)
        reply = self.expect(chat, TEXT, containing)
        self.send(user, chat, text)
        return reply
