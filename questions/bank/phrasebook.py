"""The bank's words in other languages: a column for each in locales/bank.csv."""

import csv
from functools import cache
from importlib import resources

from questions.i18n import DEFAULT_LANGUAGE


class Untranslated(LookupError):
    pass


class Phrasebook:
    """A language that has no column gets the whole bank, in English."""

    def __init__(self, code: str) -> None:
        self._phrases = _columns().get(code) if code != DEFAULT_LANGUAGE else None

    def __call__(self, english: str) -> str:
        if self._phrases is None or not english or english.isdigit():
            return english
        if not (translation := self._phrases.get(english)):
            raise Untranslated(english)
        return translation

    def optional(self, english: str) -> str:
        """For a word that can be left blank, as a unit is if no one form suits every number."""
        return english if self._phrases is None else self._phrases.get(english, "")


@cache
def _columns() -> dict[str, dict[str, str]]:
    table = resources.files("questions.locales").joinpath("bank.csv").read_text("utf-8")
    rows = list(csv.DictReader(table.splitlines()))
    return {code: {row[DEFAULT_LANGUAGE]: row[code] for row in rows} for code in rows[0]}
