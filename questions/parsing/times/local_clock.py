"""Whether typed words name a day or a time of day, which depends on the group's zone."""

import re

from questions.parsing.english import DAYS_AHEAD, PARTS_OF_DAY, WEEKDAY
from questions.parsing.times.dates import MONTH
from questions.parsing.times.durations import plain_words

_LOCAL = re.compile(
    rf"\d:\d\d|\d ?[ap]\.?m\b|\b(?:noon|midday|midnight|o'?clock|{'|'.join(PARTS_OF_DAY)})s?\b"
    r"|\b(?:at|past) \d\d?(?:h|\.\d\d|$|,| ?\|)|(?:^| )\d\d?\.[0-5]\d(?:$|,| ?\|)"
    rf"|\b(?:{WEEKDAY}|{'|'.join(DAYS_AHEAD)}|week(?:day|end)s?|daily|monthly|every|end of|eod)\b"
    rf"|\d(?:st|nd|rd|th)? (?:of )?(?:{MONTH})\b|\b(?:{MONTH}) \d|\d-\d\d-\d|\d/\d"
    rf"|\d(?:st|nd|rd|th)\b|\b(?:lunch|cob|eo[wm]|(?:mid|early|late)[ -](?:{MONTH}))"
)


def has_local_clock(text: str) -> bool:
    """
    >>> [has_local_clock(each) for each in ("Friday 5pm", "31 March", "17:00 UTC", "2h")]
    [True, True, False, False]
    """
    words = plain_words(text)
    return bool(_LOCAL.search(words)) and not re.search(r"\b(?:utc|gmt)\b", words)
