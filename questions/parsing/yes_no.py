"""A chance, and a yes or a no, as people type them."""

import re
from decimal import Decimal

from questions.i18n import Text, _, sentences
from questions.keywords import OF_NUMBERS, Topic, in_english
from questions.notation import YesNoNotation
from questions.parsing import english
from questions.parsing.numbers.forecast import (
    EMOJI,
    IN_WORDS,
    AmongWords,
    BadForecast,
    NotAForecast,
    Odds,
    UnreadWords,
    Unsure,
    reason_in,
)
from questions.parsing.numbers.grammar import MAX_LENGTH, plain_characters
from questions.parsing.numbers.in_any_language import in_any_language
from questions.parsing.numbers.spelt_out import in_digits, is_spelt_out
from questions.question import MAX_REASON, NO, YES, Breaks
from questions.refusal import Ambiguous, Refusal
from questions.scoring.chances import as_forecast

HOW_TO_GIVE_A_CHANCE = _("Give the chance of yes, as in 70%.")

_YES, _NO = "yes|yeah|yep|y|true", "no|nope|n|false"
OUTCOME = f"{_YES}|{_NO}|[✅👍❌👎]"
_VAGUE = (
    "(?:maybe|probably|definitely|certainly|absolutely|of course)(?: yes| not?)?"
    "|(?:very )?(?:un)?likely|no (?:way|chance)|for sure|(?:i )?doubt it"
)
_AGAINST = re.compile(rf"\b(?:{english.AGAINST})\b", re.I)
_NUMBER = r"(?:\d{1,9}(?:[.,]\d{1,15})?|[.,]\d{1,15})"
_PERCENT = r"(?:%{1,3}|per ?cent|pct)"
_CHANCE = re.compile(
    rf"(?:(?P<before>{_YES}|{_NO})\b[ ,:.!]*(?:[-–—] )?)?"
    r"(?:(?:about|around|roughly|maybe|probably|say|an?|p ?=|[~≈=]) ?)?"
    rf"(?P<number>-?{_NUMBER}) ?"
    rf"(?:(?P<percent>{_PERCENT})|(?:in|out of|/) ?(?P<whole>\d{{1,9}}))?"
    r"(?: (?:chance|probability|likely|sure))?"
    rf"(?:,? (?:(?:of|for|it's|its) )?(?P<after>{_YES}|{_NO}))?"
)
_LEAD_IN = re.compile(rf"^(?:(?:{english.BEFORE_A_FORECAST})\b[ ,:]*){{1,5}}")
_ODDS = re.compile(r"(\d\d?) ?[-/:] ?(\d\d?)")
_PERCENTAGE = re.compile(rf"({_NUMBER}) ?{_PERCENT}")
_ONLY_NUMBERS = re.compile(r"[-\d\s.,;%±+/–]+")
# With more words than this, a percentage is part of a conversation.
_MAX_WORDS = 5


class HowSure(BadForecast):
    """A bare yes or no, which is no chance."""

    def __init__(self) -> None:
        ask = sentences(_("How sure are you?"), HOW_TO_GIVE_A_CHANCE)
        super().__init__(ask, ask)


def parse_outcome(text: str) -> float:
    """
    >>> parse_outcome("Yes!"), parse_outcome("0")
    (1.0, 0.0)
    """
    word = in_english(plain_characters(text), Topic.CHANCES).strip(" .¡!=:\"'“”").lower()
    if re.fullmatch(rf"{_YES}|1(?:[.,]0+)?|✅|👍", word):
        return YES
    if re.fullmatch(rf"{_NO}|0(?:[.,]0+)?|❌|👎", word):
        return NO
    # It does not quote the text, which may give a sealed answer away.
    raise Refusal("The answer must be yes or no.")


