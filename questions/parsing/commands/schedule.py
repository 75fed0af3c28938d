"""Reading a schedule as an organiser types it."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from questions.formatting import quoted
from questions.i18n import Text, _
from questions.parsing.commands.drop_source import parse_source
from questions.parsing.commands.schedule_hours import CLOSING, names_zone, read_hours, split_hours
from questions.parsing.commands.schedule_shorthand import schedule_in_english, written_out
from questions.parsing.english import WEEKDAY
from questions.parsing.spelling import respelt
from questions.parsing.times.dates import MONTH, counted_day
from questions.parsing.times.durations import counts_as_digits, plain_words
from questions.parsing.times.moments import parse_time
from questions.parsing.times.time_of_day import weekday_number
from questions.refusal import Ambiguous, Refusal
from questions.schedule import EVERY_DAY, HOW, LAST, WEEKDAYS, WEEKENDS, Schedule, Source

MAX_LENGTH = 500

_DATE = (
    rf"(?:(?:\d\d?(?:st|nd|rd|th)? (?:of )?(?:{MONTH})|(?:{MONTH}) \d\d?(?:st|nd|rd|th)?(?![:\d]))"
    r"(?: \d{4})?|\d{4}-\d\d-\d\d)"
)
_START = re.compile(
    rf"\b(?:(?:start(?:s|ing)?|begin(?:s|ning)?)(?: on| from)?|from|as of) (?:the )?"
    rf"((?:{WEEKDAY} )?{_DATE}|\d\d?/\d\d?(?:/\d+)?|today|tomorrow|next (?:week|month)"
    rf"|in \d+ (?:day|week)s?|(?:this |next )?{WEEKDAY}"
    rf"(?! ?(?:[-–]|to|through|thru|\.\.) ?{WEEKDAY}\b))\b",
    re.I,
)
_FIRST_DAY = re.compile(r"(?i)\b(?:from|starting) [a-z]+")
_END = re.compile(
    rf"\b(?:end(?:s|ing)?(?: on)?|(?<!open )(?:until|till?|through)) (?:the )?"
    rf"({_DATE}|end of (?:the )?(?:{MONTH}|month|quarter|year))\b",
    re.I,
)
_RUNS_FOR = re.compile(r"(?i)(?<!open )\bfor (?:the next )?(\w+ (?:day|week|month)s?)\b")
_READY_MADE = re.compile(r"(?i)\b(?:random|trivia) (?=questions?\b)")
_COUNT = re.compile(r"(?<![\w:.-])(\d+) ?(?:questions?|qs?)\b")
_SOURCE = re.compile(
    rf"\bfrom (?!{WEEKDAY}\b|\d|noon)(.+?)"
    rf"(?:[,;|\n ]+(?=(?:and )?{CLOSING}\b|\w+ questions?\b|every\b"
    rf"|(?:on )?(?:weekdays|weekends|{WEEKDAY}\b ?(?:\d|at\b|and\b|[,-]))|at \d|\d\d?:\d\d)"
    r"|[,;|\n] ?(?=daily|monthly)|$)",
    re.I | re.S,
)
_DAYS = re.compile(
    rf"\b(?:(?P<first>{WEEKDAY})(?: ?(?:-|to|through|thru|\.\.) ?(?P<last>{WEEKDAY}))?"
    r"|(?P<weekdays>(?:week|work|working|business) ?days?)|(?P<weekends>weekends?)"
    r"|daily|everyday|day)\b"
)
_FREQUENCY = re.compile(
    r"\b(once|twice|thrice|(\d{1,3}) ?(?:times|x)) (?:1|per) (day|week|month)\b"
)
_FORTNIGHTLY = re.compile(
    rf"\b(?:(?:every (?:other|second|2nd)|alternate) (?:weeks?\b|(?={WEEKDAY}\b))"
    r"|every (?:2 weeks|fortnight)\b|fortnightly|bi-?weekly)"
)
_WEEKS = {
    **{word: n for n, word in enumerate(("first", "second", "third", "fourth"), 1)},
    **{"1st": 1, "2nd": 2, "3rd": 3, "4th": 4, "last": LAST},
}
_WEEK_OF_MONTH = re.compile(rf"\b({'|'.join(_WEEKS)}) (?={WEEKDAY}\b)")
_MONTHLY = re.compile(r"\b(?:1 |once 1 )?month(?:ly)?\b")
_FILLER = re.compile(r"[,;|&/+.]|\b(?:every|each|on|at|and|the|of|from|weekly|week|with)\b")

_CLOCK = r"(?:at )?(?:\d\d?:\d\d|\d\d?(?::\d\d)? ?[ap]m|noon|midnight)"
_DOCUMENTED = re.compile(
    rf"(?:daily|every day|(?:every )?week(?:day|end)s?|every other {WEEKDAY}"
    rf"|(?:every |weekly )?{WEEKDAY}(?:(?:, | and |-){WEEKDAY})*"
    r"|monthly(?: on the (?:\d\d?(?:st|nd|rd|th)|last day))?"
    rf"|(?:{'|'.join(_WEEKS)}) {WEEKDAY} of the month)"
    rf"(?:,? {_CLOCK}(?:-{_CLOCK})?)?"
    r"(?:,? (?:\d+ questions?|close after(?: \d+ ?[a-z]+)+"
    rf"|close (?:(?:next )?{WEEKDAY} |next day |\d+ days later )?{_CLOCK}))*"
)


def is_documented(text: str) -> bool:
    """Whether the schedule has the form that the manual gives, and so needs no confirming."""
    text = schedule_in_english(text)
    if _FIRST_DAY.sub(_respelt_start, text) != text:
        return False
    words, _source, _start = _split(re.sub(rf"(?i)ending {_DATE}", "", text))
    return bool(_DOCUMENTED.fullmatch(re.sub(r" ?,[ ,]*", ", ", words).strip(", ")))


def read_schedules(text: str, now: datetime, zone: ZoneInfo) -> list[Schedule]:
    """Each schedule that the text may mean. It may name `zone`, the group's, but no other.

    Unless the text says otherwise, one question drops at 09:00 and stays open for a day.
    """
    if len(text) > MAX_LENGTH:
        raise Refusal("A schedule has at most {limit} characters. {how}", limit=MAX_LENGTH, how=HOW)
    try:
        return _read_with_end(schedule_in_english(text), now, zone)
    except Refusal as refusal:
        refusal.reason = _quoting_as_typed(refusal.reason, text)
        raise


def _quoting_as_typed(reason: Text, typed: str) -> Text:
    """A refusal quotes the English that was read. This puts the typed clause in its place."""
    quote = re.search("“(.+?)…?”", str(reason))
    if not quote or schedule_in_english(typed) == typed or quote[1].lower() in typed.lower():
        return reason
    clauses = (each.strip() for each in typed.split(","))
    clause = next((c for c in clauses if quote[1] in schedule_in_english(c).lower()), typed)
    read, shown = quoted(quote[0][1:-1]), quoted(clause)
    return Text(
        lambda language: reason.render(language).replace(
            read.render(language), shown.render(language)
        )
    )


def _read_with_end(text: str, now: datetime, zone: ZoneInfo) -> list[Schedule]:
    if end := _END.search(text):
        last = _start_days(end[1].lower(), now, zone)[0]
        readings = [replace(each, ends=last) for each in _read(_END.sub(",", text), now, zone)]
    elif length := _RUNS_FOR.search(text):
        endless = _read(_RUNS_FOR.sub(",", text), now, zone)
        readings = [_lasting(each, length[1], now, zone) for each in endless]
        # Or each question stays open for that long.
        with suppress(Refusal):
            readings += _read(_RUNS_FOR.sub(r", open for \1,", text), now, zone)
    else:
        readings = _read(text, now, zone)
    if all(each.has_ended(now, zone) for each in readings):
        raise Refusal("That schedule would end before its first drop.")
    return readings


def _respelt_start(words: re.Match[str]) -> str:
    mended = respelt(words[0])
    return mended if _START.fullmatch(mended) else words[0]


def _lasting(schedule: Schedule, length: str, now: datetime, zone: ZoneInfo) -> Schedule:
    first = schedule.day_of(schedule.next_after(now, zone), zone)
    if not (after := counted_day(length.lower(), first)):
        raise Refusal("I can't tell how long {typed} is. {how}", typed=quoted(length), how=HOW)
    return replace(schedule, ends=after - timedelta(days=1))


def _read(text: str, now: datetime, zone: ZoneInfo) -> list[Schedule]:
    text, ready_made = _READY_MADE.subn("", text)
    words, source, start = _split(_FIRST_DAY.sub(_respelt_start, text))
    words = written_out(words)
    count = _COUNT.search(words)
    words = _COUNT.sub(",", words, count=1)
    words, fortnightly = (words, 0) if _MONTHLY.search(words) else _FORTNIGHTLY.subn(" ", words)
    _check_interval(words)
    hours, words = split_hours(words)
    week, month_day, words = _take_month_day(_without_frequency(words))
    days, words = _take_days(words)
    if (left := _FILLER.sub(" ", words).split()) and not names_zone(words, zone):
        # "a" and "two" have become digits, which the writer would not recognise.
        own = [word for word in left if re.search(rf"(?i)(?<!\d){re.escape(word)}(?!\d)", text)]
        typed = " ".join(own or left)
        raise Refusal(
            "I don't understand {typed} in that schedule. {how}", typed=quoted(typed), how=HOW
        )
    untimed = Schedule(
        days,
        month_day,
        count=int(count[1]) if count else 1,
        source=parse_source(source) if source else Source(bank=bool(ready_made)),
        fortnightly=bool(fortnightly),
        week_of_month=week,
    )
    readings = (
        _starting(schedule, day, now, zone)
        for schedule in read_hours(hours, untimed, zone)
        for day in (_start_days(start, now, zone) if start else [None])
    )
    return list(dict.fromkeys(readings))


def _split(text: str) -> tuple[str, str, str]:
    """The schedule's other words, its source as typed, and the day that it starts."""
    start = _START.search(text)
    text = _START.sub(",", text, count=1)
    source = _SOURCE.search(text)
    named = " ".join(source[1].split()).strip(",;|. ") if source else ""
    words = counts_as_digits(plain_words(_SOURCE.sub(", ", text, count=1).replace("\n", ", ")))
    return words, named, start[1].lower() if start else ""


