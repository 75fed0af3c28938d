"""Taking a typed message for a known subject: one number, a few, all six, or a slip."""

from typing import Any

from bot.buttons import Keyboard
from bot.handlers import steps
from bot.handlers.subjects import Subject
from bot.handlers.unprompted import answer_options
from bot.html import Html
from bot.routes import choice
from bot.turn import CANCEL, Option, Turn
from bot.views import steps as view
from questions.breaks import AmbiguousForecast, BadForecast
from questions.numbers import Ambiguous, unmistakable
from questions.order import culprit
from questions.question import Breaks
from questions.refusal import Refusal
from questions.typed import read_one_or_six, read_several

_ALL_SIX, _ONE = "six_numbers", "one_number"


def take(subject: Subject, text: str, slot: int | None = None) -> int | None:
    """Returns the slot that the text was taken to start at, unless it was for all of them."""
    try:
        typed = read_one_or_six(text, subject.notation, subject.terms)
    except AmbiguousForecast as doubt:
        subject.turn.reply(*which_reading(subject, doubt.readings))
        return None
    except Ambiguous as doubt:
        slot = _slot_meant(subject, slot)
        labels = (unmistakable(value, subject.notation) for value in doubt.readings)
        options = [
            Option(label, _ONE, [subject.key, slot, value])
            for label, value in zip(labels, doubt.readings, strict=True)
        ]
        subject.turn.offer(view.which_reading(subject.title, None), options, across=2)
        return slot
    except Refusal as refusal:
        if isinstance(refusal, BadForecast) and refusal.values:
            steps.advance(subject, list(refusal.values))
            return None
        slot = _slot_meant(subject, slot)
        if several := read_several(text, subject.notation, subject.terms):
            return _take_several(subject, text, slot, several)
        _refuse(subject, text, slot, str(refusal))
        return slot
    if isinstance(typed, tuple):
        steps.advance(subject, list(typed))
        return None
    slot = _slot_meant(subject, slot)
    # "100 200" also reads as one number, though far from this question's range.
    if several := read_several(text, subject.notation, subject.terms):
        return _take_several(subject, text, slot, several)
    _place(subject, slot, typed)
    return slot


def _take_several(
    subject: Subject, text: str, slot: int | None, values: tuple[float, ...]
) -> int | None:
    """They fill the slots from the one being asked for, unless they are a forecast one short."""
    numbers, count = subject.numbers(), len(values)
    follow_the_first = slot == 1 and numbers[0] is not None and values[0] > numbers[0]
    if count == 5 and not follow_the_first:
        subject.keep([*values, None], 5)
        stands = subject.stands if subject.saved else None
        subject.turn.reply(
            *view.which_is_missing(subject.title, subject.key, subject.notation, values, stands)
        )
        return None
    if slot is None or slot + count > len(numbers):
        _refuse(subject, text, slot, f"I count {count} numbers. Send one, or all six.")
        return slot
    numbers[slot : slot + count] = values
    steps.advance(subject, numbers, slot)
    return slot


def _slot_meant(subject: Subject, slot: int | None) -> int | None:
    """Unless the message says otherwise, the one being asked for. After a save there is none."""
    if slot is not None:
        return slot
    sheet = subject.worksheet()
    return sheet.slot if sheet else None if subject.saved else 0


def which_reading(subject: Subject, readings: list[Breaks]) -> tuple[Html, Keyboard]:
    """A phone cuts a long button short, so the readings are listed, and the buttons lettered."""
    turn, stands = subject.turn, subject.stands if subject.saved else None
    if len(readings) == 1:
        text = view.is_it_a_forecast(subject.title, subject.notation, readings[0], stands)
        options = [Option("Save it", _ALL_SIX, [subject.key, readings[0]]), CANCEL]
        return text, turn.offer_buttons(turn.player.id, options, turn.player.id, across=2)
    shown = [
        f"{letter}) {subject.notation.breaks(reading)}"
        for letter, reading in zip("ABCD", readings, strict=False)
    ]
    options = [
        Option(f"I mean {line[0]}", _ALL_SIX, [subject.key, reading])
        for line, reading in zip(shown, readings, strict=True)
    ]
    text = view.which_reading(subject.title, stands, shown)
    return text, turn.offer_buttons(turn.player.id, options, turn.player.id)


def mend_privately(subject: Subject, refusal: Refusal) -> tuple[Html, Keyboard]:
    """For a slip made in the group. It does not take the question up for the player."""
    if isinstance(refusal, AmbiguousForecast):
        return which_reading(subject, refusal.readings)
    text = view.not_saved(subject.title, str(refusal), subject.stands)
    if isinstance(refusal, BadForecast) and refusal.values:
        subject.keep(list(refusal.values), culprit(refusal.values, subject.terms))
    fixable = isinstance(refusal, BadForecast)
    return text, [[view.OPEN.button("Fix it here", subject.key)]] if fixable else []


def _refuse(subject: Subject, text: str, slot: int | None, reason: str) -> None:
    said = subject.turn.said
    if slot is not None and (subject.worksheet() or not subject.saved):
        steps.ask(subject, subject.numbers(), slot, reason)
    elif subject.saved and said and not said.edited and not any(map(str.isdigit, text)):
        subject.restate(subject.saved)
    else:
        change = view.PICK.button("Change a number", subject.key)
        subject.turn.reply(view.not_saved(subject.title, reason, subject.stands), [[change]])


def _place(subject: Subject, slot: int | None, value: float) -> None:
    if slot is not None:
        steps.put(subject, slot, value)
        return
    labels = enumerate(view.slot_labels(subject.notation, subject.numbers()))
    options = [Option(label, _ONE, [subject.key, place, value]) for place, label in labels]
    text = view.replace_which(subject.title, subject.notation, value, subject.stands)
    said = subject.turn.said
    answers = answer_options(subject.turn, said.text) if said and not said.edited else []
    subject.turn.offer(text, [*options, *answers, CANCEL], across=1 if answers else 2)


@choice(_ALL_SIX)
def reading_chosen(turn: Turn, payload: list[Any]) -> None:
    key, reading = payload
    steps.advance(steps.take_up(turn, key), reading)


@choice(_ONE)
def number_chosen(turn: Turn, payload: list[Any]) -> None:
    key, slot, value = payload
    _place(steps.take_up(turn, key), slot, value)
