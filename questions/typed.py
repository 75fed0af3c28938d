"""A message in guided entry, which holds either one number or all six."""

import re

from questions.breaks import BadForecast, NotAForecast, read_breaks
from questions.notation import Notation
from questions.numbers import number_readings, read_number
from questions.question import Breaks, Terms
from questions.settling import within

_LEAD_IN = re.compile(
    r"^(?:.*\b(?:less than|below|under)|about|around|maybe|i'd say)(?:\.{3}|[\s…:])+",
    re.I | re.DOTALL,
)
_DIGITS = re.compile(r"\d+")


def read_one_or_six(text: str, notation: Notation, terms: Terms) -> float | Breaks:
    """
    >>> read_one_or_six("about 1 200 000", Notation(), Terms(0, 5e6))
    1200000.0
    >>> read_one_or_six("100 200 300 400 500 600", Notation(), Terms(0, 900))
    (100.0, 200.0, 300.0, 400.0, 500.0, 600.0)
    """
    try:
        return read_breaks(text, notation, terms)
    except NotAForecast:
        pass
    except BadForecast:
        # "100 200 300" is one number only if the question is about numbers of that size.
        readings = number_readings(_bare(text), notation)
        if has_many_numbers(text) or not any(within(each, terms, 3) for each in readings):
            raise
    return read_number(_bare(text), notation, terms)


def has_many_numbers(text: str) -> bool:
    """Whether the text could be a whole forecast, judged without knowing its question."""
    return len(_DIGITS.findall(text)) >= 6


def _bare(text: str) -> str:
    """Without words such as "about", or a prompt pasted back."""
    return _LEAD_IN.sub("", text.strip())
