"""The stand-in's people, chats, messages and record of calls, with their Bot API JSON."""

from dataclasses import dataclass, field
from typing import Any, Literal

Json = dict[str, Any]
Status = Literal["creator", "administrator", "member", "restricted", "left", "kicked"]
ChatType = Literal["private", "group", "supergroup", "channel"]

_ADMIN_RIGHTS = {
    f"can_{right}": False
    for right in (
        *("be_edited", "manage_video_chats", "restrict_members", "promote_members"),
        *("change_info", "invite_users", "post_stories", "edit_stories", "delete_stories"),
    )
} | {"can_manage_chat": True}
_MUTED = {
    f"can_{right}": False
    for right in (
        *("send_messages", "send_audios", "send_documents", "send_photos", "send_videos"),
        *("send_video_notes", "send_voice_notes", "send_polls", "send_other_messages"),
        *("add_web_page_previews", "react_to_messages", "edit_tag", "change_info"),
        *("invite_users", "pin_messages", "manage_topics"),
    )
} | {"is_member": True, "until_date": 0}


def optional(**fields: object) -> Json:
    """The Bot API leaves out an optional field that is empty or false."""
    return {name: value for name, value in fields.items() if value}


@dataclass(eq=False, slots=True)
class User:
    id: int
    name: str
    username: str | None = None
    is_bot: bool = False
    language: str = ""
    started_bot: bool = field(default=False, repr=False)
    blocked_bot: bool = field(default=False, repr=False)
    deactivated: bool = field(default=False, repr=False)

    def json(self) -> Json:
        wire = {"id": self.id, "is_bot": self.is_bot, "first_name": self.name}
        return wire | optional(username=self.username, language_code=self.language)


@dataclass(frozen=True, slots=True)
class Member:
    status: Status
    can_delete: bool = False
    anonymous: bool = False
    can_post: bool | None = None  # for a channel's admins only

    @property
    def present(self) -> bool:
        return self.status not in ("left", "kicked")

    @property
    def admin(self) -> bool:
        return self.status in ("creator", "administrator")

    def json(self, user: User) -> Json:
        wire: Json = {"status": self.status, "user": user.json()}
        if self.admin:
            wire["is_anonymous"] = self.anonymous
        match self.status:
            case "administrator":
                wire |= _ADMIN_RIGHTS | {"can_delete_messages": self.can_delete}
                if self.can_post is not None:
                    wire |= {"can_post_messages": self.can_post, "can_edit_messages": False}
            case "restricted":
                wire |= _MUTED
            case "kicked":
                wire["until_date"] = 0
        return wire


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
    forbids: set[str] = field(default_factory=set, repr=False)  # such as "photos"
    send_refusal: str = field(default="", repr=False)  # such as CHAT_SEND_PLAIN_FORBIDDEN
    last_bot: User | None = field(default=None, repr=False)
    upgraded_to: "Chat | None" = field(default=None, repr=False)
    deleted: bool = field(default=False, repr=False)
    channel: "Chat | None" = field(default=None, repr=False)  # whose posts are discussed here
    discussion: "Chat | None" = field(default=None, repr=False)  # of a channel
    username: str | None = field(default=None, repr=False)  # which makes a channel public
    join_to_send: bool = field(default=False, repr=False)

    def member(self, user: User) -> Member:
        return self.members.get(user.id, STRANGER)

    def find(self, message_id: int) -> "Message | None":
        """The message with this id, unless it has been deleted."""
        if 0 < message_id <= len(self.messages) and not self.messages[message_id - 1].deleted:
            return self.messages[message_id - 1]
        return None

    @property
    def reply_keyboard(self) -> list[list["Button"]]:
        """The keyboard under the message box. It goes when its message is deleted."""
        last = next((m for m in reversed(self.messages) if m.reply_keyboard is not None), None)
        return _buttons(last.reply_keyboard or []) if last and not last.deleted else []

    def json(self) -> Json:
        name = "first_name" if self.type == "private" else "title"
        return {"id": self.id, "type": self.type, name: self.title} | optional(
            is_forum=self.forum, username=self.username
        )


@dataclass(frozen=True, slots=True)
class Button:
    text: str
    data: str | None = None
    url: str | None = None
    web_app: str | None = None

    @classmethod
    def of(cls, wire: Json) -> "Button":
        web_app = wire.get("web_app", {}).get("url")
        return cls(wire["text"], wire.get("callback_data"), wire.get("url"), web_app)


def _buttons(rows: list[list[Json]]) -> list[list[Button]]:
    return [list(map(Button.of, row)) for row in rows]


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
    reply_keyboard: list[list[Json]] | None = field(default=None, repr=False)  # [] removes one
    reply_to: "Message | None" = field(default=None, repr=False)
    topic: int | None = field(default=None, repr=False)
    sender_chat: Chat | None = field(default=None, repr=False)
    automatic_forward: bool = field(default=False, repr=False)
    origin: "Message | None" = field(default=None, repr=False)  # the post that it is a copy of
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
        return _buttons(self.keyboard)

    @property
    def buttons(self) -> list[Button]:
        return [button for row in self.rows for button in row]

    def json(self, *, nested: bool = False) -> Json:
        wire: Json = {"message_id": self.id, "from": self.sender.json(), "chat": self.chat.json()}
        wire |= {"date": self.date, **self.service, **self.attachment}
        if self.attachment:
            wire |= optional(caption=self.text, caption_entities=self.entities)
        else:
            wire |= optional(text=self.text, entities=self.entities)
        wire |= optional(
            reply_markup=optional(inline_keyboard=self.keyboard),
            edit_date=self.edit_date,
            sender_chat=self.sender_chat and self.sender_chat.json(),
            is_automatic_forward=self.automatic_forward,
        )
        if self.chat.type == "channel":
            del wire["from"]
            wire["sender_chat"] = self.chat.json()
        if post := self.origin:
            origin = {"chat": post.chat.json(), "message_id": post.id, "date": post.date}
            wire["forward_origin"] = {"type": "channel", **origin}
        replied = self.reply_to
        if self.topic:
            wire |= {"message_thread_id": self.topic, "is_topic_message": True}
            if not replied and self.id != self.topic:
                replied = self.chat.find(self.topic)
        elif replied and self.chat.type == "supergroup" and not self.chat.forum:
            first = replied
            while first.reply_to:
                first = first.reply_to
            wire["message_thread_id"] = first.id
        if replied and not replied.deleted and not nested:
            wire["reply_to_message"] = replied.json(nested=True)
        return wire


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
