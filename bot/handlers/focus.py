"""What a player's private chat is about, and so where their next numbers go."""

from dataclasses import dataclass
from datetime import timedelta

from pydantic import BaseModel

from bot.handlers.subjects import Subject, load
from bot.turn import Turn
from questions.refusal import Refusal
from storage import agenda, conversations, mentions
from storage.tables.play import Stamp

FORECASTING = "forecast"
_SECOND = timedelta(seconds=1)


class Held(BaseModel):
    """The stored state of a FORECASTING conversation."""

    subject: int
    since: Stamp


def held(turn: Turn) -> Held | None:
    talk = conversations.current(turn.db, turn.player.id)
    return Held.model_validate(talk.state) if talk and talk.kind == FORECASTING else None


def in_hand(turn: Turn) -> Subject | None:
    """The subject that the player last took up, unless they have lost access to it."""
    state = held(turn)
    return _accessible(turn, state.subject) if state else None


def why_out_of_reach(turn: Turn) -> str | None:
    """If the player has lost access to the subject that they last took up, the reason."""
    try:
        if state := held(turn):
            load(turn, state.subject)
    except Refusal as refusal:
        return str(refusal)
    return None


def hold(subject: Subject) -> None:
    """Make this what the player's next message is about."""
    turn = subject.turn
    state = Held(subject=subject.key, since=turn.stamp).model_dump(mode="json")
    conversations.begin(turn.db, turn.player.id, FORECASTING, state)
    mentions.clear(turn.db, turn.player.id)


def mark_unclear(turn: Turn, key: int | None = None) -> None:
    """The player's next numbers may be meant for something else: for `key`, if that is known."""
    state = held(turn)
    if state is None or state.subject != key or mentions.latest(turn.db, turn.player.id):
        mentions.mark_unclear(turn.db, turn.player.id, turn.now)


@dataclass(frozen=True)
class Focus:
    """Where things stood when a private message was sent."""

    # What the player last took up.
    held: Subject | None
    # The open questions in the bot's last message since then: a reminder, a receipt, a list.
    mentioned: list[Subject]
    # Whether that message reached the chat after the player's did.
    crossed: bool
    # Whether another question has come between: a new card, a result, a forecast in the group.
    unclear: bool

    @classmethod
    def of(cls, turn: Turn) -> "Focus":
        state, mention = held(turn), mentions.latest(turn.db, turn.player.id)
        own = _accessible(turn, state.subject) if state else None
        keys = mention.question_ids if mention else []
        found = (_accessible(turn, key) for key in keys)
        mentioned = [each for each in found if each and not each.barred()]
        if own and keys == [own.key] and mention and not mention.unclear:
            mentioned, unclear = [], False
        else:
            unclear = mention is not None and (mention.unclear or not mentioned)
        since = Stamp(mention.at + _SECOND) if mention else state.since if state else None
        last = mentioned[0] if mentioned else own
        # The receipt for a reply in the group may be delayed, or switched off.
        if since and last and not unclear:
            unclear = agenda.replied_elsewhere(turn.db, turn.player.id, since, last.key)
        crossed = mention is not None and mention.message_id > turn.act.message.message_id
        return cls(own, mentioned, crossed, unclear)

    @property
    def prompted(self) -> bool:
        """Whether a prompt for the held subject still awaits its answer."""
        own = self.held
        return own is not None and not own.barred() and (self.drafting or not own.saved)

    @property
    def drafting(self) -> bool:
        """Whether the player is part of the way through the held subject's numbers."""
        own = self.held
        return own is not None and not own.barred() and own.worksheet() is not None


def _accessible(turn: Turn, key: int) -> Subject | None:
    try:
        return load(turn, key)
    except Refusal:
        return None
