"""Whether typed words name a time of day that depends on the group's zone."""

import re

from questions.parsing.english import PARTS_OF_DAY, WEEKDAY
from questions.parsing.times.durations import plain_words

_CLOCK = re.compile(
    rf"\d:\d\d|\d ?[ap]\.?m\b|\b(?:noon|midday|midnight|o'?clock|{'|'.join(PARTS_OF_DAY)})s?\b"
    rf"|\b(?:at|{WEEKDAY}|weekdays?|daily|today|tonight|tomorrow) \d\d?(?:h|\.\d\d|$|,| ?\|)"
    r"|(?:^| )\d\d?\.[0-5]\d(?:$|,| ?\|)"
)


def has_local_clock(text: str) -> bool:
    """
    >>> [has_local_clock(each) for each in ("Friday 5pm", "fri 17", "17:00 UTC", "2h", "31 March")]
    [True, True, False, False, False]
    """
    words = plain_words(text)
    return bool(_CLOCK.search(words)) and not re.search(r"\b(?:utc|gmt)\b", words)
