"""What a handler works with. Handlers only write rows; nothing is sent until they commit."""

from collections.abc import Sequence
from datetime import datetime
from enum import Enum, auto
from typing import Any, NamedTuple

from sqlalchemy.orm import Session
from telegram.constants import ChatID

from bot import calls
from bot.api import Identity
from bot.buttons import OFFER, Keyboard, in_rows
from bot.events import Act, Said, Tapped
from bot.html import Html, html, lines, paragraphs
from bot.letters import Lane, finished
from bot.views import anonymous
from bot.views.phrases import in_group
from questions.refusal import Refusal
from storage import conversations, log
from storage.outbox import Letter
from storage.roll import Roll
from storage.tables.groups import Asking, Group, Member, Player, Status
from storage.tables.play import Question

ANONYMOUS_ID = int(ChatID.ANONYMOUS_ADMIN)
"""Shared by all anonymous admins. It may own an offer or a line of the log, but is no player."""


class Access(Enum):
    """Who may use a command. For all but ANYONE, it applies to one of the sender's groups."""

    ANYONE = auto()
    MEMBER = auto()
    ASKER = auto()
    ORGANISER = auto()

    def admits(self, group: Group, member: Member | None) -> bool:
        if member is None or not member.present:
            return False
        if member.organises or self in (Access.ANYONE, Access.MEMBER):
            return True
        open_to_members = group.asking != Asking.ORGANISERS
        return self is Access.ASKER and open_to_members and not member.excluded


class Option(NamedTuple):
    """One button of an offer. A tap hands `payload`, kept as JSON, to the `choice` of `kind`."""

    label: str
    kind: str
    payload: Any = None


class Work:
    """One unit of work, whose letters are committed with its changes or dropped with them."""

    def __init__(self, db: Session, roll: Roll, now: datetime, me: Identity) -> None:
        self.db = db
        self.roll = roll
        self.now = now
        # What "in 2h" counts from. For a person's turn it lags `now` after an outage.
        self.sent_at = now
        self.me = me
        self.letters: list[Letter] = []

    def send(self, letter: Letter) -> None:
        self.letters.append(letter)

    def announce(
        self, group: Group, text: Html, buttons: Keyboard = (), *, about: Question | None = None
    ) -> None:
        """Post in the group: in the question's topic, or else the game's."""
        topic_id = about.topic_id if about else group.topic_id
        self.send(finished(group.chat_id, calls.message(text, buttons, topic_id=topic_id)))

    def tell(
        self,
        player_id: int,
        text: Html,
        buttons: Keyboard = (),
        lane: Lane = Lane.REPLY,
        *,
        about: Sequence[Question] = (),
    ) -> None:
        """Write in private. Check `Player.listens` first, unless the player asked for this."""
        call = calls.message(text, buttons)
        call.mentions = [question.id for question in about]
        self.send(finished(player_id, call, lane))

    def offer_buttons(
        self, chat_id: int, options: Sequence[Option], owner_id: int | None, across: int = 1
    ) -> Keyboard:
        """Buttons of which one can be tapped, once: by the owner, or with none by an organiser."""
        kept = [[option.kind, option.payload] for option in options]
        offer_id = conversations.make_offer(self.db, owner_id, chat_id, kept, self.now)
        buttons = (OFFER.button(each.label, offer_id, index) for index, each in enumerate(options))
        return in_rows(buttons, across)


