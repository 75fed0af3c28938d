"""What a player's private chat is about, and so where their next numbers go."""

from dataclasses import dataclass
from datetime import timedelta

from pydantic import BaseModel

from bot.features.forecasting.targets import ForecastTarget, load
from bot.routing import Context
from questions.refusal import Refusal
from storage.game import open_questions
from storage.messaging import conversations, mentions
from storage.tables import EventOrder

FORECASTING = "forecast"
_SECOND = timedelta(seconds=1)


class Held(BaseModel):
    """The stored state of a FORECASTING conversation."""

    subject: int
    since: EventOrder


def held(ctx: Context) -> Held | None:
    talk = conversations.current(ctx.db, ctx.player.id)
    return Held.model_validate(talk.state) if talk and talk.kind == FORECASTING else None


def current_target(ctx: Context) -> ForecastTarget | None:
    """The subject that the player last took up, unless they have lost access to it."""
    state = held(ctx)
    return _accessible(ctx, state.subject) if state else None


def why_out_of_reach(ctx: Context) -> str | None:
    """If the player has lost access to the subject that they last took up, the reason."""
    try:
        if state := held(ctx):
            load(ctx, state.subject)
    except Refusal as refusal:
        return str(refusal)
    return None


def set_target(subject: ForecastTarget) -> None:
    """Make this what the player's next message is about."""
    ctx = subject.ctx
    state = Held(subject=subject.key, since=ctx.order).model_dump(mode="json")
    conversations.begin(ctx.db, ctx.player.id, FORECASTING, state)
    mentions.clear(ctx.db, ctx.player.id)


def mark_target_uncertain(ctx: Context, key: int | None = None) -> None:
    """The player's next numbers may be meant for something else: for `key`, if that is known."""
    state = held(ctx)
    if state is None or state.subject != key or mentions.latest(ctx.db, ctx.player.id):
        mentions.mark_unclear(ctx.db, ctx.player.id, ctx.now)


@dataclass(frozen=True)
class Focus:
    """Where things stood when a private message was sent."""

    # What the player last took up.
    held: ForecastTarget | None
    # The open questions in the bot's last message since then: a reminder, a receipt, a list.
    mentioned: list[ForecastTarget]
    # Whether that message reached the chat after the player's did.
    crossed: bool
    # Whether another question has come between: a new card, a result, a forecast in the group.
    unclear: bool

    @classmethod
    def of(cls, ctx: Context) -> "Focus":
        state, mention = held(ctx), mentions.latest(ctx.db, ctx.player.id)
        own = _accessible(ctx, state.subject) if state else None
        keys = mention.question_ids if mention else []
        found = (_accessible(ctx, key) for key in keys)
        mentioned = [each for each in found if each and not each.why_closed()]
        if own and keys == [own.key] and mention and not mention.unclear:
            mentioned, unclear = [], False
        else:
            unclear = mention is not None and (mention.unclear or not mentioned)
        since = EventOrder(mention.at + _SECOND) if mention else state.since if state else None
        last = mentioned[0] if mentioned else own
        # The receipt for a reply in the group may be delayed, or switched off.
        if since and last and not unclear:
            unclear = open_questions.replied_elsewhere(ctx.db, ctx.player.id, since, last.key)
        crossed = mention is not None and mention.message_id > ctx.event.message.message_id
        return cls(own, mentioned, crossed, unclear)

    @property
    def prompted(self) -> bool:
        """Whether a prompt for the held subject still awaits its answer."""
        own = self.held
        return own is not None and not own.why_closed() and (self.drafting or not own.saved)

    @property
    def drafting(self) -> bool:
        """Whether the player is part of the way through the held subject's numbers."""
        own = self.held
        return own is not None and not own.why_closed() and own.draft() is not None


def _accessible(ctx: Context, key: int) -> ForecastTarget | None:
    try:
        return load(ctx, key)
    except Refusal:
        return None
