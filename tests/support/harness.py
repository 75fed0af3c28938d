"""A whole game for a test to chat with. Only Telegram, the feeds and the clock are stand-ins.

The bot's parts are stepped by hand until nothing is left to do, so no test waits on a timer.
"""

import asyncio
from datetime import timedelta

from sqlalchemy import update

from bot.app import App
from bot.clock import Timings
from bot.demo.scenario import button_data
from bot.settings import Settings
from bot.telegram.buttons import Action
from bot.text.shared_buttons import FORECAST
from storage import tables
from storage.groups.names import ALIAS_WORDS
from tests.support.blank import blank_picture


class Game:
    def __init__(self, tg, clock, api_url, feeds_root, database_url):
        self.tg = tg
        self.clock = clock
        self.feeds_root = feeds_root
        self.timings = Timings(paced=False, standby_check=0.05, webhook_lull=0.01, crash_pause=0)
        # Drawing is slow, so pictures are blank unless a test sets this.
        self.draw = blank_picture
        self._typed = set()
        # Of the app of each person who is made from now on.
        self.language = ""
        # Until a restart ids count from 1, so that a test can forge a real one.
        self.has_run = False
        self.settings = Settings(
            telegram_bot_token=tg.token,
            telegram_api_url=api_url,
            database_url=database_url,
            feeds_url=feeds_root,
            public_url=None,
            _env_file=None,
        )
        self.service = None

    async def start(self):
        service = App(
            self.settings,
            clock=self.clock,
            timings=self.timings,
            draw=lambda picture, language: self.draw(picture, language),
            skips_ids=self.has_run,
        )
        self.has_run = True
        self.service = await service.__aenter__()

    async def stop(self):
        """While the bot is down, people's messages wait at Telegram."""
        if self.service:
            await self.service.__aexit__()
            self.service = None

    async def restart(self, **downtime):
        await self.stop()
        self.clock.skip(timedelta(**downtime))
        await self.start()
        await self.settle()

    async def wait(self, **duration):
        self.clock.skip(timedelta(**duration))
        await self.settle()

    async def settle(self):
        for chat in self.tg.chats.values():
            self._typed.update(m.text for m in chat.messages if m.sender is not self.tg.bot)
        if self.service is None:
            return
        session = self.service.session
        while self.tg.pending_updates:
            await session.poller.poll()
        while await session.worker.process_batch():
            await self.deliver()
        while await session.scheduler.run_due() or session.scheduler.network_jobs:
            await asyncio.gather(*session.scheduler.network_jobs.values())
        await self.deliver()

    async def deliver(self):
        sender = self.service.session.sender
        while True:
            await sender.send_ready()
            if not sender.sending:
                return
            await asyncio.wait(sender.sending)

    def written(self):
        """All that people have written, edited and sent as a file, and their names."""
        files = (each.data.decode(errors="ignore") for each in self.tg.files.values())
        names = (f"{user.name} {user.username}" for user in self.tg.users.values())
        titles = (chat.title for chat in self.tg.chats.values())
        return [*self._typed, *files, *names, *ALIAS_WORDS, *titles]

    async def read(self, query):
        return await self.service.database.read(query)

    async def group(
        self, title="Office", owner="Ada", *, bot_is_admin=False, keeps_utc=True, **options
    ):
        """A group with the bot in it, which has chosen UTC. Its owner is `group.owner`."""
        user = (
            owner.user
            if isinstance(owner, Person)
            else self.tg.add_user(owner, language=self.language)
        )
        group = Group(self, self.tg.add_group(title, user, **options), user)
        self.tg.add_bot(group.chat, user, admin=bot_is_admin)
        await self.settle()
        if keeps_utc and self.service:
            asked = update(tables.Group).filter_by(chat_id=group.chat.id).values(zone_asked=True)
            await self.service.database.write(lambda db: db.execute(asked))
        return group

    async def channel(self, title="News", username=None):
        """A channel with the bot as an admin. Its owner has started the bot, and chosen UTC."""
        user = self.tg.add_user("Ada", language=self.language)
        channel = Group(self, self.tg.add_channel(title, user, username), user)
        await channel.owner.whispers("/start")
        self.tg.add_bot(channel.chat, user)
        await self.settle()
        asked = update(tables.Group).filter_by(chat_id=channel.chat.id).values(zone_asked=True)
        await self.service.database.write(lambda db: db.execute(asked))
        return channel


class Conversation:
    """What the bot has said in one chat."""

    def __init__(self, game, chat):
        self.game = game
        self.chat = chat

    @property
    def posts(self):
        """The bot's messages that still stand, pictures included."""
        bot = self.game.tg.bot
        return [m for m in self.chat.messages if m.sender is bot and not (m.deleted or m.service)]

    @property
    def last(self):
        """The bot's latest message that has words."""
        return [post for post in self.posts if post.text][-1]

    @property
    def text(self):
        return "\n".join(post.text for post in self.posts)

    async def answer_to(self, action):
        """The bot's first new message after `action()`, or None."""
        seen = len(self.chat.messages)
        action()
        await self.game.settle()
        return next((post for post in self.posts if post.id > seen), None)


class Group(Conversation):
    def __init__(self, game, chat, owner):
        super().__init__(game, chat)
        self.owner = Person(self, owner)

    def member(self, who, **options):
        """Add a new person by name, or someone from another group."""
        options.setdefault("language", self.game.language)
        user = who.user if isinstance(who, Person) else self.game.tg.add_user(who, **options)
        self.game.tg.join(self.chat, user)
        return Person(self, user)

    def outsider(self, name):
        """Someone who has not joined."""
        return Person(self, self.game.tg.add_user(name))

    def card(self, number):
        cards = [post for post in self.posts if any(b.text == "My forecast" for b in post.buttons)]
        return [card for card in cards if card.text.startswith(f"#{number} ")][-1]


class Person:
    """Someone in a group. `private` is their chat with the bot, `sent` their latest message."""

    def __init__(self, group, user):
        self.group = group
        self.game = group.game
        self.tg = group.game.tg
        self.user = user
        self.private = Conversation(self.game, self.tg.private(user))
        self.sent = None

    async def _send(self, where, text, **options):
        def send():
            self.sent = self.tg.send(self.user, where.chat, text, **options)

        return await where.answer_to(send)

    async def says(self, text, **options):
        """Write in the group; return the bot's first new message there."""
        return await self._send(self.group, text, **options)

    async def whispers(self, text, **options):
        """Write in private; return the bot's first new message there."""
        return await self._send(self.private, text, **options)

    async def replies(self, message, text):
        """Reply in the group; return the reply itself, which may have gained a reaction."""
        await self.says(text, reply_to=message)
        return self.sent

    async def taps(self, message, label):
        """Press a button, by its label or its `Action`, and follow any link in the answer."""
        if isinstance(label, Action):
            tap = self.tg.tap_data(self.user, message, button_data(message, label))
        else:
            tap = self.tg.tap(self.user, message, label)
        await self.game.settle()
        if tap.url and self.game.service:
            self.tg.follow(self.user, tap.url)
            await self.game.settle()
        return tap

    async def insists(self, command):
        """Send a command in the group, and say yes if the bot asks for confirmation."""
        answer = await self.says(command)
        if answer and any(button.text.startswith("Yes") for button in answer.buttons):
            await self.taps(answer, "Yes")

    async def forecasts(self, card, text):
        """Give a sealed forecast; return the receipt."""
        await self.taps(card, FORECAST)
        return await self.whispers(text)
