"""Slips of the thumb in keywords. What is read from a mended word is shown back first."""

import difflib
import re

from babel.dates import get_day_names, get_month_names

_KEYWORDS = [
    *(name.lower() for name in get_day_names("wide", locale="en").values()),
    *(name.lower() for name in get_month_names("wide", locale="en").values()),
    *("today", "tomorrow", "tonight", "midnight", "morning", "afternoon", "evening"),
    *("minute", "hour", "week", "month", "weekday", "weekend", "daily", "weekly", "monthly"),
    *("every", "everyday", "question", "close", "after", "until"),
    *("night", "later", "biweekly", "fortnight", "midday"),
]


def respelt(words: str) -> str:
    """
    >>> respelt("tomorow or wendesday, not fridays")
    'tomorrow or wednesday, not fridays'
    """

    def nearest(word: re.Match[str]) -> str:
        close = difflib.get_close_matches(word[0].lower(), _KEYWORDS, n=1, cutoff=0.8)
        is_a_form = close and (word[0].lower().startswith(close[0]) or word[0] == close[0][:4])
        return close[0] if close and not is_a_form else word[0]

    return re.sub(r"(?i)\b[a-z]{4,12}\b", nearest, words)
