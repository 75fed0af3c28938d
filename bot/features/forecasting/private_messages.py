"""Handing a private message to its forecast, or asking which that is.

One that names a question goes to it, and an edit or a reply goes where the earlier message did.
`focus.choose` decides for the rest.
"""

import re
from datetime import timedelta

from bot.features.asking import awaited_answer, bare_messages
from bot.features.forecasting import focus, sliders, views, wizard, wizard_input, wizard_views
from bot.features.forecasting.focus import (
    Forecasting,
    has_digits,
    has_number,
    own_message,
    remember,
)
from bot.features.forecasting.targets import ForecastTarget, GroupQuestion, PracticeQuestion, load
from bot.features.forecasting.wizard_input import NumbersFor
from bot.features.forecasting.wizard_words import obey_word
from bot.routing import CANCEL, Context, Incoming, Option, Router
from bot.routing.arguments import reads
from bot.telegram.events import ButtonPressed, MessageReceived
from bot.telegram.html import Html, paragraphs
from questions.i18n import _
from questions.keywords import keyword
from questions.kinds import kind_of
from questions.parsing.numbers.forecast_reason import is_only_reason, split_reason
from questions.parsing.numbers.partial_forecast import may_be_whole
from questions.parsing.numbers.question_names import split_names
from questions.parsing.yes_no import parse_chance
from questions.refusal import Refusal
from storage.game import draft_forecasts, forecasts, open_questions
from storage.game.draft_forecasts import Link
from storage.messaging import conversations, mentions
from storage.tables import TargetKey

router = Router(wizard_input.router)

# For this long after its close, a question may still be the one that "#3" means.
_JUST_CLOSED = timedelta(days=1)
_ROW_OF_SIX = re.compile(r"(?:[-+$€£]?\d[\d.,]*[kKM%]?(?:[\s;/]+|$)){6}")
_NO_WORDS = re.compile(r"\W*\d(?:[\W\dkKmM]|to)*")


def _in_other_conversation(ctx: Context) -> bool:
    row = conversations.current(ctx.db, ctx.player.id)
    return row is not None and row.kind != Forecasting.__name__


def _answers_later_round(ctx: Context, text: str) -> bool:
    """Whether it fits a quiz's round that has come since the other conversation's last prompt."""
    row = conversations.current(ctx.db, ctx.player.id)
    mention = mentions.latest(ctx.db, ctx.player.id)
    if not (row and mention and len(mention.question_ids) == 1):
        return False
    question = ctx.cache.question(mention.question_ids[0])
    asked_at = row.interrupted_at or row.asked_at or mention.at
    if not (question and question.quiz_round and asked_at <= mention.at):
        return False
    target = focus.accessible(ctx, TargetKey(question.id))
    return _is_only_numbers(text) or (target is not None and _is_forecast(target, text))


def _is_forecast(target: ForecastTarget, text: str) -> bool:
    kind, terms = kind_of(target.spec), (target.notation, target.spec)
    return reads(lambda: kind.parse_forecast(kind.split_reason(text, *terms).forecast, *terms))


def _is_only_numbers(text: str) -> bool:
    """Whether the text has no words, apart from a reason and a question's name."""
    return _NO_WORDS.fullmatch(split_reason(split_names(text).rest).forecast) is not None


def _offer_to_ask(ctx: Context, text: str) -> bool:
    return not _is_only_numbers(text) and bare_messages.offer_to_ask(ctx, text)


@router.message(Incoming.BEFORE_CONVERSATION)
def addressed_message(ctx: Context, received: MessageReceived) -> bool:
    """Handle a message that names a question, or is an edit or a reply. Say whether it was one."""
    if received.edited:
        row = draft_forecasts.recorded(ctx.db, own_message(ctx, received.message.message_id))
        if row is None:
            # Telegram reports a reaction as an edit, even once the message's record has gone.
            age = timedelta(seconds=ctx.now.timestamp() - received.message.date)
            return age > draft_forecasts.REMEMBERED
        if draft_forecasts.is_unchanged(row, received.text):
            return True
        link = draft_forecasts.link_in(row)
    else:
        link = focus.link_of(ctx, received.message.replies_to)
        if sliders.key_pressed(ctx, received.text):
            remember(ctx, received)
            return True
    numbers, text = split_names(received.text)
    busy = _in_other_conversation(ctx) and not (link or received.edited)
    forecast = split_reason(text).forecast
    is_awaited = busy and (_is_only_numbers(text) if numbers else _answers_later_round(ctx, text))
    if busy and not (_ROW_OF_SIX.fullmatch(forecast) or is_awaited):
        return False
    if numbers and not (busy or received.edited) and _offer_to_ask(ctx, received.text):
        remember(ctx, received)
    elif numbers:
        _take_named(ctx, received, link)
    elif link and received.text:
        _deliver(load(ctx, link.key), received, link.slot)
    elif link or received.edited:
        _unplaced(ctx, received)
    elif busy and mentions.latest(ctx.db, ctx.player.id):
        other_message(ctx, received)
    else:
        return False
    return True


