"""Noticing that a sum is typed in another currency than its question's."""

import re

from questions.i18n import Text, _
from questions.keywords import Topic, in_english
from questions.parsing.english import MULTIPLIERS

# By ISO code. A sign or word that several share, such as "$", conflicts with none of them.
_NAMES = {
    "usd": r"us\$|(?<![a-z])\$|dollars?",
    "aud": r"a\$|(?<![a-z])\$|dollars?",
    "cad": r"c\$|(?<![a-z])\$|dollars?",
    **dict.fromkeys(("nzd", "sgd", "hkd"), r"(?<![a-z])\$|dollars?"),
    "mxn": r"(?<![a-z])\$|pesos?",
    "php": "₱|pesos?",
    "brl": r"r\$|reais",
    "eur": "€|euros?",
    "gbp": "£|pounds?",
    "jpy": "¥|yen",
    "cny": "¥|yuan",
    "inr": "₹|rupees?",
    "rub": "₽|ro?ubles?",
    **{"krw": "₩", "uah": "₴", "ils": "₪", "btc": "₿", "thb": "฿", "vnd": "₫", "ngn": "₦"},
    **{"chf": "francs?", "pln": "zł|zloty", "zar": "rand", "(?-i:TRY)": "₺|lira"},
    **dict.fromkeys(("sek", "nok", "dkk"), "kr|kron[aeo]r?"),
}
_PATTERNS = [
    re.compile(rf"(?<![^\W\d])(?:{code}|{names})(?:(?<=\W)|(?![^\W\d]))", re.I)
    for code, names in _NAMES.items()
]
_ANY = re.compile("|".join(each.pattern for each in _PATTERNS), re.I)
_PRICE = re.compile(r"[$€£¥₽₹]|USD|EUR|GBP|^(?:per |/)")


def stray_currency(text: str, unit: str) -> Text | None:
    """What is odd, if the text names a currency and the unit is something else.

    >>> stray_currency("$80", "tickets"), stray_currency("$80", "million")
    ('That is in $, but the question is in tickets.', None)
    """
    typed = _ANY.search(in_english(text, Topic.UNITS)) if unit else None
    if not typed or is_money(unit) or in_english(unit, Topic.SCALES).lower() in MULTIPLIERS:
        return None
    return _("That is in {typed}, but the question is in {own}.", typed=typed[0], own=unit)


def is_money(unit: str) -> bool:
    """A currency may be joined to other letters, as in M€, or left out, as in "per barrel"."""
    words = in_english(unit, Topic.UNITS)
    return bool(_ANY.search(words) or _PRICE.search(words))


def other_currency(text: str, unit: str) -> Text | None:
    """What is wrong, if the unit names a currency and the text another. It quotes no number.

    >>> other_currency("$110", "€ million"), other_currency("110 USD", "$")
    ('That is in $, but the question is in €.', None)
    """
    if not (own := _ANY.search(unit := in_english(unit, Topic.UNITS))):
        return None
    wanted = [each for each in _PATTERNS if each.search(unit)]
    for typed in dict.fromkeys(_ANY.findall(in_english(text, Topic.UNITS))):
        if not any(each.fullmatch(typed) for each in wanted):
            return _("That is in {typed}, but the question is in {own}.", typed=typed, own=own[0])
    return None
