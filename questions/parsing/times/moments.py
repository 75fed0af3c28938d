"""Moments as people type them, read in the group's time zone."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from questions.formatting import (
    could_mean,
    format_date,
    format_short_zone,
    format_time,
    one_of,
    quoted,
)
from questions.i18n import Text, _, sentences
from questions.parsing.english import DAYS_AHEAD, WEEKDAY
from questions.parsing.times.dates import calendar_dates, counted_day, period_days
from questions.parsing.times.durations import (
    MAX_SPAN,
    TOO_FAR,
    find_duration,
    find_months,
    plain_words,
)
from questions.parsing.times.rewording import guesses
from questions.parsing.times.time_of_day import (
    END_OF_DAY,
    halves,
    moments_at,
    take_clock,
    weekday_number,
    with_clock,
)
from questions.parsing.times.zones import take_zone
from questions.refusal import Ambiguous, Refusal

MAX_LENGTH = 100
# A date with no year that passed this recently, and this year, is a mistake, not a date next year.
_JUST_MISSED = timedelta(days=31)
_END_OF_DAY = re.compile(r"\b(?:(?:the )?end of(?: (?:the )?day)?|eod)\b(?! after)")
_BARE_HOUR = re.compile(r"(?:(.+) )?(\d\d?)(?:\.([0-5]\d))?( o'?clock)?")
_EARLIER = re.compile(r"^- ?| (?:earlier|early|sooner|less)$|^(?:earlier|sooner) by ")
_LATER = re.compile(r"^\+ ?|^another |^later by | (?:later|more|longer)\b")


class UnclearTime(Ambiguous[datetime]):
    """Words with several readings, or with only guessed ones. The sender is to choose."""

    def __init__(self, reason: Text, typed: str, readings: list[datetime]) -> None:
        super().__init__(reason, readings)
        self.typed = typed
        # The field that held the words, if one did.
        self.field: str | None = None
        # Of the readings that are lengths of time.
        self.lengths: dict[datetime, timedelta] = {}
        # Whether such a length is to be added to an end, as in "a couple of days later".
        self.is_later = bool(_LATER.search(plain_words(typed)))


def written_exactly(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def is_time(text: str, now: datetime, zone: ZoneInfo) -> bool:
    """Whether the words can be read with no guess, in one way or several."""
    try:
        parse_time(text, now, zone, allow_past=True, guess=False)
    except Refusal as refusal:
        return isinstance(refusal, Ambiguous)
    return True


def readings_of(text: str, now: datetime, zone: ZoneInfo, *, past: bool = False) -> list[datetime]:
    """Every moment that the words may mean, guesses included, in order."""
    try:
        return [parse_time(text, now, zone, past=past)]
    except Refusal as refusal:
        return refusal.readings if isinstance(refusal, UnclearTime) else []


def check_to_come(at: datetime, now: datetime, zone: ZoneInfo) -> None:
    if at <= now:
        raise Refusal("{time} has passed. Give a later time.", time=format_time(at, zone))


def shifted(text: str, end: datetime, zone: ZoneInfo, *, adds: bool = False) -> datetime | None:
    """`end`, moved by "2 days later" or "an hour earlier", or with `adds` by a plain "2h"."""
    words = re.sub(r"\banother (?=[a-z]+$)", "another 1 ", plain_words(text))
    rest, is_earlier = _EARLIER.subn("", words.removeprefix("by "))
    rest, is_later = _LATER.subn("", rest)
    if not (adds or is_earlier or is_later) or rest.endswith(" from now"):
        return None
    if length := find_duration(rest):
        return end - length if is_earlier else end + length
    months = None if is_earlier else find_months(rest, zone)
    return end + months if months else None


def parse_time(
    text: str,
    now: datetime,
    zone: ZoneInfo,
    *,
    past: bool = False,
    allow_past: bool = False,
    start_of_day: bool = False,
    guess: bool = True,
) -> datetime:
    """The moment meant, in UTC: a future one, a past one with `past`, either with `allow_past`.

    A date with no hour means 23:59, or 09:00 with `start_of_day`.
    """
    default = timedelta(hours=9) if start_of_day else END_OF_DAY
    reader = _Reader(now.astimezone(UTC), now.astimezone(zone).date(), zone, past, default)
    words = plain_words(text)
    if re.fullmatch(r"(?:right )?now(?:,? please|,? pls)?", words) and (
        past or allow_past or start_of_day
    ):
        return reader.now
    try:
        readings = sorted(set(reader.moments(words))) if len(words) <= MAX_LENGTH else []
    except OverflowError:
        raise Refusal(TOO_FAR) from None
    if not readings and guess and len(words) <= MAX_LENGTH:
        reader.offer_guesses(text, words)
    if not readings:
        earlier = _("Write it like 14:00, 2h ago or yesterday 14:00.")
        how = earlier if past else _("Write it like 25m, fri 17:00 or 31 March 9am.")
        raise Refusal("I can't read {typed} as a time.", how, typed=quoted(text))
    if all(abs(moment - now) > MAX_SPAN for moment in readings):
        raise Refusal(TOO_FAR)
    possible = [moment for moment in readings if allow_past or reader.on_right_side(moment)]
    if not possible:
        if not past:
            check_to_come(readings[-1], now, zone)
        nearest = format_time(readings[0], zone)
        raise Refusal("{time} is in the future. Give an earlier time.", time=nearest)
    if len(possible) > 1:
        shown = [format_time(at, zone) for at in possible]
        raise UnclearTime(could_mean(text, shown), text, possible)
    return possible[0]


@dataclass(frozen=True)
class _Reader:
    now: datetime
    # On the group's calendar, even when the words name another zone.
    today: date
    zone: ZoneInfo
    past: bool
    default_clock: timedelta

    def on_right_side(self, moment: datetime) -> bool:
        return moment <= self.now if self.past else moment > self.now

    def offer_guesses(self, typed: str, words: str) -> None:
        if words.isdecimal() and words != typed.strip():
            words += "th"  # «12-го» and «el 12» have lost their endings in translation.
        for wordings in guesses(words, self.today, past=self.past):
            found: dict[datetime, str] = {}
            for each in wordings:
                with suppress(Refusal, OverflowError):
                    found |= dict.fromkeys(self.moments(each), each)
            near = (at for at in found if abs(at - self.now) <= MAX_SPAN)
            if readings := sorted(filter(self.on_right_side, near)):
                unread = _("I can't read {typed} as a time.", typed=quoted(typed))
                shown = one_of([format_time(at, self.zone) for at in readings])
                hint = _("If you mean {time}, write that.", time=shown)
                unclear = UnclearTime(sentences(unread, hint), typed, readings)
                lengths = ((at, find_duration(found[at])) for at in readings if "now" not in words)
                unclear.lengths = {at: length for at, length in lengths if length}
                raise unclear

    def moments(self, words: str) -> list[datetime]:
        if words == "now":
            return [self.now]
        if (duration := find_duration(words.removesuffix(" ago"))) is not None:
            back = words.endswith(" ago") or (self.past and not words.startswith(("in ", "+")))
            return [self.now - duration if back else self.now + duration]
        if months := find_months(words.removesuffix(" from now"), self.zone):
            return [self.now.replace(microsecond=0) + months]
        words = re.sub(r"(?<=\d-\d\d)t(?=\d)", " ", words)
        words, zone, abbreviation = take_zone(with_clock(words), self.zone)
        moments = replace(self, zone=zone)._on_the_calendar(words)
        # "02:30 CEST" picks one of a repeated hour.
        named = [m for m in moments if format_short_zone(zone, m).lower() == abbreviation]
        return named or moments

    def _on_the_calendar(self, words: str) -> list[datetime]:
        clock, rest = take_clock(words)
        if days := period_days(rest, self.today):
            clocks = [self.default_clock] if clock is None else halves(clock, words)
            return [m for day in days for each in clocks for m in moments_at(day, each, self.zone)]
        rest, ends_day = _END_OF_DAY.subn(" ", rest)
        rest = " ".join(re.sub(r",|\b(?:on|at|by|until)\b", " ", rest).split())
        if clock is not None:
            return self._in_either_half(rest, clock, words)
        if ends_day and (rest or not words.endswith(" of")):
            return self._at(rest, END_OF_DAY)
        bare = _BARE_HOUR.fullmatch(rest)
        try:
            moments = self._at(rest, None) if rest else []
        except Refusal as wrong_day:
            if not (bare and bare[3] and int(bare[2]) < 24):
                raise
            # "sat 12.30" is a time, but "sat 15.01" may be a date with the wrong weekday.
            if int(bare[3]) not in range(15, 60, 5):
                hint = _("For a time of day, write {time}.", time=f"{bare[2]}:{bare[3]}")
                raise Refusal(wrong_day.reason, hint) from None
            moments = []
        if bare:
            day, hour, minute = bare[1] or "", int(bare[2]), int(bare[3] or 0)
            clock = timedelta(hours=hour, minutes=minute)
            if hour < 24 and (day or bare[3] or bare[4] or words.startswith("at ")):
                if day != "tonight" and 1 <= hour <= 11 and not bare[2].startswith("0"):
                    moments += self._at(day, clock) + self._at(day, clock + timedelta(hours=12))
                else:
                    moments += self._in_either_half(day, clock, f"{day} {bare[2]}:{minute:02}")
        return moments

    def _in_either_half(self, day: str, clock: timedelta, words: str) -> list[datetime]:
        def wait(clock: timedelta) -> timedelta:
            return abs(self._at("", clock)[0] - self.now)

        # At 20:00, "11:30" may well be tonight.
        pm_is_nearer = not day and wait(clock + timedelta(hours=12)) < wait(clock)
        clocks = halves(clock, words, either=pm_is_nearer)
        return [moment for each in clocks for moment in self._at(day, each)]

    def _at(self, day: str, clock: timedelta | None) -> list[datetime]:
        """For each reading of the day, its nearest occurrence."""
        if clock is None:
            counted = re.search(r"\b(months?|mo|years?|y)\b|\d(mo|y)\b", day)
            local = self.now.astimezone(self.zone)
            time_now = timedelta(hours=local.hour, minutes=local.minute, seconds=local.second)
            clock = time_now if counted else self.default_clock
        moments = []
        for days in self._days(day):
            options = [moments_at(each, clock, self.zone) for each in days]
            if self.past:
                options.reverse()
            fitting = (o for o in options if any(self._fits(moment, day) for moment in o))
            moments += next(fitting, options[-1])
        return moments

    def _fits(self, moment: datetime, day: str) -> bool:
        dated = re.search(r"\d", day) and moment.astimezone(self.zone).year == self.today.year
        return self.on_right_side(moment) or bool(dated and abs(moment - self.now) < _JUST_MISSED)

    def _days(self, words: str) -> list[list[date]]:
        """Each reading of the words, as the days that it may name, in order."""
        today = self.today
        around = [today + timedelta(days=n) for n in range(-7, 8)]
        if not words:
            return [[today + timedelta(days=n) for n in range(-2, 3)]]
        if words in DAYS_AHEAD:
            return [[today + timedelta(days=DAYS_AHEAD[words])]]
        if counted := counted_day(words, today):
            return [[counted]]
        named = re.fullmatch(rf"(?:(this|next|last) )?({WEEKDAY})\b\.? ?(.*)", words)
        if not named:
            return calendar_dates(words, today.year, day_first=None)
        which, weekday, rest = named[1], weekday_number(named[2]), named[3]
        days = [day for day in around if day.weekday() == weekday]
        if rest:
            return self._dates_on(days[0], rest)
        if which == "next":
            # To some, "next Friday" is the coming one; to others, the one in next week.
            return [[days[-1]], [today + timedelta(days=7 - today.weekday() + weekday)]]
        return [days[:1] if which == "last" else days]

    def _dates_on(self, like: date, words: str) -> list[list[date]]:
        """The readings of the date in "fri 8 Jan" that fall on the same weekday as `like`."""
        readings = [
            [d for d in days if d.weekday() == like.weekday() and (len(days) == 1 or self._near(d))]
            for days in self._days(words)
        ]
        if readings and not any(readings):
            name = format_date(datetime.combine(like, time()), "EEE")
            raise Refusal("{typed} is not a {day}. Check the date.", typed=quoted(words), day=name)
        return [days for days in readings if days]

    def _near(self, day: date) -> bool:
        """Whether a date with no year could mean this day."""
        ahead = (day - self.now.date()) * (-1 if self.past else 1)
        return -_JUST_MISSED <= ahead <= timedelta(days=366)
