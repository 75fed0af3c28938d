"""The six prompts of guided entry. Each button's first number is the subject's key."""

from collections.abc import Sequence

from bot.telegram.buttons import Action, Button, Keyboard, in_rows
from bot.telegram.html import Html, html, lines, paragraphs
from questions.i18n import _
from questions.notation import Notation
from questions.parsing.numbers.forecast_checks import clash, slipped_zero
from questions.parsing.numbers.percentile_labels import long_prompt, short_prompt
from questions.question import LEVELS, Breaks, ScoringSpec

OPEN = Action[int]("eo")
PICK = Action[int]("ep")
RESTART = Action[int]("er")
KEEP = Action[int]("ek")
SORT = Action[int]("es")
# These also take one of the six slots.
ASK = Action[int, int]("ea")
HINT = Action[int, int]("eh")
GAP = Action[int, int]("eg")
ACTIONS = (OPEN, PICK, RESTART, KEEP, SORT, ASK, HINT, GAP)

BLANK = (None,) * len(LEVELS)

_HINTS = (
    "So low that you'd be amazed if it were lower.",
    "A low guess.",
    "A little under your best guess.",
    "A little over your best guess.",
    "A high guess.",
    "So high that you'd be amazed if it were higher.",
)


def hint(slot: int) -> str:
    return (
        f"{_HINTS[slot]}\n\nSomeone who expects about 45 might give, from low to high:\n"
        "20 35 42 48 60 95\n\nYou can send all six in one line."
    )


def so_far(notation: Notation, numbers: Sequence[float | None]) -> str:
    return " · ".join("_" if value is None else notation.number(value) for value in numbers)


def status(
    notation: Notation, numbers: Sequence[float | None], saved: Breaks | None, stands: str | None
) -> Html | None:
    """How far the player has got, and what counts meanwhile. None before they have begun."""
    if tuple(numbers) == (saved or BLANK):
        return lines(f"Your forecast: {notation.breaks(saved)}") if saved else None
    return lines(f"✏️ Not saved yet: {so_far(notation, numbers)}", stands if saved else None)


def disorder(notation: Notation, numbers: Sequence[float | None]) -> str | None:
    if (pair := clash(numbers)) is None:
        return None
    high, low = (notation.number(numbers[place] or 0) for place in pair)
    return f"Numbers must go from low to high, but {low} comes after {high}."


def prompt(
    title: Html, problem: str | None, status: Html | None, slot: int, *, newcomer: bool
) -> Html:
    opening = (
        "I'll ask for six numbers, from low to high. Type the first."
        if newcomer
        else "Send your 1, 20, 40, 60, 80 and 99% numbers, in one line or one by one."
    )
    words = (long_prompt if newcomer else short_prompt)(slot)
    return paragraphs(
        title,
        lines(f"⚠️ {problem}", status or "Not saved yet.") if problem else status or opening,
        lines(
            html("<b>{words}</b> ({place}/6)", words=words, place=slot + 1),
            html("<i>{hint}</i>", hint=_HINTS[slot]) if newcomer else None,
        ),
    )


def prompt_buttons(
    key: int, notation: Notation, numbers: Sequence[float | None], slot: int
) -> Keyboard:
    """Help is always there, since its data tells which prompt a reply is to."""
    row, value = [], numbers[slot]
    if pair := clash(numbers):
        row += [change(key, notation, numbers[i] or 0, i) for i in pair if i != slot]
        if None not in numbers:
            row.append(SORT.button(_("Sort them"), key))
    else:
        if slot:
            row.append(ASK.button(_("‹ Back"), key, slot - 1))
        if value is not None:
            row.append(KEEP.button(_("Keep {value}", value=notation.number(value)), key))
    return [[*row, HINT.button(_("Help"), key, slot)]]


def change(key: int, notation: Notation, value: float, slot: int) -> Button:
    return ASK.button(_("Change {value}", value=notation.number(value)), key, slot)


def slot_labels(notation: Notation, numbers: Sequence[float | None]) -> list[str]:
    return [
        f"{level:.0%}: {'_' if value is None else notation.number(value)}"
        for level, value in zip(LEVELS, numbers, strict=True)
    ]


def picker(
    title: Html, key: int, notation: Notation, numbers: Sequence[float | None]
) -> tuple[Html, Keyboard]:
    labels = enumerate(slot_labels(notation, numbers))
    rows = in_rows((ASK.button(label, key, slot) for slot, label in labels), 2)
    return paragraphs(title, "Change which number?"), [*rows, [RESTART.button(_("All six"), key)]]


def replace_which(title: Html, notation: Notation, value: float, stands: str | None) -> Html:
    return paragraphs(title, lines(stands, f"Should {notation.number(value)} replace one of them?"))


def which_reading(title: Html, stands: str | None, readings: Sequence[str] = ()) -> Html:
    return paragraphs(title, lines("Not saved yet. Which do you mean?", *readings), stands)


def is_it_a_forecast(title: Html, notation: Notation, breaks: Breaks, stands: str | None) -> Html:
    return paragraphs(title, f"Not saved yet. Is your forecast {notation.breaks(breaks)}?", stands)


def which_is_missing(
    title: Html, key: int, notation: Notation, five: Sequence[float], stands: str | None
) -> tuple[Html, Keyboard]:
    problem = lines(
        f"✏️ Not saved yet. I count 5 numbers: {notation.breaks(five)}",
        html("<b>Which one is missing?</b> Tap it, or send that number."),
    )
    shown = [notation.number(value) for value in five]
    places = [f"before {shown[0]}", *(f"after {each}" for each in shown)]
    buttons = (
        GAP.button(f"{LEVELS[slot]:.0%}: {place}", key, slot) for slot, place in enumerate(places)
    )
    return paragraphs(title, problem, stands), in_rows(buttons, 2)


def stopped(title: Html, stands: str | None, *, kept: bool) -> Html:
    news = "Skipped for now. I've kept your numbers so far." if kept else "Stopped."
    return paragraphs(title, lines(news, stands))


def not_saved(title: Html | None, reason: str, stands: str | None) -> Html:
    return paragraphs(title, lines(html("❌ <b>Not saved.</b> {why}", why=reason), stands))


def left_unfinished(title: Html, key: int) -> tuple[Html, Keyboard]:
    text = lines(title, "✏️ Not saved yet. I've kept your numbers so far.")
    return text, [[OPEN.button(_("Finish it"), key)]]


def reading(breaks: Breaks, spec: ScoringSpec, notation: Notation) -> Html:
    """Each number beside its chance, and a warning if one looks mistyped."""
    pairs = zip(LEVELS, map(notation.number, breaks), strict=True)
    received = [f"{level:.0%} below {value}" for level, value in pairs]
    levels = "\n".join(", ".join(received[start : start + 2]) for start in (0, 2, 4))
    slip = slipped_zero(breaks, spec)
    side = "above" if breaks[0] > spec.high else "below" if breaks[-1] < spec.low else None
    span = notation.span(spec.low, spec.high)
    return lines(
        html("<i>{levels}</i>", levels=levels),
        f"⚠️ All six are {side} the range, {span}. Is the unit right?" if side else None,
        None if slip is None else f"⚠️ Is {notation.number(breaks[slip])} a slipped zero?",
    )


def change_buttons(key: int, breaks: Breaks, spec: ScoringSpec, notation: Notation) -> list[Button]:
    slip = slipped_zero(breaks, spec)
    suspect = [] if slip is None else [change(key, notation, breaks[slip], slip)]
    return [*suspect, PICK.button(_("Change a number"), key)]
