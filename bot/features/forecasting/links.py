"""What an earlier message was about, for the edits and replies that follow it."""

from collections.abc import Iterable

from bot.features.forecasting.save import save
from bot.features.forecasting.targets import GroupQuestion
from bot.features.forecasting.wizard_views import ASK, GAP, HINT, KEEP, OPEN, PICK, RESTART, SORT
from bot.routing import Context
from bot.telegram.buttons import parse_callback_data
from bot.telegram.events import MessageReceived
from bot.telegram.models import Message
from bot.text.shared_buttons import FORECAST, MY_FORECAST, MY_RESULT, STEP_OUT
from questions.i18n import Text, _
from storage.game import draft_forecasts, forecasts
from storage.game.draft_forecasts import Link, Sent
from storage.tables import TargetKey, TargetKind

# Where the wizard's buttons carry the kind of their target.
_KIND_AT = dict.fromkeys((OPEN, PICK, RESTART, KEEP, SORT), 1) | dict.fromkeys((ASK, HINT, GAP), 2)
_ON_CARDS = (FORECAST, MY_FORECAST, MY_RESULT, STEP_OUT)


def own_message(ctx: Context, message_id: int) -> Sent:
    return Sent(ctx.player.id, ctx.chat.id, message_id)


def remember(ctx: Context, received: MessageReceived, link: Link | None = None) -> None:
    until = ctx.now + draft_forecasts.REMEMBERED if ctx.private else None
    message = own_message(ctx, received.message.message_id)
    draft_forecasts.record(ctx.db, message, received.text, link, until)


def link_of(ctx: Context, message: Message | None) -> Link | None:
    """A player's own message was recorded, and one of the bot's tells by its buttons."""
    if message is None:
        return None
    if row := draft_forecasts.recorded(ctx.db, own_message(ctx, message.message_id)):
        return draft_forecasts.link_in(row)
    return link_in_buttons(message.button_data)


def link_in_buttons(button_data: Iterable[str]) -> Link | None:
    buttons = [parse_callback_data(data) for data in button_data]
    keys = [
        TargetKey(values[0], *map(TargetKind, values[_KIND_AT[action] :]))
        for action, values in buttons
        if action in _KIND_AT and values[0] > 0
    ]
    if not keys:
        listed = {values[0] for action, values in buttons if action in _ON_CARDS and values}
        return Link(TargetKey(min(listed))) if len(listed) == 1 else None
    # Where every button opens a question, "Next question" stands before the message's own.
    only_opens = all(action == OPEN for action, _values in buttons)
    slot = next((values[1] for action, values in buttons if action == HINT), None)
    return Link(keys[-1 if only_opens else 0], slot)


def take_back(left: GroupQuestion) -> Text | None:
    """An edit has moved its numbers off this question: restore what they replaced, and say so."""
    ctx, question, earlier = left.ctx, left.question, left.forecast
    edited = ctx.chat.id, ctx.event.message.message_id
    # A revision that was saved by a tap names no message, so it may or may not be this one's.
    if earlier is None or (earlier.chat_id, earlier.message_id) not in (edited, (None, None)):
        return None
    while earlier and (earlier.chat_id, earlier.message_id) == edited:
        earlier = forecasts.replaced(ctx.db, question.id, ctx.player.id, earlier.update_id)
    if earlier is None or earlier is left.forecast or left.why_closed():
        return _("#{number} keeps the numbers from before your edit.", number=question.number)
    save(ctx, question, earlier.breaks, typed=False)
    return _("#{number} is back to your earlier forecast.", number=question.number)
