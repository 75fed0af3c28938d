"""A place's highest temperature on a day, from Open-Meteo's archive."""

import csv
import re
import unicodedata
from collections.abc import Sequence
from datetime import date, timedelta
from difflib import get_close_matches
from functools import cache
from importlib import resources
from typing import Annotated, Literal, NamedTuple
from urllib.parse import urlencode

from pydantic import BaseModel, Field

from questions.feeds.feed import Feed, Reply, TryLater, round_outwards
from questions.formatting import city_name, format_day
from questions.i18n import TRANSLATED, Text, _, load_language, pgettext
from questions.keywords.places import place_in_english
from questions.question import ScoringSpec
from questions.reasons import Why
from questions.refusal import Refusal

DEGREES = r"([-+]?\d{1,3}(?:\.\d+)?)°?"
COORDINATES = re.compile(rf"{DEGREES}(?: ?[,;] ?| ){DEGREES}")
MARGIN = 2

OTHER_NAMES = {"newyork": "newyorkcity", "nyc": "newyorkcity", "kiev": "kyiv", "newdelhi": "delhi"}
# The other cities give their names to their zones, which Babel translates.
_NAMES = {
    "Beijing": _("Beijing"),
    "Cape Town": _("Cape Town"),
    "Delhi": _("Delhi"),
    "Miami": _("Miami"),
    "Mumbai": _("Mumbai"),
    "Rio de Janeiro": _("Rio de Janeiro"),
    "San Francisco": _("San Francisco"),
}


class Days(BaseModel):
    time: list[date]
    temperature_2m_max: list[Annotated[float, Field(gt=-100, lt=70)] | None]


class Units(BaseModel):
    temperature_2m_max: Literal["°C"]


class Archive(BaseModel):
    daily: Days
    daily_units: Units


class Weather(Feed):
    name = "weather"
    word = pgettext("a feed, as the keyword table has it", "weather")
    title = _("A city's high temperature")
    example = "weather Berlin"
    conditions = _(
        "Open-Meteo's free service is for non-commercial use only. Its data is CC BY 4.0."
    )
    service = "Open-Meteo"
    credit = _("Weather data by Open-Meteo.com (CC BY 4.0)")
    host = "archive-api.open-meteo.com"
    unit = "°C"
    subjects = (
        *("London", "New York City", "Tokyo", "Berlin", "Sydney", "Cape Town", "Chicago"),
        *("Buenos Aires", "Delhi", "Madrid", "Toronto", "Istanbul", "Beijing", "Reykjavík"),
    )
    # A full week after the close in every zone, by when published forecasts are weak.
    lead_time = timedelta(days=9)
    # Two days after the day has ended in every zone.
    wait = timedelta(days=2, hours=12)

    def parse_subject(self, text: str) -> str:
        if match := COORDINATES.fullmatch(text.replace("−", "-")):
            latitude, longitude = (round(float(part), 2) + 0.0 for part in match.groups())
            if abs(latitude) > 90 or abs(longitude) > 180:
                raise Refusal("Latitude comes first and is within ±90; longitude is within ±180.")
            return f"{latitude:.2f},{longitude:.2f}"
        if city := find_city(text):
            return city.name
        near = get_close_matches(text.title(), [city.name for city in cities().values()], 1, 0.75)
        hint = _("Did you mean {city}?", city=near[0]) if near else None
        how = _("Any place works by its latitude and longitude, as in: weather 52.52,13.41")
        raise Refusal("I don't know that city.", hint, how)

    def label(self, subject: str) -> Text | str:
        return _named(city) if (city := find_city(subject)) else subject

    def question(self, subject: str, day: date) -> Text:
        if find_city(subject):
            return _(
                # Translators: the city is in the nominative.
                "What will the highest temperature be in {city} on {day}, local time, "
                "according to Open-Meteo's weather model?",
                city=self.label(subject),
                day=format_day(day),
            )
        latitude, longitude = subject.split(",")
        return _(
            "What will the highest temperature be at latitude {latitude}, longitude {longitude} "
            "on {day}, local time, according to Open-Meteo's weather model?",
            latitude=latitude,
            longitude=longitude,
            day=format_day(day),
        )

    def value(self, subject: str, day: date, reply: Reply) -> float:
        high = self._highs(reply).get(day)
        if high is None:
            raise TryLater(Why.NO_TEMPERATURE_YET, day)
        return high

    def history_urls(self, subject: str, day: date, today: date) -> list[str]:
        """The last two weeks, and the same season a year earlier."""
        latest = today - timedelta(days=2)
        season_end = min(day - timedelta(days=358), latest)
        return [self.url(subject, end - timedelta(days=14), end) for end in (latest, season_end)]

    def range(self, subject: str, day: date, replies: Sequence[Reply]) -> ScoringSpec:
        highs = [high for reply in replies for high in self._highs(reply).values()]
        self.require_history(highs)
        return ScoringSpec(*round_outwards(min(highs) - MARGIN, max(highs) + MARGIN))

    def url(self, subject: str, first: date, last: date) -> str:
        latitude, _comma, longitude = subject.partition(",")
        place = find_city(subject) or Place(subject, latitude, longitude, "auto")
        query = {
            "latitude": place.latitude,
            "longitude": place.longitude,
            "start_date": first,
            "end_date": last,
            "daily": "temperature_2m_max",
            "timezone": place.zone,
        }
        return f"https://{self.host}/v1/archive?{urlencode(query)}"

    def _highs(self, reply: Reply) -> dict[date, float]:
        daily = self.parse(reply, Archive).daily
        if len(daily.time) != len(daily.temperature_2m_max):
            raise TryLater(Why.MISMATCHED_DAYS)
        pairs = zip(daily.time, daily.temperature_2m_max, strict=True)
        return {day: high for day, high in pairs if high is not None}


class Place(NamedTuple):
    name: str
    latitude: str
    longitude: str
    zone: str


def find_city(name: str) -> Place | None:
    letters = _letters(place_in_english(name))
    return cities().get(OTHER_NAMES.get(letters, letters)) or _translated_cities().get(letters)


def _named(city: Place) -> Text:
    return _NAMES.get(city.name) or city_name(city.zone, english=city.name)


@cache
def _translated_cities() -> dict[str, Place]:
    languages = map(load_language, TRANSLATED)
    return {_letters(_named(c).render(each)): c for each in languages for c in cities().values()}


@cache
def cities() -> dict[str, Place]:
    """Places and zones are from GeoNames (CC BY 4.0)."""
    table = resources.files("questions.feeds").joinpath("cities.csv").read_text(encoding="utf-8")
    return {_letters(row["name"]): Place(**row) for row in csv.DictReader(table.splitlines())}


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))
