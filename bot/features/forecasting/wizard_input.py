"""A typed message for a known target: one number, a few, a whole forecast or a mistake."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.features.asking.bare_messages import answer_options
from bot.features.forecasting import chances, give_or_take, views, wizard, wizard_views
from bot.features.forecasting.focus import has_digits
from bot.features.forecasting.targets import ForecastTarget
from bot.routing import CANCEL, Context, Option, Router
from bot.telegram.buttons import Keyboard
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.forecast_words import words_for
from questions.i18n import Text, _, join_text
from questions.kinds import kind_of
from questions.parsing.numbers.forecast import AmongWords, BadForecast, LoneNumber
from questions.parsing.numbers.percentile_labels import without_prompt
from questions.question import LEVELS, Breaks
from questions.refusal import Ambiguous, Refusal
from storage.game import open_questions
from storage.tables import Question, TargetKey

router = Router()

_MAX_OFFERED = 20
_WHICH = _("Not saved yet. Which do you mean?")


@dataclass
class SixNumbers:
    key: TargetKey
    # Six breaks, three guesses or a lone number.
    breaks: Breaks
    reason: str = ""


@dataclass
class OneNumber:
    key: TargetKey
    slot: int | None
    value: float


@dataclass
class NumbersFor:
    key: TargetKey
    message_id: int | None
    text: str


def question_options(
    ctx: Context, text: str, wanted: Callable[[Question], bool], *, name_groups: bool = False
) -> list[Option]:
    """A button for each open question that is `wanted`, which gives it the text."""
    still_open = open_questions.open_to(ctx.db, ctx.player.id, ctx.now)
    several = name_groups or len({each.group.id for each in still_open}) > 1
    # Only a private message is linked to the choice.
    typed = ctx.event.message.message_id if ctx.private else None, text
    return [
        Option(views.open_label(each, several), NumbersFor(TargetKey(each.question.id), *typed))
        for each in still_open
        if wanted(each.question)
    ][:_MAX_OFFERED]


def take(target: ForecastTarget, text: str, slot: int | None = None) -> int | None:
    """Act on the text. Return the first slot that it filled, or None if it was a whole forecast."""
    if not kind_of(target.spec).has_range:
        _take_chance(target, text)
        return None
    kind, notation, spec = kind_of(target.spec), target.notation, target.spec
    slot = target.slot() if slot is None else slot
    typed: float | Breaks | Refusal
    message, reason = without_prompt(text), ""
    try:
        text, reason = kind.split_reason(message, notation, spec)
        # Inside the six prompts, plain numbers answer the prompts.
        if kind.is_span(text) or slot is None:
            whole = give_or_take.completed(target, text)
            if reason or (slot is None and whole == text):
                target.reason = reason
            typed = kind.parse_forecast(whole, notation, spec)
            kind.require_meant(message, typed, notation, spec)
        else:
            target.reason = reason or target.reason
            typed = kind.parse_one_or_six(text, notation, spec)
    except Refusal as refusal:
        typed = refusal
    match typed:
        case _ if reason and not text and target.given and slot is None:
            target.submit(target.given)
        case LoneNumber():
            target.reason = reason or typed.words
            _ask_margin(target, typed.value)
            return None
        case tuple(numbers) | BadForecast(values=tuple(numbers)):
            _take_whole(target, numbers)
            return None
        case Ambiguous(readings=[tuple(), *_others]):
            target.ctx.reply(*which_reading(target, typed))
            return None
        case Ambiguous():
            options = [
                Option(target.notation.unmistakable(value), OneNumber(target.key, slot, value))
                for value in typed.readings
            ]
            target.ctx.offer(paragraphs(target.title, _WHICH), options, across=2)
        # "100 200" also reads as one number, though far from this question's range.
        case _ if several := kind.parse_several(text, notation, spec):
            return _take_several(target, slot, several)
        case Refusal():
            is_attempt = has_digits(text) or isinstance(typed, BadForecast)
            _refuse(target, slot, typed.reason, is_chat=not is_attempt)
        case float() | int():
            _place(target, slot, typed)
    return slot


def _take_chance(target: ForecastTarget, text: str) -> None:
    try:
        given = chances.read(target, text)
    except Ambiguous as doubt:
        target.ctx.reply(*which_reading(target, doubt))
    except Refusal as refusal:
        chances.ask_again(target, refusal)
    else:
        _take_whole(target, given)


def _take_whole(target: ForecastTarget, numbers: Breaks) -> None:
    if len(numbers) == len(LEVELS):
        wizard.advance(target, list(numbers))
    elif len(numbers) == 1:
        _ask_margin(target, numbers[0])
    else:
        target.discard_draft()
        target.submit(numbers)


def _ask_margin(target: ForecastTarget, best: float) -> None:
    """A lone number is a best guess, unless the player taps another use for it."""
    ctx, key, show = target.ctx, target.key, target.notation.number
    ask = html("<b>{number}, give or take?</b>", number=show(best))
    choices = give_or_take.choices(target, best)
    options = [Option(label, SixNumbers(key, each, target.reason)) for label, each in choices]
    # After an earlier "give or take?", this number may be the margin that was asked for.
    earlier = target.lone_number()
    if earlier is not None and 0 < best < abs(earlier) and kind_of(target.spec).has_unit:
        label = _("{best} ± {amount}", best=show(earlier), amount=target.notation.margin(best))
        guesses = give_or_take.around(target, earlier, best)
        options.insert(0, Option(label, SixNumbers(key, guesses, target.kept_reason())))
    if target.given and len(target.given) == len(LEVELS):
        ask = lines(ask, words_for(target.notation).or_replace)
        labels = enumerate(wizard_views.slot_labels(target.notation, target.numbers()))
        options += [Option(label, OneNumber(key, place, best)) for place, label in labels]
    elif not target.saved:
        options.append(Option(_("It's the first of six"), OneNumber(key, 0, best)))
    is_new = ctx.received and not ctx.received.edited
    answers = answer_options(ctx, ctx.event.message.text) if is_new else []
    target.keep_lone_number(best)
    ctx.offer(target.framed(ask), [*options, *answers], across=1 if answers else 2)


def _take_several(target: ForecastTarget, slot: int | None, values: Breaks) -> int | None:
    """They fill the slots from the one being asked for, unless they are a forecast one short."""
    numbers, count = target.numbers(), len(values)
    follow_the_first = slot == 1 and numbers[0] is not None and values[0] > numbers[0]
    if count == 5 and not follow_the_first:
        target.keep_draft([*values, None], 5)
        problem, buttons = wizard_views.which_is_missing(target.key, target.notation, values)
        target.ctx.reply(target.framed(problem), buttons)
        return None
    if slot is None and not target.saved:
        slot = 0
    if slot is None or slot + count > len(numbers):
        _refuse(target, slot, words_for(target.notation).miscount(count))
    else:
        numbers[slot : slot + count] = values
        wizard.advance(target, numbers, slot)
    return slot


def which_reading(target: ForecastTarget, doubt: Ambiguous[Breaks]) -> tuple[Html, Keyboard]:
    """A phone cuts a long button short, so the readings are listed, and the buttons lettered."""
    ctx, readings = target.ctx, doubt.readings
    reason = target.reason or (doubt.words if isinstance(doubt, AmongWords) else "")

    def show(numbers: Breaks) -> Text | str:
        return wizard_views.reading_label(numbers, target.notation)

    if len(readings) == 1:
        ask, across = _("Not saved yet. Is your forecast {breaks}?", breaks=show(readings[0])), 2
        ask = lines(ask, wizard_views.reason_line(reason))
        # The words around the numbers, as in "2: …" or "coffees: …", may name another question.
        alone = kind_of(target.spec).as_typed(readings[0], target.notation)
        alone += f" because {reason}" if reason else ""
        if others := question_options(
            ctx, alone, lambda q: TargetKey(q.id) != target.key and q.spec.kind is target.spec.kind
        ):
            ask, across = lines(ask, _("If it is for another question, tap that one.")), 1
        options = [Option(_("Save it"), SixNumbers(target.key, readings[0], reason))]
        options += [*others, CANCEL]
    elif not kind_of(target.spec).has_range:
        ask, across = _("Not saved yet. What is your chance of yes?"), 2
        options = [Option(show(each), SixNumbers(target.key, each, reason)) for each in readings]
    else:
        lettered = list(zip("ABCD", readings, strict=False))
        listed = (join_text(") ", [letter, show(each)]) for letter, each in lettered)
        ask, across = lines(_WHICH, *listed, wizard_views.reason_line(reason)), 1
        options = [
            Option(_("I mean {letter}", letter=letter), SixNumbers(target.key, each, reason))
            for letter, each in lettered
        ]
    return target.framed(ask), ctx.offer_buttons(ctx.player.id, options, ctx.player.id, across)


def _refuse(
    target: ForecastTarget, slot: int | None, reason: Text, *, is_chat: bool = False
) -> None:
    ctx, received = target.ctx, target.ctx.received
    if slot is not None and target.slot() is not None:
        wizard.ask(target, target.numbers(), slot, reason)
    elif target.saved and received and not received.edited and is_chat:
        target.restate(_("I found no forecast in that, so nothing has changed."))
    else:
        refusal = wizard_views.not_saved(reason, target.title, target.stands)
        change = wizard_views.pick_button(target.key, target.notation)
        ctx.reply(refusal, [[change if target.saved else wizard_views.one_by_one(target.key)]])


def _place(target: ForecastTarget, slot: int | None, value: float) -> None:
    if slot is None:
        _ask_margin(target, value)
        return
    numbers = target.numbers()
    numbers[slot] = value
    wizard.advance(target, numbers, slot)


@router.choice(SixNumbers, deletes_offer=True)
def reading_chosen(ctx: Context, chosen: SixNumbers) -> None:
    target = wizard.open_and_switch(ctx, chosen.key)
    target.reason = chosen.reason
    _take_whole(target, chosen.breaks)


@router.choice(OneNumber, deletes_offer=True)
def number_chosen(ctx: Context, chosen: OneNumber) -> None:
    target = wizard.open_and_switch(ctx, chosen.key)
    target.reason = target.reason or target.saved_reason
    _place(target, chosen.slot, chosen.value)
