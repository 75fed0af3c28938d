"""Calendar dates in typed text. The date library loads on first use."""

import re
from datetime import date
from functools import cache
from typing import Any

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MONTH = rf"(?:{'|'.join(MONTHS).lower()})[a-z]{{0,6}}"

# The library guesses at stray numbers and skips some words, so it sees only these shapes.
_YEAR_FIRST = re.compile(rf"\d{{4}}([-/. ])(?:\d\d?|{_MONTH})\1\d\d?")
_NAMED = re.compile(
    rf"(?:\d\d?[-/ ]?{_MONTH}|{_MONTH}[-/ ]?\d\d?)(?P<year> \d{{4}}|[-/]\d\d(\d\d)?)?"
)
_NUMERIC = re.compile(r"(\d\d?)([-/.])(\d\d?)(?P<year>\2\d\d(?:\d\d)?)?")


def calendar_dates(words: str, this_year: int, day_first: bool | None) -> list[list[date]]:
    """Each reading of a date, as the days that it may name: several if it gives no year."""
    words = re.sub(
        r"(?<=\d)(?:st|nd|rd|th)\b|\b(?:the|of)\b|(?<=[a-z])\.|\.(?= ?[a-z]|$)", " ", words
    )
    words = " ".join(words.replace(". ", ".").split())
    if iso := re.fullmatch(r"(\d{4})-(\d\d?)-(\d\d?)", words):
        return _real(*map(int, iso.groups()))
    if _YEAR_FIRST.fullmatch(words):
        return _parsed([words], "YMD")
    if match := _NAMED.fullmatch(words):
        orders, gap = ["DMY" if words[0].isdigit() else "MDY"], " "
    elif match := _NUMERIC.fullmatch(words):
        gap = match[2]
        # Dates with dots put the day first wherever they are the custom.
        day_first = True if gap == "." and day_first is None else day_first
        if max(int(match[1]), int(match[3])) > 12:
            day_first = int(match[1]) > 12
        orders = ["DMY", "MDY"] if day_first is None else ["DMY" if day_first else "MDY"]
    else:
        return []
    years = range(this_year - 1, this_year + 2)
    texts = [words] if match["year"] else [f"{words}{gap}{year}" for year in years]
    return [days for order in orders for days in _parsed(texts, order)]


def warm_up() -> None:
    """Load the date library now, so that the first date someone types does not wait for it."""
    for order in ("DMY", "MDY", "YMD"):
        _parsed(["31 March 2027", "31 Smarch 2027"], order)


def _real(year: int, month: int, day: int) -> list[list[date]]:
    try:
        return [[date(year, month, day)]]
    except ValueError:
        return []


def _parsed(texts: list[str], order: str) -> list[list[date]]:
    moments = [_parser(order).get_date_data(text).date_obj for text in texts]
    days = [moment.date() for moment in moments if moment]
    return [days] if days else []


@cache
def _parser(order: str) -> Any:
    from dateparser.date import DateDataParser  # type: ignore[import-untyped,unused-ignore]

    settings = {"DATE_ORDER": order, "STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    return DateDataParser(languages=["en"], settings=settings)