@router.message(Incoming.NO_CONVERSATION)
@router.conversation(Forecasting)
def other_message(ctx: Context, received: MessageReceived, _state: object = None) -> None:
    if received.edited or not received.text:
        _unplaced(ctx, received)
        return
    if awaited_answer.take(ctx, received):
        remember(ctx, received)
        return
    now, text = focus.read_focus(ctx), received.text
    target = focus.choose(now, received)
    # A reply that comes this far is to something other than a forecast's prompt.
    is_free = bool(target is None or received.message.replies_to or target.why_closed())
    is_free |= bool(now.distraction) and _would_replace_chance(target, text)
    if _offer_to_ask(ctx, text) or (is_free and bare_messages.offer_to_resolve(ctx, text)):
        remember(ctx, received)
    elif target and (others := _better_suited(target, text)):
        _ask_which(ctx, received, wizard_views.not_saved(views.WHICH_QUESTION), others)
    elif target and (has_number(text) or not target.why_closed()):
        _deliver(target, received, None)
    elif keyword(text) == "undo":
        ctx.reply(_("I can't tell which forecast to undo. Tap Undo on its receipt."))
    elif (now.current or now.mentioned) and has_number(text) and not is_only_reason(text):
        _ask_which(ctx, received, wizard_views.not_saved(views.WHICH_QUESTION))
    else:
        _unplaced(ctx, received)


def _better_suited(target: ForecastTarget, text: str) -> set[int]:
    """If it is written for another kind of question, the ids of those open and of the target."""
    if not isinstance(target, GroupQuestion) or target.question.quiz_round or not has_digits(text):
        return set()
    ctx, own = target.ctx, target.question
    if kind_of(own.spec).suits(text, target.notation, own.spec) or target.slot() is not None:
        return set()
    others = {
        q.id
        for q, group, _answered in open_questions.open_to(ctx.db, ctx.player.id, ctx.now)
        if q.spec.kind is not own.spec.kind
        and kind_of(q.spec).suits(text, group.notation(q, ctx.now), q.spec)
    }
    return others and others | {own.id}


def _would_replace_chance(target: ForecastTarget | None, text: str) -> bool:
    """A bare number reads as a chance, but may be the answer that the bot has since asked for."""
    if target is None or kind_of(target.spec).has_range:
        return False
    return target.saved is not None and has_digits(text) and "%" not in text


@router.event(ButtonPressed)
def after_tap(ctx: Context, tap: ButtonPressed) -> None:
    """A tap on a message about another question shows that the player has turned to it."""
    state = ctx.conversation(Forecasting)
    if state and state.since.update_id == ctx.order.update_id:
        return
    own = [each for each in tap.message.button_data if each == tap.data]
    if link := focus.link_in_buttons(own) or focus.link_in_buttons(tap.message.button_data):
        focus.mark_target_uncertain(ctx, link.key)


def _take_named(ctx: Context, received: MessageReceived, link: Link | None) -> None:
    numbers, text = split_names(received.text)
    found = open_questions.numbered(ctx.db, ctx.player.id, *numbers) if len(numbers) == 1 else []
    fits = [each for each in found if each.closes_at > ctx.now - _JUST_CLOSED] or found[:1]
    if len(fits) != 1:
        refusal = wizard_views.not_saved(views.name_unclear(numbers, len(fits)))
        _ask_which(ctx, received, refusal, {each.id for each in fits})
        return
    target = GroupQuestion(ctx, fits[0].id)
    moved = received.edited and link and link.key != target.key and may_be_whole(received.text)
    left = focus.accessible(ctx, link.key) if link and moved else None
    if isinstance(left, GroupQuestion) and (news := left.take_back()):
        ctx.reply(paragraphs(left.title, news))
    if text or target.why_closed():
        _deliver(target, received, link.slot if link and link.key == target.key else None)
    else:
        wizard.opened(ctx, *target.key)
        remember(ctx, received, Link(target.key))


