"""Fields typed with no bar before them, as in "How many bugs? range 0..50 closes friday"."""

import re
from collections.abc import Collection

from questions.parsing.english import WEEKDAY
from questions.parsing.times.dates import MONTHS
from questions.refusal import Refusal

WHOLE_NUMBERS = r"(?:whole(?: numbers?)?|integers?)(?: only)?\.?"

_NUMBER = r"[-−+$€£]{0,2}\.?\d"
_RANGE = rf"(?:from )?{_NUMBER}\S{{0,30}}? ?(?:\.\.|…|[-–]|to\b) ?{_NUMBER}"
_TIME = (
    r"(?:(?:in|at|on|by|after|this|next) )?(?:\+?\d|(?:today|tomorrow|tonight|noon|midnight|now"
    rf"|end of|week|month|morning|afternoon|evening|{WEEKDAY}|eod"
    r"|(?:an?|half an|one|two) (?:hour|day|week)s?)\b"
    rf"|(?:{'|'.join(MONTHS)})[a-z]* \d)"
)
_IS = r"(?: ?[:=] ?| )"
_LAST_WORD = r"(?=$|[,;]| (?:range|unit|close|open|resolve|step|weight|answer|source|whole|log))"
# A name counts only where what follows can be little else than its value.
_STARTS = {
    "range": rf"range{_IS}{_RANGE}",
    "closes": rf"(?:closes?|closing|deadline){_IS}{_TIME}",
    "opens": rf"opens{_IS}{_TIME}",
    "resolves": rf"resolves?{_IS}{_TIME}",
    "unit": rf"unit{_IS}\S",
    "step": rf"step{_IS}{_NUMBER}|(?:whole numbers|integers)(?: only)?\.?{_LAST_WORD}",
    "weight": rf"weight{_IS}{_NUMBER}",
    "scale": rf"(?:scale{_IS})?(?:log|logarithmic|linear)(?: scale)?\.?{_LAST_WORD}",
    "source": rf"source{_IS}\S",
    # No unit holds this word, so a time that cannot be read is refused, not shown as the unit.
    "unreadable": r"closes (?!per\b)\S",
}
_START = re.compile(
    "(?<!\\S)(?:" + "|".join(f"(?P<{name}>{start})" for name, start in _STARTS.items()) + ")", re.I
)


def fields_after(text: str, given: Collection[str]) -> tuple[str, list[str]]:
    """The question, and the lines of any fields that follow its last question mark.

    >>> fields_after("Which shop closes 5pm? range 0..50", ())
    ('Which shop closes 5pm?', ['range 0..50'])
    """
    question, mark, tail = text.rpartition("?")
    tail = tail.lstrip(" ,;")
    start = _START.match(tail)
    if not (mark and start) or start.lastgroup in (*given, "unreadable"):
        return text, []
    # "Unit price only." and "Close on Friday counts." are sentences.
    if tail[0].isupper() and not tail.lower().startswith(("range", "closes")):
        return text, []
    return question + mark, [line.strip() for line in tail.splitlines() if line.strip()]


def fields_within(part: str, given: Collection[str]) -> list[str]:
    """One field, or the several that have run together.

    >>> fields_within("unit cm closes 2h", ()), fields_within("unit close calls", ())
    (['unit cm', 'closes 2h'], ['unit close calls'])
    """
    fields, begun = [], 0
    for start in _START.finditer(part):
        before = part[begun : start.start()].rstrip(" ,;")
        name = before.lower().partition(" ")[0].rstrip(":=")
        has_value = " " in before or name.startswith(("log", "linear")) or not name.isalpha()
        if not before or not has_value or name.removesuffix("s") == start.lastgroup:
            continue
        # A source is free text, as in "the ship's log" or "the unit census".
        if name == "source" and (
            start.lastgroup in (*given, "unreadable")
            or not re.match("range|closes|opens|resolves", start[0])
        ):
            continue
        fields.append(before)
        begun = start.start()
    return [*fields, part[begun:]]


def check_no_range(question: str) -> None:
    """With no question mark before it, a range may be a field or the question's own words."""
    if re.search(rf"\b{_STARTS['range']}", question.rpartition("?")[2], re.I):
        raise Refusal(
            "Put a bar before “range”, as in: How many bugs? | range 0..50. "
            "If those words are part of the question, end it with a question mark."
        )
