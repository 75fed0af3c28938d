"""Finding which question a message names, as in "#3 20 35 42 48 60 95"."""

import re
from typing import NamedTuple

_NAME = re.compile(
    r"(?:\b(?:for|on) )?(?:\bquestion #?|[#＃№] ?|\bnr\.? ?)"
    r"([0-9]{1,9})(?![0-9])(?::|[,.](?!\S)| [-–—] )?",
    re.I,
)


class Named(NamedTuple):
    numbers: set[int]
    rest: str


def split_names(text: str) -> Named:
    """
    >>> split_names("For #3: 20 35"), split_names("20 35 #3").rest
    (Named(numbers={3}, rest='20 35'), '20 35')
    """
    numbers = {int(digits) for digits in _NAME.findall(text)}
    return Named(numbers, _NAME.sub(" ", text).strip() if numbers else text)
