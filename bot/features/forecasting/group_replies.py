"""Forecasts given in the group: as replies to the bot's posts, or naming their question."""

import re
from contextlib import suppress

from bot.features.asking import date_range
from bot.features.crowd import chance
from bot.features.forecasting import chances, focus, give_or_take, views, wizard_views
from bot.features.forecasting.focus import own_message, remember
from bot.features.forecasting.save import save
from bot.features.forecasting.targets import GroupQuestion
from bot.features.forecasting.wizard_input import which_reading
from bot.features.notices.posts import WARNING, notify
from bot.routing import Context, Incoming, Router
from bot.routing.arguments import reads
from bot.telegram.buttons import parse_callback_data
from bot.telegram.events import MessageReceived, replies_to_bot
from bot.telegram.models import Message
from bot.text.shared_buttons import CHANCE, FORECAST, MY_RESULT, named_by_card
from questions.i18n import Text, _
from questions.kinds import kind_of
from questions.parsing.numbers.forecast import (
    AmongWords,
    BadForecast,
    LoneNumber,
    NotAForecast,
    UnreadWords,
)
from questions.parsing.numbers.forecast_checks import culprit, slipped_zero
from questions.parsing.numbers.forecast_reason import split_reason
from questions.parsing.numbers.partial_forecast import may_be_whole
from questions.parsing.numbers.question_names import split_names
from questions.parsing.numbers.short_forecast import parse_forecast
from questions.parsing.yes_no import HowSure, parse_chance
from questions.question import LEVELS, Breaks, ScoringSpec
from questions.refusal import Ambiguous, Refusal
from questions.scoring.scale import REACH, position
from storage import lifecycle
from storage.game import draft_forecasts, forecasts
from storage.game.draft_forecasts import Link
from storage.messaging import outbox
from storage.messaging.outbox import CARD
from storage.tables import Question, TargetKey

router = Router()

_SAVED = "👍"
_HEADING = re.compile(r"#([0-9]{1,9}) ")
_MAX_HEADINGS = 20
_WITH_UNITS = re.compile(r"\d ?([^\d\s,;]{1,20})(?:[\s,;]{1,3}[-\d.,]{1,20} ?\1){5}")
# How far our clock, which dates a question, may be ahead of Telegram's, which dates a post.
_CLOCK_SKEW = 60


def _question_meant(ctx: Context, received: MessageReceived, numbers: set[int]) -> Question:
    """The one that the message names, or else the one in the post that it replies to."""
    post = received.message.replies_to
    if len(numbers) > 1:
        raise Refusal(views.NAME_THE_QUESTION)
    # A crash can post a card twice, so its own buttons come before our record of it.
    post = post if replies_to_bot(received.message, ctx.me) else None
    ids = (set(named_by_card(received)) or _ids_in(ctx, post)) if post else set()
    shown = ctx.cache.question(min(ids)) if len(ids) == 1 else None
    if len(ids) == 1 and not (shown and shown.group_id == ctx.group.id):
        # Its number may have passed to a new question, so even a name cannot be trusted.
        raise Refusal(views.QUESTION_LOST)
    if numbers and not (shown and shown.number in numbers):
        if named := lifecycle.by_number(ctx.db, ctx.group, numbers):
            return named[0]
        raise Refusal(
            "your forecast was not saved, as this group has no question #{number}.",
            number=min(numbers),
        )
    question = shown if ids else _written_in(ctx, post) if post else _followed_up(ctx, received)
    if question is None:
        raise Refusal(views.NAME_THE_QUESTION)
    return question


def _followed_up(ctx: Context, received: MessageReceived) -> Question | None:
    """The question of the sender's own forecast, or attempt at one, that this replies to."""
    earlier = received.message.replies_to
    if earlier:
        message = own_message(ctx, earlier.message_id)
        row = draft_forecasts.recorded(ctx.db, message)
        if link := draft_forecasts.link_in(row):
            return ctx.cache.question(link.key.id)
        if forecast := forecasts.typed_in(ctx.db, *message):
            return ctx.cache.question(forecast.question_id)
        if row is None and _without_mention(ctx, received) == received.text:
            raise NotAForecast(views.NAME_THE_QUESTION)
    return None


def _without_mention(ctx: Context, received: MessageReceived) -> str:
    if "@" not in received.text:
        return received.text
    return re.sub(rf"(?i)\s*@{re.escape(ctx.me.username)}\b[,:]?\s*", " ", received.text)