@in_any_language(*OF_NUMBERS, Topic.CHANCES)
def parse_chance(text: str) -> Breaks:
    """The forecast in "70%", "70", "0.7", "7 in 10" or "no, 30%".

    >>> parse_chance("70 percent")[0], parse_chance("80% no")[0]
    (0.7, 0.2)
    """
    body = " ".join(EMOJI.sub(" ", plain_characters(text)).lower().split())
    body = _LEAD_IN.sub("", body).rstrip(" .!")
    if (odds := _ODDS.fullmatch(body)) and int(odds[1]) + int(odds[2]) == 100:
        if odds[1] == odds[2]:
            return as_forecast(0.5)
        doubt = _is_it(odds[1], body)
        raise Odds(doubt.reason, doubt.readings)
    if re.fullmatch(f"{_YES}|{_NO}|{_VAGUE}", body):
        raise HowSure
    if not (match := _CHANCE.fullmatch(body)):
        raise _not_one_chance(body, text)
    readings = _readings(match)
    if not all(0 <= each <= 1 for each in readings):
        raise _bad(_("A chance must be from 0% to 100%."))
    if re.fullmatch(_NO, match["after"] or ""):
        readings = [1 - each for each in readings]
    elif re.fullmatch(_NO, match["before"] or ""):
        # "No, 80%" may say how sure the no is, or give the chance of yes.
        readings = [each for chance in readings for each in (1 - chance, chance)]
    forecasts = [as_forecast(float(round(each, 6))) for each in dict.fromkeys(readings)]
    if len(forecasts) > 1:
        raise Ambiguous(_("Which chance of yes do you mean?"), forecasts)
    return forecasts[0]


def _readings(match: re.Match[str]) -> list[Decimal]:
    number = _decimal(match["number"])
    if match["whole"]:
        share = number / int(match["whole"]) if int(match["whole"]) else Decimal(-1)
        return [round(share, 3) if 0.01 < share < 0.99 else share]  # 1 in 3 is 33.3%.
    if match["percent"] or number > 1:
        return [number / 100]
    return [number / 100, number] if number == 1 else [number]


def _not_one_chance(body: str, text: str) -> Refusal:
    found = _PERCENTAGE.findall(body)
    if _ONLY_NUMBERS.fullmatch(body) and re.search(r"\d", body):
        return _bad(_("This is a yes/no question, so it takes one chance."))
    if len(found) == 1 and _decimal(found[0]) <= 100:
        if leading := _PERCENTAGE.match(text.strip()):
            return _is_it(
                found[0], body, reason_in(" ".join(text.strip()[leading.end() :].split()))
            )
        if len(body.split()) <= _MAX_WORDS:
            return _is_it(found[0], body)
    spelt = in_digits(re.sub("fifty[ -]fifty", "50%", body)) if len(body) <= MAX_LENGTH else ""
    is_number = is_spelt_out(body)
    if (match := _CHANCE.fullmatch(spelt)) and (match["percent"] or match["whole"] or is_number):
        chance = _readings(match)[0]
        if 0 <= chance <= 1:
            return Unsure(IN_WORDS, either_way(as_forecast(float(round(chance, 6))), body))
    return UnreadWords(HOW_TO_GIVE_A_CHANCE) if is_number else NotAForecast(HOW_TO_GIVE_A_CHANCE)


def _is_it(percentage: str, body: str, words: str = "") -> AmongWords:
    forecast = as_forecast(float(round(_decimal(percentage) / 100, 6)))
    ask = _("Is your chance of yes {chance}?", chance=YesNoNotation().breaks(forecast))
    return AmongWords(ask, either_way(forecast, body), words[:MAX_REASON])


def either_way(forecast: Breaks, words: str) -> list[Breaks]:
    """The forecast, after its opposite if the words beside it may turn it round.

    >>> [each[0] for each in either_way(as_forecast(0.7), "it won't")]
    [0.3, 0.7]
    """
    is_turned = forecast[0] != 0.5 and _AGAINST.search(in_english(words, Topic.CHANCES))
    return [as_forecast(round(1 - forecast[0], 6)), forecast] if is_turned else [forecast]


def _decimal(typed: str) -> Decimal:
    return Decimal(typed.replace(",", ".")) + 0


def _bad(fault: Text) -> BadForecast:
    reason = sentences(fault, HOW_TO_GIVE_A_CHANCE)
    return BadForecast(reason, reason)
