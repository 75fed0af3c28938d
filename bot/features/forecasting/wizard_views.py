"""The six prompts of guided entry."""

from collections.abc import Sequence

from bot.telegram.buttons import Action, Button, Keyboard, in_rows
from bot.telegram.html import Html, html, join, lines, paragraphs
from bot.text.forecast_words import words_for
from questions.i18n import Text, _, join_text
from questions.notation import Notation, YesNoNotation
from questions.parsing.numbers.forecast_checks import clash, slipped_zero
from questions.question import LEVELS, Breaks, ScoringSpec
from questions.scoring.short import Guesses
from storage.game.draft_forecasts import Numbers
from storage.tables import TargetKey, TargetKind

# These carry a target's id and kind.
OPEN, PICK, RESTART, KEEP, SORT = map(Action[int, TargetKind], ("eo", "ep", "er", "ek", "es"))
# These carry a target's id, one of the six slots, and the target's kind.
ASK, HINT, GAP = map(Action[int, int, TargetKind], ("ea", "eh", "eg"))
# Carries a target's id, whether to widen, and the target's kind.
STRETCH = Action[int, bool, TargetKind]("ew")
# The place of the target's kind among each button's values.
_KIND_SECOND, _KIND_THIRD = (OPEN, PICK, RESTART, KEEP, SORT), (ASK, HINT, GAP, STRETCH)
KIND_AT = dict.fromkeys(_KIND_SECOND, 1) | dict.fromkeys(_KIND_THIRD, 2)

BLANK = (None,) * len(LEVELS)


def hint(notation: Notation, slot: int) -> Text:
    words = words_for(notation)
    return join_text(
        "\n\n", [words.hints[slot], words.example, _("You can send all six in one line.")]
    )


def first_prompt(key: TargetKey, notation: Notation) -> tuple[Html, list[Button]]:
    words = words_for(notation)
    return words.first_prompt, [one_by_one(key), words.help_button.button(_("Help"))]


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
    return words_for(notation).disorder(low=low, high=high)


def prompt(
    notation: Notation, problem: Text | None, status: Text | None, slot: int, *, newcomer: bool
) -> Html:
    words = words_for(notation)
    if problem:
        status = lines(join(" ", ["⚠️", problem]), status or _("Not saved yet."))
    elif newcomer:
        status = status or words.six_for_newcomer
    odds = words.prompt(slot, newcomer=newcomer)
    ask = html("<b>{words}</b> ({place}/6)", words=odds, place=slot + 1)
    advice = html("<i>{hint}</i>", hint=words.hints[slot]) if newcomer else None
    return paragraphs(status or words.six, lines(ask, advice))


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


def pick_button(key: TargetKey, notation: Notation) -> Button:
    return PICK.button(words_for(notation).change_one, *key)


def change_buttons(key: TargetKey, given: Breaks, spec: ScoringSpec, shown: Notation) -> Keyboard:
    wider = STRETCH.button(_("Wider"), key.id, True, key.kind)
    narrower = STRETCH.button(_("Narrower"), key.id, False, key.kind)
    if len(given) < len(LEVELS):
        return [[wider, narrower, PICK.button(_("Edit all six"), *key)]]
    slip = slipped_zero(given, spec)
    suspect = [] if slip is None else [_change(key, shown, given[slip], slip)]
    return [[wider, narrower], [*suspect, pick_button(key, shown)]]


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
    problem = lines(words_for(shown).five(shown.breaks(five)), words_for(shown).which_is_missing)
    labels = [_("1%: before {number}", number=shown.number(five[0]))] + [
        _("{chance}: after {number}", chance=f"{level:.0%}", number=shown.number(value))
        for level, value in zip(LEVELS[1:], five, strict=True)
    ]
    buttons = (GAP.button(label, key.id, slot, key.kind) for slot, label in enumerate(labels))
    return problem, in_rows(buttons, 2)


def not_saved(reason: Text, title: Html | None = None, stands: Text | None = None) -> Html:
    return paragraphs(title, lines(html("❌ <b>Not saved.</b> {reason}", reason=reason), stands))


def understood(given: Breaks, notation: Notation) -> Text | None:
    """A forecast's 60% range in words, from six breaks or three guesses. A chance has none."""
    if isinstance(notation, YesNoNotation):
        return None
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
    return lines(understood(given, notation), typo_warning(given, spec, notation))


def typo_warning(given: Breaks, spec: ScoringSpec, notation: Notation) -> Html | None:
    rows: list[Text] = []
    span, slip = notation.span(spec.low, spec.high), slipped_zero(given, spec)
    is_short = len(given) < len(LEVELS)
    if given[0] > spec.high:
        rows.append(words_for(notation).all_above(span))
    elif given[-1] < spec.low:
        rows.append(words_for(notation).all_below(span))
    elif slip is None and is_short and (given[0] < spec.low or given[-1] > spec.high):
        rows.append(_("⚠️ That reaches outside the range, {span}.", span=span))
    if slip is not None:
        rows.append(_("⚠️ Is {number} a slipped zero?", number=notation.number(given[slip])))
    return lines(*rows) if rows else None


def chances(breaks: Breaks, notation: Notation) -> Html:
    """Each number beside its chance."""
    pairs = [
        words_for(notation).chance_below(f"{level:.0%}", notation.number(value))
        for level, value in zip(LEVELS, breaks, strict=True)
    ]
    levels = lines(*(join(", ", pairs[start : start + 2]) for start in (0, 2, 4)))
    return html("<i>{levels}</i>", levels=levels)
