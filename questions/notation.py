"""How a question's values are written for people. Whatever is printed reads back the same."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from questions.i18n import Text, _, join_text, localised
from questions.question import ScoringSpec

CURRENCY_SIGNS = "$€£¥₹₽₩₺₴₪₿฿₫₦₱"
SWAP_MARKS = str.maketrans(",.", ".,")


@dataclass(frozen=True)
class Notation:
    """A question's unit, and the decimal mark of its group or file: ".", "," or "" if not set."""

    unit: str = ""
    decimal: str = ""

    @property
    def is_percent(self) -> bool:
        return self.unit.strip().lower().startswith(("%", "percent", "per cent"))

    @property
    def limits(self) -> tuple[float, ...]:
        """The natural limits, at which the filled-in parts of a short forecast stop."""
        return (-100, 0, 100) if self.is_percent else (0,)

    def number(self, x: float) -> Text:
        """One of the question's values, without its unit."""
        return self.digits(x)

    def digits(self, x: float) -> Text:
        """Any number in full. Thousands are grouped from 10,000 up, so that years have no mark.

        >>> [Notation().digits(x) for x in (2027, 130000, 0.1 + 0.2, 49.9999999, 1e21)]
        ['2027', '130,000', '0.3', '49.9999999', '1e21']
        """
        return localised(_in_full(x), self.decimal)

    def rounded(self, x: float) -> Text:
        """A derived value, to three figures, or four from 100 up and where it begins with 1.

        >>> [Notation().rounded(x) for x in (43.217, 1.08549, 1987.4, 1234567)]
        ['43.2', '1.085', '1987', '1,235,000']
        """
        figures = 4 if abs(x) >= 100 or f"{abs(x):e}".startswith("1") else 3
        return self.digits(float(f"{x:.{figures}g}"))

    def quantity(self, x: float) -> Text:
        """The value with its unit. A calendar year needs none.

        >>> [Notation(unit).quantity(-4) for unit in ("tickets", "%", "$", "$ million")]
        ['-4 tickets', '-4%', '-$4', '-$4 million']
        >>> Notation("year").quantity(1974)
        '1974'
        """
        unit = "" if self.unit == "year" else self.unit.strip()
        if unit and unit[0] in CURRENCY_SIGNS and not unit[1:2].isdigit():
            return join_text("", ["-" * bool(x < 0), unit[0], self.digits(abs(x)), unit[1:]])
        gap = "" if not unit or unit[0] in "%‰°" else " "
        return join_text("", [self.digits(x), gap, unit])

    def span(self, low: float, high: float) -> Text:
        """
        >>> Notation("m").span(0, 9), Notation("$").span(1, 9)
        ('0 to 9 m', '$1 to $9')
        """
        sign = self.unit.strip()[:1]
        start = replace(self, unit=sign if sign in CURRENCY_SIGNS else "").quantity(low)
        return _("{low} to {high}", low=start, high=self.quantity(high))

    def rounded_breaks(self, breaks: Sequence[float]) -> Text:
        """Derived breaks, to four figures or as many more as show the gaps between them.

        >>> Notation().rounded_breaks([1.23456, 25, 1000001.04, 1000009.5])
        '1.235 · 25 · 1,000,001 · 1,000,009.5'
        """

        def short(x: float) -> float:
            gap = min((abs(x - other) for other in breaks if other != x), default=0)
            tries = (float(f"{x:.{figures}g}") for figures in range(4, 18))
            return next(each for each in tries if abs(each - x) <= gap / 50)

        return self.breaks(map(short, breaks))

    def breaks(self, breaks: Iterable[float]) -> Text:
        return join_text(" · ", map(self.digits, breaks))

    def unmistakable(self, x: float) -> Text:
        """The value, written so that it has one reading in any notation."""
        text = _in_full(x).replace(",", "")
        could_be_thousands = re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text)
        return localised(text + "0" if could_be_thousands else text, self.decimal)

    def distance(self, x: float) -> Text:
        """How far apart two values are."""
        return self.quantity(x)

    def miss(self, guess: float, answer: float) -> Text | None:
        """How the answer differs from a guess, where that is hard to see from the two."""
        return None

    def margin(self, x: float) -> Text:
        """A distance that is short enough for one of four buttons in a row."""
        return self.distance(x) if len(self.unit) <= 2 else self.digits(x)

    def around(self, spec: ScoringSpec, asked: date | None, today: date | None) -> "Notation":
        """For a notation that leaves out what a question's range and the calendar imply."""
        return self


class YesNoNotation(Notation):
    """An answer is yes or no, and a forecast is the chance of yes."""

    def quantity(self, x: float) -> Text:
        return _("Yes") if x else _("No")

    def chance(self, chance: float) -> Text:
        """
        >>> YesNoNotation().chance(0.7), YesNoNotation(decimal=",").chance(0.995)
        ('70%', '99,5%')
        """
        return join_text("", [self.digits(100 * chance), "%"])

    def breaks(self, breaks: Iterable[float]) -> Text:
        return self.chance(next(iter(breaks)))

    def rounded_breaks(self, breaks: Sequence[float]) -> Text:
        """To a whole percent, unless that would make it certain."""
        rounded = round(breaks[0], 2)
        return self.chance(rounded if 0 < rounded < 1 else round(breaks[0], 4))


def _in_full(x: float) -> str:
    x = float(x) or 0.0
    value = Decimal(repr(x)).normalize()
    # Arithmetic leaves a long run of 0s or 9s and then noise, which no typed number has.
    tidy = Decimal(f"{x:.15g}").normalize()
    if len(tidy.as_tuple().digits) <= 12 and abs(x) < 1e12:
        value = tidy
    if x and not 1e-9 <= abs(x) < 1e18:
        return f"{value:e}".replace("e+", "e")
    return f"{value:,f}" if abs(x) >= 10_000 else f"{value:f}"