def _deliver(target: ForecastTarget, received: MessageReceived, slot: int | None) -> None:
    ctx, text = target.ctx, split_names(received.text).rest
    if reason := target.why_closed():
        refusal = wizard_views.not_saved(reason, target.title, target.stands)
        focus.mark_target_uncertain(ctx, target.key)
        if isinstance(target, GroupQuestion) and may_be_whole(text) and not received.edited:
            _ask_which(ctx, received, refusal)
        else:
            ctx.reply(refusal, [target.onward])
    elif received.edited:
        slot = wizard_input.take(target, text, slot)
        _after_edit(ctx, target)
    else:
        wizard.switch_target(target)
        if not obey_word(target, text):
            slot = wizard_input.take(target, text, slot)
    remember(ctx, received, Link(target.key, slot))


def _after_edit(ctx: Context, edited: ForecastTarget) -> None:
    """An edit that needs nothing more leaves the player with what they were doing."""
    is_done, current = edited.draft() is None, focus.current_target(ctx)
    if is_done and _in_other_conversation(ctx):
        focus.mark_target_uncertain(ctx)
    elif is_done and current and current.key != edited.key and focus.awaits_number(current):
        wizard.opened(ctx, *current.key)
    else:
        focus.set_target(edited)


def _unplaced(ctx: Context, received: MessageReceived) -> None:
    if may_be_whole(received.text):
        reason = views.WHICH_QUESTION
        try:
            if state := ctx.conversation(Forecasting):
                load(ctx, state.key)
        except Refusal as lost_access:
            reason = lost_access.reason
        _ask_which(ctx, received, wizard_views.not_saved(reason))
        return
    if able := _could_take(ctx, received.text):
        _ask_which(ctx, received, wizard_views.not_saved(views.WHICH_QUESTION), able)
        return
    remember(ctx, received)
    if not received.text:
        ctx.reply(_("I can only read text here. Type your forecast, or see /help."))
    elif received.edited:
        ctx.reply(_("That message was not part of a forecast, so editing it changes nothing."))
    elif (word := keyword(received.text)) in ("help", "cancel"):
        ctx.routes.commands[word].run(ctx, "")
    else:
        ctx.reply(views.WHERE_TO_PLAY)


def _could_take(ctx: Context, text: str) -> set[int]:
    """The ids of the open questions that a reason alone, or a chance, may be for."""
    explains = is_only_reason(text)
    if not (explains or reads(lambda: parse_chance(split_reason(text).forecast))):
        return set()
    asked = [each.question for each in open_questions.open_to(ctx.db, ctx.player.id, ctx.now)]
    if explains:
        return {q.id for q in asked if forecasts.current_forecast(ctx.db, q, ctx.player.id)}
    return {q.id for q in asked if not kind_of(q.spec).has_range}


def _ask_which(
    ctx: Context, received: MessageReceived, refusal: Html, among: set[int] | None = None
) -> None:
    """Offer the questions `among`, or with none every open one and the current practice item."""
    remember(ctx, received)
    numbers, text = split_names(received.text)
    options = wizard_input.question_options(
        ctx, text, lambda each: not among or each.id in among, name_groups=bool(among and numbers)
    )
    own = focus.current_target(ctx)
    if isinstance(own, PracticeQuestion) and not among and not own.why_closed():
        options.append(Option(own.label(), NumbersFor(own.key, received.message.message_id, text)))
    # Until the player chooses, whatever they send next is as unclear as this was.
    focus.mark_target_uncertain(ctx)
    if options:
        ctx.offer(paragraphs(refusal, _("Save it on one of these?")), [*options, CANCEL])
    else:
        ctx.reply(paragraphs(refusal, views.WHERE_TO_PLAY))


@router.choice(NumbersFor, deletes_offer=True)
def question_chosen(ctx: Context, chosen: NumbersFor) -> None:
    target, slot = wizard.open_and_switch(ctx, chosen.key), None
    if chosen.text:
        slot = wizard_input.take(target, chosen.text)
    else:
        wizard.introduce(target)
    if chosen.message_id:
        draft_forecasts.relink(ctx.db, own_message(ctx, chosen.message_id), Link(chosen.key, slot))
