"""Finding which question a message names, as in "#3 20 35 42 48 60 95"."""

import re
from typing import NamedTuple

from questions.keywords import Topic, typed_for
from questions.parsing.numbers.forecast_reason import is_bare, split_reason

_NAME = re.compile(
    r"(?:\b(?:for|on) )?(?:\bquestion #?|[#＃№] ?|\bnr\.? ?)"
    r"([0-9]{1,9})(?![0-9])(?::|[,.](?!\S)| [-–—] )?",
    re.I,
)


class Named(NamedTuple):
    numbers: set[int]
    rest: str


def split_names(text: str) -> Named:
    """A "#7" in the reason after a forecast names nothing.

    >>> split_names("For #3: 20 35"), split_names("20 35 #3").rest
    (Named(numbers={3}, rest='20 35'), '20 35')
    >>> split_names("#3 20 35\\n#7 is late"), split_names("20 35\\nfor #3").numbers
    (Named(numbers={3}, rest='20 35\\n#7 is late'), {3})
    """
    if is_bare(text):
        return Named(set(), text)
    for word in typed_for(text, Topic.REASONS, "question")[:1]:
        text = text if word.start() else f"question{text[word.end() :]}"
    forecast, reason = split_reason(text)
    has_reason = re.search(r"\d", _NAME.sub("", forecast)) and _NAME.sub("", reason).strip()
    cut = len(forecast) if has_reason else len(text)
    numbers = {int(digits) for digits in _NAME.findall(text[:cut])}
    rest = _NAME.sub(" ", text[:cut]) + text[cut:]
    return Named(numbers, rest.strip() if numbers else text)
