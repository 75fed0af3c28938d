"""What exists in the stand-in: people, chats, messages and the record of calls."""

from dataclasses import dataclass, field
from typing import Any, Literal

Json = dict[str, Any]
Status = Literal["creator", "administrator", "member", "restricted", "left", "kicked"]
ChatType = Literal["private", "group", "supergroup", "channel"]


@dataclass(eq=False, slots=True)
class User:
    id: int
    name: str
    username: str | None = None
    is_bot: bool = False
    language: str | None = None
    started_bot: bool = field(default=False, repr=False)
    blocked_bot: bool = field(default=False, repr=False)
    deactivated: bool = field(default=False, repr=False)


@dataclass(frozen=True, slots=True)
class Member:
    status: Status
    can_delete: bool = False
    anonymous: bool = False

    @property
    def present(self) -> bool:
        return self.status not in ("left", "kicked")

    @property
    def admin(self) -> bool:
        return self.status in ("creator", "administrator")


STRANGER = Member("left")


@dataclass(eq=False, slots=True)
class Chat:
    """`messages` holds every message in order, deleted and service ones included."""

    id: int
    title: str
    type: ChatType
    forum: bool = False
    messages: list["Message"] = field(default_factory=list, repr=False)
    members: dict[int, Member] = field(default_factory=dict, repr=False)
    seen_users: set[int] = field(default_factory=set, repr=False)
    closed_topics: set[int | None] = field(default_factory=set, repr=False)
    allowed_reactions: list[str] | None = field(default=None, repr=False)  # None allows all
    send_refusal: str = field(default="", repr=False)  # such as CHAT_SEND_PLAIN_FORBIDDEN
    last_bot: User | None = field(default=None, repr=False)
    upgraded_to: "Chat | None" = field(default=None, repr=False)
    deleted: bool = field(default=False, repr=False)
    channel: "Chat | None" = field(default=None, repr=False)  # whose posts are discussed here
    join_to_send: bool = field(default=False, repr=False)

    def member(self, user: User) -> Member:
        return self.members.get(user.id, STRANGER)

    def find(self, message_id: int) -> "Message | None":
        """The message with this id, unless it has been deleted."""
        if 0 < message_id <= len(self.messages) and not self.messages[message_id - 1].deleted:
            return self.messages[message_id - 1]
        return None


@dataclass(frozen=True, slots=True)
class Button:
    text: str
    data: str | None = None
    url: str | None = None


@dataclass(frozen=True, slots=True)
class Document:
    name: str
    data: bytes = field(repr=False)


@dataclass(eq=False, slots=True)
class Message:
    """`text` is the current plain text or caption; `html` is the markup it was sent as."""

    id: int
    chat: Chat = field(repr=False)
    sender: User
    text: str
    date: int = field(repr=False)
    html: str = field(default="", repr=False)
    entities: list[Json] = field(default_factory=list, repr=False)
    keyboard: list[list[Json]] = field(default_factory=list, repr=False)
    reply_to: "Message | None" = field(default=None, repr=False)
    topic: int | None = field(default=None, repr=False)
    sender_chat: Chat | None = field(default=None, repr=False)
    automatic_forward: bool = field(default=False, repr=False)
    photo: bytes | None = field(default=None, repr=False)
    document: Document | None = field(default=None, repr=False)
    attachment: Json = field(default_factory=dict, repr=False)  # the file, as the bot sees it
    service: Json = field(default_factory=dict, repr=False)  # a join, a new title and the like
    reaction: str | None = field(default=None, repr=False)
    edits: int = field(default=0, repr=False)
    edit_date: int | None = field(default=None, repr=False)
    deleted: bool = field(default=False, repr=False)
    reached_bot: bool = field(default=False, repr=False)

    @property
    def rows(self) -> list[list[Button]]:
        return [
            [Button(each["text"], each.get("callback_data"), each.get("url")) for each in row]
            for row in self.keyboard
        ]

    @property
    def buttons(self) -> list[Button]:
        return [button for row in self.rows for button in row]


@dataclass(eq=False, slots=True)
class Tap:
    """A press of a button. The answer fills in when the bot gives it."""

    id: str
    user: User
    at: float = field(repr=False)
    answered: bool = False
    text: str = ""
    url: str | None = None
    alert: bool = False


@dataclass(slots=True)
class Call:
    """One request from the bot. `status` is 0 until it is answered, and stays 0 if it never is."""

    method: str
    params: Json
    at: float
    status: int = 0
    description: str = ""
