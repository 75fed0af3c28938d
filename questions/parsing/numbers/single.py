"""One number, or a range, as people type it."""

import re

from questions.formatting import could_mean, not_a_number, one_of, quoted
from questions.i18n import _
from questions.keywords import OF_NUMBERS, in_english
from questions.notation import CURRENCY_SIGNS, Notation
from questions.parsing.english import EXTENTS
from questions.parsing.numbers.currencies import other_currency
from questions.parsing.numbers.disambiguate import Values, cell_readings, plausible_readings
from questions.parsing.numbers.grammar import MAX_LENGTH, grammar, plain_characters
from questions.question import MAX_MAGNITUDE, ScoringSpec
from questions.refusal import Ambiguous, Refusal

_MAX_MARKS = 16
_RANGE_MARK = re.compile(r" ?(?:\.{2,}|\bto\b|\band\b|->|→|~|;) ?|, | - |(?<=[^ e-])- ?| ", re.I)
_SMALL_M = re.compile(r"(?<=\d) ?m\b")
_CLOCK = r"\d\d?(?:(?::\d\d){1,2}|(?:[:.]\d\d)? ?[ap]\.?m\.?)"
_CLOCK_RANGE = re.compile(rf"(?i)(?:{_CLOCK}|[\d.]{{1,5}}) ?(?:\.{{2,}}|-|to|and) ?{_CLOCK}")


class OtherCurrency(Refusal):
    """A sum that would have to be converted."""


def check_currency(text: str, unit: str) -> None:
    if fault := other_currency(plain_characters(text), unit):
        raise OtherCurrency(fault, _("Convert it, or leave the currency out."))


def number_readings(text: str, notation: Notation) -> list[float]:
    """Every value that the text could mean, the likeliest first.

    >>> [number_readings(text, Notation()) for text in ("1,200", "130,000", "1,5", "soon")]
    [[1200.0, 1.2], [130000.0], [1.5], []]
    """
    cell = trimmed(text)
    if notation.decimal:
        return [row[0] for row in plausible_readings([cell], notation)]
    return list(dict.fromkeys(reading.value for reading in cell_readings(cell, notation)))


def parse_number(text: str, notation: Notation, spec: ScoringSpec | None = None) -> float:
    """The one value that the text means. The range, if given, helps to choose."""
    check_currency(text, notation.unit)
    values = [row[0] for row in plausible_readings([trimmed(text)], notation, spec)]
    if not values:
        how = _("Write it like 44, 1.5, -4 or 3k.")
        if re.search(r"\de\+?\d{3}|\d{100}", text):
            how = _("Write it like 44, 1.5, -4 or 3k, within ±{limit}.", limit=MAX_MAGNITUDE)
        raise Refusal(not_a_number(text), how)
    if len(values) > 1:
        raise Ambiguous(could_mean(text, [notation.unmistakable(x) for x in values]), values)
    return values[0]


def parse_range(text: str, notation: Notation) -> tuple[float, float]:
    """The two ends of a range.

    >>> parse_range("-5 to 40", Notation()), parse_range("1k–2M", Notation())
    ((-5.0, 40.0), (1000.0, 2000000.0))
    """
    body = _range_body(text)
    if is_clock_range(text):
        # As plain numbers, an answer of 4.30 would be 4.3.
        raise Refusal(
            "A range cannot be in hours and minutes. Ask for a number of minutes, "
            "in all or after a set time, as in 0..180 minutes."
        )
    rows = _range_readings(body, notation) if len(body) <= 2 * MAX_LENGTH else []
    if not rows:
        raise Refusal(
            "I can't read {typed} as a range. Write two numbers, as in 0..200.", typed=quoted(text)
        )
    rows = [row for row in rows if row[0] < row[1]]
    if not rows:
        raise Refusal("The range must go from a lower number to a higher one, as in 0..200.")
    check_currency(body, notation.unit)
    if notation.unit in ("", *EXTENTS) and _may_be_metres(body, notation):
        body = body.removesuffix(notation.unit).strip()
        raise Refusal(
            "In {typed}, “m” could mean metres, minutes or millions. "
            "Write {plain} metres or {plain} minutes, or for millions {millions}.",
            typed=quoted(text),
            plain=_SMALL_M.sub("", body),
            millions=_SMALL_M.sub("M", body),
        )
    if len(rows) > 1:
        choices = ["..".join(str(notation.unmistakable(x)) for x in row) for row in rows]
        raise Refusal(
            "The range {typed} could mean {choices}. Write the one you mean.",
            typed=quoted(text),
            choices=one_of(choices),
        )
    return rows[0][0], rows[0][1]


def is_clock_range(text: str) -> bool:
    return bool(_CLOCK_RANGE.fullmatch(_range_body(text)))


def _range_body(text: str) -> str:
    return re.sub(r"(?i)^(?:from|between) ", "", trimmed(text).strip("[]() "))


def _may_be_metres(body: str, notation: Notation) -> bool:
    """So may "20m..120m", but not "$1m..$5m" or "5000..2m"."""
    plain = _SMALL_M.sub("", body)
    if plain == body or re.search(f"[{CURRENCY_SIGNS}]|\\d ?(?:[kK]|bn?|B)\\b", plain):
        return False
    return any(low < high for low, high in _range_readings(plain, notation))


def _range_readings(body: str, notation: Notation) -> list[Values]:
    marks = list(_RANGE_MARK.finditer(body))
    # A bare space or comma divides the ends only where nothing clearer does.
    marks = [mark for mark in marks if mark[0] != " "] or marks or list(re.finditer(",", body))
    rows: list[Values] = []
    for mark in marks if len(marks) <= _MAX_MARKS else ():
        cells = (body[: mark.start()].strip(), body[mark.end() :].strip())
        if not re.match(r"0\d\d", cells[1]):
            rows += plausible_readings(cells, notation)
            # In prose, "1 to 5 million" may start at a million.
            if ".." not in mark[0] and (shared := grammar(notation.unit).sharing_multiplier(cells)):
                rows += plausible_readings(shared, notation)
    return list(dict.fromkeys(rows))


def has_loose_dash(text: str) -> bool:
    """Whether it starts like "- 7", which after a name is as likely 7 as -7."""
    return bool(re.match(r"\s*-\s+\S", plain_characters(text)))


def trimmed(text: str) -> str:
    text = in_english(" ".join(plain_characters(text).split()), *OF_NUMBERS).lstrip("=~≈ ")
    return re.sub(r"^([-+]) ", r"\1", text.rstrip("! ").removesuffix("."))
