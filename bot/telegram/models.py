"""The parts of Telegram's JSON that the game reads.

python-telegram-bot's own types parse every field, which takes about 0.5 ms for a reply to a card:
more than all the rest of saving a forecast.
"""

import json
import re
from datetime import UTC, datetime
from typing import Annotated, Self

from pydantic import AfterValidator, AliasChoices, AliasPath, BaseModel, Field

from storage.tables import ChatKind, ChatRef

MAX_NAME = 40
_MEDIA = (
    *("photo", "live_photo", "sticker", "voice", "audio", "video", "video_note", "paid_media"),
    *("story", "contact", "location", "poll", "dice", "game", "checklist", "rich_message"),
)
_INLINE_KEYBOARD = AliasPath("reply_markup", "inline_keyboard")
_DIRECTION_MARKS = re.compile(r"[\u202a-\u202e\u2066-\u2069]")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_HALF_AN_EMOJI = re.compile(r"[\ud800-\udfff]")


def one_line(name: str) -> str:
    """A name that cannot break, flood or reverse the line in which it is shown."""
    return " ".join(_DIRECTION_MARKS.sub("", _CONTROLS.sub(" ", name)).split())[:MAX_NAME]


# Telegram passes on NUL and half an emoji, neither of which a database can store.
Text = Annotated[str, AfterValidator(lambda text: _HALF_AN_EMOJI.sub("?", text.replace("\0", "")))]
Id = Annotated[int, Field(gt=-(2**62), lt=2**62)]
Date = Annotated[int, Field(ge=0, lt=2**32)]


class User(BaseModel):
    id: Id
    is_bot: bool = False
    first_name: str = ""
    last_name: str = ""
    username: Text | None = None
    # Telegram may leave it out, as it does of people whom an update only mentions.
    language_code: str = ""

    @property
    def name(self) -> str:
        return one_line(_HALF_AN_EMOJI.sub("?", f"{self.first_name} {self.last_name}")) or "Player"


class Chat(BaseModel):
    id: Id
    type: str
    title: Text = ""
    username: Text | None = None

    @property
    def is_channel(self) -> bool:
        return self.type == "channel"

    @property
    def is_group(self) -> bool:
        return self.type in ("group", "supergroup")

    @property
    def is_private(self) -> bool:
        return self.type == "private"

    @property
    def ref(self) -> ChatRef:
        return ChatRef(self.id, ChatKind.GROUP if self.is_group else ChatKind(self.type))

    @property
    def is_played_in(self) -> bool:
        return self.is_group or self.is_private or self.is_channel


class ChatDetails(Chat):
    linked_chat_id: Id | None = None
    join_to_send_messages: bool = False

    @property
    def takes_guests(self) -> bool:
        """People can comment on a channel's posts without joining its discussion group."""
        return self.is_group and self.linked_chat_id is not None and not self.join_to_send_messages


class Document(BaseModel):
    file_id: Text
    file_name: Text = ""
    file_size: int = 0


class Button(BaseModel):
    text: Text = ""
    callback_data: str = ""


class Entity(BaseModel):
    user: User | None = None


class Origin(BaseModel):
    """Where a forwarded message is from. Only a channel's post has these."""

    chat: Chat | None = None
    message_id: Id | None = None


class Message(BaseModel):
    message_id: Id
    chat: Chat
    date: Date
    edit_date: Date | None = None
    sender: User | None = Field(None, alias="from")
    sender_chat: Chat | None = None
    is_automatic_forward: bool = False
    is_topic_message: bool = False
    message_thread_id: Id | None = None
    text: Text = ""
    caption: Text = ""
    entities: tuple[Entity, ...] = ()
    file: Document | None = Field(None, alias="document")
    animation: object = None
    media: object = Field(None, validation_alias=AliasChoices(*_MEDIA))
    keyboard: tuple[list[Button], ...] = Field((), validation_alias=_INLINE_KEYBOARD)
    web_app_data: Text | None = Field(None, validation_alias=AliasPath("web_app_data", "data"))
    reply_to_message: "Message | None" = None
    new_chat_members: tuple[User, ...] = ()
    left_chat_member: User | None = None
    migrate_to_chat_id: Id | None = None
    migrate_from_chat_id: Id | None = None
    forward_origin: Origin | None = None
    forum_topic_reopened: object = None

    @property
    def document(self) -> Document | None:
        """A GIF comes as an animation and as a document too."""
        return None if self.animation else self.file

    @property
    def is_service(self) -> bool:
        """A pin, an auto-delete timer or the like. Their kinds are many, so content is listed."""
        content = self.text or self.caption or self.file or self.animation or self.media
        return not content and self.web_app_data is None

    @property
    def topic_id(self) -> int | None:
        """Reply chains outside forums carry a thread id too, which is no topic."""
        return self.message_thread_id if self.is_topic_message else None

    @property
    def first_sent_at(self) -> datetime:
        """An edit does not move it."""
        return datetime.fromtimestamp(self.date, UTC)

    @property
    def replies_to(self) -> "Message | None":
        """In a topic, a message that replies to nothing seems to reply to the topic's opening."""
        target = self.reply_to_message
        return None if target is None or target.message_id == self.topic_id else target

    @property
    def buttons(self) -> list[Button]:
        return [button for row in self.keyboard for button in row]

    @property
    def button_data(self) -> list[str]:
        return [button.callback_data for button in self.buttons]


class CallbackQuery(BaseModel):
    id: Text
    sender: User = Field(alias="from")
    message: Message | None = None
    data: Text = ""


class ChatMember(BaseModel):
    user: User
    status: str
    is_member: bool = True
    can_delete_messages: bool = False
    can_send_messages: bool = True
    # A channel's admins only.
    can_post_messages: bool = False

    @property
    def is_admin(self) -> bool:
        return self.status in ("creator", "administrator")

    @property
    def is_present(self) -> bool:
        return self.status not in ("left", "kicked") and self.is_member


class ChatMemberUpdated(BaseModel):
    chat: Chat
    sender: User = Field(alias="from")
    new_chat_member: ChatMember


class WebhookInfo(BaseModel):
    url: str
    pending_update_count: int
    last_error_message: str = ""


class Update(BaseModel):
    update_id: Id
    message: Message | None = None
    edited_message: Message | None = None
    channel_post: Message | None = None
    callback_query: CallbackQuery | None = None
    my_chat_member: ChatMemberUpdated | None = None
    chat_member: ChatMemberUpdated | None = None

    @classmethod
    def parse(cls, payload: str) -> Self:
        # pydantic's own JSON parser would refuse the whole update for half an emoji in a name.
        return cls.model_validate(json.loads(payload))

    @property
    def sent_at(self) -> datetime | None:
        message = self.message or self.edited_message
        return datetime.fromtimestamp(message.edit_date or message.date, UTC) if message else None


ALLOWED_UPDATES = [name for name in Update.model_fields if name != "update_id"]
