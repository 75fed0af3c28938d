"""Everything the stand-in remembers, and the rule for which messages reach the bot."""

from collections import defaultdict
from email.utils import formatdate
from html import escape
from itertools import count

from bot.clock import Clock
from bot.demo.standin.errors import Faults, FloodLimits
from bot.demo.standin.markup import commands_in
from bot.demo.standin.model import Call, Chat, Document, Json, Message, Tap, User
from bot.demo.standin.updates import Updates, Webhook

# Ids use all 52 bits, so that a 32-bit column fails in tests as it would in service.
FIRST_ID = 2**52 - 10**9


class State:
    def __init__(self, clock: Clock, flood_limits: bool = False, latency: float = 0.0) -> None:
        self.clock = clock
        self.latency = latency
        self.flood_limits = FloodLimits() if flood_limits else None
        self.faults = Faults()
        self.bot = User(7_000_000_006, "Sixbreak", "sixbreak_bot", is_bot=True)
        self.token = f"{self.bot.id}:stand-in-token-that-opens-nothing00"
        self.privacy_mode = True
        self.users = {self.bot.id: self.bot}
        self.chats: dict[int, Chat] = {}
        self.files: dict[str, Document] = {}
        self.open_taps: dict[str, Tap] = {}
        # By language code, where "" is for all others. Menus are then by scope.
        self.menus: defaultdict[str, dict[str, list[Json]]] = defaultdict(dict)
        self.description: dict[str, str] = {}
        self.short_description: dict[str, str] = {}
        self.calls: list[Call] = []
        self.updates = Updates(clock)
        self.webhook: Webhook | None = None
        self._ids = count(FIRST_ID)

    @property
    def pending_updates(self) -> int:
        """How many updates the bot has yet to confirm."""
        return len(self.updates.waiting())

    def now(self) -> float:
        return self.clock.now().timestamp()

    def date_header(self) -> str:
        return formatdate(self.now(), usegmt=True)

    def append(self, chat: Chat, sender: User, text: str = "") -> Message:
        message = Message(len(chat.messages) + 1, chat, sender, text, int(self.now()))
        if text:
            message.html, message.entities = escape(text), commands_in(text)
        chat.messages.append(message)
        if sender.is_bot:
            chat.last_bot = sender
        return message

    def store(self, file: Document) -> Json:
        file_id = f"file{len(self.files) + 1}"
        self.files[file_id] = file
        return {"file_id": file_id, "file_unique_id": file_id, "file_size": len(file.data)}

    def attach_document(self, message: Message, file: Document) -> None:
        message.photo, message.document = None, file
        message.attachment = {"document": self.store(file) | {"file_name": file.name}}

    def notify_bot(self, message: Message, kind: str = "message") -> None:
        """Tell the bot of a message, if Telegram would."""
        if self._reaches_bot(message):
            message.reached_bot = True
            message.chat.seen_users.add(message.sender.id)
            if message.chat.type == "channel":
                kind = kind.replace("message", "channel_post")
            self.updates.push(kind, message.json(), message.chat.id)

    def copy_to_discussion(self, post: Message) -> None:
        """Telegram forwards each post of a channel there. A forward loses its callback buttons."""
        if post.chat.discussion:
            copy = self.append(post.chat.discussion, User(777000, "Telegram"), post.text)
            copy.sender_chat, copy.automatic_forward, copy.origin = post.chat, True, post
            self.notify_bot(copy)

    def _reaches_bot(self, message: Message) -> bool:
        chat = message.chat
        if chat.type == "private":
            return True
        membership = chat.member(self.bot)
        if not membership.present or (message.sender.is_bot and not message.sender_chat):
            return False
        if message.service or message.reached_bot or membership.admin or not self.privacy_mode:
            return True
        if replied := message.reply_to:
            if replied.sender.is_bot and not replied.sender_chat:
                return replied.sender is self.bot
            if replied.reached_bot and not replied.service:
                return True
        if not message.entities or message.entities[0]["offset"]:
            return False
        _, _, addressee = message.text[: message.entities[0]["length"]].partition("@")
        return addressee.lower() == self.bot.username if addressee else chat.last_bot is self.bot
