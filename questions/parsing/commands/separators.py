"""What people type in place of the bar, which is hard to find on a phone's keyboard."""

import re

from questions.parsing.commands.field_starts import starts_field
from questions.parsing.commands.fields import name_and_value

_MARK = r"[/\\•·&+–—-]{1,2}|->"
_SEPARATOR = re.compile(rf"(?<=\S) (?:{_MARK}|I|and(?: it)?)\s{{1,9}}(?=\S)")
_TRAILING = re.compile(rf"(?: (?:{_MARK}|and)|/)$")
# A field with no name, or an unusual one. After a dash, a range could be a negative one.
_UNNAMED = re.compile(
    r"(?i) [/\\•·I]\s+[$€£]?\d[\d.,]*\w? ?(?:\.\.|[-–]|to) ?[$€£]?\d"
    r"| \S+\s+(?:results|ends|until|due) "
)
TEXT_LABEL = re.compile(r"^(?i:q|question|text|typo|fix|correction|reword) ?[:=] ?")
# Up to its last question mark, or else all of the first line.
_QUESTION = re.compile(r"[^|｜]*[?？؟]|[^|｜\n]*[|｜\n]|")


def with_bars(typed: str) -> str:
    """Only a separator that stands between the question and a field, or two fields, is one.

    >>> with_bars("In / out? / range 0..9 km / h - closes 2h")
    'In / out? | range 0..9 km / h | closes 2h'
    """
    question = _QUESTION.match(typed)
    question_end = question.end() if question else 0

    def replaced(mark: re.Match[str]) -> str:
        part = re.split(r"[|｜\n]", typed[: mark.start()])[-1].strip()
        rest = typed[mark.end() :]
        field = starts_field(rest) or _UNNAMED.match(typed, mark.start())
        # A source is free text, as in "BBC - unit census".
        before, after = name_and_value(part)[0], name_and_value(rest)[0]
        is_text = before == "source" and after not in ("range", "closes")
        return " | " if field and mark.start() >= question_end and not is_text else mark[0]

    return _SEPARATOR.sub(replaced, typed)


def without_trailing_separator(text: str) -> str:
    return _TRAILING.sub("", text)
