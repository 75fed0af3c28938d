"""Where a field starts in running text, when no bar marks it."""

import re
from collections.abc import Iterator

from questions.keywords import OF_NUMBERS, OF_TIMES, Topic, from_any_language, in_english
from questions.parsing.english import WEEKDAY
from questions.parsing.times.dates import MONTH, MONTHS
from questions.refusal import Refusal

# "yes/no" stands in place of a range, and is read as that field's value.
_YES_NO = r"\(?(?:(?:range|kind|type)[ :=]+)?(?:yes ?(?:[/\\–_-]|or)? ?no|y ?/ ?n|binary)\)?\.?"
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
    "range": rf"range{_IS}{_RANGE}|{_YES_NO}{_LAST_WORD}",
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
_START_LENGTH = 80
_START = re.compile(
    "(?<!\\S)(?:" + "|".join(f"(?P<{name}>{start})" for name, start in _STARTS.items()) + ")", re.I
)


def is_yes_no(text: str) -> bool:
    return bool(re.fullmatch(_YES_NO, in_english(text, Topic.FIELDS), re.I))


def named_in_english(part: str) -> str:
    """The answer is known by its name in every language, so that none is shown by mistake."""
    answer = from_any_language(part, Topic.ANSWERS)
    return answer if answer.startswith("answer") else in_english(part, Topic.FIELDS)


def _wholly_in_english(part: str) -> str:
    """Only for telling a field from a sentence."""
    return in_english(named_in_english(part), *OF_NUMBERS, *OF_TIMES)


def field_starts(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Where each field may start, and how it reads."""
    end = 0
    for word in re.finditer(r"\S+", text):
        at = word.start()
        rest = text[at : at + _START_LENGTH]
        start = _START.match(text, at)
        if not start and in_english(rest, Topic.FIELDS) != rest:
            start = _START.match(_wholly_in_english(rest))
        if start and at >= end:
            end = at + len(start[0])
            yield at, start


def starts_field(text: str) -> bool:
    """Whether the text plainly starts with a field."""
    at, start = next(field_starts(text[:_START_LENGTH]), (0, None))
    return bool(
        (start and not at)
        or is_yes_no("".join(text[:_START_LENGTH].split()[:1]))
        or re.match(rf"(?i)range{_IS}(?:\d|(?:{MONTH})\b)", text)
    )


def check_no_range(question: str) -> None:
    """With no question mark before it, a range may be a field or the question's own words."""
    tail = question.rpartition("?")[2]
    starts = (start[0] for _at, start in field_starts(tail))
    if any(re.search(rf"\brange{_IS}{_RANGE}", each, re.I) for each in (tail, *starts)):
        raise Refusal(
            "Put a bar before “range”, as in: How many bugs? | range 0..50. "
            "If those words are part of the question, end it with a question mark."
        )
