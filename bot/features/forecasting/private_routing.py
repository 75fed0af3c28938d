"""Working out which forecast a private message is for. In doubt, the player is asked."""

import re
from datetime import timedelta
from typing import Any, NamedTuple

from bot.features.asking import bare_messages
from bot.features.forecasting import focus, views, wizard, wizard_views, wizard_words
from bot.features.forecasting.focus import FORECASTING, Focus
from bot.features.forecasting.targets import ForecastTarget, GroupQuestion, PracticeQuestion, load
from bot.features.forecasting.wizard_input import take
from bot.routing import CANCEL, Context, Incoming, Option, Router
from bot.telegram.buttons import parse_callback_data
from bot.telegram.calls import clip
from bot.telegram.events import MessageReceived
from bot.telegram.html import Html, plain
from bot.text.shared_buttons import FORECAST
from questions.parsing.numbers.partial_forecast import has_many_numbers
from questions.parsing.numbers.question_names import split_names
from questions.parsing.times.durations import plain_words
from storage.game import draft_forecasts, open_questions
from storage.game.draft_forecasts import Sent
from storage.messaging import conversations, mentions

router = Router()

_STRAY = "stray_numbers"
_MAX_OFFERED = 20
# For this long after its close, a question may still be the one that "#3" means.
_JUST_CLOSED = timedelta(days=1)
_ROW_OF_SIX = re.compile(r"(?:[-+$€£]?\d[\d.,]*[kKM%]?(?:[\s;/]+|$)){6}")


class Link(NamedTuple):
    """What an earlier message was about: a subject's key, and a slot if it was about just one."""

    key: int
    slot: int | None


def _choose(now: Focus, received: MessageReceived) -> ForecastTarget | None:
    """The subject of a message that names none and is linked to none. None means: ask.

    The first row that applies decides.
    """
    whole = has_many_numbers(received.text)
    spoken = now.mentioned[0] if now.mentioned else None
    table: list[tuple[bool, ForecastTarget | None]] = [
        # Words, such as "back" or "skip", are about the prompt that the player is answering.
        (not _has_digits(received.text), now.held),
        # The held question has closed, and nothing open has come up. Its refusal offers others.
        (spoken is None and now.held is not None and now.held.why_closed() is not None, now.held),
        # A reply that comes this far is to a message about no question, or about several.
        (whole and received.message.replies_to is not None, None),
        # Another question has come between. Only a prompt answered step by step goes on.
        (now.unclear and (whole or not now.prompted), None),
        # The bot has spoken of nothing else.
        (spoken is None, now.held),
        # It spoke of several questions, or too late for the player to have seen it.
        (len(now.mentioned) > 1 or now.crossed or now.unclear, None),
        # It broke in on a half-typed forecast.
        (now.drafting, None),
        # It broke in on a prompt, and taking the numbers would replace a forecast.
        (now.prompted and spoken is not None and spoken.saved is not None, None),
        # Otherwise the numbers answer what it said last.
        (True, spoken),
    ]
    return next(subject for applies, subject in table if applies)


@router.message(Incoming.BEFORE_CONVERSATION)
def revisits(ctx: Context, received: MessageReceived) -> bool:
    """Handle a message that says what it is for: by a name, as an edit or as a reply.

    Say whether it was one. These come before any dialogue that is in progress.
    """
    if received.edited:
        record = draft_forecasts.typed(ctx.db, _sent(ctx, received.message.message_id))
        if record is None:
            # Long after a message can be edited, and its record has gone, it can get a reaction.
            return (
                ctx.now.timestamp() - received.message.date
                > draft_forecasts.REMEMBERED.total_seconds()
            )
        if draft_forecasts.is_unchanged(record, received.text):
            return True
        link = None if record.subject is None else Link(record.subject, record.slot)
    else:
        link = _replied_to(ctx, received)
    numbers, text = split_names(received.text)
    talk = conversations.current(ctx.db, ctx.player.id)
    busy = talk is not None and talk.kind != FORECASTING and not (link or received.edited)
    if busy and not _ROW_OF_SIX.fullmatch(text):
        return False
    if (
        numbers
        and not busy
        and not received.edited
        and bare_messages.offer_to_ask(ctx, received.text)
    ):
        _note(ctx, received)
    elif numbers:
        _take_named(ctx, received, link)
    elif link and received.text:
        _deliver(load(ctx, link.key), received, link.slot)
    elif link or received.edited:
        _unplaced(ctx, received)
    elif busy and mentions.latest(ctx.db, ctx.player.id):
        message_sent(ctx, {})
    else:
        return False
    return True


@router.message(Incoming.NO_CONVERSATION)
@router.conversation(FORECASTING)
def message_sent(ctx: Context, _state: dict[str, Any]) -> None:
    received = ctx.received
    assert received
    if received.edited or not received.text:
        _unplaced(ctx, received)
        return
    now = Focus.of(ctx)
    subject = _choose(now, received)
    if _offers_command(ctx, received, subject):
        _note(ctx, received)
    elif subject and (_has_digits(received.text) or not subject.why_closed()):
        _deliver(subject, received, None)
    elif (now.held or now.mentioned) and _has_digits(received.text):
        _ask_which(ctx, received, wizard_views.not_saved(None, views.WHICH_QUESTION, None))
    else:
        _unplaced(ctx, received)


def _has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))


def _offers_command(
    ctx: Context, received: MessageReceived, subject: ForecastTarget | None
) -> bool:
    if bare_messages.offer_to_ask(ctx, received.text):
        return True
    # A reply that comes this far is to something other than a forecast's prompt.
    is_free = subject is None or received.message.replies_to or subject.why_closed()
    return bool(is_free) and bare_messages.offer_to_resolve(ctx, received.text)


