from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from questions.files.kind_cells import parse_outcome_cell
from questions.keywords import reading_in
from questions.parsing.commands.ask import parse_ask
from questions.parsing.commands.edit import parse_edit
from questions.parsing.commands.fields import mentions_answer
from questions.parsing.commands.loose_ask import understand
from questions.parsing.numbers.forecast import BadForecast, NotAForecast
from questions.parsing.yes_no import HowSure, parse_chance
from questions.question import ScoringSpec
from questions.refusal import Ambiguous, Refusal

NOW, ZONE = datetime(2031, 1, 6, 9, tzinfo=UTC), ZoneInfo("UTC")


@pytest.mark.parametrize(
    ("typed", "chance"),
    [
        *(
            (each, 0.7)
            for each in ("70%", "70", "0.7", "0,7", ".7", "70 percent", "70 %.", "７０％")
        ),
        *((each, 0.7) for each in ("Yes, 70%", "70% yes", "30% no", "7 in 10", "7/10", "~70%")),
        *((each, 0.7) for each in ("I think 70%", "about 70% chance", "70% 🤞", "yes 70")),
        ("1 in 3", 0.333),
        ("1 in 5000", 0.0002),
        ("0", 0),
        ("100", 1),
        ("1%", 0.01),
        ("0.5%", 0.005),
        ("99.9", 0.999),
        ("50/50", 0.5),
        ("50-50", 0.5),
        ("no, 50%", 0.5),
    ],
)
def test_chances(typed, chance):
    assert parse_chance(typed) == (chance,) * 6


@pytest.mark.parametrize(
    ("typed", "readings"),
    [
        ("1", [0.01, 1]),
        ("1.0", [0.01, 1]),
        ("no, 80%", [0.2, 0.8]),
        ("70/30", [0.7]),
        ("at least 70% surely", [0.7]),
    ],
)
def test_a_guess_is_asked_about(typed, readings):
    with pytest.raises(Ambiguous) as asked:
        parse_chance(typed)
    assert [each[0] for each in asked.value.readings] == readings


@pytest.mark.parametrize(
    ("typed", "refusal"),
    [
        *((each, HowSure) for each in ("yes", "No!", "y", "probably", "maybe not")),
        *((each, BadForecast) for each in ("170%", "-5", "1/0", "60-70%", "20 35 42 48 60 95")),
        *((each, NotAForecast) for each in ("nice question", "see you at 5", "")),
    ],
)
def test_what_is_no_chance(typed, refusal):
    with pytest.raises(Refusal) as refused:
        parse_chance(typed)
    assert type(refused.value) is refusal


@pytest.mark.parametrize(
    ("question", "rest"),
    [
        ("Will we sign by March?", " | yes/no"),
        ("Will we sign by March?", " Yes/No"),
        ("Will we sign by March?", " (y/n)"),
        ("Will we sign by March?", "\nyes or no\ncloses fri 17:00"),
        ("Will we sign by March?", " | yes/no closes fri 17:00"),
        ("Is the report due on Friday 10 January?", " | kind yes/no"),
        ("We make 5-10 sales, by Friday", " | yes/no"),
    ],
)
def test_the_text_stays_whole_and_is_posted_at_once(question, rest):
    line, is_exact = understand(question + rest, NOW, ZONE)
    draft = parse_ask(line, NOW, ZONE)
    assert (draft.text, draft.spec, is_exact) == (question, ScoringSpec.yes_no(), True)
    assert (draft.closes is not None) == ("closes" in rest)


@pytest.mark.parametrize(
    ("rest", "fault"),
    [
        ("| yes/no | range 0..1", "a range or is yes/no"),
        ("| yes/no | unit kg", "has no “unit”"),
        ("| yes/no | answer 44", "must be yes or no"),
        ("| yes/no answer no", "needs a field of its own"),
        ("answer: yes | yes/no", "needs a field of its own"),
    ],
)
def test_faulty_questions(rest, fault):
    with pytest.raises(Refusal, match=fault):
        parse_ask(f"Signed? {rest}", NOW, ZONE)
    assert mentions_answer(f"Signed? {rest}") == ("answer" in rest)


@pytest.mark.parametrize("language", ["en", "ru", "es"])
@pytest.mark.parametrize(
    ("field", "answer"),
    [
        *((each, 0) for each in ("answer no", "answer: No", "ответ нет", "respuesta no")),
        *((each, 1) for each in ("answer yes", "ответ: Да", "respuesta sí")),
        ("la respuesta es que no", 0),
        ("la respuesta es que sí", 1),
    ],
)
def test_a_stored_answer_is_the_one_given(language, field, answer):
    with reading_in(language):
        assert parse_ask(f"Signed? | yes/no | {field}", NOW, ZONE).answer == answer


@pytest.mark.parametrize(
    ("language", "kind", "field", "answer"),
    [
        ("en", "yes/no", "Answer no.", 0),
        ("en", "yes/no", "answer yes!", 1),
        ("en", "yes/no", "answer ❌", 0),
        ("ru", "да/нет", "Ответ неверно.", 0),
        ("ru", "да/нет", "ответ ложь", 0),
        ("es", "sí/no", "La respuesta es falso.", 0),
        ("ru", "range -9..9", "ответ минус 5", -5),
        ("en", "range 1969-12-01..1970-02-01", "answer January 1, 1970", 0),
        ("en", "range 1969-12-01..1970-02-01", "answer Dec. 31", -1),
    ],
)
def test_an_answer_needs_no_bar_on_its_own_line_or_in_an_edit(language, kind, field, answer):
    with reading_in(language):
        asked = parse_ask(f"So?\n{field}\n{kind}", NOW, ZONE)
        edit = parse_edit(field, parse_ask(f"So? | {kind}", NOW, ZONE), "", NOW.date())
    assert (asked.text, asked.answer) == ("So?", answer)
    assert (edit.text, edit.answer) == (None, answer)


def test_a_minus_in_words_does_not_become_the_question():
    with pytest.raises(Refusal, match="in digits"):
        parse_ask("So?\nanswer minus 5\nrange -9..9", NOW, ZONE)


@pytest.mark.parametrize("line", ["Answer honestly.", "Answer true or false", "Answer in March"])
def test_an_instruction_is_no_answer(line):
    assert not mentions_answer(f"Signed?\n{line}\nyes/no")


@pytest.mark.parametrize(
    ("language", "words"),
    [("en", "answer false"), ("en", "answer ✅"), ("ru", "ответ верно"), ("es", "respuesta falso")],
)
def test_any_word_for_yes_or_no_is_kept_off_the_card(language, words):
    with reading_in(language), pytest.raises(Refusal, match="needs a field of its own"):
        parse_ask(f"Signed? {words} | yes/no", NOW, ZONE)


@pytest.mark.parametrize(
    ("language", "cell", "answer"),
    [
        ("en", "❌", 0),
        ("en", "1.00", 1),
        ("en", "0,0", 0),
        ("ru", "неверно", 0),
        ("es", "cierto", 1),
    ],
)
def test_a_cell_takes_the_answers_that_a_message_does(language, cell, answer):
    with reading_in(language):
        assert parse_outcome_cell(cell) == answer
