"""What an update means to the game."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from bot.telegram.client import Identity
from bot.telegram.models import Chat, ChatMember, Message, Origin, Update, User
from storage.tables import EventOrder

_COMMAND = re.compile(r"\s*/([a-z0-9_]{1,32})(?:@(\w+))?(?!\w)(.*)", re.IGNORECASE | re.DOTALL)
_NUMBER = re.compile(r"\d+")
_ONLY_NUMBERS = re.compile(r"(?:[-−–.,;:/±+%$€£\s]*+\d++[kKmM]?){1,30}[%$€£.\s]*")
_NAMES_QUESTION = re.compile(r"\s*[#＃№] ?\d")


class Invocation(NamedTuple):
    name: str
    args: str
    addressed: bool = False


@dataclass
class UserEvent:
    """Something a person did. `message` is the one they sent, or whose button they tapped."""

    sender: User
    message: Message
    order: EventOrder

    @property
    def chat(self) -> Chat:
        return self.message.chat


@dataclass
class MessageReceived(UserEvent):
    text: str
    edited: bool
    command: Invocation | None

    @property
    def is_anonymous(self) -> bool:
        """Anonymous admins and channels write under ids that many people share."""
        return self.message.sender_chat is not None

    @property
    def is_from_anonymous_admin(self) -> bool:
        """Only an admin can write as the group itself."""
        chat = self.message.sender_chat
        return chat is not None and chat.id == self.chat.id


@dataclass
class ButtonPressed(UserEvent):
    tap_id: str
    data: str


@dataclass
class BotMembershipChanged:
    """The bot was added, removed, promoted or muted; or, in private, blocked or unblocked."""

    chat: Chat
    sender: User
    standing: ChatMember
    # The notice posted in the chat says that the bot joined or left, but not with what rights.
    gives_rights: bool


@dataclass
class MembersChanged:
    chat: Chat
    members: list[ChatMember]
    gives_rights: bool


@dataclass
class ChatUpgraded:
    old_chat_id: int
    new_chat_id: int


@dataclass
class TopicReopened:
    chat: Chat


@dataclass
class PostedInChannel:
    """A command, posted in a channel. Telegram does not say by whom."""

    chat: Chat
    command: Invocation


@dataclass
class Commented:
    """Numbers in what may be a channel's discussion group."""

    message: Message

    @property
    def is_only_numbers(self) -> bool:
        return _ONLY_NUMBERS.fullmatch(self.message.text) is not None

    @property
    def names_question(self) -> bool:
        return _NAMES_QUESTION.match(self.message.text) is not None

    @property
    def post(self) -> Origin | None:
        """The channel's post that it replies to."""
        copy = self.message.replies_to
        return copy.forward_origin if copy and copy.is_automatic_forward else None


@dataclass
class StrayButtonPress:
    """A tap from outside the chats that the game is played in. It still needs its answer."""

    sender: User
    tap_id: str


ChatNews = BotMembershipChanged | MembersChanged | ChatUpgraded | TopicReopened
Event = MessageReceived | ButtonPressed | StrayButtonPress | PostedInChannel | Commented | ChatNews


def parse_event(update: Update, received_at: datetime, me: Identity) -> Event | None:
    """None for an update that is no business of the game's."""
    if change := update.my_chat_member:
        standing = change.new_chat_member
        return BotMembershipChanged(change.chat, change.sender, standing, gives_rights=True)
    if change := update.chat_member:
        return MembersChanged(change.chat, [change.new_chat_member], gives_rights=True)
    if tap := update.callback_query:
        if tap.sender.is_bot or not (tap.message and tap.message.chat.is_played_in):
            return StrayButtonPress(tap.sender, tap.id)
        # A tap carries no date of its own.
        order = EventOrder(received_at.replace(microsecond=0), update.update_id)
        return ButtonPressed(tap.sender, tap.message, order, tap.id, tap.data)
    if post := update.channel_post:
        match = None if post.forward_origin else _COMMAND.match(post.text)
        command = match and _invocation(match, me)
        return PostedInChannel(post.chat, command) if command else None
    return _parse_message(update, me)


def _invocation(match: re.Match[str], me: Identity) -> Invocation | None:
    """None if it is for another bot."""
    name, addressee, args = match.groups()
    if addressee and addressee.lower() != me.username.lower():
        return None
    return Invocation(name.lower(), args.strip(), addressed=bool(addressee))


def _parse_message(update: Update, me: Identity) -> Event | None:
    message, sent_at = update.message or update.edited_message, update.sent_at
    if not (message and sent_at and (chat := message.chat).is_played_in):
        return None
    if message.forum_topic_reopened is not None:
        return TopicReopened(chat)
    if message.migrate_to_chat_id:
        return ChatUpgraded(chat.id, message.migrate_to_chat_id)
    if message.migrate_from_chat_id:
        return ChatUpgraded(message.migrate_from_chat_id, chat.id)
    moved = [ChatMember(user=user, status="member") for user in message.new_chat_members]
    if message.left_chat_member:
        moved.append(ChatMember(user=message.left_chat_member, status="left"))
    if message.sender is None or message.is_automatic_forward:
        return None
    if mine := next((each for each in moved if each.user.id == me.id), None):
        return BotMembershipChanged(chat, message.sender, mine, gives_rights=False)
    if moved:
        return MembersChanged(chat, moved, gives_rights=False)
    is_other_bot = message.sender.is_bot and not (message.sender_chat and chat.is_group)
    if message.is_service or is_other_bot:
        return None

    text, command = message.text or message.caption, None
    # Forwarding someone's command to a group quotes it, and does not give it.
    if (match := _COMMAND.match(text)) and (chat.is_private or not message.forward_origin):
        if (command := _invocation(match, me)) is None:
            return None
    elif not (chat.is_private or replies_to_bot(message, me) or _may_be_forecast(message, me)):
        comment = Commented(message)
        has_numbers = comment.is_only_numbers or (comment.post and _NUMBER.search(text))
        return comment if has_numbers and update.message else None
    order = EventOrder(sent_at, update.update_id)
    return MessageReceived(message.sender, message, order, text, update.message is None, command)


def _may_be_forecast(message: Message, me: Identity) -> bool:
    """An admin bot sees all of a group's chat, and nearly all of it must stop here."""
    text, earlier = message.text, message.replies_to
    numbers = len(_NUMBER.findall(text)) - bool(_NAMES_QUESTION.match(text))
    if message.forward_origin or not numbers:
        return False
    follows_own = earlier and earlier.sender == message.sender and not message.sender_chat
    return bool(
        follows_own or _NAMES_QUESTION.match(text) or f"@{me.username}".lower() in text.lower()
    )


def replies_to_bot(message: Message, me: Identity) -> bool:
    target = message.replies_to
    return target is not None and target.sender is not None and target.sender.id == me.id
