"""The words after a forecast of any kind, which are the player's reason for it."""

import re
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from questions.keywords import OF_NUMBERS, Topic, in_english, typed_for
from questions.parsing.english import (
    AFTER_A_FORECAST,
    BECAUSE,
    BEFORE_A_CORRECTION,
    CLAUSE_OPENERS,
    SINCE,
)
from questions.parsing.numbers.forecast import reason_in
from questions.parsing.numbers.percentile_labels import labelled

_MAX_CUTS = 12
_BECAUSE = re.compile(rf"(?<![^\W\d])(?:{BECAUSE})\b", re.I)
_CONJUNCTION = re.compile(rf"(?<![^\W\d])(?:{BECAUSE}|{SINCE})\b", re.I)
_PAUSE = re.compile(r"(?:\n\s*|(?<= )-{1,3}(?![\d$€£.]) *|-{1,3} +|[–—] *)")
_STARTS_AS_NUMBER = re.compile(r"[-−+±~$€£.\s]*\d")
_TWO_WORDS = re.compile(r"[^\W\d] [^\W\d]")
_NEXT_TWO_WORDS = re.compile(r"\W+\w+\.? \w+")
_TWO_NUMBERS = r"\d+(?:[,;]? |-|–| to | ?± ?)\d"
_STARTS_AS_ROW = re.compile(rf"(?:\w+ )?{_TWO_NUMBERS}")
_OPENING = re.compile(rf"^(?:[\s–—]|-(?!\d))*(?:(?:{BECAUSE})\b(?! of\b)[\s:,]*)?", re.I)
_HEDGES = re.compile(
    rf"(?:[ ,-]{{0,3}}(?<![^\W\d])(?:{AFTER_A_FORECAST})){{1,3}}(?=[ .!?]{{0,5}}$)", re.I
)
_CLAUSE = re.compile(rf"[,;.:!] | \(| (?=(?:{CLAUSE_OPENERS})\b)", re.I)
_CORRECTED = re.compile(rf"\b(?:{BEFORE_A_CORRECTION})\W{{1,4}}\d(?:[\W\dkm]|to){{0,80}}$", re.I)
_BARE = re.compile(r"[\d .,;±%]*(?:-\d[\d .,;±%]*)?")


class Reasoned(NamedTuple):
    forecast: str
    reason: str


def is_bare(text: str) -> bool:
    """Whether it is only numbers on one line, as most forecasts are, with no word to look for.

    >>> [is_bare(text) for text in ("80-95", "88 ± 5", "80 - 95", "80-95 ok", "#3 80-95")]
    [True, True, False, False, False]
    """
    return _BARE.fullmatch(text) is not None


def split_reason(text: str, is_forecast: Callable[[str], bool] = lambda _text: False) -> Reasoned:
    """A reason follows "because" or "since", a dash or a new line.

    The last two also stand inside forecasts, so the longest start that `is_forecast` is kept whole.
    If there is none, the reason starts at the first of them that leads from a number to a word.

    >>> split_reason("80-95, because 3 people are away")
    Reasoned(forecast='80-95', reason='3 people are away')
    """
    conjunctions = [_CONJUNCTION.search(text), *typed_for(text, Topic.REASONS, "because", "since")]
    cut = min((each.start() for each in conjunctions if each), default=len(text))
    # In "Since it is busy, 80-95", the forecast comes last.
    if not re.search(r"\d", text[:cut]) and re.search(_TWO_NUMBERS, in_english(text, *OF_NUMBERS)):
        return Reasoned(text, "")
    pauses = [each for each in _PAUSE.finditer(text, 0, cut) if text[each.end() : cut].strip()]
    if pauses and not is_forecast(_trimmed(text[:cut])):
        cuts = [each.start() for each in pauses[:_MAX_CUTS] if _may_start_reason(each)]
        whole = (at for at in reversed(cuts) if is_forecast(_trimmed(text[:at])))
        wordy = (at for at in cuts if not _runs_on(text, at, is_forecast))
        cut = next(whole, cut if labelled(text[:cut]) else next(wordy, cut))
    # In "80-95 because of rain, no wait, 60-70", what follows is more than a reason.
    if cut == len(text) or (cut and _CORRECTED.search(in_english(text[cut:], *OF_NUMBERS))):
        return Reasoned(text, "")
    reason = _OPENING.sub("", " ".join(text[cut:].split()))
    for because in typed_for(reason, Topic.REASONS, "because")[:1]:
        reason = reason if because.start() else reason[because.end() :].lstrip(" :,")
    is_bracketed = text[:cut].endswith("(")
    return Reasoned(_trimmed(text[:cut]), reason.removesuffix(")") if is_bracketed else reason)


def before_because(text: str) -> str:
    """
    >>> before_because("80-95 - too high, because it rains")
    '80-95 - too high, '
    """
    found = [_BECAUSE.search(text), *typed_for(text, Topic.REASONS, "because")]
    return text[: min((each.start() for each in found if each), default=len(text))]


def is_only_reason(text: str) -> bool:
    """
    >>> is_only_reason("because legal is slow"), is_only_reason("60% because legal is slow")
    (True, False)
    """
    forecast, reason = split_reason(text)
    return bool(reason and not forecast)


def split_aside(text: str, is_forecast: Callable[[str], bool]) -> Reasoned:
    """Drop a closing "I think", and take a sentence that simply follows the numbers as a reason.

    One that has a number of its own, or ends as a question, may take the forecast back.

    >>> split_aside("80-95 or so, the SDK is late", lambda start: start == "80-95")
    Reasoned(forecast='80-95', reason='the SDK is late')
    """
    bare = _HEDGES.sub("", text)
    last_digit = re.search(r"\d\D*$", bare)
    if last_digit and "?" not in text and not is_forecast(bare):
        for clause in islice(_CLAUSE.finditer(bare, last_digit.start()), _MAX_CUTS):
            start = _HEDGES.sub("", _trimmed(bare[: clause.start()]))
            if reason_in(bare[clause.end() :]) and is_forecast(start):
                reason = " ".join(text[clause.end() :].split())
                return Reasoned(start, reason.removesuffix(")") if "(" in clause[0] else reason)
    return Reasoned(bare if last_digit else text, "")


def _may_start_reason(pause: re.Match[str]) -> bool:
    """A number after it is more of the forecast, after a like pause or with few words to follow."""
    before, after = pause.string[: pause.start()], pause.string[pause.end() :]
    starts_as_row = _STARTS_AS_ROW.match(in_english(after[:60], *OF_NUMBERS))
    if starts_as_row or not re.search(r"(?<![#＃№\d])\d", before):
        return False
    if not _STARTS_AS_NUMBER.match(after):
        return True
    return pause[0] not in before and _TWO_WORDS.search(after.partition("\n")[0]) is not None


def _runs_on(text: str, pause: int, is_forecast: Callable[[str], bool]) -> bool:
    """Whether a number or a range's end follows the pause, as in "Feb 14 - Feb 20, or so"."""
    rest = text[pause:].lstrip("-–—")
    words = _NEXT_TWO_WORDS.match(text, pause)
    return bool(_STARTS_AS_NUMBER.match(rest) or (words and is_forecast(text[: words.end()])))


def _trimmed(forecast: str) -> str:
    return forecast.rstrip(" \n\t,;:.…(-–—")
