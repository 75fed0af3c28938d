"""An answer as it is typed after /resolve."""

import re
from decimal import Decimal

from questions.formatting import quoted
from questions.i18n import Text, _
from questions.notation import Notation
from questions.parsing.commands.ask import is_measured
from questions.parsing.numbers.conversions import converted
from questions.parsing.numbers.currencies import other_currency
from questions.parsing.numbers.disambiguate import plausible_readings
from questions.parsing.numbers.grammar import MAX_LENGTH, grammar
from questions.parsing.numbers.single import has_loose_dash, number_readings, parse_number, trimmed
from questions.parsing.numbers.spelt_out import in_digits
from questions.question import ScoringSpec

_MAX_WORDS = 4
_LONE_NUMBER = re.compile(r"(?:\D*?[ :=(])??(([-+$€£]{0,2}\.?\d+(?:[.,']\d+)*)\D*)")
_NOTE = re.compile(r"(?: \(|[,;.] | [-–—] )(?=[^\W\d])")
_PERCENT = re.compile(r"[%％]|per ?cent|pct", re.I)


def read_answer(
    typed: str, question: str, notation: Notation, spec: ScoringSpec
) -> tuple[list[float], Text | None]:
    """The values that it may mean, and any reason to ask even if there is only one.

    >>> read_answer("22 signups", "How many signups?", Notation(), ScoringSpec(0, 50))
    ([22.0], None)
    """
    if has_loose_dash(typed):
        sizes, doubt = read_answer(trimmed(typed).lstrip("- "), question, notation, spec)
        return list(dict.fromkeys([*sizes, *(-size for size in sizes)])), doubt
    number, words = _split(trimmed(typed), notation)
    values = [row[0] for row in plausible_readings([number], notation, spec)]
    is_plain = values and (not words or _are_counted(words, question, notation))
    if not is_plain and (guessed := _guess(trimmed(typed), notation, spec, bool(values))):
        doubt = other_currency(trimmed(typed), notation.unit or question)
        return guessed, doubt or _("That is how I read {typed}.", typed=quoted(typed))
    values = values or [parse_number(typed, notation, spec)]  # It words the refusal.
    if len(values) == 1:
        values += across_percent(values[0], number, notation, spec)
        values += _written_in_full(values[0], notation, spec) or _rescaled(values[0], spec)
        # "5k" may be short for 5 km or 5 kg.
        if notation.unit.lower() in ("km", "kg") and re.search(r"(?i)\d ?k$", number):
            values.append(values[0] / 1000)
    doubt = other_currency(trimmed(typed), notation.unit or question)
    if words and not doubt and not _are_counted(words, question, notation):
        doubt = _("I left out {words}, and converted nothing.", words=quoted(words))
    sign = re.search("[%$€£]", number)
    if sign and not doubt and _is_another_measure(sign[0], notation.unit, question):
        doubt = _("I left out {words}, and converted nothing.", words=quoted(sign[0]))
    return list(dict.fromkeys(values)), doubt


def _is_another_measure(sign: str, unit: str, question: str) -> bool:
    """A share or a sum, for a question that counts things."""
    return unit.isalpha() and not is_measured(unit) and sign not in question


def _guess(typed: str, notation: Notation, spec: ScoringSpec, has_number: bool) -> list[float]:
    """A number in words, in another unit, or alone in a sentence, or before a note."""
    if len(typed) > MAX_LENGTH:
        return []
    digits = in_digits(typed)
    if (values := converted(digits, notation)) or (has_number and digits == typed):
        return values
    # A word such as "one" may be no number, so one in digits comes first.
    for text in (digits, typed):
        if lone := _LONE_NUMBER.fullmatch(text):
            number = _split(trimmed(lone[1]), notation)[0]
            readings = plausible_readings([number], notation, spec)
            values = [row[0] for row in readings or plausible_readings([lone[2]], notation, spec)]
            return values + [x for v in values for x in across_percent(v, number, notation, spec)]
    answer, *note = _NOTE.split(typed, maxsplit=1)
    return _guess(answer, notation, spec, has_number=False) if note else []


def across_percent(value: float, typed: str, notation: Notation, spec: ScoringSpec) -> list[float]:
    """The other reading of a percentage given for a share, or of a share for a percentage.

    >>> across_percent(62, "62%", Notation(), ScoringSpec(0, 1))
    [0.62]
    """
    is_typed, is_asked = (bool(_PERCENT.search(text)) for text in (typed, notation.unit))
    if is_typed and not is_asked and value and spec.high < max(value, 2):
        other = float(Decimal(str(value)) / 100)
    elif is_asked and not is_typed and 0 < value < 1:
        other = float(Decimal(str(value)) * 100)
    else:
        return []
    return [other] if spec.low <= other <= spec.high else []


def _written_in_full(value: float, notation: Notation, spec: ScoringSpec) -> list[float]:
    """The other reading of 3,400,000 on a question in millions, if it is far out of range."""
    other = float(Decimal(str(value)).scaleb(-grammar(notation.unit).unit_power))
    is_far = abs(value) > 10 * max(abs(spec.low), abs(spec.high))
    return [other] if is_far and other != value else []


def _rescaled(value: float, spec: ScoringSpec) -> list[float]:
    """The reading that fits the range, if only one of the two counts in thousands or millions.

    >>> _rescaled(2_400_000, ScoringSpec(1, 3)), _rescaled(2.4, ScoringSpec(1e6, 3e6))
    ([2.4], [2400000.0])
    """
    if abs(value) > 100 * max(abs(spec.low), abs(spec.high)):
        direction = -1
    elif 0 < 100 * value < spec.low:
        direction = 1
    else:
        return []
    others = (float(Decimal(str(value)).scaleb(direction * power)) for power in (3, 6, 9, 12))
    return [other for other in others if spec.low <= other <= spec.high][:1]


def _split(typed: str, notation: Notation) -> tuple[str, str]:
    """The number, and a few words after it that are not its unit."""
    parts = typed.split(" ")
    for cut in range(len(parts), max(len(parts) - _MAX_WORDS, 1) - 1, -1):
        number, words = " ".join(parts[:cut]), " ".join(parts[cut:])
        if re.search(r"[\d|]", words):
            break
        if number_readings(number, notation):
            return number, words
    return typed, ""


def _are_counted(words: str, question: str, notation: Notation) -> bool:
    """Whether the question itself says that it counts these. Other words may be another unit."""
    things = re.escape(words.removesuffix("s"))
    counted = rf"\b(?:how many|number of) (?:[^\W\d]+ )?{things}s?\b"
    if re.search(counted, question, re.I):
        return True
    named = re.search(rf"(?<!\d )\b{things}s?\b", question, re.I)
    return bool(named) and not notation.unit and not re.search("(?i)how many", question)
