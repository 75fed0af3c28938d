"""Signs that a text which reads as a forecast may be something else that has numbers in it."""

import re

from questions.keywords import OF_NUMBERS, Topic, in_english
from questions.parsing.numbers.forecast import EMOJI

# Any other emoji may be a verdict on the numbers, or say what they are about.
_HOPEFUL = re.compile("[🙂😊😉😀😃😎🤞🍀🎯🔮]")
_CLOCK = r"(?:[01]?\d|2[0-4])\.(?:00|15|[2-5][05])"
# 10.05 and 10.10 are left out, as they are more often days.
_HOURS = re.compile(rf"\D*(?:(?:\d\d?\D+)?{_CLOCK}(?:\D+{_CLOCK})?|{_CLOCK}[^\d.±]+\d\d?)\D*")
_ZERO_LED = re.compile(r"(?<![\d.,'’\s_])0\d")
_FRACTION = re.compile(r"(?<![\d./])\d+/\d+(?![\d./])")
_LISTED = re.compile(r"(?i)^(?!.*\bbetween\b).*(?:\band\b|&)", re.S)


def is_remark(text: str) -> bool:
    """Whether it asks, reacts, or only lists some things.

    >>> [is_remark(text) for text in ("80-95?", "100% 👍", "3 and 4", "between 3 and 4 🤞")]
    [True, True, True, False]
    """
    is_reaction = re.search("[?？¿]", text) or EMOJI.search(_HOPEFUL.sub("", text))
    return bool(is_reaction or _LISTED.match(in_english(text, *OF_NUMBERS, Topic.TIMES)))


def is_like_hours(text: str) -> bool:
    """
    >>> [is_like_hours(text) for text in ("10.30-11.00", "9-9.30", "10.05-20.05", "1.5-2.5")]
    [True, True, False, False]
    """
    return "." in text and "±" not in text and _HOURS.fullmatch(text) is not None


def may_hold_fraction(text: str) -> bool:
    """
    >>> may_hold_fraction("3/4 - 5"), may_hold_fraction("80/88/95")
    (True, False)
    """
    return "/" in text and _FRACTION.search(text) is not None


def is_zero_led(text: str) -> bool:
    """As in a time, a date or a phone number, and no amount."""
    return _ZERO_LED.search(text) is not None
