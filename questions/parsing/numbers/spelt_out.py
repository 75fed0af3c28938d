"""Numbers in words, which are read whole or not at all."""

import re
from decimal import Decimal

from questions.keywords import OF_NUMBERS, Topic, false_friends, in_english
from questions.parsing.english import MULTIPLIERS, NUMBER_WORDS, SCALE_WORDS, SLANG_SCALES

_POWERS = {"hundred": 2, **SCALE_WORDS}
_SCALE = "|".join([*_POWERS, "dozen"])
_WORD = "|".join([*NUMBER_WORDS, _SCALE])
_SLANG = re.compile(rf"(?<=[\w ])(?<![^\W\d])(?a:{'|'.join(SLANG_SCALES)})\b", re.I)
# Other languages' words are in digits by now, as in "2 thousand 500".
_STEP = rf"(?:(?:{_SCALE}) [1-9]\d{{0,2}}(?![.,:]?\d)|{_WORD})"
_RUN = re.compile(
    rf"\b(?:half an? (?:{_SCALE})|(?:(?<!\d[.,])\d+(?:\.\d+)?|a)(?= (?:{_SCALE}|and a half)\b)"
    rf"|(?<!\d ){_STEP})\b"
    rf"(?:[ -](?:(?:and |point )?{_STEP}|and a half)\b"
    rf"|(?<=half) (?:{'|'.join(MULTIPLIERS)})\b)*",
    re.I,
)
_SCALED_DIGITS = re.compile(rf"[\d.]+ (?:{'|'.join(_POWERS)})", re.I)
_LAST_SCALE = re.compile(rf"(?:\d|\b(?:{_WORD}|half))( (?:{_SCALE}))$", re.I)
# As in "80-95 - thousand".
_SCALE_AS_NOTE = re.compile(rf"\d-[\d.,]+ - (?:{_SCALE})$", re.I)
_LARGE, _SMALL = "|".join(SCALE_WORDS), "|".join([*NUMBER_WORDS, "hundred", "and"])
_COMMA = re.compile(rf"({_LARGE}),(?=(?:[ -](?:{_SMALL})\b)+(?: ({_LARGE}))?)", re.I)
_AND_A_HALF = re.compile(r"\b(?:y medi[oa]|с половиной)\b", re.I)
# Where "mil" can only be Spanish for a thousand.
_MIL_IN_WORDS = re.compile(r"(?<![\d ])\s?\bmil\b|\bmil (?:\d|and a half)|llion \d+ mil\b", re.I)
# Words that change the number beside them, and that nothing here reads.
_UNREAD = (
    r"half|halves|quarters?|thirds?|point|couple|few|several|hundreds|dozens"
    r"|medi[oa]|cuartos?|coma|pico|millar(?:es)?|docenas?|cientos|par"
    r"|пол|половин\w+|четверт[ьи]|цел(?:ых|ая)|пара|несколько|сот(?:ен|н\w+)|десятк\w+"
)
_NUMERAL = re.compile(rf"{_WORD}|{_UNREAD}|mil|полтысячи", re.I)
# By themselves these are more often no number, as in "for this one 80-95".
_PRONOUNS = ("one", "none", "nobody", "un", "uno", "una", "один", "одна", "одно", "одну")
_LINKS = ("a", "an", "and", "or", "to", "of", "-", "y", "o", "или", "de", "с", "и", "до", "from")
_PASSED = frozenset((*_LINKS, *_PRONOUNS))


def in_digits(text: str, *, keeps_scales: bool = False) -> str:
    """
    >>> in_digits("minus forty-two"), in_digits("2 and a half million people")
    ('-42', '2500000 people')
    """

    def written(run: re.Match[str]) -> str:
        if keeps_scales and _SCALED_DIGITS.fullmatch(run[0]):
            return run[0]
        beside = neighbours(run.string[: run.start()], run.string[run.end() :])
        is_part = any(re.fullmatch(_UNREAD, word, re.I) for word in beside)
        return (not is_part and (_value(run[0].lower()) or _pair(run[0].lower()))) or run[0]

    text = _in_english_words(text)
    text = re.sub(r"(?i)\b(\d[\d.,]*|\w+)(?: degrees)? below(?: zero)?$", r"minus \1", text)
    return re.sub(r"(?i)\b(?:minus|negative) (?=\W?\d)", "-", _RUN.sub(written, text))


def row_in_digits(text: str) -> str:
    """The same for several numbers, which may share a scale word that only the last has.

    >>> row_in_digits("two to three thousand"), row_in_digits("2-3 grand")
    ('2 to 3 thousand', '2-3 thousand')
    """
    text = _in_english_words(text)
    if _SCALE_AS_NOTE.search(text):
        return text
    cut = len(text)
    if last := _LAST_SCALE.search(text):
        head, scale = text[: last.start(1)], last[1].strip()
        is_repeated = re.search("|".join([scale, *SCALE_WORDS]), head, re.I)
        is_alone = re.fullmatch(r"-?[\d.]+", in_digits(head))
        cut = cut if is_repeated or is_alone else len(head)
    # The words between numbers are only known as such once digits follow them.
    return in_english(in_digits(text[:cut], keeps_scales=True) + text[cut:], *OF_NUMBERS)


