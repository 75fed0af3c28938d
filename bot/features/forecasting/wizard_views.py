"""The six prompts of guided entry."""

from collections.abc import Sequence

from bot.features.cards.views import HOW
from bot.telegram.buttons import Action, Button, Keyboard, in_rows
from bot.telegram.html import Html, html, join, lines, paragraphs
from questions.i18n import Text, _, join_text
from questions.notation import Notation
from questions.parsing.numbers.forecast_checks import clash, slipped_zero
from questions.parsing.numbers.percentile_labels import long_prompt, short_prompt
from questions.question import LEVELS, Breaks, ScoringSpec
from questions.scoring.short import Guesses
from storage.game.draft_forecasts import Numbers
from storage.tables import TargetKey, TargetKind

# These carry a target's id and kind.
OPEN, PICK, RESTART, KEEP, SORT = map(Action[int, TargetKind], ("eo", "ep", "er", "ek", "es"))
# These carry one of the six slots between the two.
ASK, HINT, GAP = map(Action[int, int, TargetKind], ("ea", "eh", "eg"))

# This carries whether to widen between the two.
STRETCH = Action[int, bool, TargetKind]("ew")

BLANK = (None,) * len(LEVELS)

_HINTS = (
    _("So low that you'd be amazed if it were lower."),
    _("A low guess."),
    _("A little under your best guess."),
    _("A little over your best guess."),
    _("A high guess."),
    _("So high that you'd be amazed if it were higher."),
)


def hint(slot: int) -> Text:
    example = _("Someone who expects about 45 might give, from low to high:\n20 35 42 48 60 95")
    return join_text("\n\n", [_HINTS[slot], example, _("You can send all six in one line.")])


def first_prompt(key: TargetKey) -> tuple[Html, list[Button]]:
    ask = html("<b>Send a range you're 60% sure of</b>, like 80-95, or all six numbers.")
    return ask, [one_by_one(key), HOW.button(_("Help"))]


def one_by_one(key: TargetKey) -> Button:
    return RESTART.button(_("Six, one by one"), *key)


def your_forecast(notation: Notation, breaks: Breaks) -> Text:
    return _("Your forecast: {breaks}", breaks=notation.breaks(breaks))


def _shown(notation: Notation, numbers: Numbers) -> list[Text | str]:
    return ["_" if value is None else notation.number(value) for value in numbers]


def status(
    notation: Notation, numbers: Numbers, saved: Breaks | None, stands: Text | None
) -> Text | None:
    """How far the player has got, and what counts meanwhile. None before they have begun."""
    if tuple(numbers) == (saved or BLANK):
        return your_forecast(notation, saved) if saved else None
    so_far = join_text(" · ", _shown(notation, numbers))
    return lines(_("✏️ Not saved yet: {numbers}", numbers=so_far), stands if saved else None)


def disorder(notation: Notation, numbers: Numbers) -> Text | None:
    if (pair := clash(numbers)) is None:
        return None
    high, low = (notation.number(numbers[place] or 0) for place in pair)
    return _("Numbers must go from low to high, but {low} comes after {high}.", low=low, high=high)


def prompt(problem: Text | None, status: Text | None, slot: int, *, newcomer: bool) -> Html:
    if problem:
        status = lines(join(" ", ["⚠️", problem]), status or _("Not saved yet."))
    elif newcomer:
        status = status or _("I'll ask for six numbers, from low to high. Type the first.")
    how = _("Send your 1, 20, 40, 60, 80 and 99% numbers, in one line or one by one.")
    words = (long_prompt if newcomer else short_prompt)(slot)
    ask = html("<b>{words}</b> ({place}/6)", words=words, place=slot + 1)
    advice = html("<i>{hint}</i>", hint=_HINTS[slot]) if newcomer else None
    return paragraphs(status or how, lines(ask, advice))


def prompt_buttons(key: TargetKey, notation: Notation, numbers: Numbers, slot: int) -> list[Button]:
    """Help is always there, since its data tells which prompt a reply is to."""
    row, value = [], numbers[slot]
    if pair := clash(numbers):
        row += [_change(key, notation, numbers[i] or 0, i) for i in pair if i != slot]
        if None not in numbers:
            row.append(SORT.button(_("Sort them"), *key))
    else:
        if slot:
            row.append(ASK.button(_("‹ Back"), key.id, slot - 1, key.kind))
        if value is not None:
            row.append(KEEP.button(_("Keep {number}", number=notation.number(value)), *key))
    return [*row, HINT.button(_("Help"), key.id, slot, key.kind)]


