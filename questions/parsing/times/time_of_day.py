"""Times of day and weekdays in typed text."""

import re
from datetime import UTC, date, datetime, timedelta, tzinfo

from babel.dates import get_day_names

from questions.formatting import quoted
from questions.parsing.english import COUNTS, PARTS_OF_DAY
from questions.refusal import Refusal

WEEKDAYS = tuple(get_day_names("abbreviated", locale="en")[day] for day in range(7))
END_OF_DAY = timedelta(hours=23, minutes=59)
_CLOCK = re.compile(
    r"(?:\bat |@ ?)?(?<![\w:./])(?:(?P<word>noon|midday|midnight)"
    r"|(?P<hour12>\d\d?)(?:[:.](?P<minute12>\d\d)(?::(?P<second12>\d\d))?)? ?(?P<half>[ap])\.?m\.?"
    r"|(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d{1,9})?)?h?"
    r"|h(?P<minute_h>\d\d)?))(?![\w:])"
)
_HALF_DAY = timedelta(hours=12)
_HALF_UNSAID = re.compile(r"(?<![\d:])(?:[1-9]|1[0-2]):\d\d(?! ?[ap]\.?m|:|h)")
_HOUR = r"(?:at )?(?<![\w:./-])(\d\d?)(?:[:.](\d\d))? ?([ap]m)?"
_PART = rf"({'|'.join(PARTS_OF_DAY)})s?"
_PART_OF_DAY = re.compile(
    rf"(?:{_HOUR} (?:in the|at) |(?:in the |at )?)\b{_PART}\b(?:,? {_HOUR}(?=$|,))?"
)
_PAST_OR_TO = re.compile(
    rf"\b(?:(?:a |1 )?quarter (past|to)|half past) (1[0-2]|[1-9]|{'|'.join(COUNTS)})(?![\d:.])"
    r"(?=\b|[ap]m)(?!(?<=to 12) ?[ap]m)"
)


def _as_digits(spoken: re.Match[str]) -> str:
    hour = COUNTS.get(spoken[2]) or int(spoken[2])
    return f"{hour - 1 or 12}:45" if spoken[1] == "to" else f"{hour}:{15 if spoken[1] else 30}"


def with_clock(words: str) -> str:
    """The words with any part of the day written as a time.

    >>> with_clock("friday evening"), with_clock("this evening at 7")
    ('friday 18:00', 'today 19:00')
    """
    words = re.sub(rf"\bthis (?={_PART})", "today ", _PAST_OR_TO.sub(_as_digits, words))
    if not (match := _PART_OF_DAY.search(words)):
        return words
    clock, hours = PARTS_OF_DAY[match[4]]
    hour, minute, half = match.group(1, 2, 3) if match[1] else match.group(5, 6, 7)
    before, after = words[: match.start()], words[match.end() :]
    if hour:
        meant = [each for each in hours if int(hour) in (each, each - 12)]
        if not meant or (half and (half == "pm") != (meant[0] >= 12)):
            return words
        clock = f"{meant[0]:02}:{minute or '00'}"
    elif (stated := take_clock(before + after)[0]) is not None:
        return f"{before}{after}".strip() if stated.seconds // 3600 in hours else words
    return f"{before}{clock}{after}"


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
    wrong_half = match["half"] and (match["half"] == "p") != (hour >= 12)
    clock = timedelta(hours=hour, minutes=minute, seconds=second)
    if wrong_half or minute > 59 or second > 59 or clock > timedelta(hours=24):
        raise Refusal(
            "{typed} is not a time of day. Write it like 17:00 or 5pm.", typed=quoted(match[0])
        )
    return clock, rest


def halves(clock: timedelta, words: str, *, either: bool = False) -> list[timedelta]:
    """The times of day that the clock reading in the words may mean.

    Few mean dawn by "5:30". With `either`, "11:30" has two readings too. "05:30" is always dawn.
    """
    if "tonight" in words and clock < timedelta(hours=13) and "pm" not in words:
        small_hours = clock < timedelta(hours=5) or ("am" in words and clock < _HALF_DAY)
        return [clock + _HALF_DAY * (2 if small_hours else 1)]
    # Dates with a year come from files, which keep 24 hours.
    unsaid = _HALF_UNSAID.search(words) and not re.search(r"\d{4}|/\d+/", words)
    if unsaid and clock < timedelta(hours=13 if either else 9):
        return [clock, clock + _HALF_DAY]
    return [clock]


def moments_at(day: date, clock: timedelta, zone: tzinfo) -> list[datetime]:
    """When the zone's clocks show this time: two moments if they repeat or skip it."""
    local = datetime(day.year, day.month, day.day, tzinfo=zone) + clock
    return list(dict.fromkeys(local.replace(fold=fold).astimezone(UTC) for fold in (0, 1)))
