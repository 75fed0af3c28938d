"""The grammar of one typed number: digits and marks, a multiplier such as "k", and a unit."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from questions.keywords import Topic, false_friends, in_english, languages, patterns_for
from questions.notation import CURRENCY_SIGNS, SWAP_MARKS
from questions.parsing import english
from questions.parsing.english import MULTIPLIERS, SCALE_WORDS, SHORT_FOR
from questions.question import MAX_MAGNITUDE

MAX_LENGTH = 200
# On a range that ends below this, "m" is not taken for a million without a second thought.
_NEAR_MILLIONS = 100_000
_POWERS = MULTIPLIERS | {"t": 12}

_LOOKALIKES: dict[int, int | str | None] = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},  # full-width forms
    **dict.fromkeys(map(ord, "−‐‑‒–—―﹣"), "-"),
    **dict.fromkeys(map(ord, "\u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000"), " "),
    **dict.fromkeys(map(ord, "’‘ʼ´٬"), "'"),
    **dict.fromkeys(map(ord, "\u200b\u200c\u200d\u200e\u200f\u061c\u2060\ufeff\ufe0f\u20e3")),
    **dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)]),  # writing direction
    **str.maketrans({"٫": ".", "。": ".", "،": ", ", "、": ", ", "؛": ";", "٪": "%", "…": "..."}),
}

_CURRENCY = rf"(?:(?:us|[acr])?\$|[{CURRENCY_SIGNS}]|usd|eur|gbp)"
_UNIT_SCALE = re.compile(
    rf"\b({'|'.join(SCALE_WORDS)}|bn|mn)s?\b|^{_CURRENCY} ?(k|m|b|t|bn|mn|tn)\b|^(k)$"
)
_GROUPED = re.compile(
    r"(?:\d*|[1-9]\d{0,2}([, '_])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?"
)


class ParsedNumber(NamedTuple):
    """A value, and the decimal mark that gives it."""

    value: float
    decimal: str


def plain_characters(text: str) -> str:
    """Turn other scripts' digits and look-alike signs into ASCII. Unlike NFKC, 10² is not 102."""
    if text.isascii():
        return text
    text = text.translate(_LOOKALIKES)
    return re.sub(r"(?![0-9])\d", lambda digit: str(int(digit[0])), text)


@dataclass(frozen=True)
class Grammar:
    """Numbers as they are typed for one unit."""

    unit: str
    unit_power: int
    m_in_unit: Fraction | None
    """How many metres or minutes make one of the unit, if it is a length or a time."""
    whole: re.Pattern[str]
    piece: re.Pattern[str]
    """A number with no comma or space in its digits, as those may also separate two numbers."""
    false_friends: dict[str, tuple[int, ...]]

    def readings(self, text: str, size: float | None = None) -> list[ParsedNumber]:
        """Each way to read the text, the decimal point before the decimal comma.

        `size` is how far from zero the question's range reaches, if it has one yet.
        """
        match = self.whole.fullmatch(text) if len(text) <= MAX_LENGTH else None
        if not match or (match["sign"] and match["late_sign"]):
            return []
        sign = match["sign"] or match["late_sign"] or ""
        exponent = int(match["exponent"] or match["power"] or 0)
        found = []
        for shift, divisor in self._scales(match["multiplier"], text, size):
            for mark in ".,":
                digits = match["digits"] if mark == "." else match["digits"].translate(SWAP_MARKS)
                if _GROUPED.fullmatch(digits):
                    bare = re.sub("[, '_]", "", digits)
                    value = float(f"{sign}{bare}e{exponent + shift}") or 0.0
                    if divisor != 1 and abs(value) <= MAX_MAGNITUDE:
                        value = float(Fraction(repr(value)) / divisor)
                    found.append(ParsedNumber(value, mark))
        return [reading for reading in found if abs(reading.value) <= MAX_MAGNITUDE]

    def is_disputed(self, text: str) -> bool:
        """Whether its multiplier differs between the sender's language and the group's."""
        match = self.whole.fullmatch(text) if self.false_friends else None
        return bool(match and self.false_friends.get((match["multiplier"] or "").lower(), ())[1:])

    def sharing_multiplier(self, cells: Sequence[str]) -> list[str]:
        """If only the last of the numbers has a multiplier, the same row with it on each."""
        *others, last = [m["multiplier"] if m else None for m in map(self.whole.fullmatch, cells)]
        return [*(c + last for c in cells[:-1]), cells[-1]] if last and not any(others) else []

    def _scales(
        self, multiplier: str | None, text: str, size: float | None
    ) -> list[tuple[int, Fraction | int]]:
        """Powers of ten and divisors, the likelier first. A small "m" may be metres or minutes."""
        usual: list[tuple[int, Fraction | int]] = [(each, 1) for each in self._shifts(multiplier)]
        if multiplier != "m" or self.unit_power or re.search(_CURRENCY, text + self.unit, re.I):
            return usual
        is_small = size is not None and size < _NEAR_MILLIONS
        if self.m_in_unit is None:
            return [(6, 1), (0, 1)] if is_small else usual
        if self.m_in_unit != 1 and not re.search(r"\d ?m$", text):
            return usual  # As in "150m km".
        is_plain = is_small or (size is None and self.m_in_unit == 1)
        return [(0, self.m_in_unit)] if is_plain else [(0, self.m_in_unit), (6, 1)]

    def _shifts(self, multiplier: str | None) -> tuple[int, ...]:
        """The powers of ten that it may stand for, in a unit that may have a scale of its own."""
        if not multiplier:
            return (0,)
        name = multiplier.lower()
        shift = _POWERS.get(name, 0) - self.unit_power
        if multiplier == self.unit:
            return (0,)
        if name in self.false_friends:
            return tuple(power - self.unit_power for power in self.false_friends[name])
        if shift and self.unit.lower() in (name, *SHORT_FOR.get(name, ())):
            return (shift, 0)
        return (shift,)