def _start_days(words: str, now: datetime, zone: ZoneInfo) -> list[date]:
    try:
        moments = [parse_time(words, now, zone, allow_past=bool(re.search(r"\d{4}", words)))]
    except Ambiguous as ambiguous:
        moments = ambiguous.readings
    days = [moment.astimezone(zone).date() for moment in moments]
    # On a Monday, "from monday" may be today or in a week.
    if re.fullmatch(WEEKDAY, words) and days == [now.astimezone(zone).date()]:
        return [*days, days[0] + timedelta(weeks=1)]
    return days


def _starting(schedule: Schedule, day: date | None, now: datetime, zone: ZoneInfo) -> Schedule:
    """`starts` is the day of the first drop, and is kept only where it makes a difference."""
    anytime = replace(schedule, fortnightly=False)
    since = now
    if day:
        since = anytime.time_on(day, zone) - timedelta(seconds=1)
    first = anytime.next_after(since, zone)
    if schedule.fortnightly or first > anytime.next_after(now, zone):
        return replace(schedule, starts=anytime.day_of(first, zone))
    return schedule


def _check_interval(words: str) -> None:
    if every := re.search(
        r"\bevery (?:\d+ ?[a-z]+(?<!st|nd|rd|th)\b|other \w+|hour)|hourly", words
    ):
        raise Refusal(
            "Drops repeat by weekday, every other week or by month, not {typed}. {how}",
            typed=quoted(every[0]),
            how=HOW,
        )