def _ids_in(ctx: Context, post: Message) -> set[int]:
    buttons = map(parse_callback_data, post.button_data)
    ids = {numbers[0] for action, numbers in buttons if action in (FORECAST, MY_RESULT, CHANCE)}
    return ids or set(outbox.questions_shown(ctx.db, CARD, post.chat.id, post.message_id))


def _written_in(ctx: Context, post: Message) -> Question | None:
    """The one question in the text of a post that has no buttons, if there is just one."""
    text, is_notice = post.text or post.caption, post.text.startswith(WARNING)
    if is_notice:
        # Each line is "Bo, Cy: what happened", and a player's own lines come before the others.
        lines = [line.removeprefix(WARNING).partition(": ") for line in text.splitlines()]
        own = [line for line in lines if ctx.player.shown in line[0].split(", ")]
        text = "\n".join(news for _who, _colon, news in own or lines)
    numbers = sorted(set(map(int, _HEADING.findall(text))))[:_MAX_HEADINGS]
    found = [
        question
        for question in lifecycle.by_number(ctx.db, ctx.group, numbers)
        # Outside a notice "#1" may be part of a nickname, so the question's first word must follow.
        if is_notice or f"#{question.number} {question.text.split()[0][:20]}" in text
        if question.asked_at.timestamp() <= post.date + _CLOCK_SKEW
    ]
    return found[0] if len(found) == 1 else None


@router.message(Incoming.GROUP_REPLY)
def group_message(ctx: Context, received: MessageReceived) -> None:
    """Only edits and mistakes are recorded, which saves a query on each good reply."""
    message = own_message(ctx, received.message.message_id)
    numbers, text = split_names(_without_mention(ctx, received))
    before, row = None, None
    if received.edited:
        row = draft_forecasts.recorded(ctx.db, message)
        if draft_forecasts.is_unchanged(row, received.text):
            return
        remember(ctx, received)
        before = forecasts.typed_in(ctx.db, *message)
    if date_range.takes_reply(ctx, received) or chance.answers_reply(ctx, received, numbers, text):
        remember(ctx, received)
        return
    question = None
    try:
        question = _question_meant(ctx, received, numbers)
        moved = before and before.question_id != question.id and may_be_whole(text)
        if before and moved and (news := GroupQuestion(ctx, before.question_id).take_back()):
            _notify(ctx, news)
        given, reason = _read(ctx, question, text)
        was = before and (before.question_id, before.given, before.reason or "")
        if was == (question.id, given, reason):
            # A refused edit before this one took the 👍 away.
            if row:
                ctx.react(_SAVED)
            return
        save(ctx, question, given, reason)
    except Refusal as refusal:
        is_attempt = _is_attempt(ctx, received, text, question, refusal)
        if question and is_attempt:
            remember(ctx, received, Link(TargetKey(question.id)))
            _refuse(GroupQuestion(ctx, question.id), refusal, text)
        elif question:
            if before and forecasts.current_forecast(ctx.db, question, ctx.player.id):
                news = _(
                    "your edit holds no forecast, so your last on #{number} still stands.",
                    number=question.number,
                )
                _notify(ctx, news)
        elif not isinstance(refusal, NotAForecast) and (before or is_attempt):
            remember(ctx, received)
            _notify(ctx, refusal.reason)
    else:
        ctx.react(_SAVED)
        # Those who get a receipt are warned there.
        if not ctx.player.listens and _has_costly_slip(question, given):
            news = _(
                "your forecast on #{number} is saved, but check it for a slipped zero.",
                number=question.number,
            )
            _notify(ctx, news)
        return
    if before:
        ctx.react(None)


def _read(ctx: Context, question: Question, text: str) -> tuple[Breaks, str]:
    """The forecast and its reason. A margin or a reason alone adds to what the player gave."""
    kind, terms = kind_of(question.spec), (ctx.group.notation(question, ctx.now), question.spec)
    if kind.is_margin(text):
        target = GroupQuestion(ctx, question.id)
        given, reason = kind.read(give_or_take.completed(target, text), *terms)
        return given, reason or target.reason
    explains = kind.is_late_reason(text) and named_by_card(ctx.event)
    if explains and (mine := forecasts.current_forecast(ctx.db, question, ctx.player.id)):
        return mine.given, kind.split_reason(text, *terms).reason
    return kind.read(text, *terms)


