"""Which forecast a private message is for, if it names none and is no edit of or reply to one.

`Focus` is the state of the chat, and `choose` is the table that decides.
"""

import re
from dataclasses import dataclass
from datetime import timedelta

from bot.features.forecasting import focus
from bot.features.forecasting.focus import Forecasting
from bot.features.forecasting.targets import ForecastTarget, GroupQuestion
from bot.routing import Context
from bot.telegram.events import MessageReceived
from questions.parsing.numbers.partial_forecast import has_many_numbers
from questions.parsing.times.durations import plain_words
from storage.game import open_questions
from storage.messaging import mentions
from storage.messaging.mentions import Distraction
from storage.tables import EventOrder, TargetKey

# For this long after the player's last step, they are taken to be still at the prompt.
_AT_THE_PROMPT = timedelta(minutes=30)
_ONE_NUMBER = re.compile(r"\D*\d[\d.,]*\D*")


@dataclass(frozen=True)
class Focus:
    """Where things stood when a private message was sent."""

    # What the player last opened.
    current: ForecastTarget | None
    # The open questions in the bot's last message since then: a reminder, a receipt, a list.
    mentioned: list[ForecastTarget]
    # Whether that message reached the chat after the player's did.
    crossed: bool
    distraction: Distraction
    # Whether the player's last step on `current` was only minutes ago.
    recent: bool


def read_focus(ctx: Context) -> Focus:
    state, mention = ctx.conversation(Forecasting), mentions.latest(ctx.db, ctx.player.id)
    current = focus.current_target(ctx)
    recent = state is not None and ctx.now - state.since.sent_at < _AT_THE_PROMPT
    left = bool(state and current and _replied_elsewhere(current, state.since))
    distraction = Distraction(mention.distraction if mention else Distraction.NONE)
    found = [focus.accessible(ctx, TargetKey(i)) for i in mention.question_ids] if mention else []
    mentioned = [each for each in found if each and not each.why_closed()]
    crossed = mention is not None and mention.message_id > ctx.event.message.message_id
    if mention and mentioned:
        is_late = current is not None and not left and (crossed or mention.is_receipt)
        left = _replied_elsewhere(mentioned[0], EventOrder(mention.at + timedelta(seconds=1)))
        if current and [each.key for each in mentioned] == [current.key]:
            mentioned = []
        elif is_late:
            # The player had not seen it, or it confirms what they did before opening `current`.
            mentioned, distraction = [], max(distraction, Distraction.INCIDENTAL)
    elif found:
        distraction = max(distraction, Distraction.INCIDENTAL)
    return Focus(current, mentioned, crossed, Distraction.OWN_ACT if left else distraction, recent)


def _replied_elsewhere(target: ForecastTarget, since: EventOrder) -> bool:
    """Forecasts are checked too, as the receipt for one in the group may be late or turned off."""
    question_id = target.key.id if isinstance(target, GroupQuestion) else None
    return open_questions.replied_elsewhere(target.ctx.db, target.ctx.player.id, since, question_id)


def choose(now: Focus, received: MessageReceived) -> ForecastTarget | None:
    """The first row that applies decides. None means that the player is asked."""
    current, spoken = now.current, now.mentioned[0] if now.mentioned else None
    whole = has_many_numbers(received.text)
    closed = bool(current and current.why_closed())
    prompted = awaits_number(current)
    drafting = prompted and bool(current and current.draft())
    lone = bool(_ONE_NUMBER.fullmatch(received.text))
    # Whether a question that the bot brought up could take a lone number too.
    contested = any(each.draft() or not (each.saved or now.recent) for each in now.mentioned)
    unsaved = bool(current and not current.saved)
    incidental = now.distraction is Distraction.INCIDENTAL
    card_only = now.distraction is Distraction.NEW_CARD and now.recent
    table: list[tuple[bool, ForecastTarget | None]] = [
        # Words, such as "back" or "skip", are about the prompt that the player is answering.
        (not has_digits(received.text) and plain_words(received.text) != "undo", current),
        # The current question has closed, and nothing open has come up. Its refusal offers others.
        (not spoken and closed, current),
        # A reply that comes this far is to a message about no question, or about several.
        (whole and received.message.replies_to is not None, None),
        # A lone number continues a half-typed forecast.
        (lone and drafting and not contested, current),
        # Nothing has come between, or the player is answering step by step.
        (not spoken and (not now.distraction or (prompted and not whole)), current),
        # What came between was not the player's doing, and taking the numbers replaces nothing.
        (not spoken and unsaved and (incidental or card_only), current),
        # It asked for no forecast, and no other question is open.
        (not spoken and incidental and _is_only_open(current), current),
        # Another question came between, or the bot spoke of several, or too late to be seen.
        (bool(now.distraction) or len(now.mentioned) > 1 or now.crossed, None),
        # It broke in on a half-typed forecast.
        (drafting, None),
        # It broke in on a prompt, and taking the numbers would replace a forecast.
        (prompted and bool(spoken and spoken.saved), None),
        # Otherwise the numbers answer what it said last.
        (True, spoken),
    ]
    return next(target for applies, target in table if applies)


def _is_only_open(target: ForecastTarget | None) -> bool:
    if target is None:
        return False
    still_open = open_questions.open_to(target.ctx.db, target.ctx.player.id, target.ctx.now)
    return all(TargetKey(each.question.id) == target.key for each in still_open)


def awaits_number(target: ForecastTarget | None) -> bool:
    return target is not None and not target.why_closed() and target.slot() is not None


def has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))
