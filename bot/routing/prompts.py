"""Leaving a conversation that takes any text as its answer: by a word, or by letting it lapse."""

import re
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from bot.routing.context import Context
from bot.routing.router import Router
from bot.routing.work import Option
from bot.telegram.events import MessageReceived
from questions.i18n import _
from questions.keywords import keyword
from questions.parsing.numbers.forecast_reason import split_reason
from storage.messaging import conversations
from storage.tables import Conversation

router = Router()

# After this long, a message is about something else.
_WAITS = timedelta(minutes=30)
_CANCEL = ("cancel", "stop", "quit", "exit", "abort", "never mind", "nevermind", "forget it")
_BACK = ("back", "go back")


@dataclass
class CarryOn:
    kind: str
    state: dict[str, Any]


def leaves_prompt(ctx: Context, received: MessageReceived) -> bool:
    """End a prompt that the message does not answer. Say whether that has dealt with it."""
    word = "" if received.edited else keyword(received.text).strip("/‹ ")
    row = _waiting(ctx)
    if row and _has_lapsed(ctx, row) and word not in _CANCEL:
        _lapse(ctx, row)
        # An edit, a reply or a number may be a forecast, so it goes on to the other handlers.
        is_addressed = received.edited or received.message.replies_to
        return not (is_addressed or any(map(str.isdigit, received.text)))
    if row and word in _BACK and row.kind in ctx.routes.steps_back:
        ctx.routes.steps_back[row.kind](ctx, dict(row.state))
    elif row and word in _CANCEL + _BACK:
        conversations.leave(ctx.db, ctx.player.id)
        ctx.reply(_("Cancelled. Nothing was changed."))
    else:
        return False
    return True


def may_be_forecast(text: str) -> bool:
    """Whether it has many digits, several numbers, a chance, or a number alone."""
    digits, numbers = sum(map(str.isdigit, text)), re.findall(r"\b\d[\d.,]*", text)
    is_alone = "%" in text or not any(map(str.isalpha, split_reason(text).forecast))
    return digits >= 6 or len(numbers) > 1 or (bool(numbers) and is_alone)


def is_asking(ctx: Context, state: type) -> bool:
    """Whether the player is at a prompt of this kind that has not lapsed."""
    row = _waiting(ctx)
    return row is not None and row.kind == state.__name__ and not _has_lapsed(ctx, row)


def _waiting(ctx: Context) -> Conversation | None:
    row = conversations.current(ctx.db, ctx.player.id)
    return row if row and row.kind in ctx.routes.prompts else None


def _has_lapsed(ctx: Context, row: Conversation) -> bool:
    return row.asked_at is None or ctx.now - row.asked_at > _WAITS


def _lapse(ctx: Context, row: Conversation) -> None:
    carry_on = Option(_("Carry on with it"), CarryOn(row.kind, dict(row.state)))
    conversations.leave(ctx.db, ctx.player.id)
    if (interrupted := _waiting(ctx)) and _has_lapsed(ctx, interrupted):
        conversations.leave(ctx.db, ctx.player.id)
    text = _("I asked you something a while ago, but have not taken this as the answer.")
    ctx.offer(text, [carry_on])


@router.choice(CarryOn)
def _carry_on(ctx: Context, carry_on: CarryOn) -> None:
    ctx.routes.prompts[carry_on.kind](ctx, carry_on.state)
