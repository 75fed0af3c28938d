"""Cities and countries by their names in other languages, which come from Babel."""

import re
from functools import cache

from babel import Locale

from questions.formatting import zone_city
from questions.i18n import DEFAULT_LANGUAGE
from questions.keywords import Topic, in_english, tables, unaccented


def place_in_english(typed: str) -> str:
    """
    >>> [place_in_english(name) for name in ("нью йорк", "Япония", "Питер", "Oslo")]
    ['New York', 'Japan', 'Saint Petersburg', 'Oslo']
    """
    known = (_places(table.language).get(_plain(typed)) for table in tables())
    return next(filter(None, known), in_english(typed, Topic.PLACES))


@cache
def _places(language: str) -> dict[str, str]:
    own, english = Locale(language), Locale(DEFAULT_LANGUAGE).territories
    zones = own.time_zones.items()
    cities = {names["city"]: zone_city(key) for key, names in zones if "city" in names}
    countries = {name: english[code] for code, name in own.territories.items() if code in english}
    return {_plain(name): place for name, place in (countries | cities).items()}


def _plain(name: str) -> str:
    return re.sub(r"\W", "", unaccented(name.casefold()))
