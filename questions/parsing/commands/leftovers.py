"""Words that a card would show, but that are not plainly the question or its unit.

An answer can be phrased in any way, so this tests for a plain question and not for an answer.
"""

import re

from questions.question import Draft

_NUMBER = r"(?<![\w^])\d"
_BREAK = r"[(\[{:;=→]|[.!,] | [-–—] "
_MAX_UNIT_WORDS = 3


def leftover(draft: Draft) -> str:
    """What its asker should see before it is posted, or nothing."""
    return " … ".join(filter(None, (_beside_question(draft.text), _in_unit(draft.unit))))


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
        return " ".join(each.strip() for each in asides if re.search(r"(?i)\d|answer", each))
    # With no question mark, nothing shows where the question ends.
    return text if re.search(f"(?i){_BREAK}|{_NUMBER}|answer", text) else ""


def _in_unit(unit: str) -> str:
    """
    >>> _in_unit("m (it is 31)"), _in_unit("m2"), _in_unit("tickets per day")
    ('m (it is 31)', '', '')
    """
    is_long = len(unit.split()) > _MAX_UNIT_WORDS
    return unit if is_long or re.search(rf"(?i){_BREAK}|{_NUMBER}|\d\d|answer", unit) else ""
