"""Which forecast a message is for, if it names none.

An edit or a reply follows the earlier message's `Link`. For other private messages, `Focus` is the
state of the chat, and `choose` is the table that decides.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from bot.features.forecasting.targets import ForecastTarget, GroupQuestion, load
from bot.features.forecasting.wizard_views import HINT, KIND_AT, OPEN
from bot.routing import Context
from bot.telegram.buttons import parse_callback_data
from bot.telegram.events import MessageReceived
from bot.telegram.models import Message
from bot.text.shared_buttons import CHANCE, FORECAST, MY_FORECAST, MY_RESULT, STEP_OUT
from questions.keywords import keyword
from questions.kinds import kind_of
from questions.parsing.numbers.forecast_reason import is_only_reason, split_reason
from questions.parsing.numbers.partial_forecast import has_many_numbers, may_be_whole
from questions.parsing.numbers.spelt_out import is_spelt_out
from questions.refusal import Refusal
from storage.game import draft_forecasts, open_questions
from storage.game.draft_forecasts import Link, Sent
from storage.messaging import conversations, mentions
from storage.messaging.mentions import Distraction
from storage.tables import EventOrder, TargetKey, TargetKind

# For this long after the player's last step, they are taken to be still at the prompt.
_AT_THE_PROMPT = timedelta(minutes=30)
# Nobody reads a new question and types a range for it this quickly.
_TOO_SOON = timedelta(seconds=2)
_ONE_NUMBER = re.compile(r"\D*\d[\d.,]*\D*")
_ON_CARDS = (CHANCE, FORECAST, MY_FORECAST, MY_RESULT, STEP_OUT)


@dataclass
class Forecasting:
    """What the player last opened in private."""

    key: TargetKey
    since: EventOrder


@dataclass(frozen=True)
class Focus:
    """Where things stood when a private message was sent."""

    # What the player last opened.
    current: ForecastTarget | None
    # The open questions in the bot's last message since then: a reminder, a receipt, a list.
    mentioned: list[ForecastTarget]
    # Whether that message reached the chat after the player's did, or too late to be read.
    crossed: bool
    distraction: Distraction
    # Whether the player's last step on `current` was only minutes ago.
    recent: bool


def accessible(ctx: Context, key: TargetKey) -> ForecastTarget | None:
    with suppress(Refusal):
        return load(ctx, key)
    return None


def current_target(ctx: Context) -> ForecastTarget | None:
    state = ctx.conversation(Forecasting)
    return accessible(ctx, state.key) if state else None


def set_target(target: ForecastTarget) -> None:
    """Make this what the player's next message is about."""
    target.ctx.start_conversation(Forecasting(target.key, target.ctx.order))
    mentions.clear(target.ctx.db, target.ctx.player.id)


def turn_to_closed(ctx: Context, key: TargetKey) -> None:
    """With nothing else under way, numbers that follow are late for this, and are told so."""
    current, target = current_target(ctx), accessible(ctx, key)
    if current is None:
        is_free = not conversations.current(ctx.db, ctx.player.id)
    else:
        # Unlike practice, a saved forecast on a group's question needs nothing more.
        is_done = isinstance(current, GroupQuestion) and not awaits_number(current)
        is_free = is_done or bool(current.why_closed())
    if target and is_free:
        set_target(target)


def mark_target_uncertain(ctx: Context, key: TargetKey | None = None) -> None:
    """The player's next numbers may be meant for something else: for `key`, if that is known."""
    state, mention = ctx.conversation(Forecasting), mentions.latest(ctx.db, ctx.player.id)
    mentioned = [TargetKey(each) for each in mention.question_ids] if mention else []
    expected = mentioned or ([state.key] if state else [])
    if ctx.player.reachable and expected != [key]:
        mentions.distract(ctx.db, ctx.player.id, mentions.Distraction.OWN_ACT, ctx.now)


def read_focus(ctx: Context) -> Focus:
    state, mention = ctx.conversation(Forecasting), mentions.latest(ctx.db, ctx.player.id)
    current = current_target(ctx)
    recent = state is not None and ctx.now - state.since.sent_at < _AT_THE_PROMPT
    left = bool(state and current and _replied_elsewhere(current, state.since))
    distraction = mentions.distraction_at(mention, ctx.now)
    found = [accessible(ctx, TargetKey(i)) for i in mention.question_ids] if mention else []
    mentioned = [each for each in found if each and not each.why_closed()]
    crossed = mention is not None and mention.message_id > ctx.event.message.message_id
    if mention and mentioned:
        # A quiz's round may arrive while the player is typing an answer to another prompt.
        if ctx.now - mention.at < _TOO_SOON and _is_round(mentioned[0]) and not _is_round(current):
            crossed = crossed or (recent and awaits_number(current))
        is_late = current is not None and not left and (crossed or mention.is_receipt)
        left = _replied_elsewhere(mentioned[0], EventOrder(mention.at + timedelta(seconds=1)))
        if current and [each.key for each in mentioned] == [current.key]:
            mentioned = []
        elif is_late:
            # The bot's message was not yet seen, or is a receipt from before `current` was opened.
            mentioned, distraction = [], max(distraction, Distraction.INCIDENTAL)
    elif mention and found:
        distraction = max(distraction, Distraction.INCIDENTAL)
        # The bot last spoke of a question that has closed, and these numbers may be late for it.
        left = left or not (crossed or mention.is_receipt)
    return Focus(current, mentioned, crossed, Distraction.OWN_ACT if left else distraction, recent)


