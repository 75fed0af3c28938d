"""Times, durations and quoted input, as people read them."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from questions.i18n import DEFAULT_LANGUAGE, Language, Text, _, join_text, ngettext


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


def quoted(text: str) -> Text:
    """What someone typed, cut short for a refusal."""
    text = " ".join(text.split())
    return _("“{text}”", text=text if len(text) <= 40 else text[:39] + "…")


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
    """In the moment's own zone. Other languages arrange the fields of the English CLDR pattern.

    >>> from questions.i18n import load_language
    >>> day = datetime(2027, 3, 5)
    >>> [format_date(day, "d MMMM y").render(load_language(code)) for code in ("ru", "es")]
    ['5 марта 2027', '5 de marzo de 2027']
    """

    def in_language(language: Language) -> str:
        # Imported late, because loading Babel would slow the start of `sixbreak score`.
        from babel.dates import format_datetime

        naive, code = moment.replace(tzinfo=None), language.code
        if code == DEFAULT_LANGUAGE:
            return format_datetime(naive, pattern, locale=code)
        # An abbreviation's point would double a sentence's, and take room in a date entity.
        return re.sub(
            r"(?<=\D)\.", "", format_datetime(naive, _arranged(pattern, code), locale=code)
        )

    return Text(in_language)


@cache
def _arranged(pattern: str, code: str) -> str:
    """The language's own pattern for the day, less any word for "year", and then the time."""
    from babel import Locale
    from babel.dates import match_skeleton

    day, clock = re.split(r"(?=,? HH|$)", pattern, maxsplit=1)
    known = Locale.parse(code).datetime_skeletons
    own = known[match_skeleton(day.replace("L", "M"), known) or "yMMMd"].pattern
    return re.sub(r"\s'[^']*'\.?$", "", own) + clock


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


def format_near_time(moment: datetime, zone: ZoneInfo) -> Text:
    """A time within days of now, which needs no date: "Fri 17:00 CET"."""
    local = format_date(moment.astimezone(zone), "EEE HH:mm")
    return join_text(" ", [local, format_short_zone(zone, moment)])


def format_zone(zone: ZoneInfo, moment: datetime) -> Text | str:
    """The zone's name at that moment: "UTC", "UTC+2" or "Berlin time (CET)"."""
    short = format_short_zone(zone, moment)
    if _is_offset(zone):
        return short
    return _("{city} time ({abbreviation})", city=city_name(zone.key), abbreviation=short)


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


def city_name(key: str, english: str = "") -> Text:
    """The city that a zone is named after. In English, `english` stands for it if given."""

    def in_language(language: Language) -> str:
        from babel import Locale
        from babel.core import get_global

        if language.code == DEFAULT_LANGUAGE:
            return english or zone_city(key)
        zones = Locale.parse(language.code).time_zones
        # CLDR keeps a zone's first name, such as Asia/Calcutta.
        former = (old for old, new in get_global("zone_aliases").items() if new == key)
        named = (zones.get(each, {}).get("city") for each in (key, *former))
        return next(filter(None, named), zone_city(key))

    return Text(in_language)


def zone_name(key: str) -> Text | str:
    """The name of a group's zone: "Europe/Berlin" in English, and otherwise its city."""
    return key if _is_offset(ZoneInfo(key)) else city_name(key, english=key)


def _is_offset(zone: ZoneInfo) -> bool:
    return zone.key.startswith("Etc/") or zone.key in ("UTC", "GMT")
