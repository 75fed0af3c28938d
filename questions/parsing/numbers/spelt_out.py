"""Numbers in words."""

import re
from decimal import Decimal

from questions.keywords import Topic, in_english
from questions.parsing.english import MULTIPLIERS, NUMBER_WORDS, SCALE_WORDS, SLANG_SCALES

_POWERS = {"hundred": 2, **SCALE_WORDS}
_SCALE = "|".join([*_POWERS, "dozen"])
_WORD = "|".join([*NUMBER_WORDS, _SCALE])
_SLANG = re.compile(rf"(?<=[\w ])(?<![^\W\d])(?a:{'|'.join(SLANG_SCALES)})\b", re.I)
_RUN = re.compile(
    rf"\b(?:half an? (?:{_SCALE})|(?:\d+(?:\.\d+)?|a)(?= (?:{_SCALE}|and a half)\b)|{_WORD})\b"
    rf"(?:[ -](?:(?:and |point )?(?:{_WORD})|and a half)\b"
    rf"|(?<=half) (?:{'|'.join(MULTIPLIERS)})\b)*",
    re.I,
)


def in_digits(text: str) -> str:
    """
    >>> in_digits("minus forty-two"), in_digits("2 and a half million people")
    ('-42', '2500000 people')
    """
    text = in_english(text, Topic.COUNTS)
    text = _without_slang(text)
    text = re.sub(r"(?i)\b(\d[\d.,]*|\w+)(?: degrees)? below(?: zero)?$", r"minus \1", text)
    text = _RUN.sub(lambda run: _value(run[0].lower()) or run[0], text)
    return re.sub(r"(?i)\b(?:minus|negative) (?=\W?\d)", "-", text)


def row_in_digits(text: str) -> str:
    """The same for several numbers, which may share a scale word that only the last has.

    >>> row_in_digits("two to three thousand"), row_in_digits("2-3 grand")
    ('2 to 3 thousand', '2-3 thousand')
    """
    text = _without_slang(text)
    if re.search(r"\d", text):
        return text
    first = re.search(rf"(?i)(?<!\ba) (?:{'|'.join(SCALE_WORDS)})\b", text)
    cut = first.start() if first and first.end() == len(text) else len(text)
    return in_digits(text[:cut]) + text[cut:]


def _without_slang(text: str) -> str:
    return _SLANG.sub(lambda word: SLANG_SCALES[word[0].lower()], text)


def _value(run: str) -> str:
    """Nothing if the words are no one number, as with "two three"."""
    words = re.findall(r"[\w.]+", run.replace("and a half", "half").replace("half a ", "half "))
    total = part = Decimal(0)
    # What the next word must stay below, and the worth of a digit once past the point.
    room, place = 100, Decimal(1)
    for word in words:
        if power := _POWERS.get(word) or MULTIPLIERS.get(word):
            part, room, place = (part or Decimal(1)).scaleb(power), 100, Decimal(1)
            if power > 2:
                total, part = total + part, Decimal(0)
        elif word == "dozen":
            part = (part or Decimal(1)) * 12
        elif word == "half":
            if total and not part:
                return ""
            part += Decimal("0.5")
        elif word == "point":
            room, place = 10, Decimal("0.1")
        elif word in NUMBER_WORDS:
            if (n := NUMBER_WORDS[word]) >= room:
                return ""
            part += n * place
            room, place = (10, place / 10) if place < 1 else (10 if n >= 20 else 0, place)
        elif word[0].isdigit():
            part = Decimal(word)
    return f"{(total + part).normalize():f}"
