from dataclasses import replace
from itertools import product

import pytest

from bot.cli.score_output import advice_words
from bot.features.advice.views import advice, advice_line
from bot.telegram.html import plain
from questions.scoring import Advice, Verdict

CALM = Advice(30, 812.34, 900.0, 52900.0, Verdict.AS_EXPECTED, None, 1.0, None, False)


def test_the_advice_labels_its_figures():
    text = plain(str(advice(CALM)))
    for part in ("L +812.3", "M +900.0", "N 52,900", "±460", "quadratic points", "as expected"):
        assert part in text


def test_when_the_readings_disagree_the_recent_one_decides():
    torn = replace(CALM, verdict=Verdict.WORSE, coach="narrow", factor=0.62)
    text = plain(str(advice(torn)))
    assert text.index("hedge more") < text.index("Lately") < text.index("0.6 times as wide")
    assert advice_words(torn) == "hedge more overall, lately narrow ×0.6"


@pytest.mark.parametrize(("verdict", "coach"), list(product(Verdict, [None, "widen", "narrow"])))
def test_the_verdict_is_always_given_and_the_line_fits_an_alert(verdict, coach):
    veteran = Advice(99_999, -4.9e9, 4.9e9, 2e14, verdict, coach, 1.6, "high", False)
    due = (
        "hedge more" if "worse" in verdict else "hedge less" if "better" in verdict else "expected"
    )
    assert due in str(advice(veteran)) and due in str(advice_line(veteran))
    assert "guess high" in str(advice(veteran)) and len(str(advice_line(veteran))) <= 130