def has_loose_part(text: str) -> bool:
    """Whether digits follow a scale word with no mark between, as in "1 thousand 385 thousand"."""
    return re.search(rf"(?i)(?:{_SCALE}) \d", text) is not None


def is_numeral(word: str) -> bool:
    """Whether it is a number in words, or a piece of one, in any language in use."""
    return bool(_NUMERAL.fullmatch(word)) or in_english(word, Topic.COUNTS) != word


def continues_in_words(before: str, after: str) -> bool:
    """Whether words carry on the digits that stand between these two texts.

    >>> continues_in_words("a couple hundred to ", ""), continues_in_words("this one ", ", I say")
    (True, False)
    """
    return any(map(is_numeral, neighbours(before, after)))


def is_spelt_out(text: str) -> bool:
    """Whether it is nothing but numbers, with some in words.

    >>> [is_spelt_out(text) for text in ("one fifty to two fifty", "good one", "80-95")]
    [True, False, False]
    """
    words = re.findall(r"[^\W\d]+", in_english(text, *OF_NUMBERS).lower())
    words = [word for word in words if word not in (*_PASSED, "between", "entre", "от")]
    return bool(words) and all(map(is_numeral, words))


def neighbours(before: str, after: str) -> list[str]:
    """The nearest word or mark on either side, past those that link numbers."""
    left, right = (re.findall(r"\w+|\S", side.lower()) for side in (before, after))
    return [next((x for x in side if x not in _PASSED), "") for side in (left[::-1], right)]


def _in_english_words(text: str) -> str:
    is_spanish = "mil" in false_friends()
    # The table leaves «once» alone, as it is also an English word.
    if is_spanish:
        text = re.sub(
            r"(?i)\bonce(?= (?:mil|billion|a |y ))|(?:(?<=iento )|(?<=ient[oa]s )|(?<=mil ))once\b",
            "11",
            text,
        )
    text = _AND_A_HALF.sub("and a half", in_english(text, Topic.COUNTS))
    if is_spanish and _MIL_IN_WORDS.search(text):
        text = re.sub(r"(?i)(?<!\d )\bmil\b", "1 mil", text)
        text = re.sub(r"(?i)\bmil\b", "thousand", text)
    text = _COMMA.sub(_without_inner_comma, text)
    return _SLANG.sub(lambda word: SLANG_SCALES[word[0].lower()], text)


def _without_inner_comma(comma: re.Match[str]) -> str:
    """That of "one thousand, two hundred", but not of "one thousand, two thousand"."""
    is_inner = _POWERS.get((comma[2] or "").lower(), 0) < _POWERS[comma[1].lower()]
    return comma[1] if is_inner else comma[0]


def _pair(run: str) -> str:
    """Two numbers, as in "two hundred and three hundred", if there is one way to part them."""
    cuts = re.finditer(" and (?!a half)|-", run)
    ends = ((_value(run[: cut.start()]), cut[0], _value(run[cut.end() :])) for cut in cuts)
    pairs = ["".join(each) for each in ends if all(each)]
    return pairs[0] if len(pairs) == 1 else ""


def _value(run: str) -> str:
    """Nothing if the words are no one number, as with "two three"."""
    words = re.findall(r"[\w.]+", run.replace("and a half", "half").replace("half a ", "half "))
    # «Тысяч пять» is about five thousand.
    if re.fullmatch(rf"(?:{_LARGE}) \d\d?", run):
        return ""
    total = part = Decimal(0)
    # What the next word must stay below, and the worth of a digit once past the point.
    room, place = 100, Decimal(1)
    # The powers of ten of the last word, and of the last scale above a hundred.
    previous, scale = 0, 0
    for word in words:
        power = _POWERS.get(word) or MULTIPLIERS.get(word) or 0
        if power == 2:
            if part >= 100:
                return ""
            part, room, place = (part or Decimal(1)) * 100, 100, Decimal(1)
        elif power:
            if scale and power >= scale:
                # Only as in "2 thousand 500 million" may a larger scale follow.
                is_parted = re.search("thousand(?:-| and)", run) or (
                    total >= 1e5 and 0 < part < 100
                )
                if power == scale or scale > 3 or is_parted:
                    return ""
                total, part = Decimal(0), total + part
            total, part = total + (part or Decimal(1)).scaleb(power), Decimal(0)
            room, place, scale = 1000, Decimal(1), power
        elif word == "dozen":
            part = (part or Decimal(1)) * 12
        elif word == "half":
            part += Decimal("0.5").scaleb(previous)
        elif word == "point":
            room, place = 10, Decimal("0.1")
        elif word in NUMBER_WORDS:
            if (n := NUMBER_WORDS[word]) >= room:
                return ""
            part += n * place
            room, place = (10, place / 10) if place < 1 else (10 if n >= 20 else 0, place)
        elif word[0].isdigit():
            if previous and (int(word) >= room or "." in words[0]):
                return ""
            part, room = part + Decimal(word), 0
        previous = power
    return f"{(total + part).normalize():f}"
