from dataclasses import replace
from itertools import product

import pytest

from bot.cli.score_output import advice_words
from bot.features.advice.views import browns_test, hedging
from bot.telegram.html import plain
from questions.scoring import Advice, Stage, Verdict

CALM = Advice(30, 812.34, 900.0, 52900.0, Verdict.AS_EXPECTED, None, 1.0, None, Stage.STEADY, 0)
STANDING = (Stage.ADVISED, Stage.PENDING, Stage.UNCHANGED)


def test_browns_test_labels_its_figures():
    text = plain(str(browns_test(CALM)))
    for part in ("L +812.3", "M +900.0", "N 52,900", "±460", "scale of its own", "as expected"):
        assert part in text


def test_advice_is_one_short_sentence_and_only_the_coach_gives_orders():
    for verdict, stage, lean in product(Verdict, Stage, [None, "high"]):
        for coach in ["widen", "narrow"] if stage in STANDING else [None]:
            record = replace(CALM, verdict=verdict, stage=stage, coach=coach, lean=lean)
            text = str(hedging(record))
            assert text.endswith(".") and ". " not in text and len(text) <= 100
            if stage is not Stage.TOO_EARLY:
                assert ("hedge more" in text) == (coach == "widen")
                assert ("hedge less" in text) == (coach == "narrow")
            assert "hedge" not in advice_words(record)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({}, "about the right width"),
        ({"verdict": Verdict.WORSE}, "too sure, but it may be luck"),
        ({"verdict": Verdict.WORSE, "advised_after": 8}, "about the right width"),
        ({"verdict": Verdict.MUCH_WORSE, "coach": "widen"}, "far too sure"),
        ({"verdict": Verdict.MUCH_WORSE, "coach": "narrow"}, "are too cautious"),
        ({"lean": "low"}, "move your numbers up"),
    ],
)
def test_how_the_verdict_and_the_coach_combine(changes, words):
    assert words in str(hedging(replace(CALM, **changes)))
