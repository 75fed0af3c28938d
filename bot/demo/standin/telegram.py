"""The stand-in as tests and the demo drive it: what people do in their Telegram apps."""

from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from html import escape

from bot.demo.standin import server
from bot.demo.standin.groups import Groups
from bot.demo.standin.markup import commands_in, start_link
from bot.demo.standin.model import Chat, Document, Member, Message, Tap, User

MAX_WEB_APP_DATA = 4096


class Telegram(Groups):
    """Call these methods from the event loop that serves it.

    An action that no Telegram app would allow raises `ValueError`. To make trouble, see
    `tg.faults` for failing calls and `tg.updates` for malformed or repeated updates.
    """

    def serving(self) -> AbstractAsyncContextManager[str]:
        """Serve the Bot API on 127.0.0.1, and yield its root URL."""
        return server.serving(self)

    def add_user(
        self, name: str, *, username: str | None = None, is_bot: bool = False, language: str = ""
    ) -> User:
        user = User(next(self._ids), name, username, is_bot, language)
        self.users[user.id] = user
        return user

    def private(self, user: User) -> Chat:
        """The user's chat with the bot, which may not write in it before the user has."""
        if user.id not in self.chats:
            members = dict.fromkeys((user.id, self.bot.id), Member("member"))
            self.chats[user.id] = Chat(user.id, user.name, "private", members=members)
        return self.chats[user.id]

    def send(
        self,
        user: User,
        chat: Chat,
        text: str,
        *,
        reply_to: Message | None = None,
        topic: int | None = None,
        anonymous: bool = False,
        as_channel: Chat | None = None,
    ) -> Message:
        """`anonymous` speaks as the group itself, as its admins can.

        It is a setting of the admin's, so they stay anonymous until they next write as themselves.
        """
        membership = chat.member(user)
        if anonymous and not membership.admin:
            raise ValueError(f"{user.name} is not an admin of {chat.title}")
        message = self._new_message(user, chat, text, reply_to, topic)
        if membership.anonymous != anonymous:
            chat.members[user.id] = replace(membership, anonymous=anonymous)
        if anonymous:
            message.sender = User(1087968824, "Group", "GroupAnonymousBot", is_bot=True)
            message.sender_chat = chat
        elif as_channel:
            message.sender = User(136817688, "Channel", "Channel_Bot", is_bot=True)
            message.sender_chat = as_channel
        self.notify_bot(message)
        self.copy_to_discussion(message)
        return message

    def relay_channel_post(self, channel: Chat, chat: Chat, text: str) -> Message:
        """A linked channel's post, which Telegram copies into its discussion group."""
        chat.channel = channel
        message = self.append(chat, User(777000, "Telegram"), text)
        message.sender_chat, message.automatic_forward = channel, True
        self.notify_bot(message)
        return message

    def upload(
        self,
        user: User,
        chat: Chat,
        filename: str,
        data: bytes,
        caption: str = "",
        *,
        reply_to: Message | None = None,
    ) -> Message:
        message = self._new_message(user, chat, caption, reply_to, None)
        self.attach_document(message, Document(filename, data))
        self.notify_bot(message)
        return message

    def send_gif(self, user: User, chat: Chat) -> Message:
        message = self._new_message(user, chat, "", None, None)
        self.attach_document(message, Document("animation.gif.mp4", b"\0"))
        size = {"width": 1, "height": 1, "duration": 1}
        message.attachment["animation"] = message.attachment["document"] | size
        self.notify_bot(message)
        return message

    def send_sticker(self, user: User, chat: Chat) -> Message:
        message = self._new_message(user, chat, "", None, None)
        kind = {"type": "regular", "is_animated": False, "is_video": False, "width": 1, "height": 1}
        message.attachment = {"sticker": self.store(Document("sticker.webp", b"\0")) | kind}
        self.notify_bot(message)
        return message

    def pin(self, user: User, message: Message) -> None:
        self._service_message(message.chat, user, pinned_message=message.json(nested=True))

    def set_auto_delete(self, user: User, chat: Chat, seconds: int) -> None:
        timer = {"message_auto_delete_time": seconds}
        self._service_message(chat, user, message_auto_delete_timer_changed=timer)

    def edit(self, message: Message, text: str) -> None:
        message.text, message.html, message.entities = text, escape(text), commands_in(text)
        message.edits += 1
        self.report_edit(message)

    def report_edit(self, message: Message) -> None:
        """Date it now. Telegram may report one that changed nothing, as after a reaction."""
        message.edit_date = int(self.now())
        self.notify_bot(message, "edited_message")

    def delete(self, message: Message) -> None:
        """Someone deletes a message. The bot is not told."""
        message.deleted = True

    def tap(self, user: User, message: Message, label: str) -> Tap:
        """Press the button with this text, or else the first whose text contains it.

        A link button never reaches the bot; its tap comes back already answered.
        """
        matches = [button for button in message.buttons if label in button.text]
        if not matches:
            raise ValueError(f"No button {label!r} among {[b.text for b in message.buttons]}")
        button = min(matches, key=lambda button: button.text != label)
        if button.data:
            return self.tap_data(user, message, button.data)
        return Tap("", user, self.now(), answered=True, url=button.url)

    def tap_data(self, user: User, message: Message, data: str) -> Tap:
        """Send any data at all as a tap on this message, as a modified app can."""
        tap = Tap(str(next(self._ids)), user, self.now())
        self.open_taps[tap.id] = tap
        message.chat.seen_users.add(user.id)
        inaccessible = {"chat": message.chat.json(), "message_id": message.id, "date": 0}
        query = {
            "id": tap.id,
            "from": user.json(),
            "message": inaccessible if message.deleted else message.json(),
            "chat_instance": str(message.chat.id),
            "data": data,
        }
        self.updates.push("callback_query", query, user.id)
        return tap

    def send_web_app_data(self, user: User, label: str, data: str) -> Message:
        """A Mini App, opened from the reply keyboard's button `label`, calls `sendData`.

        The app may have been left open while that keyboard went, so any label will do.
        """
        if not 0 < len(data.encode()) <= MAX_WEB_APP_DATA:
            raise ValueError("WebAppDataInvalid")
        message = self._new_message(user, self.private(user), "", None, None)
        message.service = {"web_app_data": {"data": data, "button_text": label}}
        self.notify_bot(message)
        return message

    def follow(self, user: User, url: str, group: Chat | None = None) -> Message:
        """Open a `start` link, or a `startgroup` link and choose this group."""
        match start_link(url, self.bot):
            case "start", payload:
                return self.send(user, self.private(user), f"/start {payload}".strip())
            case "startgroup", payload if group:
                if not group.member(self.bot).present:
                    self.add_bot(group, user)
                return self.send(user, group, f"/start@{self.bot.username} {payload}".strip())
        raise ValueError(f"Not a link that starts this bot: {url}")

    def block(self, user: User) -> None:
        """The user blocks the bot, until they next write to it."""
        self._set_blocked(user, True)

    def rename(self, user: User, name: str) -> None:
        """The bot learns of it from the user's next message or tap."""
        user.name = self.private(user).title = name

    def deactivate(self, user: User) -> None:
        """The user deletes their account."""
        user.deactivated = True

    def _set_blocked(self, user: User, blocked: bool) -> None:
        if user.blocked_bot != blocked:
            user.blocked_bot = blocked
            member, kicked = Member("member"), Member("kicked")
            old, new = (member, kicked) if blocked else (kicked, member)
            self._report_change(self.private(user), self.bot, old, new, user)

    def _new_message(
        self, user: User, chat: Chat, text: str, reply_to: Message | None, topic: int | None
    ) -> Message:
        comments = reply_to and chat.channel and not chat.join_to_send
        if not (chat.member(user).present or (comments and chat.member(user).status == "left")):
            raise ValueError(f"{user.name} is not in {chat.title}")
        if chat.type == "channel" and not chat.member(user).admin:
            raise ValueError(f"Only admins can post in {chat.title}")
        if chat.upgraded_to:
            raise ValueError(f"{chat.title} has been upgraded; write in the supergroup")
        if chat.type == "private":
            self._set_blocked(user, False)
            user.started_bot = True
        message = self.append(chat, user, text)
        message.reply_to = reply_to
        message.topic = reply_to.topic if reply_to else topic
        return message