def _note(
    ctx: Context, received: MessageReceived, key: int | None = None, slot: int | None = None
) -> None:
    message, until = _sent(ctx, received.message.message_id), ctx.now + draft_forecasts.REMEMBERED
    draft_forecasts.note_typed(ctx.db, message, received.text, key, slot, until)


def _sent(ctx: Context, message_id: int) -> Sent:
    return Sent(ctx.player.id, ctx.chat.id, message_id)


def _replied_to(ctx: Context, received: MessageReceived) -> Link | None:
    earlier = received.message.replies_to
    if earlier is None:
        return None
    if own := draft_forecasts.typed(ctx.db, _sent(ctx, earlier.message_id)):
        return None if own.subject is None else Link(own.subject, own.slot)
    buttons = [parse_callback_data(data) for data in earlier.button_data]
    keys = [numbers[0] for action, numbers in buttons if action in wizard_views.ACTIONS]
    listed = [numbers[0] for action, numbers in buttons if action == FORECAST]
    if not keys and len(listed) != 1:
        return None
    # Where every button opens a question, "Next question" stands before the message's own.
    only_opens = all(action == wizard_views.OPEN for action, _ in buttons)
    slot = next((numbers[1] for action, numbers in buttons if action == wizard_views.HINT), None)
    return Link((keys or listed)[-1 if only_opens else 0], slot)


def _take_named(ctx: Context, received: MessageReceived, link: Link | None) -> None:
    numbers, text = split_names(received.text)
    found = (
        open_questions.numbered(ctx.db, ctx.player.id, min(numbers)) if len(numbers) == 1 else []
    )
    fits = [each for each in found if each.closes_at > ctx.now - _JUST_CLOSED] or found[:1]
    if len(fits) == 1:
        subject = GroupQuestion(ctx, ctx.question(fits[0].id))
        if text or subject.why_closed():
            _deliver(subject, received, link.slot if link and link.key == subject.key else None)
        else:
            wizard.begin(subject)
            _note(ctx, received, subject.key)
    else:
        reason = views.name_unclear(numbers, len(fits))
        _ask_which(
            ctx, received, wizard_views.not_saved(None, reason, None), {each.id for each in fits}
        )


def _deliver(subject: ForecastTarget, received: MessageReceived, slot: int | None) -> None:
    ctx, text = subject.ctx, split_names(received.text).rest
    if reason := subject.why_closed():
        refusal = wizard_views.not_saved(subject.title, reason, subject.stands)
        focus.mark_target_uncertain(ctx, subject.key)
        if isinstance(subject, GroupQuestion) and has_many_numbers(text) and not received.edited:
            _ask_which(ctx, received, refusal)
        else:
            ctx.reply(refusal, [subject.onward])
    elif received.edited:
        slot = take(subject, text, slot)
        _after_edit(subject)
    else:
        wizard.switch_target(subject)
        if not wizard_words.obey(subject, text):
            slot = take(subject, text, slot)
    _note(ctx, received, subject.key, slot)


def _after_edit(edited: ForecastTarget) -> None:
    """An edit that needs nothing more leaves the player with what they were doing."""
    ctx = edited.ctx
    talk = conversations.current(ctx.db, ctx.player.id)
    if talk and edited.draft() is None:
        if talk.kind != FORECASTING:
            focus.mark_target_uncertain(ctx)
            return
        now = Focus.of(ctx)
        if now.held and now.held.key != edited.key and now.prompted:
            wizard.begin(now.held)
            return
    focus.set_target(edited)


def _unplaced(ctx: Context, received: MessageReceived) -> None:
    if has_many_numbers(received.text):
        reason = focus.why_out_of_reach(ctx) or views.WHICH_QUESTION
        _ask_which(ctx, received, wizard_views.not_saved(None, reason, None))
        return
    _note(ctx, received)
    if not received.text:
        ctx.reply(views.TEXT_ONLY)
    elif not received.edited and plain_words(received.text) in ("help", "cancel"):
        ctx.routes.commands[plain_words(received.text)].run(ctx, "")
    else:
        ctx.reply(views.NOT_A_FORECAST if received.edited else views.NOTHING_IN_HAND)


def _ask_which(
    ctx: Context, received: MessageReceived, refusal: Html, among: set[int] | None = None
) -> None:
    """Offer the questions `among`, or with none every open one and the practice in hand."""
    _note(ctx, received)
    still_open = open_questions.open_to(ctx.db, ctx.player.id, ctx.now)
    several = bool(among) or len({each.group.id for each in still_open}) > 1
    offered = [each for each in still_open if not among or each.question.id in among]
    labels = {each.question.id: views.open_label(each, several) for each in offered[:_MAX_OFFERED]}
    own = focus.current_target(ctx)
    if isinstance(own, PracticeQuestion) and not among and not own.why_closed():
        labels[own.key] = clip(" ".join(plain(str(own.title)).split()), views.LABEL_LENGTH)
    typed = [received.message.message_id, split_names(received.text).rest]
    options = [Option(label, _STRAY, [key, *typed]) for key, label in labels.items()]
    # Until the player chooses, whatever they send next is as unclear as this was.
    focus.mark_target_uncertain(ctx)
    if options:
        ctx.offer(views.stray(refusal, any_open=True), [*options, CANCEL])
    else:
        ctx.reply(views.stray(refusal, any_open=False))


@router.choice(_STRAY)
def question_chosen(ctx: Context, payload: list[Any]) -> None:
    key, message_id, text = payload
    subject, slot = wizard.open_and_switch(ctx, key), None
    if text:
        slot = take(subject, text)
    else:
        wizard.begin(subject)
    if record := draft_forecasts.typed(ctx.db, _sent(ctx, message_id)):
        record.subject, record.slot = key, slot
