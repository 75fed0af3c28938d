"""Splitting "text | name value | name value", where a new line may stand for the bar."""

import difflib
import re

from questions.i18n import _, sentences
from questions.parsing.commands import unseparated_fields as unseparated
from questions.parsing.english import WEEKDAY
from questions.refusal import Refusal

FIELDS = (
    *("range", "unit", "closes", "resolves", "opens"),
    *("scale", "step", "weight", "answer", "source"),
)
_SYNONYMS = {
    **dict.fromkeys(("close", "closing", "deadline"), "closes"),
    **dict.fromkeys(("log", "linear", "logarithmic"), "scale"),
    **{"units": "unit", "resolve": "resolves", "open": "opens", "ans": "answer"},
}
_FIELD = re.compile(r"([^\W\d_]+)\s*[:=]?\s*(.*)", re.S)
_ANSWER_IN_VALUE = re.compile(r"(?<![^\s,;])answer(?: is)?[\s:=]{0,5}[-−+$€£.]{0,2}\d", re.I)
_ANSWER_IN_TEXT = re.compile(
    r"(?:(?:^|[?,;\d] ?)answer(?: is)? |\banswer ?[:=] ?)[-−+$€£.]{0,2}\d(?![^\n]{0,500}\?)", re.I
)
_BAR = re.compile("[|｜]")
# On a line of its own, "Answer in metres" or "Close to the summit" still belongs to the question.
_TIME_LIKE = rf".*(?:\d|\b(?:today|tomorrow|tonight|noon|midnight|now|hour|day|week|{WEEKDAY})\b).*"
_LOOKS_LIKE_A_VALUE = {
    "range": r".*\d.*",
    "unit": r"\S+(?: \S+){0,3}",
    "scale": r"(?:log|linear|logarithmic)(?: scale)?\.?",
    **dict.fromkeys(("closes", "resolves", "opens"), _TIME_LIKE),
    **dict.fromkeys(("step", "weight"), r"\W*\d\S*(?: \S+)?"),
    "answer": r"(?:(?:is|was|about) )?\W*\d.*|[\w-]+",
    "source": r".*",
}


def parse_fields(text: str) -> tuple[str, dict[str, str]]:
    """The text before the first field, and each field's value under its name in FIELDS.

    >>> parse_fields("How tall? | Range: 1..900\\nlog")
    ('How tall?', {'range': '1..900', 'scale': 'log'})
    """
    head, parts = _split(text)
    if _has_buried_answer(head, parts):
        raise Refusal("The answer needs a field of its own. Put | or a new line before it.")
    fields: dict[str, str] = {}
    for part in parts:
        name, value = _field(part)
        if name not in FIELDS:
            raise _unknown(name)
        if name in fields:
            raise Refusal("The field “{name}” is given twice. Keep one.", name=name)
        if not value:
            raise Refusal(
                "The field “{name}” has no value. Give it one, or leave it out.", name=name
            )
        fields[name] = value
    if "range" not in fields:
        unseparated.check_no_range(head)
    return head, fields


def mentions_answer(text: str) -> bool:
    """Whether an answer field is present, however malformed the rest is."""
    head, parts = _split(text)
    named = any(_nearest(_field(part)[0]) == "answer" for part in parts)
    return named or _has_buried_answer(head, parts)


def field_name(word: str) -> str:
    return _SYNONYMS.get(word.lower(), word.lower())


def _has_buried_answer(head: str, parts: list[str]) -> bool:
    """An answer that lacks its bar would be shown on the card, or quoted in a refusal."""
    values = (value for name, value in map(_field, parts) if name != "answer")
    return bool(_ANSWER_IN_TEXT.search(head)) or any(map(_ANSWER_IN_VALUE.search, values))


def _split(text: str) -> tuple[str, list[str]]:
    first, *barred = _BAR.split(text.strip())
    lines = first.splitlines()
    # The first line is the question, even "Range of a Tesla in 2027?", unless it has no other text.
    start = next((i for i in range(1, len(lines)) if _starts_fields(lines[i])), len(lines))
    parts = [*lines[start:], *(line for part in barred for line in part.splitlines())]
    parts = [part.strip() for part in parts if part.strip()]
    given = {_field(part)[0] for part in parts}
    head, trailing = unseparated.fields_after("\n".join(lines[:start]).strip(), given)
    return head, [each for p in [*trailing, *parts] for each in unseparated.fields_within(p, given)]


def _starts_fields(line: str) -> bool:
    name, value = _field(line.strip())
    if name not in FIELDS:
        # A misspelt field, as in "anwser 44", must not pass for part of the question.
        return bool(re.fullmatch(r"\W{0,2}\d[^ ?]*(?: [^ ?]+){0,2}", value) and _nearest(name))
    if re.match(r"\s*\w+\s*[:=]", line) or (name == "answer" and re.match(r"\W*\d", value)):
        return True
    return not value.endswith("?") and bool(re.fullmatch(_LOOKS_LIKE_A_VALUE[name], value, re.I))


def _field(part: str) -> tuple[str, str]:
    if re.fullmatch(unseparated.WHOLE_NUMBERS, part, re.I):
        return "step", "1"
    match = _FIELD.fullmatch(part)
    if not match:
        return "", part
    word = match[1].lower()
    name = field_name(word)
    return name, part if name == "scale" and word != "scale" else match[2].strip()


def _nearest(name: str) -> str:
    close = difflib.get_close_matches(name[:30], [*FIELDS, "log"], n=1, cutoff=0.75)
    return close[0] if close else ""


def _unknown(name: str) -> Refusal:
    """Names the field but never its value, which may be the answer."""
    close = _nearest(name)
    fault = _("I don't know the field “{name}”.", name=name[:30])
    every = _("The fields are {names}.", names=", ".join(FIELDS))
    hint = _("Did you mean “{name}”?", name=close) if close else every
    return Refusal(sentences(fault if name else _("One field has no name."), hint))
