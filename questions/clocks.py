"""Times of day and weekdays in typed text."""

import re
from datetime import UTC, date, datetime, timedelta, tzinfo

from questions.numbers import quoted
from questions.refusal import Refusal

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
WEEKDAY = (
    r"(?:mon(?:day)?|tue(?:s|sday)?|wed(?:s|nesday)?|thu(?:rs?|rsday)?|fri(?:day)?"
    r"|sat(?:urday)?|sun(?:day)?)s?"
)
_CLOCK = re.compile(
    r"(?:\bat |@ ?)?(?<![\w:./])(?:(?P<word>noon|midday|midnight)"
    r"|(?P<hour12>\d\d?)(?:[:.](?P<minute12>\d\d)(?::(?P<second12>\d\d))?)? ?(?P<half>[ap])\.?m\.?"
    r"|(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d{1,9})?)?h?"
    r"|h(?P<minute_h>\d\d)?))(?![\w:])"
)


def weekday_number(name: str) -> int:
    return WEEKDAYS.index(name[:3].title())


def take_clock(words: str) -> tuple[timedelta | None, str]:
    """The first time of day in the words, counted from midnight, and the other words."""
    words = re.sub(r"\b12(?::00)? (?=noon|midnight)", "", words)
    match = _CLOCK.search(words)
    if not match:
        return None, words
    rest = f"{words[: match.start()]} {words[match.end() :]}"
    if match["word"]:
        return timedelta(hours=24 if match["word"] == "midnight" else 12), rest
    hour = int(match["hour"] or match["hour12"])
    minute = int(match["minute"] or match["minute12"] or match["minute_h"] or 0)
    second = int(match["second"] or match["second12"] or 0)
    if match["half"] and 1 <= hour <= 12:
        hour = hour % 12 + (12 if match["half"] == "p" else 0)
    elif match["half"] and (match["half"] == "p") != (hour > 12):
        hour = 99
    clock = timedelta(hours=hour, minutes=minute, seconds=second)
    if minute > 59 or second > 59 or clock > timedelta(hours=24):
        raise Refusal(f"{quoted(match[0])} is not a time of day. Write it like 17:00 or 5pm.")
    return clock, rest


def moments_at(day: date, clock: timedelta, zone: tzinfo) -> list[datetime]:
    """When the zone's clocks show this time: two moments if they repeat or skip it."""
    local = datetime(day.year, day.month, day.day, tzinfo=zone) + clock
    return list(dict.fromkeys(local.replace(fold=fold).astimezone(UTC) for fold in (0, 1)))
