"""Cities that the weather feed knows by name. Places and zones are from GeoNames (CC BY 4.0)."""

import csv
import unicodedata
from dataclasses import dataclass
from functools import cache
from importlib import resources

OTHER_NAMES = {"newyork": "newyorkcity", "nyc": "newyorkcity", "kiev": "kyiv", "newdelhi": "delhi"}


@dataclass(frozen=True)
class Place:
    name: str
    latitude: str
    longitude: str
    zone: str


def find_city(name: str) -> Place | None:
    letters = _letters(name)
    return cities().get(OTHER_NAMES.get(letters, letters))


@cache
def cities() -> dict[str, Place]:
    table = resources.files("questions.feeds").joinpath("cities.csv").read_text(encoding="utf-8")
    return {_letters(row["name"]): Place(**row) for row in csv.DictReader(table.splitlines())}


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))
