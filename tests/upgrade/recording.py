"""Putting what record.py saved of Telegram back into the stand-in."""

import gzip
import json
from datetime import datetime
from pathlib import Path

from bot.demo.standin import Chat, Document, Tap, User
from bot.demo.standin.model import Member
from tests.support.harness import Group, Person

FIXTURES = Path(__file__).parent / "fixtures"
ANONYMOUS_ADMIN = User(1087968824, "Group", "GroupAnonymousBot", is_bot=True)
_CONFIRMATIONS = ("Yes", "Remove all", "Delete it all")


def read_fixture(name):
    return gzip.decompress((FIXTURES / f"{name}.gz").read_bytes()).decode()


class OldGame:
    """The recorded groups and people are attributes, in lower case: `old.office`, `old.ada`.

    `old["proposal"]` is the message that record.py marked with that name.
    """

    def __init__(self, game, backend):
        self.game, self.tg = game, game.tg
        self.recorded = json.loads(read_fixture(f"{backend}.json"))
        saved, tg = self.recorded["telegram"], game.tg
        game.clock.skip(datetime.fromisoformat(saved["now"]) - game.clock.now())
        tg.updates.reset_ids(saved["next_update"])
        for key, name, username, started_bot in saved["users"]:
            tg.users[key] = User(key, name, username, started_bot=started_bot)
        for key, (name, text) in saved["files"].items():
            tg.files[key] = Document(name, text.encode())
        self.unanswered_taps = [Tap(key, tg.users[user], tg.now()) for key, user in saved["taps"]]
        tg.open_taps.update({tap.id: tap for tap in self.unanswered_taps})
        chats = [self._restore_chat(each) for each in saved["chats"]]
        for chat in chats:
            if chat.type != "private":
                self._name_people(chat)

    def _restore_chat(self, saved):
        tg = self.tg
        chat = Chat(saved["id"], saved["title"], saved["type"], saved["forum"])
        chat.members = {key: Member(*standing) for key, *standing in saved["members"]}
        chat.seen_users = set(chat.members)
        tg.chats[chat.id] = chat
        for state in saved["messages"]:
            sender = tg.users.get(state["sender"], ANONYMOUS_ADMIN)
            message = tg.append(chat, sender, state.get("text", ""))
            for name in state.keys() - {"sender", "text", "photo", "file", "reply_to"}:
                setattr(message, name, state[name])
            if "reply_to" in state:
                message.reply_to = chat.messages[state["reply_to"] - 1]
            if state.get("photo"):
                message.photo, message.attachment = b"an old chart", {"photo": []}
        chat.last_bot = tg.bot
        return chat

    def _name_people(self, chat):
        owner = next(key for key, member in chat.members.items() if member.status == "creator")
        group = Group(self.game, chat, self.tg.users[owner])
        setattr(self, chat.title.lower(), group)
        for user in (self.tg.users[key] for key in chat.members if key != self.tg.bot.id):
            vars(self).setdefault(user.username or user.name.lower(), Person(group, user))

    def __getitem__(self, mark):
        return self.message(*self.recorded["marks"][mark])

    def message(self, chat_id, message_id):
        return self.tg.chats[chat_id].messages[message_id - 1]

    async def choose(self, person, mark, label):
        """Tap an old button, agree if the bot asks once more, and return all that it then said."""
        offer = self[mark]
        before = {post: post.text for post in offer.chat.messages}

        def said():
            posts = (post for post in offer.chat.messages if post.sender is self.tg.bot)
            return [post for post in posts if before.get(post) != post.text]

        taps = [await person.taps(offer, label)]
        asked_again = [
            (post, button.text)
            for post in said()
            for button in post.buttons
            if button.text == label or button.text.startswith(_CONFIRMATIONS)
        ]
        if asked_again:
            post, answer = min(asked_again, key=lambda each: each[1] != label)
            taps.append(await person.taps(post, answer))
        return "\n".join(each.text for each in (*taps, *said()))
