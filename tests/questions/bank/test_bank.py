import random
import re
from collections import Counter
from importlib import resources
from pathlib import Path

import numpy as np
import pytest

from questions import bank
from questions.i18n import TRANSLATED
from questions.question import LEVELS
from questions.refusal import Refusal
from questions.scoring import Rule, points, position, value_at


def questions(topic=None):
    return [q for name in ([topic] if topic else bank.topics()) for q in bank.in_topic(name)]


def by_id(id):
    return next(question for question in questions() if question.id == id)


def draw(count, seen=(), topic=None, seed=1, last=()):
    return bank.draw(count, seen=seen, topic=topic, rng=random.Random(seed), last=last)


def test_there_are_many_distinct_questions_in_many_topics():
    everything = questions()
    assert len({q.id for q in everything}) == len(everything) >= 800
    assert len({q.draft.text for q in everything}) == len(everything)
    assert len(bank.topics()) >= 10
    assert bank.topics() == sorted(file.stem for file in Path(bank.__file__).parent.glob("*.csv"))
    for topic in bank.topics():
        assert re.fullmatch("[a-z]+", topic)
        assert len(bank.in_topic(topic)) >= 50


def test_every_question_is_complete_and_its_range_is_sensible():
    for question in questions():
        draft, spec = question.draft, question.draft.spec
        assert re.fullmatch("[a-z0-9-]{1,44}", question.id)
        assert re.fullmatch(r"[A-Z][^{}]+\?", draft.text), question.id
        assert draft.unit and question.year and draft.source.endswith(question.year), question.id
        assert spec.low < draft.answer < spec.high, question.id
        assert not spec.step or draft.answer % spec.step == 0, question.id
        assert spec.low >= (-273 if draft.unit == "°C" else 0), question.id
        if draft.unit == "%" or ("100 g of" in draft.text and draft.unit == "g"):
            assert spec.high <= 100, question.id
        if draft.unit == "year":
            assert spec.high <= 2025 and spec.step == 1 and not spec.log, question.id
            assert f"{draft.answer:.0f}" not in draft.text + draft.source + question.id
        else:
            assert all(end == float(f"{end:.3g}") for end in (spec.low, spec.high)), question.id


@pytest.mark.parametrize("topic", [None, *bank.topics()])
def test_answers_are_spread_evenly_over_their_ranges(topic):
    found = np.sort([position(q.draft.answer, q.draft.spec) for q in questions(topic)])
    even = (np.arange(len(found)) + 0.5) / len(found)
    assert np.abs(found - even).max() < (0.1 if topic else 0.04)


@pytest.mark.parametrize(
    ("centre", "width", "least"), [(0.5, 1, -3), (0.5, 0.5, -99), (0.3, 0.6, -99), (0.7, 0.6, -99)]
)
@pytest.mark.parametrize("rule", [Rule.QUADRATIC, Rule.PERCENTILE])
def test_guessing_from_the_range_alone_earns_about_nothing_at_best(rule, centre, width, least):
    guess = centre + width * (np.array(LEVELS) - 0.5)
    earned = [
        points(rule, [value_at(guess, q.draft.spec)], q.draft.answer, q.draft.spec)
        for q in questions()
    ]
    assert least < np.mean(earned) < 3


def test_topics_take_turns():
    lively = {q.topic for q in questions() if q.lively}
    assert set(Counter(q.topic for q in draw(2 * len(lively))).values()) == {2}
    assert {draw(1, seed=seed)[0].topic for seed in range(100)} == lively


@pytest.mark.parametrize("topic", [None, *bank.topics()])
def test_lively_questions_come_first_and_years_last(topic):
    order = [(q.draft.unit == "year", not q.lively) for q in draw(2000, topic=topic)]
    assert order == sorted(order)
    assert sum(is_year for is_year, _ in order) <= len(order) / 10


def test_those_kept_for_last_fill_a_draw_before_years_do():
    history = questions("history")
    others = [q.id for q in history if not q.asks_year]
    drawn = draw(5, topic="history", last=others[2:])
    assert len(others) < len(history) and {q.id for q in drawn[:2]} == set(others[:2])
    assert len(drawn) == 5 and not any(q.asks_year for q in drawn)


def test_estimates_show_their_working():
    assert sum(q.lively and bool(q.working) for q in questions()) >= 200
    mars = by_id("scales-mars")
    assert (mars.draft.answer, mars.working) == (26.4, "70 kg × 3.7 m/s² ÷ 9.8 m/s² → 26.4 kg")
    assert (str(bank.working(mars.id, 26.4)), bank.working(mars.id, 27)) == (mars.working, None)


def test_a_seed_repeats_its_draw():
    assert draw(9) == draw(9) != draw(9, seed=2)


@pytest.mark.parametrize("topic", [None, "space"])
def test_nothing_repeats_and_the_bank_runs_out(topic):
    seen = []
    while drawn := draw(40, seen, topic):
        seen += [question.id for question in drawn]
    assert sorted(seen) == sorted(question.id for question in questions(topic))


@pytest.mark.parametrize(
    ("typed", "topic"), [("Animal", "animals"), (" #FOOD.", "food"), ("tech", "technology")]
)
def test_topics_are_read_as_typed(typed, topic):
    assert bank.parse_topic(typed) == topic


@pytest.mark.parametrize("typed", ["", "sp", "knitting"])
def test_an_unknown_topic_lists_the_topics(typed):
    with pytest.raises(Refusal, match="animals, arts, chemistry"):
        bank.parse_topic(typed)


def test_every_source_is_credited_in_the_package():
    credits = resources.files(bank).joinpath("CREDITS.md").read_text(encoding="utf-8")
    for source in {question.draft.source for question in questions()}:
        assert re.match(r"\w+ ?\w*", source)[0].strip() in credits, source


@pytest.mark.parametrize("code", TRANSLATED)
def test_a_language_draws_only_what_is_wholly_in_it(code):
    drawn = bank.draw(9999, seen=(), topic=None, rng=random.Random(0), languages=[code])
    assert len(drawn) >= 150 and {each.topic for each in drawn} == set(bank.topics())
    for each in drawn:
        english = by_id(each.id)
        assert (each.draft.spec, each.draft.answer) == (english.draft.spec, english.draft.answer)
        shown = f"{each.draft.text} {each.draft.unit} {each.draft.source} {each.working}"
        assert not re.search(r"\b(the|how|many|times|undated|and)\b|[{}]", shown), shown


def test_an_estimate_in_russian():
    question = by_id("heavier-blue-whale-african-bush-elephant").in_language("ru")
    assert question.draft.text.startswith("Во сколько раз синий кит тяжелее, чем саванный слон")
    assert question.working == "136\u00a0000 кг ÷ 4800 кг → 28,3"
