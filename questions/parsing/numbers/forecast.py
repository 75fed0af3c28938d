"""A forecast as people type it: six numbers, from low to high."""

import re

from questions.formatting import not_a_number
from questions.i18n import Text, _, join_text, ngettext, pgettext, sentences
from questions.notation import Notation
from questions.parsing import english
from questions.parsing.numbers.currencies import other_currency
from questions.parsing.numbers.disambiguate import (
    CONCEIVABLE,
    in_order,
    negligible,
    plausible_readings,
    within,
)
from questions.parsing.numbers.forecast_checks import clash
from questions.parsing.numbers.grammar import grammar, plain_characters
from questions.parsing.numbers.percentile_labels import labelled
from questions.parsing.numbers.spelt_out import continues_in_words
from questions.parsing.numbers.tokenise import MAX_PIECES, Line, scan
from questions.question import LEVELS, Breaks, ScoringSpec
from questions.refusal import Ambiguous, Refusal

MAX_CHOICES = 4
_MAX_SPLITS = 4 * MAX_CHOICES
# Text with fewer numbers than this, or with more other words, is chat.
_FEWEST_AMONG_WORDS, _MAX_STRAYS = 5, 3
_HOW = _("Send six numbers from low to high, as in 20 35 42 48 60 95.")
IN_WORDS = _("It has a number in words.")
_ORDINALS = (
    pgettext("the … number", "first"),
    pgettext("the … number", "second"),
    pgettext("the … number", "third"),
    pgettext("the … number", "fourth"),
    pgettext("the … number", "fifth"),
    pgettext("the … number", "sixth"),
)

# Six numbers that have one reading in any notation.
_PLAIN_NUMBER = r"-?(?:0|[1-9][0-9]{0,14})(?:\.(?:[0-9]{1,2}|[0-9]{4,15}))?"
_PLAIN = re.compile(rf"(?:{_PLAIN_NUMBER}(?:,? |\n)){{5}}{_PLAIN_NUMBER}")
# Lines such as "1.20" and "2.35" are decimals, or a numbered list.
_TIGHT_LIST = re.compile(r"\n".join(rf"{n}\.([1-9][0-9]{{0,14}})" for n in range(1, 7)))
_LEAD_IN = re.compile(rf"^(?:(?:{english.BEFORE_A_FORECAST})\b[ ,:]*){{1,5}}", re.I)
_CHAT = re.compile(r"://|\d:\d\d\b.{1,20}\d:\d\d")  # a link, or times of day
_DECORATION = " \n\t.!()[]{}\"'“”`"
EMOJI = re.compile("[\u2600-\u27bf\U0001f300-\U0001faff]")


class NotAForecast(Refusal):
    """Ordinary chat, which gets no answer in a group."""


class BadForecast(Refusal):
    """A failed attempt. `public` gives the reason with none of the player's numbers."""

    def __init__(self, reason: Text, public: Text, values: Breaks | None = None) -> None:
        super().__init__(reason)
        self.public = public
        self.values = values


class LoneNumber(BadForecast):
    """A best guess with no width. `words` followed it, and may be its reason."""

    def __init__(self, value: float, words: str = "", *, is_bare: bool = True) -> None:
        why = _("One number needs a give or take.")
        super().__init__(why, why)
        self.value, self.words, self.is_bare = value, words, is_bare


class UnreadWords(BadForecast):
    """Numbers in words that cannot be read whole."""

    def __init__(self, how: Text) -> None:
        super().__init__(sentences(IN_WORDS, how), IN_WORDS)


class Unsure(Ambiguous[Breaks]):
    """Numbers that need the player's word before they are saved, for a reason that is no secret."""


class AmongWords(Ambiguous[Breaks]):
    """A forecast inside a sentence, which may be only chat. `words` may be its reason."""

    def __init__(self, reason: Text, readings: list[Breaks], words: str = "") -> None:
        super().__init__(reason, readings)
        self.words = words


class Odds(AmongWords):
    """A chance written as "40-60", which has no words but may as well be chat."""