def _notify(ctx: Context, text: Text) -> None:
    notify(ctx, ctx.group, ctx.topic_id, None if ctx.anonymous else ctx.player.id, text)


def _is_attempt(
    ctx: Context, received: MessageReceived, text: str, question: Question | None, refusal: Refusal
) -> bool:
    """Whether a refused text is a forecast, good or bad, and not chat.

    No number sent to a card is chat. Elsewhere a stray one or two may be, as under a result.
    """
    if question is None:
        typed = split_reason(text).forecast
        try:
            parse_forecast(typed, ctx.group.notation(None), ScoringSpec(0, 1))
            return True
        except Refusal as misread:
            refusal = misread
    is_short = isinstance(refusal, AmongWords) and len(refusal.readings[0]) < len(LEVELS)
    is_plain = not (is_short or isinstance(refusal, NotAForecast | LoneNumber | UnreadWords))
    if question is None:
        is_chance = "%" in text and reads(lambda: parse_chance(typed))
        # With the question unknown, a unit after each number reads as so many words.
        return is_plain or is_chance or _WITH_UNITS.search(text) is not None
    on_card, is_open = bool(named_by_card(received)), question.is_open(ctx.now)
    is_lone = isinstance(refusal, LoneNumber) and refusal.is_bare
    has_digits = focus.has_digits(text)
    is_in_words = not has_digits and (is_lone or isinstance(refusal, UnreadWords))
    if isinstance(refusal, HowSure) or is_in_words:
        return on_card and is_open
    if not has_digits:
        return is_plain and isinstance(refusal, BadForecast | Ambiguous)
    if on_card or is_plain:
        return True
    is_addressed = is_lone or replies_to_bot(received.message, ctx.me)
    return is_open and is_addressed and not isinstance(refusal, NotAForecast)


def _has_costly_slip(question: Question, breaks: Breaks) -> bool:
    """Only a number far outside the range is worth a notice that the whole group sees."""
    slot = slipped_zero(breaks, question.spec)
    return slot is not None and not REACH[0] <= position(breaks[slot], question.spec) <= REACH[1]


def _refuse(target: GroupQuestion, refusal: Refusal, text: str) -> None:
    """Say so in the group, and offer a fix in private, where the current target stays as it is."""
    ctx, question, kind = target.ctx, target.question, kind_of(target.spec)
    reason = ""
    with suppress(Refusal):
        reason = kind.split_reason(text, target.notation, target.spec).reason
    if closed := target.why_closed():
        refusal = Refusal(closed)
    focus.mark_target_uncertain(ctx, target.key)
    words = refusal.words if isinstance(refusal, LoneNumber | AmongWords) else ""
    target.reason = reason or (target.reason if kind.is_margin(text) else words)
    if isinstance(refusal, LoneNumber):
        give_or_take.ask_in_group(target, refusal.value)
        return
    if kind.one_tap_chances and isinstance(refusal, BadForecast | Ambiguous | NotAForecast):
        chances.ask_in_group(target, refusal)
        return
    gets_dm = ctx.player.listens
    _notify(ctx, views.public_notice(question.number, refusal, bool(target.saved), gets_dm))
    if gets_dm and isinstance(refusal, Ambiguous):
        ctx.send_dm(ctx.player.id, *which_reading(target, refusal), about=[question])
    elif gets_dm:
        fix = []
        if isinstance(refusal, BadForecast):
            fix.append(wizard_views.OPEN.button(_("Fix it here"), *target.key))
            if refusal.values:
                target.keep_draft(list(refusal.values), culprit(refusal.values, target.spec))
        why = wizard_views.not_saved(refusal.reason, target.title, target.stands)
        ctx.send_dm(ctx.player.id, why, [fix] if fix else [], about=[question])


@router.message(Incoming.ANONYMOUS_REPLY)
def anonymous_message(ctx: Context, received: MessageReceived) -> None:
    """Whoever writes anonymously or as a channel cannot be a player."""
    numbers, text = split_names(_without_mention(ctx, received))
    question = None
    try:
        question = _question_meant(ctx, received, numbers)
        kind_of(question.spec).read(text, ctx.group.notation(question, ctx.now), question.spec)
    except Refusal as refusal:
        if not _is_attempt(ctx, received, text, question, refusal):
            return
    why = _("that did not count, as I can't tell who you are. Use the card's Forecast button.")
    _notify(ctx, why)