def _without_frequency(words: str) -> str:
    """Words such as "twice a week" do not say when, but may stand beside the days that do."""
    often = _FREQUENCY.search(words)
    if not often:
        return words
    times = {"once": 1, "twice": 2, "thrice": 3}.get(often[1]) or int(often[2])
    period, rest = often[3], words.replace(often[0], ",", 1)
    if period == "week":
        if len(_take_days(rest)[0]) != times:
            example = {1: _("mondays"), 2: _("mon and thu")}.get(times, _("mon, wed and fri"))
            raise Refusal("On which days? Name each one, as in: {example} 09:00.", example=example)
        return rest
    if times != 1 and period == "day":
        raise Refusal("A schedule drops at most once a day. Add one for each time.")
    if times != 1:
        raise Refusal("A schedule drops at most once a month. Add one for each time.")
    return f"{rest} {'daily' if period == 'day' else 'monthly'}"


def _take_month_day(words: str) -> tuple[int, int, str]:
    """The week of the month, or the day of the month, and the other words."""
    words, monthly = _MONTHLY.subn(" ", words)
    if week := _WEEK_OF_MONTH.search(words):
        return _WEEKS[week[1]], 0, words.replace(week[0], " ", 1)
    day = re.search(r"\b(?:(?:day )?([1-9]\d?)(?:st|nd|rd|th)?|(first)|last)(?: day)?\b", words)
    if not monthly:
        return 0, 0, words
    if not day:
        return 0, 1, words
    return 0, int(day[1] or (1 if day[2] else 31)), words[: day.start()] + words[day.end() :]


def _take_days(words: str) -> tuple[tuple[int, ...], str]:
    wanted, _except, unwanted = words.partition(" except ")
    return tuple(_days_in(wanted) - _days_in(unwanted)), _DAYS.sub(" ", f"{wanted} {unwanted}")


def _days_in(words: str) -> set[int]:
    days: set[int] = set()
    for match in _DAYS.finditer(words):
        if match["first"]:
            first, last = map(weekday_number, (match["first"], match["last"] or match["first"]))
            days |= {(first + n) % 7 for n in range((last - first) % 7 + 1)}
        else:
            days |= set(
                WEEKDAYS if match["weekdays"] else WEEKENDS if match["weekends"] else EVERY_DAY
            )
    return days