def _replied_elsewhere(target: ForecastTarget, since: EventOrder) -> bool:
    """Whether the player has since forecast another question in a group, receipt or no receipt."""
    question_id = target.key.id if isinstance(target, GroupQuestion) else None
    return open_questions.replied_elsewhere(target.ctx.db, target.ctx.player.id, since, question_id)


def choose(now: Focus, received: MessageReceived) -> ForecastTarget | None:
    """The first row that applies decides. None means that the player is asked."""
    current, spoken = now.current, now.mentioned[0] if now.mentioned else None
    text = split_reason(received.text).forecast
    by_steps = (
        current is not None
        and current.slot() is not None
        and not kind_of(current.spec).is_span(text)
    )
    explains = is_only_reason(received.text)
    whole = has_many_numbers(text) if by_steps else explains or may_be_whole(text)
    whole = whole or (current is not None and not kind_of(current.spec).has_range)
    closed = bool(current and current.why_closed())
    prompted = awaits_number(current)
    drafting = prompted and bool(current and current.draft())
    lone = bool(_ONE_NUMBER.fullmatch(text))
    # Whether a question that the bot brought up could take a lone number too.
    contested = any(each.draft() or not (each.saved or now.recent) for each in now.mentioned)
    unsaved = bool(current and not current.saved)
    incidental = now.distraction is Distraction.INCIDENTAL
    card_only = now.distraction is Distraction.NEW_CARD and now.recent
    latest = None if len(now.mentioned) > 1 else spoken or current
    undisturbed = now.distraction < Distraction.OWN_ACT and not received.message.replies_to
    table: list[tuple[bool, ForecastTarget | None]] = [
        # A quiz leaves no time to ask which question is meant.
        (_answers_quiz(latest, text) and undisturbed and not (spoken and now.crossed), latest),
        # Words, such as "back" or "skip", are about the prompt that the player is answering.
        (not (has_number(received.text) or explains) and keyword(received.text) != "undo", current),
        # A reason alone can be for no other question.
        (explains and _is_only_open(current), current),
        # The current question has closed, and nothing open has come up. Its refusal offers others.
        (not spoken and closed, current),
        # A reply that comes this far is to a message about no question, or about several.
        (whole and received.message.replies_to is not None, None),
        # A lone number continues a half-typed forecast.
        (lone and drafting and not contested, current),
        # Nothing has come between, or the player is answering step by step.
        (not spoken and (not now.distraction or (prompted and not whole)), current),
        # The numbers may be meant for what came between, and this forecast cannot be revised.
        (not spoken and incidental and bool(current and current.is_final), None),
        # What came between was not the player's doing, and taking the numbers replaces nothing.
        (not spoken and unsaved and (incidental or card_only), current),
        # What came between asked for no forecast, and no other question is open.
        (not spoken and incidental and _is_only_open(current), current),
        # Another question came between, or the bot spoke of several, or too late to be seen.
        (bool(now.distraction) or len(now.mentioned) > 1 or now.crossed, None),
        # The bot spoke of another question during a half-typed forecast.
        (drafting, None),
        # It did so during a prompt, and the numbers would replace that question's forecast.
        (prompted and bool(spoken and spoken.saved), None),
        # Otherwise the numbers are for the question that the bot spoke of last.
        (True, spoken),
    ]
    return next(target for applies, target in table if applies)


def _is_round(target: ForecastTarget | None) -> bool:
    return isinstance(target, GroupQuestion) and bool(target.question.quiz_round)


def _answers_quiz(target: ForecastTarget | None, text: str) -> bool:
    if not (target and _is_round(target)):
        return False
    return has_number(text) or not kind_of(target.spec).has_range


def _is_only_open(target: ForecastTarget | None) -> bool:
    if target is None:
        return False
    still_open = open_questions.open_to(target.ctx.db, target.ctx.player.id, target.ctx.now)
    return all(TargetKey(each.question.id) == target.key for each in still_open)


def awaits_number(target: ForecastTarget | None) -> bool:
    if target is None or target.why_closed():
        return False
    return not target.saved or target.slot() is not None


def has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))


def has_number(text: str) -> bool:
    return has_digits(text) or is_spelt_out(text)


def own_message(ctx: Context, message_id: int) -> Sent:
    return Sent(ctx.player.id, ctx.chat.id, message_id)


def remember(ctx: Context, received: MessageReceived, link: Link | None = None) -> None:
    until = ctx.now + draft_forecasts.REMEMBERED if ctx.private else None
    message = own_message(ctx, received.message.message_id)
    draft_forecasts.record(ctx.db, message, received.text, link, until)


def link_of(ctx: Context, message: Message | None) -> Link | None:
    """What a message was about: from our record if a player's, from its buttons if the bot's."""
    if message is None:
        return None
    if row := draft_forecasts.recorded(ctx.db, own_message(ctx, message.message_id)):
        return draft_forecasts.link_in(row)
    return link_in_buttons(message.button_data)


def link_in_buttons(button_data: Iterable[str]) -> Link | None:
    buttons = [parse_callback_data(data) for data in button_data]
    keys = [
        TargetKey(values[0], *map(TargetKind, values[KIND_AT[action] :]))
        for action, values in buttons
        if action in KIND_AT and values[0] > 0
    ]
    # A yes/no receipt's only button with a target is for the next question, not its own.
    if not keys or any(action == CHANCE for action, _values in buttons):
        listed = {values[0] for action, values in buttons if action in _ON_CARDS and values}
        return Link(TargetKey(min(listed))) if len(listed) == 1 else None
    # Where every button opens a question, "Next question" stands before the message's own.
    only_opens = all(action == OPEN for action, _values in buttons)
    slot = next((values[1] for action, values in buttons if action == HINT), None)
    return Link(keys[-1 if only_opens else 0], slot)
