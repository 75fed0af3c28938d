"""Time zones as people name them: by city, country, IANA name or offset."""

import difflib
import re
import unicodedata
from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from babel import Locale
from babel.core import get_global

from questions.formatting import city_name, one_of, quoted, zone_city
from questions.i18n import _, join_text
from questions.keywords.places import place_in_english
from questions.parsing.numbers.grammar import plain_characters
from questions.parsing.times.zone_aliases import CITIES, HALF_HOUR_ZONES, MAIN_ZONES, NICKNAMES
from questions.refusal import Refusal

_HOW = _("Name a big city near you, a zone such as Europe/Berlin, or an offset such as UTC+2.")
_OFFSET = re.compile(r"(?:utc|gmt)? ?([-+]) ?(\d\d?)(?:[:.]?(\d\d)|[.,](5))?")
_UP_TO_CLOCK = r"(.*?(?::\d\d|\d ?[ap]m|noon|midnight)(?:\.\d+)?) ?"
_NAMED_AFTER_CLOCK = re.compile(
    _UP_TO_CLOCK
    + r"(z|[-+]\d\d(?::?\d\d)?|(?:utc|gmt)(?: ?[-+][\d:]+)?|(?<= )[^\W\d_](?:[^\W\d]|[/ .'-])+?)"
    r"(?: time)?(?: \(([^()]+)\))?"
)


def parse_zone(text: str) -> ZoneInfo:
    """
    >>> [parse_zone(name).key for name in ("san francisco", "Japan", "UTC+2")]
    ['America/Los_Angeles', 'Asia/Tokyo', 'Etc/GMT-2']
    """
    words = " ".join(plain_characters(text[:100]).lower().split())
    if offset := _OFFSET.fullmatch(words):
        return _fixed(offset)
    name = _known_name(words.removesuffix(" time"))
    keys = _zones().get(name) or _countries().get(name) or _city_in_country(words)
    if len(keys) == 1:
        return ZoneInfo(keys[0])
    if keys:
        cities = join_text(", ", map(city_name, keys[:6]))
        raise Refusal(
            "{typed} has several time zones. Name a city, such as {cities}.",
            typed=quoted(text),
            cities=cities,
        )
    close = difflib.get_close_matches(name, [*_zones(), *_countries()], n=3, cutoff=0.75)
    names = [match.title() for match in close]
    hint = _("Did you mean {names}?", names=one_of(names)) if names else None
    raise Refusal("I don't know the time zone {typed}.", hint, _HOW, typed=quoted(text))


def _known_name(typed: str) -> str:
    name = _folded(typed)
    return name if name in _zones() else _folded(place_in_english(typed))


def take_zone(words: str, home: ZoneInfo) -> tuple[str, ZoneInfo, str]:
    """Split "17:00 berlin time (cet)" into the time, its zone and any abbreviation.

    The day may stand on either side of the zone, as in "5pm pst friday" or "5pm friday pst".
    """
    if found := _zone_at_end(words, home):
        return found
    if match := re.fullmatch(_UP_TO_CLOCK + r"(?![ap]\.?m\b)\b(?<= )(.+)", words):
        tail = match[2].replace(",", " ").split()
        for cut in range(1, len(tail)):
            for name, day in ((tail[:-cut], tail[-cut:]), (tail[cut:], tail[:cut])):
                if found := _zone_at_end(" ".join([match[1], *name]), home):
                    return " ".join([found[0], *day]), found[1], found[2]
    return words, home, ""


def _zone_at_end(words: str, home: ZoneInfo) -> tuple[str, ZoneInfo, str] | None:
    match = _NAMED_AFTER_CLOCK.fullmatch(words)
    if not match or re.match(r"[ap]\.?m\b", match[2]):
        return None
    before, name, abbreviation = match[1], match[2], match[3] or ""
    seasons = {datetime(2025, month, 1, tzinfo=home).tzname() for month in (1, 7)}
    if name not in ("utc", "gmt") and name.upper() in seasons:
        return before, home, name
    if name == zone_city(home.key).lower():
        return before, home, abbreviation
    # Without an ISO date before it, "9:00-11:00" is a stretch of time.
    if (offset := _OFFSET.fullmatch(name)) and (name[0] != "-" or re.match(r"\d{4}-", before)):
        return before, _fixed(offset), ""
    keys = ["UTC"] if name in ("z", "utc", "gmt") else _zones().get(_known_name(name), [])
    return (before, ZoneInfo(keys[0]), abbreviation) if len(keys) == 1 else None


def _fixed(offset: re.Match[str]) -> ZoneInfo:
    sign, hours, minutes = offset[1], int(offset[2]), 30 if offset[4] else int(offset[3] or 0)
    if not minutes and hours <= (14 if sign == "+" else 12):
        # The database counts these the other way round.
        return ZoneInfo(f"Etc/GMT{'-' if sign == '+' else '+'}{hours}" if hours else "UTC")
    name = f"{sign}{hours}:{minutes:02}"
    if name not in HALF_HOUR_ZONES:
        raise Refusal("No place keeps UTC{offset} all year.", _HOW, offset=name)
    return ZoneInfo(HALF_HOUR_ZONES[name])


def _folded(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold().replace("&", "and"))
    bare = "".join(c for c in letters if not unicodedata.combining(c) and c not in ".,'’")
    return " ".join(re.sub(r"(?<!gmt)-|_", " ", bare).split()).removeprefix("the ")


def _city_in_country(words: str) -> list[str]:
    """The zone of a city in its country, as in "Munich, Germany" but not "Paris, Texas"."""
    city, region = map(_folded, words.partition(",")[::2])
    there = _countries().get(region, []) + _zones().get(region, [])
    return [key for key in _zones().get(city, []) if key in there]


@cache
def _zones() -> dict[str, list[str]]:
    keys = sorted(available_timezones() - {"localtime", "Factory"}, key=len, reverse=True)
    # Country names and bare abbreviations among the keys are relics; "EST" has no summer time.
    places = [key for key in keys if "/" in key]
    names = {_folded(key): [key] for key in places}
    for key in places:
        if not key.startswith(("Etc/", "US/", "Canada/", "Brazil/", "Mexico/", "Chile/")):
            names[_folded(zone_city(key))] = [key]
    for table in (CITIES, NICKNAMES):
        names |= {_folded(name): [key] for key, row in table.items() for name in row.split(", ")}
    for key in keys:
        if "/" not in key and not key.istitle():
            names.setdefault(_folded(key), [key])
    return names


@cache
def _countries() -> dict[str, list[str]]:
    known = {keys[0] for keys in _zones().values()}
    english = Locale("en").territories
    countries = {}
    for code, zones in get_global("territory_zones").items():
        main = MAIN_ZONES.get(code, "").split() or [key for key in zones if key in known]
        # Babel keeps old spellings, such as Calcutta, which the city table brings up to date.
        keys = [_zones().get(_folded(zone_city(key)), [key])[0] for key in main]
        if code in english and code.isalpha() and keys:
            countries[_folded(english[code])] = list(dict.fromkeys(keys))
    return countries | dict.fromkeys(("us", "usa", "america"), countries["united states"])
