"""A schedule put into words."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

from babel.dates import get_day_names

from bot.telegram.calls import clip
from bot.text.phrases import BRIEF
from questions.bank import topic_name
from questions.formatting import format_date, format_duration
from questions.i18n import Language, Text, _, join_text, ngettext
from questions.schedule import EVERY_DAY, LAST, WEEKDAYS, WEEKENDS, Schedule, Source

# In Spanish «mar» is also March. Russian full names would have to be declined.
_WEEKDAYS_IN_FULL = ("es",)
_DAY_SETS = {EVERY_DAY: _("every day"), WEEKDAYS: _("weekdays"), WEEKENDS: _("weekends")}


def weekday(day: int) -> Text:
    def name(language: Language) -> str:
        in_full = language.code in _WEEKDAYS_IN_FULL
        return str(get_day_names("wide" if in_full else "abbreviated", locale=language.code)[day])

    return Text(name)


def short_weekday(day: int) -> Text:
    return Text(lambda language: get_day_names("abbreviated", locale=language.code)[day])


def question_count(count: int) -> Text:
    return ngettext("{n} question", "{n} questions", count)


def describe(schedule: Schedule) -> Text:
    """In words that `read_schedules` reads back, but for a repeating question's text."""
    repeat = schedule.source.question
    clauses = [
        _("{days} at {time}", days=_days(schedule), time=_clock(schedule.clock)),
        None if repeat else question_count(schedule.count),
        _close(schedule),
        schedule.starts and _("starting {day}", day=_date(schedule.starts)),
        schedule.ends and _("ending {day}", day=_date(schedule.ends)),
        # A schedule that is yet to be added may have no source.
        schedule.source != Source()
        and not repeat
        and _("from {source}", source=describe_source(schedule.source)),
        repeat and _("“{text}”", text=clip(repeat.draft.text, BRIEF)),
    ]
    return join_text(", ", [clause for clause in clauses if clause])


def _date(day: date) -> Text:
    return format_date(datetime.combine(day, time()), "d MMM y")


def _clock(since_midnight: timedelta) -> str:
    return "{:02}:{:02}".format(*divmod(since_midnight // timedelta(minutes=1), 60))


def _close(schedule: Schedule) -> Text:
    if not schedule.closes_by_clock:
        return _("close after {duration}", duration=format_duration(schedule.open_for))
    later, clock = divmod(schedule.clock + schedule.open_for, timedelta(days=1))
    at = _clock(clock)
    if later == 0:
        return _("close at {time}", time=at)
    if len(schedule.days) == 1 and later <= 7:
        day = weekday((schedule.days[0] + later) % 7)
        if later == 7:
            return _("close next {weekday} at {time}", weekday=day, time=at)
        return _("close {weekday} at {time}", weekday=day, time=at)
    if later == 1:
        return _("close next day at {time}", time=at)
    return ngettext(
        "close {n} day later at {time}", "close {n} days later at {time}", later, time=at
    )


def _days(schedule: Schedule) -> Text:
    if schedule.month_day == 31:
        return _("monthly on the last day")
    if day := schedule.month_day:
        by_ending = {
            1: _("monthly on the {day}st", day=day),
            2: _("monthly on the {day}nd", day=day),
            3: _("monthly on the {day}rd", day=day),
        }
        return by_ending.get(day % 20, _("monthly on the {day}th", day=day))
    *others, last = map(weekday, schedule.days)
    listed = (
        _("{weekdays} and {last}", weekdays=join_text(", ", others), last=last) if others else last
    )
    if schedule.fortnightly:
        return _("every other {weekday}", weekday=listed)
    if schedule.week_of_month:
        return {
            1: _("first {weekday} of the month", weekday=listed),
            2: _("second {weekday} of the month", weekday=listed),
            3: _("third {weekday} of the month", weekday=listed),
            4: _("fourth {weekday} of the month", weekday=listed),
            LAST: _("last {weekday} of the month", weekday=listed),
        }[schedule.week_of_month]
    return _DAY_SETS.get(schedule.days, listed) if others else _("every {weekday}", weekday=last)


def describe_source(source: Source) -> Text | str:
    if source.feed:
        return source.feed.words
    bank = _("the bank: {topic}", topic=topic_name(source.topic)) if source.topic else _("the bank")
    if source.queue:
        return _("the queue then {bank}", bank=bank) if source.bank else _("the queue")
    return bank


def reading_label(number: int, readings: Sequence[Schedule]) -> Text:
    """It names the first day too if the readings differ in that."""
    schedule = readings[number - 1]
    opens, closes = _clock(schedule.clock), _close(schedule)
    due = schedule.source.question and schedule.source.question.due_after
    if isinstance(due, timedelta) and len({each.source for each in readings}) > 1:
        return _("{n}. Answer due after {duration}", n=number, duration=format_duration(due))
    if len({each.starts for each in readings}) > 1:
        day = _date(schedule.starts) if schedule.starts else _("now")
        return _("{n}. From {day}, at {time}, {close}", n=number, day=day, time=opens, close=closes)
    return _("{number}. At {time}, {close}", number=number, time=opens, close=closes)