def reason_in(rest: str) -> str:
    """What follows the numbers in a sentence. A word or two, such as a unit, are no reason."""
    return rest.strip(" ,;:.-") if len(rest.split()) > 2 else ""


def public_reason(refusal: Refusal) -> Text:
    """Why a forecast was refused, in words that give none of its numbers away to the group."""
    if isinstance(refusal, AmongWords) and not isinstance(refusal, Odds):
        return _("It has words around the numbers.")
    if isinstance(refusal, Ambiguous) and not isinstance(refusal, Unsure):
        return _("The numbers can be read in more than one way.")
    return refusal.public if isinstance(refusal, BadForecast) else refusal.reason


def parse_breaks(text: str, notation: Notation, spec: ScoringSpec) -> Breaks:
    """The six breaks in the text, never reordered.

    >>> parse_breaks("900, 1,200, 1,500, 2k, 2.5k, 4k.", Notation(), ScoringSpec(0, 5000))
    (900.0, 1200.0, 1500.0, 2000.0, 2500.0, 4000.0)
    """
    if tight := _TIGHT_LIST.fullmatch(text.strip()):
        both = (plausible_readings(c, notation, spec) for c in (text.split(), tight.groups()))
        rows = [row for readings in both for row in readings if in_order(row)]
    elif _PLAIN.fullmatch(text):
        rows = [tuple([float(word) or 0.0 for word in text.replace(",", "").split()])]
    else:
        rows = _readings(text, notation, spec)
        refuse_other_currency(plain_characters(text), notation)
    if len(rows) > 1:
        raise Ambiguous(*_choices(rows, notation))
    _require_order(rows[0], notation)
    return rows[0]


def _readings(text: str, notation: Notation, spec: ScoringSpec) -> list[Breaks]:
    text = EMOJI.sub(" ", plain_characters(text))
    # Wide gaps stay distinct from single spaces, which may group thousands.
    text = re.sub(r"[^\S\n]+", lambda gap: " " if gap[0] == " " else "  ", text).strip()
    if pairs := labelled(text):
        return _read_labelled(pairs, notation, spec)
    body = _LEAD_IN.sub("", text).lstrip(_DECORATION.replace(".", ""))
    if not body.endswith(notation.unit or "\0"):
        body = body.rstrip(_DECORATION)
    line = scan(body, grammar(notation.unit))
    if not line.strays:
        return _read_line(line, notation, spec)
    run = line.longest_run()
    # "Q3" may name a question or a quarter, so its digit is no part of the row.
    if label := re.match(r"(?:q|no\.) ?\d{1,9}\b[\s:.)]+", body, re.I):
        run = body[label.end() :]
    if len(run) < len(body) and len(scan(run, line.grammar).spans) >= _FEWEST_AMONG_WORDS:
        _refuse_among_words(run, body, notation, spec)
    if line.count() < _FEWEST_AMONG_WORDS or len(line.strays) > _MAX_STRAYS or _CHAT.search(body):
        raise NotAForecast(_HOW)
    stray = line.strays[0]
    raise _unreadable(next((word for word in body.split() if stray in word), stray))


def _read_line(line: Line, notation: Notation, spec: ScoringSpec) -> list[Breaks]:
    """A line of nothing but numbers and separators."""
    if len(line.spans) > MAX_PIECES:
        raise _wrong_count(line.count())
    splits = line.plain_splits()
    rows = [r for cells in splits if len(cells) == 6 for r in _read_cells(cells, notation, spec)]
    if not rows:
        splits_of_six = line.grouped_splits(6)[:_MAX_SPLITS]
        rows = [row for cells in splits_of_six for row in _read_cells(cells, notation, spec)]
        rows = [row for row in rows if all(within(value, spec, CONCEIVABLE) for value in row)]
    if rows:
        return list(dict.fromkeys(filter(in_order, rows))) or rows[:1]
    cells = min(splits, key=lambda split: abs(len(split) - 6), default=line.cells((",",)))
    # A lone number, a pair or a date is chat.
    if len(cells) < (3 if " " in line.gaps else 4):
        raise NotAForecast(_HOW)
    if not splits:
        raise _unreadable(next((c for c in cells if not line.grammar.readings(c)), line.text))
    raise _wrong_count(len(cells))


