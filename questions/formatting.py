"""Times, durations and quoted input, as people read them."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from questions.i18n import Language, Text, _, join_text, ngettext


def format_duration(duration: timedelta) -> Text:
    """
    >>> format_duration(timedelta(hours=25, minutes=30))
    '1 day 1 hour 30 minutes'
    """
    minutes, seconds = divmod(round(abs(duration.total_seconds())), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    parts = [
        # Translators: durations follow “in” and “for”, so abbreviate them if case would matter.
        ngettext("{days} day", "{days} days", days, days=days) if days else None,
        ngettext("{n} hour", "{n} hours", hours) if hours else None,
        ngettext("{n} minute", "{n} minutes", minutes) if minutes else None,
    ]
    if seconds or not any(parts):
        parts.append(ngettext("{n} second", "{n} seconds", seconds))
    return join_text(" ", parts)


def quoted(text: str) -> str:
    """What someone typed, cut short for a refusal."""
    text = " ".join(text.split())
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"


def not_a_number(typed: str) -> Text:
    return _("I can't read {typed} as a number.", typed=quoted(typed))


def one_of(choices: Sequence[object]) -> Text:
    """
    >>> one_of([1, 2, 3])
    '1 or 2 or 3'
    """
    *others, last = choices
    if not others:
        return join_text("", [last])
    return _("{first} or {second}", first=one_of(others), second=last)


def could_mean(typed: str, choices: Sequence[object]) -> Text:
    return _(
        "{typed} could mean {choices}. Write the one you mean.",
        typed=quoted(typed),
        choices=one_of(choices),
    )


def format_date(moment: datetime, pattern: str) -> Text:
    """By a CLDR pattern, in the moment's own zone."""

    def in_language(language: Language) -> str:
        # Imported late, because loading Babel would slow the start of `sixbreak score`.
        from babel.dates import format_datetime

        return format_datetime(moment.replace(tzinfo=None), pattern, locale=language.code)

    return Text(in_language)


def format_day(day: date) -> Text:
    """
    >>> format_day(date(2027, 3, 5))
    'Friday 5 March 2027'
    """
    return format_date(datetime.combine(day, time()), "EEEE d MMMM y")


def format_time(
    moment: datetime, zone: ZoneInfo, *, short_zone: bool = False, weekday: bool = True
) -> Text:
    """
    >>> format_time(datetime.fromisoformat("2027-01-08T16:00Z"), ZoneInfo("Europe/Berlin"))
    'Fri 8 Jan 2027, 17:00 Berlin time (CET)'
    """
    local = moment.astimezone(zone)
    pattern = "EEE " * weekday + "d MMM y, HH:mm" + ":ss" * bool(local.second)
    where = (format_short_zone if short_zone else format_zone)(zone, moment)
    return join_text(" ", [format_date(local, pattern), where])


def format_zone(zone: ZoneInfo, moment: datetime) -> Text | str:
    """The zone's name at that moment: "UTC", "UTC+2" or "Berlin time (CET)"."""
    short = format_short_zone(zone, moment)
    if _is_offset(zone):
        return short
    return _("{city} time ({abbreviation})", city=zone_city(zone.key), abbreviation=short)


def format_short_zone(zone: ZoneInfo, moment: datetime) -> str:
    """The zone's abbreviation at that moment, or else its offset: "CET" or "UTC+5:45"."""
    local = moment.astimezone(zone)
    minutes = round((local.utcoffset() or timedelta(0)).total_seconds() / 60)
    hours, rest = divmod(abs(minutes), 60)
    offset = f"UTC{'-' if minutes < 0 else '+'}{hours}{f':{rest:02}' if rest else ''}"
    if _is_offset(zone):
        return offset if minutes else "UTC"
    abbreviation = local.tzname() or ""
    return abbreviation if abbreviation.isalpha() else offset


def zone_city(key: str) -> str:
    return key.rpartition("/")[2].replace("_", " ")


def _is_offset(zone: ZoneInfo) -> bool:
    return zone.key.startswith("Etc/") or zone.key in ("UTC", "GMT")