def grammar(unit: str) -> Grammar:
    """It reads a text whose scale words are already in English, as they may be in the unit too."""
    return _grammar(unit, languages())


@lru_cache(maxsize=256)
def _grammar(unit: str, _cached_for: frozenset[str]) -> Grammar:
    unit = in_english(" ".join(plain_characters(unit).split()), Topic.SCALES)
    meaning, friends = in_english(unit, Topic.UNITS), false_friends()
    scale = _UNIT_SCALE.search(re.split(r"\bper\b|/", meaning.lower())[0]) if unit != "K" else None
    power = _POWERS[scale[scale.lastindex or 0]] if scale else 0
    # Punctuation is trimmed from the end of a message, so "sq. mi." may arrive as "sq. mi".
    trimmed = unit.rstrip(".!)] ")
    names = _any_of(_unit_names(unit) | _unit_names(trimmed) | _unit_names(meaning))
    if money := "|".join(patterns_for(Topic.UNITS, *set(meaning) & set(CURRENCY_SIGNS))):
        # In a unit of thousands, a bare «рублей» may be meant literally.
        names += f"|(?(multiplier)(?:{money})|(?!))" if power else f"|{money}"
    multipliers = _any_of(MULTIPLIERS | friends)
    # A small "t" is a tonne, except after money.
    if not re.match(english.TONNES, unit, re.I):
        multipliers += "|t" if re.search(_CURRENCY, unit, re.I) else "|(?-i:T)"
    ends = r"(?![^\W\d])"
    # A unit that only starts like a multiplier, as "m/s" does, is tried first.
    units = [u for u in (unit, trimmed) if u.lower() not in MULTIPLIERS and _has_words(u)]
    before = rf"(?P<sign>[-+])?(?:{_CURRENCY} ?(?P<late_sign>[-+])?)?"
    after = (
        r"(?:e(?P<exponent>[-+]?\d{1,3})| ?[x×*] ?10\^(?P<power>[-+]?\d{1,3}))?"
        rf"(?: ?(?:{_any_of(units)}){ends}|(?: ?(?P<multiplier>{multipliers}){ends})?"
        rf"(?: ?(?:{names}|{_CURRENCY}(?![\d.]*\d)){ends})?)"
    )
    whole = rf"{before}(?P<digits>[.,]?\d+(?:[., '_]\d+)*?){after}"
    piece = rf"{before}(?P<digits>(?:(?<!\.)\.)?\d+(?:[.'_]\d+)*){after}"
    patterns = re.compile(whole, re.I), re.compile(piece, re.I)
    return Grammar(trimmed, power, _m_in_unit(trimmed), *patterns, friends)


def _m_in_unit(unit: str) -> Fraction | None:
    if unit != "M" and re.match(english.METRES_OR_MINUTES, unit, re.I):
        return Fraction(1)
    sizes = (n for names, n in english.M_IN_UNIT.items() if re.match(rf"(?i)({names})( |$)", unit))
    return next(map(Fraction, sizes), None)


def _any_of(words: Iterable[str]) -> str:
    """A pattern that tries the longest word first, and matches nothing if there are none."""
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"


def _has_words(name: str) -> bool:
    return bool(re.search(r"[^\d\s.,;+-]", name))


def _unit_names(unit: str) -> set[str]:
    """The unit and the ways people shorten it."""
    unit = unit.lower()
    core = _UNIT_SCALE.sub("", unit).lstrip(CURRENCY_SIGNS).strip().removeprefix("of ")
    names = {unit, unit.lstrip(CURRENCY_SIGNS).strip(), core, core.partition(" ")[0]}
    names |= {name.removesuffix("s") for name in names} | {f"{name}s" for name in names if name}
    if "°" in unit or "degree" in unit:
        names |= {"°", "deg", "degrees"}
        for letter, word in (("c", "celsius"), ("f", "fahrenheit")):
            if word in unit or unit.endswith(f"°{letter}"):
                names |= {letter, f"°{letter}", f"° {letter}", f"º{letter}"}
    for sign, code, word in (("$", "usd", "dollar"), ("€", "eur", "euro"), ("£", "gbp", "pound")):
        if sign in unit or code in unit:
            names |= {word, f"{word}s"}
    return {name for name in names if _has_words(name)} | {"%", "percent", "per cent"}
