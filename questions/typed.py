"""A message in guided entry, which holds one number, all six, or a few of them."""

import re

from questions.breaks import BadForecast, NotAForecast, read_breaks
from questions.notation import Notation
from questions.numbers import number_readings, read_number
from questions.numerals import grammar, plain_characters
from questions.question import Breaks, Terms
from questions.settling import settle, within
from questions.splitting import scan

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


def read_several(text: str, notation: Notation, terms: Terms) -> tuple[float, ...]:
    """From two to five numbers, if the text plainly holds that many and is not one number.

    >>> [read_several("100 200", Notation(), Terms(0, high)) for high in (900, 500_000)]
    [(100.0, 200.0), ()]
    """
    body = re.sub(r"[^\S\n]+", " ", plain_characters(text)).strip().removesuffix(".")
    line = scan(body, grammar(notation.unit))
    if line.strays or not 2 <= len(line.spans) <= 20:
        return ()
    alone = number_readings(body, notation)
    unspaced = not re.search(r"\s", body)
    if (unspaced and (alone or len(line.spans) < 3)) or any(within(x, terms, 3) for x in alone):
        return ()
    splits = line.plain_splits()
    if not splits or any(len(cells) >= 6 for cells in splits):
        return ()
    rows = settle(splits[0], notation, terms)
    return rows[0] if len(rows) == 1 and len(rows[0]) > 1 else ()


def has_many_numbers(text: str) -> bool:
    """Whether the text could be a whole forecast, judged without knowing its question."""
    return len(_DIGITS.findall(text)) >= 6


def _bare(text: str) -> str:
    """Without words such as "about", or a prompt pasted back."""
    return _LEAD_IN.sub("", text.strip())
