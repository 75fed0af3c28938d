"""What people type on each kind of question, and the values that the bot should store for it."""

from collections.abc import Callable
from datetime import date, timedelta
from random import Random
from typing import NamedTuple

Typed = tuple[str, tuple[float, ...]]

_EPOCH, _FIRST_DAY = date(1970, 1, 1), date(1988, 1, 1)
# Three values make a short forecast.
_COUNTS = (3, 6)


class Kind(NamedTuple):
    fields: str
    forecast: Callable[[Random], Typed]
    answer: Callable[[Random], str]


def _numbers(random: Random) -> Typed:
    values = sorted(round(random.uniform(1, 199), 4) for _ in range(random.choice(_COUNTS)))
    return " ".join(f"{each:.4f}" for each in values), tuple(values)


def _dates(random: Random, count: int | None = None) -> Typed:
    offsets = sorted(random.sample(range(1000), count or random.choice(_COUNTS)))
    days = [_FIRST_DAY + timedelta(each) for each in offsets]
    text = ", ".join(f"{each.day} {each:%b %Y}" for each in days)
    return text, tuple(float((each - _EPOCH).days) for each in days)


def chance(percent: int) -> Typed:
    return f"{percent}%", (percent / 100,) * 6


NUMBER = Kind("range 0..200", _numbers, lambda random: str(random.randrange(20, 90)))
# In the past, so that no run depends on today's date.
DATE = Kind("range Jan 1988..Dec 1990", _dates, lambda random: _dates(random, 1)[0])
YES_NO = Kind(
    "yes/no",
    lambda random: chance(random.randrange(2, 99)),
    lambda random: random.choice(["yes", "no"]),
)