class Turn(Work):
    """One person's message or tap. In a group chat it can reach that group's data alone."""

    def __init__(self, work: Work, act: Act, player: Player, group: Group | None) -> None:
        super().__init__(work.db, work.roll, work.now, work.me)
        self.letters = work.letters
        self.act = act
        self.player = player
        self.stamp = act.stamp
        self.sent_at = act.stamp.sent_at
        self.chat_id = act.chat.id
        self.private = act.chat.is_private
        self.topic_id = act.message.topic_id
        # Set when a command is run again by a button that confirms it.
        self.confirmed = False
        self._group = group

    @classmethod
    def of_anonymous_admin(cls, work: Work, act: Act, group: Group) -> "Turn":
        """Its player and member are never stored."""
        return cls(work, act, Player(id=ANONYMOUS_ID, name=anonymous.NAME), group)

    @property
    def anonymous(self) -> bool:
        return self.player.id == ANONYMOUS_ID

    def require_identity(self) -> None:
        """Call this before reading or changing what is the sender's own."""
        if self.anonymous:
            raise Refusal(anonymous.NEEDS_IDENTITY)

    @property
    def said(self) -> Said | None:
        return self.act if isinstance(self.act, Said) else None

    @property
    def group(self) -> Group:
        if self._group is None:
            raise Refusal("That needs a group. Send it again from the group's chat.")
        return self._group

    @property
    def member(self) -> Member:
        if self.anonymous:
            return Member(group_id=self.group.id, player_id=ANONYMOUS_ID, status=Status.ADMIN)
        return self.roll.memberships(self.player.id)[self.group.id]

    def enter(self, group_id: int, access: Access = Access.MEMBER) -> Group:
        """Make a group the turn's own, if the sender has that access to it."""
        here = self._group is not None and self._group.id == group_id
        group = self._group if here else self.db.get(Group, group_id) if self.private else None
        member = self.roll.memberships(self.player.id).get(group_id)
        if here and self.anonymous:
            member = self.member
        if group is None or not access.admits(group, member):
            raise Refusal(self._why_barred(group, member, access))
        self._group = group
        return group

    def _why_barred(self, group: Group | None, member: Member | None, access: Access) -> str:
        # A bot that is no admin is told that an anonymous admin has left.
        maybe_hidden = access is Access.ORGANISER and not self.private and not self.said
        if group is None or not (maybe_hidden or Access.MEMBER.admits(group, member)):
            return (
                "That belongs to a group that I can't see you in. "
                "If you are a member, tap Forecast on a question there first. "
                "I can see an anonymous admin only if I am an admin too."
            )
        if (group.id, self.player.id) in self.roll.unverified:
            return "Telegram isn't telling me if you are an admin. Please try again."
        why = f"Only the organisers of {group.title} (its admins) can do that."
        return f"{why} {anonymous.HOW_TO_TAP}" if maybe_hidden else why

    def question(self, question_id: int, access: Access = Access.MEMBER) -> Question:
        """The guarded way from an id in a button or link to its question, and into its group."""
        question = self.roll.question(question_id)
        if question is None:
            raise Refusal("I no longer have that question. /questions shows what is open.")
        self.enter(question.group_id, access)
        return question

    def log(self, action: str, subject_id: int | None = None) -> None:
        log.write(self.db, self.group, self.now, self.player.id, action, subject_id)

    def reply(self, text: Html, buttons: Keyboard = ()) -> None:
        reply_to = self.act.message.message_id if self.said and not self.private else None
        call = calls.message(text, buttons, topic_id=self.topic_id, reply_to=reply_to)
        self.send(finished(self.chat_id, call))

    def headed(self, text: Html) -> Html:
        """In private, an answer about a group names it."""
        if not self.private:
            return text
        return lines(in_group(self.group), text)

    def report(self, text: Html, buttons: Keyboard = ()) -> None:
        """Reply about the turn's group."""
        self.reply(self.headed(text), buttons)

    def acknowledge(self, text: Html) -> None:
        """Reply in private only: in the group, the post that follows says it all."""
        if self.private:
            self.report(text)

    def redraw(self, text: Html, buttons: Keyboard = ()) -> None:
        """Rewrite the message whose button was tapped; for a typed message, reply instead."""
        if self.said:
            self.reply(text, buttons)
        else:
            self.send(
                finished(self.chat_id, calls.edit(self.act.message.message_id, text, buttons))
            )

    def offer(self, text: Html, options: Sequence[Option], across: int = 1) -> None:
        if self.anonymous:
            text = paragraphs(text, anonymous.HOW_TO_CHOOSE)
        self.reply(text, self.offer_buttons(self.chat_id, options, self.player.id, across))

    def rerun(self, label: str, name: str, args: str, *, confirmed: bool = False) -> Option:
        """An option that runs a command on the turn's group."""
        return command_option(label, name, args, self.group.id, confirmed=confirmed)

    def alert(self, text: str, *, url: str = "", dialog: bool = True) -> None:
        """Answer a tap, for the tapper's eyes only; for a typed message, reply instead."""
        if isinstance(self.act, Tapped):
            call = calls.tap_answer(self.act.tap_id, text, alert=dialog and bool(text), url=url)
            self.send(finished(self.chat_id, call, Lane.TAP))
        else:
            self.reply(html("{text}", text=text))


RUN_COMMAND = "command"
DO_NOTHING = "nothing"
CANCEL = Option("Cancel", DO_NOTHING)


def command_option(
    label: str, name: str, args: str, group_id: int, *, confirmed: bool = False
) -> Option:
    return Option(label, RUN_COMMAND, [name, args, group_id, confirmed])
