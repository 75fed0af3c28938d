"""A number in words is read whole, or refused."""

import pytest

from questions.keywords import reading_in
from questions.kinds.number import NumberKind
from questions.notation import Notation
from questions.parsing.numbers.forecast import AmongWords, LoneNumber
from questions.question import ScoringSpec
from questions.refusal import Ambiguous, Refusal

KIND = NumberKind()


def offered(language, text, high=5000):
    """The ends of each reading that is shown back."""
    with reading_in(language), pytest.raises(Refusal) as refusal:
        KIND.read(text, Notation(), ScoringSpec(0, high))
    if isinstance(refusal.value, LoneNumber):
        return [refusal.value.value]
    readings = refusal.value.readings if isinstance(refusal.value, Ambiguous) else []
    return [(row[0], row[-1]) for row in readings]


@pytest.mark.parametrize(
    ("language", "text", "meant"),
    [
        ("es", "mil doscientos", 1200),
        ("es", "mil doscientos a mil quinientos", (1200, 1500)),
        ("es", "de dos mil quinientos a tres mil", (2500, 3000)),
        ("es", "2 mil 500 a 3 mil", (2500, 3000)),
        ("es", "dos mil y medio a 4000", (2500, 4000)),
        ("ru", "тысяча двести - тысяча пятьсот", (1200, 1500)),
        ("ru", "от пятисот до тысячи двухсот", (500, 1200)),
        ("ru", "две с половиной тысячи - 4000", (2500, 4000)),
        ("ru", "от двух тысяч восьмисот до трёх тысяч", (2800, 3000)),
        ("ru", "от восьмидесяти восьми до ста", (88, 100)),
        ("en", "two thousand and five, 2500, 3000", (2005, 3000)),
        ("en", "between one thousand and two thousand", (1000, 2000)),
        ("en", "two hundred-three hundred", (200, 300)),
        ("en", "2 thousand 500 to 3 thousand", (2500, 3000)),
        ("en", "one thousand, two hundred to two thousand", (1200, 2000)),
        ("en", "one thousand, two thousand, three thousand", (1000, 3000)),
        ("en", "two dozen", 24),
    ],
)
def test_it_is_offered_whole(language, text, meant):
    assert offered(language, text) == [meant]


def test_thousands_of_millions_are_one_number():
    text = "dos mil quinientos millones a tres mil millones"
    assert offered("es", text, high=1e10) == [(2.5e9, 3e9)]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("es", "serán mil 200 seguro"),
        ("es", "dos mil y pico"),
        ("ru", "тысяч пять"),
        ("en", "a couple hundred to 900"),
        ("en", "going with twenty-one to 25 folks"),
        ("en", "8-9 dozen"),
        ("en", "between two hundred and three thousand"),
    ],
)
def test_no_part_of_it_is_offered(language, text):
    assert offered(language, text) == []


def test_the_pronoun_one_is_no_part_of_a_forecast():
    with pytest.raises(AmongWords) as doubt:
        KIND.read("for this one 80-95", Notation(), ScoringSpec(0, 200))
    assert doubt.value.readings == [(80, 87.5, 95)]


def test_an_answer_is_read_whole():
    with reading_in("es"):
        values, _doubt = KIND.read_answer("mil doscientos", "", Notation(), ScoringSpec(0, 5000))
    assert values == [1200]


def test_it_fills_no_two_of_the_six_steps():
    assert KIND.parse_several("1 thousand 200", Notation(), ScoringSpec(0, 5000)) == ()
