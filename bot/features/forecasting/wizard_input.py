"""Taking a typed message for a known subject: one number, a few, all six, or a slip."""

from typing import Any

from bot.features.asking.bare_messages import answer_options
from bot.features.forecasting import wizard, wizard_views
from bot.features.forecasting.targets import ForecastTarget
from bot.routing import CANCEL, Context, Option, Router
from bot.telegram.buttons import Keyboard
from bot.telegram.html import Html
from questions.i18n import _
from questions.parsing.numbers.forecast import BadForecast
from questions.parsing.numbers.forecast_checks import culprit
from questions.parsing.numbers.partial_forecast import parse_one_or_six, parse_several
from questions.parsing.numbers.single import unmistakable
from questions.question import Breaks
from questions.refusal import Ambiguous, Refusal

router = Router()

_ALL_SIX, _ONE = "six_numbers", "one_number"


def take(subject: ForecastTarget, text: str, slot: int | None = None) -> int | None:
    """Returns the slot that the text was taken to start at, unless it was for all of them."""
    try:
        typed = parse_one_or_six(text, subject.notation, subject.spec)
    except Ambiguous as doubt:
        if isinstance(doubt.readings[0], tuple):
            subject.ctx.reply(*which_reading(subject, doubt.readings))
            return None
        slot = _slot_meant(subject, slot)
        labels = (unmistakable(value, subject.notation) for value in doubt.readings)
        options = [
            Option(label, _ONE, [subject.key, slot, value])
            for label, value in zip(labels, doubt.readings, strict=True)
        ]
        subject.ctx.offer(wizard_views.which_reading(subject.title, None), options, across=2)
        return slot
    except Refusal as refusal:
        if isinstance(refusal, BadForecast) and refusal.values:
            wizard.advance(subject, list(refusal.values))
            return None
        slot = _slot_meant(subject, slot)
        if several := parse_several(text, subject.notation, subject.spec):
            return _take_several(subject, text, slot, several)
        _refuse(subject, text, slot, str(refusal))
        return slot
    if isinstance(typed, tuple):
        wizard.advance(subject, list(typed))
        return None
    slot = _slot_meant(subject, slot)
    # "100 200" also reads as one number, though far from this question's range.
    if several := parse_several(text, subject.notation, subject.spec):
        return _take_several(subject, text, slot, several)
    _place(subject, slot, typed)
    return slot


def _take_several(
    subject: ForecastTarget, text: str, slot: int | None, values: tuple[float, ...]
) -> int | None:
    """They fill the slots from the one being asked for, unless they are a forecast one short."""
    numbers, count = subject.numbers(), len(values)
    follow_the_first = slot == 1 and numbers[0] is not None and values[0] > numbers[0]
    if count == 5 and not follow_the_first:
        subject.keep([*values, None], 5)
        stands = subject.stands if subject.saved else None
        subject.ctx.reply(
            *wizard_views.which_is_missing(
                subject.title, subject.key, subject.notation, values, stands
            )
        )
        return None
    if slot is None or slot + count > len(numbers):
        _refuse(subject, text, slot, f"I count {count} numbers. Send one, or all six.")
        return slot
    numbers[slot : slot + count] = values
    wizard.advance(subject, numbers, slot)
    return slot


def _slot_meant(subject: ForecastTarget, slot: int | None) -> int | None:
    """Unless the message says otherwise, the one being asked for. After a save there is none."""
    if slot is not None:
        return slot
    sheet = subject.draft()
    return sheet.slot if sheet else None if subject.saved else 0


def which_reading(subject: ForecastTarget, readings: list[Breaks]) -> tuple[Html, Keyboard]:
    """A phone cuts a long button short, so the readings are listed, and the buttons lettered."""
    ctx, stands = subject.ctx, subject.stands if subject.saved else None
    if len(readings) == 1:
        text = wizard_views.is_it_a_forecast(subject.title, subject.notation, readings[0], stands)
        options = [Option(_("Save it"), _ALL_SIX, [subject.key, readings[0]]), CANCEL]
        return text, ctx.offer_buttons(ctx.player.id, options, ctx.player.id, across=2)
    shown = [
        f"{letter}) {subject.notation.breaks(reading)}"
        for letter, reading in zip("ABCD", readings, strict=False)
    ]
    options = [
        Option(_("I mean {line}", line=line[0]), _ALL_SIX, [subject.key, reading])
        for line, reading in zip(shown, readings, strict=True)
    ]
    text = wizard_views.which_reading(subject.title, stands, shown)
    return text, ctx.offer_buttons(ctx.player.id, options, ctx.player.id)


def mend_privately(subject: ForecastTarget, refusal: Refusal) -> tuple[Html, Keyboard]:
    """For a slip made in the group. It does not take the question up for the player."""
    if isinstance(refusal, Ambiguous):
        return which_reading(subject, refusal.readings)
    text = wizard_views.not_saved(subject.title, str(refusal), subject.stands)
    if isinstance(refusal, BadForecast) and refusal.values:
        subject.keep(list(refusal.values), culprit(refusal.values, subject.spec))
    fixable = isinstance(refusal, BadForecast)
    return text, [[wizard_views.OPEN.button(_("Fix it here"), subject.key)]] if fixable else []


def _refuse(subject: ForecastTarget, text: str, slot: int | None, reason: str) -> None:
    received = subject.ctx.received
    if slot is not None and (subject.draft() or not subject.saved):
        wizard.ask(subject, subject.numbers(), slot, reason)
    elif subject.saved and received and not received.edited and not any(map(str.isdigit, text)):
        subject.restate(subject.saved)
    else:
        change = wizard_views.PICK.button(_("Change a number"), subject.key)
        subject.ctx.reply(wizard_views.not_saved(subject.title, reason, subject.stands), [[change]])


def _place(subject: ForecastTarget, slot: int | None, value: float) -> None:
    if slot is not None:
        wizard.put(subject, slot, value)
        return
    labels = enumerate(wizard_views.slot_labels(subject.notation, subject.numbers()))
    options = [Option(label, _ONE, [subject.key, place, value]) for place, label in labels]
    text = wizard_views.replace_which(subject.title, subject.notation, value, subject.stands)
    received = subject.ctx.received
    answers = answer_options(subject.ctx, received.text) if received and not received.edited else []
    subject.ctx.offer(text, [*options, *answers, CANCEL], across=1 if answers else 2)


@router.choice(_ALL_SIX)
def reading_chosen(ctx: Context, payload: list[Any]) -> None:
    key, reading = payload
    wizard.advance(wizard.open_and_switch(ctx, key), reading)


@router.choice(_ONE)
def number_chosen(ctx: Context, payload: list[Any]) -> None:
    key, slot, value = payload
    _place(wizard.open_and_switch(ctx, key), slot, value)