def _change(key: TargetKey, notation: Notation, value: float, slot: int) -> Button:
    return ASK.button(_("Change {number}", number=notation.number(value)), key.id, slot, key.kind)


def pick_button(key: TargetKey) -> Button:
    return PICK.button(_("Change a number"), *key)


def change_buttons(key: TargetKey, given: Breaks, spec: ScoringSpec, shown: Notation) -> Keyboard:
    if len(given) < len(LEVELS):
        wider = STRETCH.button(_("Wider"), key.id, True, key.kind)
        narrower = STRETCH.button(_("Narrower"), key.id, False, key.kind)
        return [[wider, narrower, PICK.button(_("Edit all six"), *key)]]
    slip = slipped_zero(given, spec)
    suspect = [] if slip is None else [_change(key, shown, given[slip], slip)]
    return [[*suspect, pick_button(key)]]


def slot_labels(notation: Notation, numbers: Numbers) -> list[Text]:
    pairs = zip(LEVELS, _shown(notation, numbers), strict=True)
    return [join_text(": ", [f"{level:.0%}", number]) for level, number in pairs]


def picker(key: TargetKey, notation: Notation, numbers: Numbers) -> Keyboard:
    labels = enumerate(slot_labels(notation, numbers))
    rows = in_rows((ASK.button(label, key.id, slot, key.kind) for slot, label in labels), 2)
    return [*rows, [RESTART.button(_("All six"), *key)]]


def which_is_missing(
    key: TargetKey, shown: Notation, five: Sequence[float]
) -> tuple[Html, Keyboard]:
    problem = lines(
        _("✏️ Not saved yet. I count 5 numbers: {numbers}", numbers=shown.breaks(five)),
        html("<b>Which one is missing?</b> Tap it, or send that number."),
    )
    labels = [_("1%: before {number}", number=shown.number(five[0]))] + [
        _("{chance}: after {number}", chance=f"{level:.0%}", number=shown.number(value))
        for level, value in zip(LEVELS[1:], five, strict=True)
    ]
    buttons = (GAP.button(label, key.id, slot, key.kind) for slot, label in enumerate(labels))
    return problem, in_rows(buttons, 2)


def not_saved(reason: Text, title: Html | None = None, stands: Text | None = None) -> Html:
    return paragraphs(title, lines(html("❌ <b>Not saved.</b> {reason}", reason=reason), stands))


def understood(given: Breaks, notation: Notation) -> Text:
    """The heart of a forecast, long or short, in plain words."""
    if len(given) == len(LEVELS):
        low, high = notation.number(given[1]), notation.number(given[4])
        return _("60% sure: {low} to {high}.", low=low, high=high)
    return _("60% sure: {guesses}.", guesses=reading_label(given, notation))


def reading_label(numbers: Breaks, notation: Notation) -> Text | str:
    if len(numbers) != len(Guesses._fields):
        return notation.breaks(numbers)
    low, best, high = map(notation.number, numbers)
    return _("{low} to {high}, best guess {best}", low=low, high=high, best=best)


def reason_line(reason: str | None) -> Text | None:
    return _("Reason: {reason}", reason=reason) if reason else None


def reading(given: Breaks, spec: ScoringSpec, notation: Notation) -> Html:
    """What was understood, and a warning if it looks mistyped."""
    rows = [understood(given, notation)]
    span = notation.span(spec.low, spec.high)
    if given[0] > spec.high:
        rows.append(_("⚠️ That is all above the range, {span}. Is the unit right?", span=span))
    elif given[-1] < spec.low:
        rows.append(_("⚠️ That is all below the range, {span}. Is the unit right?", span=span))
    if (slip := slipped_zero(given, spec)) is not None:
        rows.append(_("⚠️ Is {number} a slipped zero?", number=notation.number(given[slip])))
    return lines(*rows)


def chances(breaks: Breaks, notation: Notation) -> Html:
    """Each number beside its chance."""
    pairs = [
        _("{chance} below {number}", chance=f"{level:.0%}", number=notation.number(value))
        for level, value in zip(LEVELS, breaks, strict=True)
    ]
    levels = lines(*(join(", ", pairs[start : start + 2]) for start in (0, 2, 4)))
    return html("<i>{levels}</i>", levels=levels)
