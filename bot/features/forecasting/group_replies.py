"""Forecasts given in the group, as replies to a card or to another post of the bot's."""

import re

from bot.features.forecasting import views
from bot.features.forecasting.save import save
from bot.features.forecasting.targets import GroupQuestion
from bot.features.forecasting.wizard_input import mend_privately
from bot.features.notices.posts import WARNING, notify
from bot.routing import Context, Incoming, Router, UnitOfWork
from bot.telegram.buttons import parse_callback_data
from bot.telegram.events import MessageReceived
from bot.telegram.models import Message
from bot.text.shared_buttons import FORECAST, MY_RESULT, named_by_card
from questions.parsing.numbers.forecast import (
    AmongWords,
    NotAForecast,
    parse_breaks,
    public_reason,
)
from questions.parsing.numbers.forecast_checks import slipped_zero
from questions.parsing.numbers.question_names import split_names
from questions.question import Breaks, ScoringSpec
from questions.refusal import Ambiguous, Refusal
from questions.scoring.scale import REACH, position
from storage import lifecycle
from storage.game import draft_forecasts, forecasts
from storage.messaging import outbox
from storage.messaging.outbox import CARD
from storage.tables import Group, Question

router = Router()

_SAVED = "👍"
_HEADING = re.compile(r"#([0-9]{1,9}) ")
_MAX_HEADINGS = 20
_WITH_UNITS = re.compile(r"\d ?([^\d\s,;]{1,20})(?:[\s,;]{1,3}[-\d.,]{1,20} ?\1){5}")
# How far our clock, which dates a question, may be ahead of Telegram's, which dates a post.
_CLOCK_SKEW = 60


def _question_meant(
    work: UnitOfWork, group: Group, received: MessageReceived, numbers: set[int]
) -> Question:
    """The one that the message names, or else the one in the post that it replies to."""
    post = received.message.replies_to
    assert post
    if len(numbers) > 1:
        raise Refusal(views.NAME_THE_QUESTION)
    # A crash can post a card twice, so its own buttons come before our record of it.
    ids = set(named_by_card(received)) or _ids_in(work, post)
    shown = work.cache.question(min(ids)) if len(ids) == 1 else None
    if len(ids) == 1 and not (shown and shown.group_id == group.id):
        # Its number may have passed to a new question, so even a name cannot be trusted.
        raise Refusal(views.QUESTION_LOST)
    if numbers and not (shown and shown.number in numbers):
        try:
            return lifecycle.numbered(work.db, group, min(numbers))
        except Refusal:
            raise Refusal(views.no_such_question(min(numbers))) from None
    question = shown if ids else _written_in(work, group, post, received)
    if question is None:
        raise Refusal(views.NAME_THE_QUESTION)
    return question


def _ids_in(work: UnitOfWork, post: Message) -> set[int]:
    buttons = map(parse_callback_data, post.button_data)
    ids = {numbers[0] for action, numbers in buttons if action in (FORECAST, MY_RESULT)}
    return ids or set(outbox.questions_shown(work.db, CARD, post.chat.id, post.message_id))


def _written_in(
    work: UnitOfWork, group: Group, post: Message, received: MessageReceived
) -> Question | None:
    """The one question in the text of a post that has no buttons, if there is just one."""
    text, is_notice = post.text, post.text.startswith(WARNING)
    if is_notice:
        # Each line is "Bo, Cy: what happened", and a player's own lines come before the others.
        player = work.cache.player(received.sender.id)
        lines = [line.removeprefix(WARNING).partition(": ") for line in text.splitlines()]
        own = [line for line in lines if player and player.shown in line[0].split(", ")]
        text = "\n".join(news for _, _, news in own or lines)
    found = []
    for digits in sorted(set(_HEADING.findall(text)))[:_MAX_HEADINGS]:
        try:
            question = lifecycle.numbered(work.db, group, int(digits))
        except Refusal:
            continue
        # Elsewhere "#1" may be part of a nickname, so the question's first word must follow.
        is_heading = is_notice or f"#{digits} {question.text.split()[0][:20]}" in text
        if is_heading and question.asked_at.timestamp() <= post.date + _CLOCK_SKEW:
            found.append(question)
    return found[0] if len(found) == 1 else None


