import pytest

from questions.notation import Notation
from questions.parsing.numbers.forecast import parse_breaks
from questions.parsing.numbers.forecast_reason import split_reason
from questions.question import ScoringSpec
from questions.refusal import Refusal

SIX = "20 35 42 48 60 95"
LABELLED = "p01: 1\np20: 2\np40: 3\np60: 4\np80: 5\np99: 6"


def is_forecast(text):
    try:
        return bool(parse_breaks(text, Notation(), ScoringSpec(0, 200)))
    except Refusal:
        return False


@pytest.mark.parametrize(
    ("forecast", "rest", "reason"),
    [
        (SIX, " because the SDK is late", "the SDK is late"),
        *(("80-95", f", {typo} 3 left", "3 left") for typo in ("becuase", "becasue", "bcoz")),
        ("80-95 becas", "", ""),
        (SIX, ", Because of 3 or 4 bugs", "Because of 3 or 4 bugs"),
        (SIX, " (because it is -5 outside)", "it is -5 outside"),
        (SIX, "… since 2020 it has risen", "since 2020 it has risen"),
        (SIX, " - the SDK is late - again", "the SDK is late - again"),
        (SIX, "—late, because of Bo", "late, because of Bo"),
        (SIX, " - 3 people are away", "3 people are away"),
        (SIX, "\n\n100 is too many\nby far", "100 is too many by far"),
        (SIX, "\n-5 is the forecast low", "-5 is the forecast low"),
        (SIX.replace(" ", "\n"), "\nlast week was 120", "last week was 120"),
        (SIX.replace(" ", " - "), " - a guess", "a guess"),
        (LABELLED, "\nlast week was 120", "last week was 120"),
        (LABELLED.replace("6", "0"), "", ""),
        ("20 35 42 48 60", "\none short", "one short"),
        ("70%", " - we met", "we met"),
        ("Hello\n80 - 95 tickets I think", "", ""),
        ("80–95 tickets or so", "", ""),
        ("-5 - -2", "", ""),
        ("#3 - about 80", "", ""),
    ],
)
def test_a_reason_is_parted_from_its_forecast(forecast, rest, reason):
    assert split_reason(forecast + rest, is_forecast) == (forecast, reason)
