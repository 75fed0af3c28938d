"""A quantity that is typed in another unit than its question's."""

import re
from decimal import Decimal

from questions.keywords import Topic, in_english
from questions.notation import Notation
from questions.parsing.english import CALENDAR_UNITS, UNIT_SIZES
from questions.parsing.numbers.single import number_readings

_TERM = re.compile(r"(-?[\d.,]+) ?([^\W\d]+)")


def converted(typed: str, notation: Notation) -> list[float]:
    """Each value that the quantity could have in the question's unit.

    >>> converted("3400g", Notation("kg")), converted("1h 30m", Notation("minutes"))
    ([3.4], [90.0])
    """
    terms = _TERM.findall(typed)
    for sizes in UNIT_SIZES:
        own, *theirs = (_size(name, sizes) for name in (notation.unit, *(n for _, n in terms)))
        if own and terms and all(theirs) and not re.search(r"\d", _TERM.sub("", typed)):
            totals = [Decimal(0)]
            for (digits, _name), size in zip(terms[:3], theirs, strict=False):
                values = number_readings(digits, Notation(decimal=notation.decimal))
                totals = [each + Decimal(str(x)) * size for each in totals for x in values]
            return [float(f"{total / own:.6g}") for total in totals] if len(terms) <= 3 else []
    return []


def is_divisible(unit: str) -> bool:
    """Whether it is a weight, a length, a volume or a time shorter than a day.

    >>> is_divisible("lb"), is_divisible("days"), is_divisible("goals")
    (True, False, False)
    """
    unit = in_english(unit, Topic.UNITS)
    is_known = any(_size(unit, sizes) for sizes in UNIT_SIZES)
    return is_known and not re.fullmatch(CALENDAR_UNITS, unit, re.I)


def _size(name: str, sizes: dict[str, str]) -> Decimal:
    named = (size for names, size in sizes.items() if re.fullmatch(names, name, re.I))
    return Decimal(next(named, 0))