@router.message(Incoming.GROUP_REPLY)
def reply_to_bot(ctx: Context, received: MessageReceived) -> None:
    message_id, (numbers, text) = received.message.message_id, split_names(received.text)
    before, was_noted = None, False
    if received.edited:
        record = draft_forecasts.typed(ctx.db, _sent(ctx, received))
        if draft_forecasts.is_unchanged(record, received.text):
            return
        _note_text(ctx, received)
        before = forecasts.typed_in(ctx.db, ctx.player.id, ctx.chat.id, message_id)
        was_noted = record is not None
    try:
        question = _question_meant(ctx, ctx.group, received, numbers)
    except Refusal as refusal:
        if before or _is_attempt(text, ctx.group, None):
            _note_text(ctx, received)
            notify(ctx, ctx.group, ctx.topic_id, ctx.player.id, str(refusal))
        if before:
            ctx.react(None)
        return
    try:
        breaks = parse_breaks(text, ctx.group.notation(question), question.spec)
        if before and (before.question_id, before.breaks) == (question.id, breaks):
            # An earlier edit may have been refused, and lost the mark.
            if was_noted:
                ctx.react(_SAVED)
            return
        save(ctx, question, breaks)
    except NotAForecast:
        if before and forecasts.current_forecast(ctx.db, question, ctx.player.id):
            notify(ctx, ctx.group, ctx.topic_id, ctx.player.id, views.still_stands(question))
    except Refusal as refusal:
        _note_text(ctx, received)
        _refuse(ctx, question, refusal)
    else:
        ctx.react(_SAVED)
        # Those who get a receipt are warned there.
        if not ctx.player.listens and _has_costly_slip(question, breaks):
            notify(ctx, ctx.group, ctx.topic_id, ctx.player.id, views.check_zeros(question))
        return
    if before:
        ctx.react(None)


def _is_attempt(text: str, group: Group, question: Question | None) -> bool:
    """Whether the text is a forecast, good or bad, and not chat."""
    spec = question.spec if question else ScoringSpec(0, 1)
    try:
        parse_breaks(text, group.notation(question), spec)
    except NotAForecast:
        # With the question unknown, a unit after each number reads as so many words.
        return question is None and _WITH_UNITS.search(text) is not None
    except Refusal:
        pass
    return True


def _has_costly_slip(question: Question, breaks: Breaks) -> bool:
    """Only a number far outside the range is worth a notice that the whole group sees."""
    slot = slipped_zero(breaks, question.spec)
    return slot is not None and not REACH[0] <= position(breaks[slot], question.spec) <= REACH[1]


def _sent(ctx: Context, received: MessageReceived) -> draft_forecasts.Sent:
    return draft_forecasts.Sent(ctx.player.id, ctx.chat.id, received.message.message_id)


def _note_text(ctx: Context, received: MessageReceived) -> None:
    """Only edits and slips are noted: a good reply costs no query."""
    draft_forecasts.note_typed(ctx.db, _sent(ctx, received), received.text)


def _refuse(ctx: Context, question: Question, refusal: Refusal) -> None:
    subject, player = GroupQuestion(ctx, question), ctx.player
    if barred := subject.why_closed():
        refusal = Refusal(barred)
    reason = str(public_reason(refusal))
    if isinstance(refusal, AmongWords):
        reason += f" {views.CONFIRM_PRIVATELY if player.listens else views.SEND_NUMBERS_ALONE}"
    elif isinstance(refusal, Ambiguous):
        reason += f" {views.HOW_TO_SETTLE_PRIVATELY if player.listens else views.HOW_TO_SETTLE}"
    notice = views.public_notice(question, reason, subject.saved is not None)
    notify(ctx, ctx.group, ctx.topic_id, player.id, notice)
    if player.listens:
        ctx.send_dm(player.id, *mend_privately(subject, refusal), about=[question])


@router.message(Incoming.ANONYMOUS_REPLY)
def anonymous_reply(work: Context, received: MessageReceived) -> None:
    group = work.group
    """Whoever writes anonymously or as a channel cannot be a player."""
    numbers, text = split_names(received.text)
    try:
        question = _question_meant(work, group, received, numbers)
    except Refusal:
        question = None
    if not _is_attempt(text, group, question):
        return
    notice = "that did not count, as I can't tell who you are. Use the card's Forecast button."
    notify(work, group, received.message.topic_id, None, notice)
