"""One unit of work. Handlers only write rows; nothing is sent until those commit."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, TypeVar

from pydantic_core import to_jsonable_python
from sqlalchemy.orm import Session

from bot.clock import Clock
from bot.feed_client import FeedClient
from bot.routing.outgoing import Priority, enqueue, ready_message
from bot.routing.router import Router
from bot.telegram import calls
from bot.telegram.buttons import Action, Keyboard, in_rows
from bot.telegram.client import Api, Identity
from bot.telegram.html import html, lines
from bot.text.phrases import in_group
from questions.i18n import Text, _
from storage.batch_cache import BatchCache
from storage.engine.leader_lock import LeaderDatabase
from storage.groups import audit_log, members, names
from storage.messaging import conversations
from storage.messaging.outbox import OutboxMessage
from storage.tables import ChatRef, Group, Player, Question, private_chat

T = TypeVar("T")

CHOOSE = Action[int, int]("o")
"""An offer's id, and the place of the option in it."""


class Option(NamedTuple):
    """One button of an offer. A tap hands the dataclass `intent` to its `Router.choice`."""

    label: Text | str
    intent: object


@dataclass
class Cancel:
    pass


CANCEL = Option(_("Cancel"), Cancel())


@dataclass
class Outcome:
    """What came of a command, or of a tap on its offer."""

    refused: bool = False
    logged: bool = False
    question_id: int | None = None
    offer_id: int | None = None


class UnitOfWork:
    """Its messages are committed with its changes, or dropped with them."""

    def __init__(
        self, db: Session, cache: BatchCache, now: datetime, me: Identity, routes: Router
    ) -> None:
        self.db = db
        self.cache = cache
        # When it happened. For a person's message, that is when they sent it.
        self.now = now
        # When it is handled, which after an outage is later. Time limits on new posts start here.
        self.processed_at = now
        self.me = me
        self.routes = routes
        self.outgoing: list[OutboxMessage] = []
        self.outcome = Outcome()

    def fork(self) -> "UnitOfWork":
        """A unit in the same transaction, with a list of messages of its own."""
        return UnitOfWork(self.db, self.cache, self.processed_at, self.me, self.routes)

    @contextmanager
    def undoable(self) -> Iterator[None]:
        """If the block raises, neither its changes nor its messages remain."""
        sent = len(self.outgoing)
        try:
            with self.db.begin_nested():
                yield
        except Exception:
            del self.outgoing[sent:]
            self.cache.clear()
            self.outcome = Outcome(refused=True)
            raise

    def handle(self, event: object) -> None:
        """Pass news of a chat to the features that have a `Router.event` for it."""
        for kind, handler in self.routes.events:
            if kind is type(event):
                handler(self, event)

    def send(self, *messages: OutboxMessage) -> None:
        self.outgoing += messages

    def call(self, chat: ChatRef, call: calls.Call, priority: Priority = Priority.REPLY) -> None:
        """Queue a Bot API call, in the language of its chat."""
        self.send(ready_message(chat, call, priority, self.cache.language_of(chat)))

    def announce(
        self, group: Group, text: Text, buttons: Keyboard = (), *, about: Question | None = None
    ) -> None:
        """Post in the group: in the question's topic, or else the game's.

        A channel with one post a question gets no news `about` one, which its card must show.
        """
        if about and group.one_post:
            return
        topic_id = about.topic_id if about else group.topic_id
        self.call(group.chat, calls.message(text, buttons, topic_id=topic_id))

    def send_dm(
        self,
        player_id: int,
        text: Text,
        buttons: Keyboard = (),
        priority: Priority = Priority.REPLY,
        *,
        about: Sequence[Question] = (),
    ) -> None:
        """Write in private. Check `Player.listens` first, unless the player asked for this."""
        call = calls.message(text, buttons)
        call.mentions = [question.id for question in about]
        self.call(private_chat(player_id), call, priority)

    def warn_organisers(self, group: Group, warning: Text) -> None:
        """A group gets it if no organiser can be reached, so it must hold no secret."""
        text = html("⚠️ {warning}", warning=warning)
        listening = members.listening_organisers(self.db, group)
        for organiser in listening:
            self.send_dm(organiser.id, lines(in_group(group), text))
        if group.bot_present and not (listening or group.chat.is_channel):
            self.announce(group, text)

    def name_of(self, group: Group, player: Player) -> str:
        """A member's name as the group's game shows it."""
        return names.shown(self.db, group.id, [player.id]).get(player.id, "")

    def log_as_bot(self, group: Group, action: str, **values: object) -> None:
        """Add a line, declared by `Router.log_action`, to the group's /log."""
        audit_log.write(self.db, group, self.now, None, action, to_jsonable_python(values))

    def offer_buttons(
        self, chat_id: int, options: Sequence[Option], owner_id: int | None, across: int = 1
    ) -> Keyboard:
        """Buttons of which one can be tapped, once: by the owner, or with none by an organiser."""
        kept = [[type(each.intent).__name__, to_jsonable_python(each.intent)] for each in options]
        offer_id = conversations.make_offer(self.db, owner_id, chat_id, kept, self.processed_at)
        if owner_id is not None:
            self.outcome.offer_id = offer_id
        buttons = (CHOOSE.button(each.label, offer_id, index) for index, each in enumerate(options))
        return in_rows(buttons, across)


@dataclass(frozen=True)
class Services:
    """What the leader's loops, and network jobs, work with."""

    database: LeaderDatabase
    api: Api
    feeds: FeedClient
    clock: Clock
    me: Identity
    routes: Router

    def now(self) -> datetime:
        """In whole seconds, like Telegram's dates."""
        return self.clock.now().replace(microsecond=0)

    async def transact(self, job: Callable[[UnitOfWork], T]) -> T:
        """Run a unit of work on the writer. It has committed by the time this returns."""

        def run(db: Session) -> T:
            work = UnitOfWork(db, BatchCache(db), self.now(), self.me, self.routes)
            result = job(work)
            enqueue(db, work.outgoing, work.now)
            return result

        return await self.database.write(run)
