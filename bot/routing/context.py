"""What the handler of a person's message or tap works with."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import TypeVar

from pydantic_core import to_jsonable_python
from telegram.constants import ChatID

from bot.routing.outgoing import Priority, ready_message
from bot.routing.router import Access, from_json
from bot.routing.work import Option, UnitOfWork
from bot.telegram import calls
from bot.telegram.buttons import Keyboard
from bot.telegram.events import ButtonPressed, MessageReceived, UserEvent
from bot.telegram.html import lines, paragraphs
from bot.text.phrases import in_group
from questions.i18n import Text, _, sentences
from questions.keywords import languages, read_in
from questions.refusal import Refusal
from storage.groups import audit_log, members
from storage.messaging import command_messages, conversations
from storage.tables import Group, Member, Player, Question, Status, private_chat

T = TypeVar("T")

ANONYMOUS_ID = int(ChatID.ANONYMOUS_ADMIN)
"""Shared by all anonymous admins. It may own an offer or a line of the log, but is no player."""

_HOW_TO_CHOOSE = _(
    "As you are anonymous, choose by replying to this message with a button's words."
)
_HOW_TO_TAP = _(
    "If you are an anonymous admin, reply to my message with the button's words instead."
)


class Context(UnitOfWork):
    """One person's message or tap. In a group chat it can reach that group's data alone."""

    def __init__(
        self, work: UnitOfWork, event: UserEvent, player: Player, group: Group | None
    ) -> None:
        super().__init__(work.db, work.cache, work.processed_at, work.me, work.routes)
        self.outgoing = work.outgoing
        self.event = event
        self.player = player
        self.order = event.order
        self.now = event.order.sent_at
        # Where replies go. In a channel everyone would read them, so they go to the sender.
        self.chat = private_chat(player.id) if event.chat.is_channel else event.chat.ref
        self.private = event.chat.is_private
        self.topic_id = event.message.topic_id
        self._message_id = event.message.message_id
        # None for a tap.
        self.received = event if isinstance(event, MessageReceived) else None
        # Set by handlers, because receipts have a rate limit of their own.
        self.saved_forecast = False
        # Which command, button or step of a class this is. See `flow`.
        self.request = ""
        self._group = group
        read_in(player.language, (group or player).language)

    @classmethod
    def of_anonymous_admin(cls, work: UnitOfWork, event: UserEvent, group: Group) -> "Context":
        """Its player and member are never stored."""
        return cls(work, event, Player(id=ANONYMOUS_ID, name="", language=group.language), group)

    # Who is asking, and about which group.

    @property
    def anonymous(self) -> bool:
        return self.player.id == ANONYMOUS_ID

    def require_identity(self) -> None:
        """Call this before reading or changing what is the sender's own."""
        if self.anonymous:
            raise Refusal(
                "I need to know who you are for that, and you are writing anonymously. "
                "Turn off Remain Anonymous in your admin rights and send it again, "
                "or make me an admin and send it to me in private."
            )

    @property
    def group(self) -> Group:
        if self._group is None:
            raise Refusal("That needs a group. Send it again from the group's chat.")
        return self._group

    @property
    def member(self) -> Member:
        if self.anonymous:
            return Member(group_id=self.group.id, player_id=ANONYMOUS_ID, status=Status.ADMIN)
        return self.cache.memberships(self.player.id)[self.group.id]

    @property
    def name(self) -> str:
        """The sender's name in `ctx.group`."""
        return self.name_of(self.group, self.player)

    def groups(self, access: Access = Access.MEMBER, *, solo: bool = False) -> list[Group]:
        """The groups to which the sender has that access, and with `solo` their own game."""
        memberships = self.cache.memberships(self.player.id)
        groups = members.groups_by_id(self.db, memberships)
        if solo and self.private and (game := self.cache.group(self.player.id)):
            groups.append(game)
        return [group for group in groups if access.admits(group, memberships[group.id])]

    def authorise(self, group_id: int, access: Access = Access.MEMBER) -> Group:
        """Make this `ctx.group`, or refuse unless the sender has that access to it."""
        here = self._group is not None and self._group.id == group_id
        group = self._group if here else self.db.get(Group, group_id) if self.private else None
        member = self.cache.memberships(self.player.id).get(group_id)
        self.cache.relied_on.add((group_id, self.player.id))
        if here and self.anonymous:
            member = self.member
        if group is None or not access.admits(group, member):
            raise Refusal(self._why_unauthorised(group, member, access))
        self._group = group
        # Keep the earlier languages too: a private message may be tried on several groups.
        read_in(*languages(), group.language)
        return group

    def _why_unauthorised(self, group: Group | None, member: Member | None, access: Access) -> Text:
        # A bot that is no admin is told that an anonymous admin has left.
        maybe_hidden = access is Access.ORGANISER and self.event.chat.is_group and not self.received
        if group and group.chat.is_channel and not Access.MEMBER.admits(group, member):
            return _("That is for a channel's subscribers, and I can't see you among them.")
        if group is None or not (maybe_hidden or Access.MEMBER.admits(group, member)):
            return _(
                "That belongs to a group that I can't see you in. "
                "If you are a member, tap Forecast on a question there first. "
                "I can see an anonymous admin only if I am an admin too."
            )
        if (group.id, self.player.id) in self.cache.unverified:
            return _("Telegram isn't telling me if you are an admin. Please try again.")
        why = _("Only the organisers of {group} (its admins) can do that.", group=group.title)
        return sentences(why, _HOW_TO_TAP if maybe_hidden else None)

    def question(self, question_id: int, access: Access = Access.MEMBER) -> Question:
        """The guarded way from an id in a button or link to its question, and into its group."""
        question = self.cache.question(question_id)
        if question is None:
            raise Refusal("I no longer have that question. /questions shows what is open.")
        self.authorise(question.group_id, access)
        return question

    # What is remembered.

    def log(self, action: str, player_id: int | None = None, /, **values: object) -> None:
        """Add a line to the group's /log. `player_id` is whom the sender did it to."""
        stored = to_jsonable_python(values)
        audit_log.write(self.db, self.group, self.now, self.player.id, action, stored, player_id)
        self.outcome.logged = True

    def settle_command(self, **which: int) -> None:
        """Record what came of the command message with those column values, for an edit of it."""
        refused, logged, question_id, offer_id = astuple(self.outcome)
        ran = logged or not (refused or offer_id)
        command_messages.settle(self.db, which, ran=ran, offer_id=offer_id, question_id=question_id)

    def start_conversation(self, state: object) -> None:
        """Hand the player's next private message, and this dataclass, to its handler."""
        stored = to_jsonable_python(state)
        conversations.begin(
            self.db, self.player.id, type(state).__name__, stored, self.processed_at
        )

    def conversation(self, kind: type[T]) -> T | None:
        """The player's state, if they are in a conversation of this kind."""
        row = conversations.current(self.db, self.player.id)
        return from_json(kind, row.state) if row and row.kind == kind.__name__ else None

    def end_conversation(self, kind: type | None = None) -> None:
        """End whatever conversation the player is in, or only one of this kind."""
        conversations.end(self.db, self.player.id, kind.__name__ if kind else None)

    # Answering.

    @property
    def flow(self) -> str:
        """Shared by a crowd that asks for the same thing, so that others' answers pass theirs."""
        return f"{self.request} {self._group.id}" if self._group else self.request

    def reply(self, text: Text, buttons: Keyboard = ()) -> None:
        reply_to = self._message_id if self.received and not self.private else None
        call = calls.message(text, buttons, topic_id=self.topic_id, reply_to=reply_to)
        self.call(self.chat, call)

    def with_group_title(self, text: Text) -> Text:
        """In private, an answer about a group names it."""
        return lines(in_group(self.group), text) if self.chat.is_private else text

    def reply_about_group(self, text: Text, buttons: Keyboard = ()) -> None:
        self.reply(self.with_group_title(text), buttons)

    def reply_if_dm(self, text: Text) -> None:
        """Confirm a command in private only. In the group, its public post is confirmation."""
        if self.private:
            self.reply_about_group(text)

    def redraw(self, text: Text, buttons: Keyboard = ()) -> None:
        """Rewrite the message whose button was tapped; for a typed message, reply instead."""
        if self.received or self.event.chat.is_channel:
            self.reply(text, buttons)
        else:
            self.call(self.chat, calls.edit(self._message_id, text, buttons))

    def redraw_about_group(self, text: Text, buttons: Keyboard = ()) -> None:
        self.redraw(self.with_group_title(text), buttons)

    def offer(self, text: Text, options: Sequence[Option], across: int = 1) -> None:
        """Ask the sender to choose or to confirm. This is the one way to ask what they meant."""
        text = paragraphs(text, _HOW_TO_CHOOSE if self.anonymous else None)
        self.reply(text, self.offer_buttons(self.chat.id, options, self.player.id, across))

    def alert(self, text: Text | None, *, url: str = "", dialog: bool = True) -> None:
        """Answer a tap, for the tapper's eyes only; for a typed message, reply instead."""
        if isinstance(self.event, ButtonPressed):
            call = calls.tap_answer(self.event.tap_id, text, alert=dialog and bool(text), url=url)
            self.send(ready_message(self.chat, call, Priority.TAP, self.player.language))
        elif text:
            self.reply(text)

    def react(self, emoji: str | None) -> None:
        """Mark the sender's message. None takes the mark away."""
        self.call(self.chat, calls.reaction(self._message_id, emoji), Priority.REACTION)

    def refuse_and_delete(self, why: Text) -> None:
        """Turn down a message that shows a secret: not as a reply, which would quote it."""
        self.outcome.refused = True
        self.call(self.chat, calls.message(why, topic_id=self.topic_id))
        if self.received and self.group.bot_can_delete:
            self.call(self.chat, calls.deletion(self._message_id), Priority.REACTION)
