"""A message in the step-by-step forecast, which holds one number, all six, or a few of them."""

import re

from questions.keywords import OF_NUMBERS
from questions.notation import Notation
from questions.parsing.english import BEFORE_A_NUMBER, BELOW
from questions.parsing.numbers.currencies import other_currency
from questions.parsing.numbers.disambiguate import CONCEIVABLE, plausible_readings, within
from questions.parsing.numbers.forecast import BadForecast, NotAForecast, parse_breaks
from questions.parsing.numbers.forecast_reason import split_reason
from questions.parsing.numbers.grammar import grammar, plain_characters
from questions.parsing.numbers.in_any_language import in_any_language
from questions.parsing.numbers.single import number_readings, parse_number
from questions.parsing.numbers.spelt_out import row_in_digits
from questions.parsing.numbers.tokenise import scan
from questions.question import Breaks, ScoringSpec
from questions.refusal import Ambiguous

_LEAD_IN = re.compile(rf"(?is)^(?:.*?\b(?:{BELOW})|{BEFORE_A_NUMBER})(?:\.{{3}}|[\s…:])+")


@in_any_language(*OF_NUMBERS)
def parse_one_or_six(text: str, notation: Notation, spec: ScoringSpec) -> float | Breaks:
    """
    >>> parse_one_or_six("about 1 200 000", Notation(), ScoringSpec(0, 5e6))
    1200000.0
    >>> parse_one_or_six("100 200 300 400 500 600", Notation(), ScoringSpec(0, 900))
    (100.0, 200.0, 300.0, 400.0, 500.0, 600.0)
    """
    bare = _LEAD_IN.sub("", text.strip())  # Without "about", or a prompt pasted back.
    try:
        return parse_breaks(text, notation, spec)
    except NotAForecast:
        pass
    except (BadForecast, Ambiguous):
        if has_many_numbers(text) or not _fits(number_readings(bare, notation), spec):
            raise
    return parse_number(bare, notation, spec)


@in_any_language(*OF_NUMBERS)
def parse_several(text: str, notation: Notation, spec: ScoringSpec) -> tuple[float, ...]:
    """From two to five numbers, if the text plainly holds that many and is not one number.

    >>> [parse_several("100 200", Notation(), ScoringSpec(0, high)) for high in (900, 500_000)]
    [(100.0, 200.0), ()]
    """
    body = re.sub(r"[^\S\n]+", " ", plain_characters(text)).strip().removesuffix(".")
    line = scan(body, grammar(notation.unit))
    if line.strays or not 2 <= len(line.spans) <= 20 or other_currency(body, notation.unit):
        return ()
    # "1 thousand 200" is one number.
    if row_in_digits(body) != body:
        return ()
    alone = number_readings(body, notation)
    unspaced = not re.search(r"\s", body)
    if (unspaced and (alone or len(line.spans) < 3)) or _fits(alone, spec):
        return ()
    splits = line.plain_splits()
    if not splits or any(len(cells) >= 6 for cells in splits):
        return ()
    rows = plausible_readings(splits[0], notation, spec)
    return rows[0] if len(rows) == 1 and len(rows[0]) > 1 else ()


def has_many_numbers(text: str) -> bool:
    """Whether the text could be all six numbers, judged without knowing its question."""
    return len(re.findall(r"\d+", text)) >= 6


def may_be_whole(text: str) -> bool:
    """Whether the text could be a forecast, long or short, judged without knowing its question."""
    text = split_reason(text).forecast
    return has_many_numbers(text) or len(re.findall(r"\d[\d.,]*", text)) > 1


def _fits(readings: list[float], spec: ScoringSpec) -> bool:
    """Text like "100 200 300" is one number only on a question about numbers of that size."""
    return any(within(each, spec, CONCEIVABLE) for each in readings)
