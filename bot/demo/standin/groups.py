"""What people do to groups: found, join, leave, promote, mute, upgrade, open topics."""

from collections.abc import Iterable
from typing import Literal

from bot.demo.standin.model import Chat, ChatType, Member, User
from bot.demo.standin.state import State

NoticeOrder = Literal["old_first", "new_first"]


class Groups(State):
    def add_group(
        self,
        title: str,
        owner: User,
        members: Iterable[User] = (),
        *,
        supergroup: bool = True,
        forum: bool = False,
    ) -> Chat:
        chat = self._new_chat(title, "supergroup" if supergroup else "group")
        chat.forum = forum
        chat.members = dict.fromkeys((user.id for user in members), Member("member"))
        chat.members[owner.id] = Member("creator")
        if forum:  # Message 1 founds General, which is why no topic has that id.
            self._service_message(chat, owner, supergroup_chat_created=True)
        return chat

    def add_channel(
        self, title: str, owner: User | None = None, username: str | None = None
    ) -> Chat:
        """With a username it is public. One with no owner is for `send(..., as_channel=)`."""
        chat = self._new_chat(title, "channel")
        chat.username = username
        if owner:
            chat.members[owner.id] = Member("creator")
        return chat

    def link(self, channel: Chat, discussion: Chat) -> None:
        """Turn a channel's comments on. The bot is not told."""
        channel.discussion, discussion.channel = discussion, channel

    def add_bot(self, chat: Chat, by: User, *, admin: bool = False) -> None:
        """Add the bot, or add it again. It counts as the last bot to post until another does."""
        if chat.type == "channel":  # There a bot can only be an admin.
            self._change(chat, self.bot, Member("administrator", can_post=True), by)
            return
        membership = Member("administrator", can_delete=True) if admin else Member("member")
        self._change(chat, self.bot, membership, by)
        chat.last_bot = self.bot
        self._service_message(chat, by, new_chat_members=[self.bot.json()])

    def join(self, chat: Chat, user: User) -> None:
        self._change(chat, user, Member("member"), user)
        self._service_message(chat, user, new_chat_members=[user.json()])

    def leave(self, chat: Chat, user: User) -> None:
        self._change(chat, user, Member("left"), user)
        self._service_message(chat, user, left_chat_member=user.json())

    def kick(self, chat: Chat, user: User) -> None:
        """The owner bans someone, who may be `tg.bot`."""
        self._service_message(chat, self._owner(chat), left_chat_member=user.json())
        self._change(chat, user, Member("kicked"))

    def promote(
        self, chat: Chat, user: User, *, can_delete: bool = True, can_post: bool = True
    ) -> None:
        posts = can_post if chat.type == "channel" else None
        self._change(chat, user, Member("administrator", can_delete, can_post=posts))

    def demote(self, chat: Chat, user: User) -> None:
        """Make an admin, or someone muted, an ordinary member."""
        self._change(chat, user, Member("member"))

    unmute = demote

    def mute(self, chat: Chat, user: User) -> None:
        self._change(chat, user, Member("restricted"))

    def retitle(self, chat: Chat, title: str) -> None:
        chat.title = title
        self._service_message(chat, self._owner(chat), new_chat_title=title)

    def delete_group(self, chat: Chat) -> None:
        chat.deleted = True

    def upgrade(self, chat: Chat, notices: NoticeOrder | None = "old_first") -> Chat:
        """Turn a basic group into a supergroup, which is returned and has a new id.

        With `notices=None` the bot is told nothing until `announce_upgrade`, so that updates
        from the new id can come first.
        """
        chat.upgraded_to = new = self._new_chat(chat.title, "supergroup")
        new.members, new.seen_users = dict(chat.members), set(chat.seen_users)
        new.last_bot = chat.last_bot
        if notices:
            self.announce_upgrade(chat, notices)
        return new

    def announce_upgrade(self, old: Chat, order: NoticeOrder = "old_first") -> None:
        if not (new := old.upgraded_to):
            raise ValueError(f"{old.title} has not been upgraded")
        notices = [(old, {"migrate_to_chat_id": new.id}), (new, {"migrate_from_chat_id": old.id})]
        for chat, notice in notices if order == "old_first" else reversed(notices):
            self._service_message(chat, self._owner(chat), None, **notice)

    def add_topic(self, chat: Chat, name: str) -> int:
        """Open a forum topic and return its thread id. General is `None`."""
        message = self.append(chat, self._owner(chat))
        message.topic = message.id
        message.service = {"forum_topic_created": {"name": name, "icon_color": 0x6FB9F0}}
        self.notify_bot(message)
        return message.id

    def close_topic(self, chat: Chat, topic: int | None) -> None:
        chat.closed_topics.add(topic)
        self._service_message(chat, self._owner(chat), topic, forum_topic_closed={})

    def reopen_topic(self, chat: Chat, topic: int | None) -> None:
        chat.closed_topics.discard(topic)
        self._service_message(chat, self._owner(chat), topic, forum_topic_reopened={})

    def delete_topic(self, chat: Chat, topic: int) -> None:
        """Delete a topic and its messages. The bot is not told."""
        for message in chat.messages:
            message.deleted |= message.topic == topic

    def _new_chat(self, title: str, kind: ChatType) -> Chat:
        chat = Chat(-next(self._ids), title, kind)
        self.chats[chat.id] = chat
        return chat

    def _owner(self, chat: Chat) -> User:
        owners = (key for key, member in chat.members.items() if member.status == "creator")
        return self.users[next(owners, None) or next(iter(chat.members))]

    def _service_message(
        self, chat: Chat, by: User, topic: int | None = None, **event: object
    ) -> None:
        if chat.type == "channel":  # Nobody is told who comes and goes.
            return
        message = self.append(chat, by)
        message.service, message.topic = event, topic
        self.notify_bot(message)

    def _change(self, chat: Chat, user: User, new: Member, by: User | None = None) -> None:
        old = chat.member(user)
        chat.members[user.id] = new
        if user is not self.bot and not chat.member(self.bot).admin:
            return
        by = by or self._owner(chat)
        chat.seen_users.add(by.id)
        self._report_change(chat, user, old, new, by)

    def _report_change(self, chat: Chat, user: User, old: Member, new: Member, by: User) -> None:
        change = {
            "chat": chat.json(),
            "from": by.json(),
            "date": int(self.now()),
            "old_chat_member": old.json(user),
            "new_chat_member": new.json(user),
        }
        self.updates.push("my_chat_member" if user is self.bot else "chat_member", change, chat.id)
