"""A range that is described without its two ends."""

import re
from decimal import Decimal

from questions.keywords import OF_NUMBERS, in_english
from questions.notation import Notation
from questions.parsing.english import BEFORE_A_MAXIMUM, BEFORE_A_NUMBER, GIVE_OR_TAKE
from questions.parsing.numbers.single import number_readings

_UP_TO = re.compile(rf"(?:{BEFORE_A_MAXIMUM})[ :=]+([$€£]?\d.*)", re.I)
_VALUE = r"([$€£]?)(-?\d[\d.,]{0,20}?[kM]?)"
_AROUND = re.compile(
    rf"(?:(?i:{BEFORE_A_NUMBER}|roughly) )?{_VALUE},? ?(?i:{GIVE_OR_TAKE}|±|\+/?-) ?{_VALUE}"
    r"( [^\W\d]+)?"
)


def implied_range(text: str) -> str:
    """The same in the documented form, or nothing. It is a guess, to be shown back.

    >>> implied_range("up to 200 km"), implied_range("about 500, give or take 200")
    ('0..200 km', '300..700')
    """
    if limit := _UP_TO.fullmatch(text):
        return f"0..{limit[1]}"
    if not (around := _AROUND.fullmatch(in_english(text, *OF_NUMBERS))):
        return ""
    readings = [number_readings(each, Notation()) for each in around.group(2, 4)]
    if not all(readings):
        return ""
    middle, width = (Decimal(str(values[0])) for values in readings)
    low, high = ((middle + each).normalize() for each in (-width, width))
    return f"{around[1]}{low:f}..{around[1]}{high:f}{around[5] or ''}"