def _refuse_among_words(run: str, body: str, notation: Notation, spec: ScoringSpec) -> None:
    """Raise if a row of numbers that stands in a sentence reads as an attempt at a forecast."""
    before, _run, after = body.partition(run)
    if _CHAT.search(body) or before[-1:].isalnum() or after[:1].isalnum():
        return
    if continues_in_words(before, after):
        return
    # One word at the end is likelier a wrong unit, which is named as the fault.
    if not before and len(after.split()) == 1:
        return
    try:
        rows = _readings(run, notation, spec)
    except NotAForecast:
        return
    except (BadForecast, Ambiguous):
        # With few words, the one that is not a number is the likelier fault.
        if len(f"{before} {after}".split()) <= _MAX_STRAYS:
            return
        raise
    _require_order(rows[0], notation)
    raise AmongWords(*_choices(rows, notation), reason_in(after))


def _read_cells(cells: list[str], notation: Notation, spec: ScoringSpec) -> list[Breaks]:
    rows = plausible_readings(cells, notation, spec)
    # In "1 2 3 4 5 6 million", the last word may belong to all six if 5 is far too small.
    if rows and negligible(rows[0][4], spec, times=100):
        shared = grammar(notation.unit).sharing_multiplier(cells)
        rows += filter(in_order, plausible_readings(shared, notation, spec) if shared else [])
    return list(dict.fromkeys(rows))


def _read_labelled(
    pairs: list[tuple[float, str]], notation: Notation, spec: ScoringSpec
) -> list[Breaks]:
    cells = [value.rstrip(".! ") for _level, value in sorted(pairs)]
    unreadable = [cell for cell in cells if not grammar(notation.unit).readings(cell)]
    if len(unreadable) > len(cells) / 2:
        raise NotAForecast(_HOW)
    if len(pairs) != 6:
        raise _wrong_count(len(pairs))
    if tuple(sorted(level for level, _value in pairs)) != LEVELS:
        raise BadForecast(
            _("The labels must be 1%, 20%, 40%, 60%, 80% and 99%, once each."),
            _("The labels are not this game's six chances."),
        )
    if unreadable:
        raise _unreadable(unreadable[0])
    return plausible_readings(cells, notation, spec)


def _choices(rows: list[Breaks], notation: Notation) -> tuple[Text, list[Breaks]]:
    shown = rows[:MAX_CHOICES]
    first, *others = map(notation.breaks, shown)
    choices = join_text("\n", [first, *(_("or\n{numbers}", numbers=each) for each in others)])
    return _("I can read that in more than one way:\n{choices}", choices=choices), shown


def _unreadable(word: str) -> BadForecast:
    return BadForecast(sentences(not_a_number(word), _HOW), _("Part of it is not a number."))


def _wrong_count(count: int) -> BadForecast:
    reason = ngettext("I count {count} number.", "I count {count} numbers.", count, count=count)
    too_few = _("It has too few numbers for a full forecast, which has six.")
    too_many = _("It has too many numbers; a forecast has six.")
    return BadForecast(sentences(reason, _HOW), too_few if count < 6 else too_many)


def refuse_other_currency(text: str, notation: Notation) -> None:
    if fault := other_currency(text, notation.unit):
        raise BadForecast(sentences(fault, _("Convert it, or leave the currency out.")), fault)


def _require_order(values: Breaks, notation: Notation) -> None:
    if not (places := clash(values)):
        return
    before, after = places
    reason = _(
        "The numbers must go from low to high, "
        "but the {place} ({number}) is below the {place_before} ({number_before}).",
        place=_ORDINALS[after],
        number=notation.number(values[after]),
        place_before=_ORDINALS[before],
        number_before=notation.number(values[before]),
    )
    raise BadForecast(reason, _("The numbers must go from low to high."), values)
