"""Words that a card would show, but that are not plainly the question or its unit.

An answer can be phrased in any way, so this mostly tests for a plain question, not for an answer.
"""

import re

from questions.keywords import Topic, from_any_language
from questions.notation import Notation
from questions.parsing.numbers.single import number_readings
from questions.question import Draft, Kind

_NUMBER = r"(?<![\w^])\d"
_BREAK = r"[(\[{:;=→]|[.!,] | [-–—] "
# Punctuation that ends a clause, and is no part of a number such as 1,200 or 17:00.
_CLAUSE_END = re.compile(r"(?<!\d)[,;:–—]|[,;:–—](?!\d)|[，、；：=→…]|- |\.{2,}")
_MAX_UNIT_WORDS = 3


def leftover(draft: Draft) -> str:
    """What its asker should see before it is posted, or nothing."""
    if draft.spec.kind is Kind.YES_NO:
        return _beside_question(draft.text)
    found = [_beside_question(draft.text) or _clause_in_range(draft), _in_unit(draft.unit)]
    if draft.answer is not None:
        shown = _numbers(f"{draft.text}\n{draft.unit}", draft)
        answers = [typed for typed, value in shown if abs(value) == abs(draft.answer)]
        found += [typed for typed in answers[:1] if not any(typed in each for each in found)]
    return " … ".join(filter(None, found))


def _numbers(text: str, draft: Draft) -> list[tuple[str, float]]:
    """Each number in the text, with every value that it could have alone or with the next word."""
    found = re.findall(r"([-−]?\.?\d(?:[\d.,'’]*\d)?)(?=(\s?\w+)?)", text)
    typed = [each for n, word in found for each in (n, n.lstrip("-−."), n + word)]
    notation = Notation(draft.unit)
    return [(each, x) for each in dict.fromkeys(typed) for x in number_readings(each, notation)]


def _clause_in_range(draft: Draft) -> str:
    """The clauses with a number that could be the answer. A lone one that asks is the question."""
    clauses, spec = _CLAUSE_END.split(draft.text), draft.spec
    if len(clauses) == 1 and re.search("[?？؟]", draft.text):
        return ""
    inside = (c for c in clauses if any(spec.low <= x <= spec.high for _, x in _numbers(c, draft)))
    return " … ".join(each.strip(" ?？؟") for each in inside)


def _beside_question(text: str) -> str:
    """
    >>> _beside_question("How old? It is 87"), _beside_question("How many, of our 40 desks?")
    ('It is 87', '')
    """
    question, *rest = re.split(r"(?<=[?？؟\n])", text.strip(), maxsplit=1)
    if re.search(r"\w", after := "".join(rest)):
        return " ".join(after.split())
    if re.search(r"[?？؟]$", question):
        # It is whole, but may hold an aside or follow another sentence.
        asides = re.findall(r"[(\[{][^)\]}]*.|^.*(?:[.!;]| [-–—]) ", question)
        return " ".join(
            each.strip() for each in asides if re.search(r"\d", each) or _says_answer(each)
        )
    # With no question mark, nothing shows where the question ends.
    return text if re.search(_BREAK, text) or _says_answer(text) else ""


def _in_unit(unit: str) -> str:
    """
    >>> _in_unit("m (it is 31)"), _in_unit("m2"), _in_unit("tickets per day")
    ('m (it is 31)', '', '')
    """
    is_long = len(unit.split()) > _MAX_UNIT_WORDS
    return (
        unit
        if is_long or re.search(rf"{_BREAK}|{_NUMBER}|\d\d", unit) or _says_answer(unit)
        else ""
    )


def _says_answer(text: str) -> bool:
    return "answer" in from_any_language(text, Topic.ANSWERS).lower()
