"""Splitting "text | name value | name value", where a new line may stand for the bar.

A forgotten bar is supplied where it is plain, as in "How many bugs? range 0..50 closes friday".
"""

import difflib
import re
from collections.abc import Collection

from questions.i18n import _
from questions.keywords import (
    OF_NUMBERS,
    OF_TIMES,
    TABLES,
    Topic,
    from_any_language,
    in_english,
)
from questions.parsing.commands.field_starts import (
    check_no_range,
    field_starts,
    is_yes_no,
    named_in_english,
)
from questions.parsing.english import ANSWER, WEEKDAY
from questions.parsing.numbers.single import has_loose_dash
from questions.parsing.times.dates import MONTH
from questions.parsing.yes_no import OUTCOME
from questions.question import Kind
from questions.refusal import Refusal

FIELDS = (
    *("range", "unit", "closes", "resolves", "opens"),
    *("scale", "step", "weight", "answer", "source"),
)
_SYNONYMS = {
    **dict.fromkeys(("close", "closing", "deadline"), "closes"),
    **dict.fromkeys(("log", "linear", "logarithmic"), "scale"),
    **{"units": "unit", "resolve": "resolves", "open": "opens"},
    **dict.fromkeys(ANSWER.split("|"), "answer"),
}
_FIELD = re.compile(r"([^\W\d_]+)\s*[:=]?\s*(.*)", re.S)
_ANSWER = (
    r"(?:(?:change|set|update|correct|fix) (?:the )?(?:stored |sealed )?answer to"
    r"|(?:(?:the|my) )?(?:(?:correct|right|real|secret|sealed|(?:stored|new)(?= answer)) )?"
    rf"(?:{ANSWER})(?: is| was)?)"
)
# Words in brackets, or the sentence after the question. Before its mark they belong to it.
_ASIDE = re.compile(
    r" ?[(\[]([^()\[\]?\n]{1,60})[)\]](?![^?]{0,500}\?)"
    r"|(?<=\?) ([^()\[\]?\n]{1,60}?)(?:\.(?= )|\.?(?= ?$))(?![^?]{0,500}\?)"
)
# Not "1 to 5" or "0 if none", which say how to answer.
_ONE_VALUE = re.compile(
    rf"(?:(?:{MONTH}) )?\W{{0,2}}\d[\d.,]*(?: \d{{3}})*(?: ?[^\d\s]+(?: \d{{4}})?)?|{OUTCOME}", re.I
)
_ANSWER_IN_VALUE = re.compile(
    rf"(?<![^\s,;])(?:{ANSWER})(?: is)?[\s:=]{{0,5}}[-−+$€£.]{{0,2}}\d", re.I
)
_ANSWER_IN_TEXT = re.compile(
    rf"(?:(?:^|[?,;\d] ?)(?:{ANSWER})(?: is)? |\b(?:{ANSWER}) ?[:=] ?)"
    r"[-−+$€£.]{0,2}\d(?![^\n]{0,500}\?)",
    re.I,
)
# On a phone, a slash, a dash or a capital I may stand for the bar.
_ANSWER_IN_PASSING = re.compile(
    rf"(?:[-–—/)] | [Il] )(?:{ANSWER}) \W{{0,2}}\d|\b(?:{ANSWER}) (?:is|was) \W{{0,2}}\d", re.I
)
_OUTCOME = re.compile(rf"\banswer(?: is| was)?[\s:=]{{1,5}}(?:{OUTCOME})(?=[.!)]* *(?:$|\n))", re.I)
_BAR = re.compile("[|｜]")
# On a line of its own, "Answer in metres" or "Close to the summit" still belongs to the question.
_TIME_LIKE = rf".*(?:\d|\b(?:today|tomorrow|tonight|noon|midnight|now|hour|day|week|{WEEKDAY})\b).*"
_LOOKS_LIKE_A_VALUE = {
    "range": rf".*(?:\d|\b(?:{MONTH})\b).*|yes/no",
    "unit": r"\S+(?: \S+){0,3}",
    "scale": r"(?:log|linear|logarithmic)(?: scale)?\.?",
    **dict.fromkeys(("closes", "resolves", "opens"), _TIME_LIKE),
    **dict.fromkeys(("step", "weight"), r"\W*\d\S*(?: \S+)?"),
    "answer": rf"(?:(?:is|was|about|minus|(?:{MONTH})\.?) )?\W*\d.*|[\w-]+|(?:{OUTCOME})[.!]*",
    "source": r".*",
}
_DATE = re.compile(r"(?:(?:kind|type)[ :=]+)?dates?\.?", re.I)
_WHOLE_NUMBERS = r"(?:whole(?: numbers?)?|integers?)(?: only)?\.?"


def parse_fields(text: str) -> tuple[str, dict[str, str]]:
    """The text before the first field, and each field's value under its name in FIELDS.

    >>> parse_fields("How tall? | Range: 1..900\\nlog")
    ('How tall?', {'range': '1..900', 'scale': 'log'})
    """
    head, parts = split_fields(text)
    if _has_buried_answer(head, parts):
        raise Refusal("The answer needs a field of its own. Put | or a new line before it.")
    fields: dict[str, str] = {}
    for part in parts:
        name, value = name_and_value(part)
        if re.fullmatch(r"(?i)no (?:deadline|close|end)|closes never|open[ -]ended", part):
            raise Refusal("Every question has a close. Give a distant one, as in closes 31 Dec.")
        if name not in FIELDS:
            raise _unknown(name)
        if name == "range" and name in fields and Kind.YES_NO in (value, fields[name]):
            raise Refusal("A question has a range or is yes/no. Keep one of the two.")
        if name in fields:
            raise Refusal("The field “{name}” is given twice. Keep one.", name=name)
        if not value:
            raise Refusal(
                "The field “{name}” has no value. Give it one, or leave it out.", name=name
            )
        if name in ("range", "answer") and has_loose_dash(value):
            raise Refusal(
                "The dash after “{name}” could be a minus sign. "
                "Leave it out, or put it right before the number.",
                name=name,
            )
        fields[name] = value
    if "range" not in fields:
        check_no_range(head)
    return head, fields


def mentions_answer(text: str) -> bool:
    """Whether an answer is given, however malformed the rest is."""
    head, parts = split_fields(with_answer_field(text))
    named = any(nearest_field(name_and_value(part)[0]) == "answer" for part in parts)
    in_passing = _ANSWER_IN_PASSING.search(head.rpartition("?")[2])
    return named or bool(in_passing) or _has_buried_answer(head, parts)


def with_answer_field(text: str) -> str:
    """A guess, to be shown back: an answer given as an aside moves to a field of its own.

    >>> with_answer_field("How many? (answer 44) | range 0..100")
    'How many? | range 0..100 | answer 44'
    """
    parts = _BAR.split(text)
    for i, part in enumerate(parts):
        is_source = i and name_and_value(part.strip())[0] == "source"
        for aside in () if is_source else _ASIDE.finditer(part):
            name, value = name_and_value((aside[1] or aside[2]).strip())
            if name == "answer" and _ONE_VALUE.fullmatch(value):
                parts[i] = part[: aside.start()] + part[aside.end() :]
                return f"{'|'.join(parts).rstrip()} | answer {value}"
    return text


def without_date_mark(text: str) -> tuple[str, bool]:
    """The line without its "| date", and whether it had one.

    >>> without_date_mark("Launch? | date | closes 2h")
    ('Launch? | closes 2h', True)
    """
    head, *parts = _BAR.split(text)
    kept = [p for p in parts if not _DATE.fullmatch(in_english(p.strip(), Topic.COLUMNS))]
    return ("|".join([head, *kept]).rstrip(), True) if kept != parts else (text, False)


def field_name(word: str) -> str:
    return _SYNONYMS.get(word.lower(), word.lower())


def _has_buried_answer(head: str, parts: list[str]) -> bool:
    """An answer that lacks its bar would be shown on the card, or quoted in a refusal."""
    others = (value for name, value in map(name_and_value, parts) if name != "answer")
    head, *values = (from_any_language(each, Topic.ANSWERS) for each in (head, *others))
    outcomes = (in_english(each, Topic.CHANCES) for each in (head.rpartition("?")[2], *values))
    has_number = _ANSWER_IN_TEXT.search(head) or any(map(_ANSWER_IN_VALUE.search, values))
    return bool(has_number) or any(map(_OUTCOME.search, outcomes))


def split_fields(text: str) -> tuple[str, list[str]]:
    """The question, and each field as it was typed."""
    first, *barred = _BAR.split(text.strip())
    lines = first.splitlines()
    # The first line is the question, even "Range of a Tesla in 2027?", unless it has no other text.
    start = next((i for i in range(1, len(lines)) if _starts_fields(lines[i])), len(lines))
    parts = [*lines[start:], *(line for part in barred for line in part.splitlines())]
    parts = [part.strip() for part in parts if part.strip()]
    given = {name_and_value(part)[0] for part in parts}
    head, trailing = _fields_after("\n".join(lines[:start]).strip(), given)
    return head, [each for p in [*trailing, *parts] for each in _fields_within(p, given)]


def _starts_fields(line: str) -> bool:
    name, value = name_and_value(line.strip())
    if name not in FIELDS:
        # A misspelt field, as in "anwser 44", must not pass for part of the question.
        return bool(re.fullmatch(r"\W{0,2}\d[^ ?]*(?: [^ ?]+){0,2}", value) and nearest_field(name))
    if re.match(r"\s*\w+\s*[:=]", line) or (name == "answer" and re.match(r"\W*\d", value)):
        return True
    value = value if name == "unit" else in_english(value, *OF_NUMBERS, *OF_TIMES, Topic.CHANCES)
    return not value.endswith("?") and bool(re.fullmatch(_LOOKS_LIKE_A_VALUE[name], value, re.I))


def name_and_value(part: str) -> tuple[str, str]:
    part = named_in_english(part)
    if is_yes_no(part):
        return "range", Kind.YES_NO
    if re.fullmatch(_WHOLE_NUMBERS, part, re.I):
        return "step", "1"
    if due := re.fullmatch(r"(?:answer|results?) due:? (.+)", part, re.I):
        return "resolves", due[1]
    if answer := re.fullmatch(rf"{_ANSWER}\b\s*[:=]?\s*(.*)", part, re.I | re.S):
        return "answer", answer[1].strip()
    if how_long := re.fullmatch(r"opens? (?:for|until|till?) (.+)", part, re.I):
        return "closes", how_long[1]
    match = _FIELD.fullmatch(part)
    if not match:
        return "", part
    word = match[1].lower()
    name = field_name(word)
    return name, part if name == "scale" and word != "scale" else match[2].strip()


def nearest_field(name: str) -> str:
    known = {each: each for each in (*FIELDS, "log")} | {t.answer: "answer" for t in TABLES}
    close = difflib.get_close_matches(name[:30], known, n=1, cutoff=0.75)
    return known[close[0]] if close else ""


def _unknown(name: str) -> Refusal:
    """Names the field but never its value, which may be the answer."""
    if name in ("every", "feed"):
        return Refusal(
            "A repeating question is one /ask, with its own text and one schedule. "
            "/drops schedules ready-made and queued questions."
        )
    close = nearest_field(name)
    if close:
        fault = _("I don't know the field “{name}”.", name=name[:30])
        return Refusal(fault, _("Did you mean “{name}”?", name=close))
    # The word may open a phrase, as in "before kick-off", and be meant as no name.
    fault = _("The part that starts with “{word}” names no field.", word=name[:30])
    every = _(
        "The fields are range, unit, closes, resolves, opens, scale, step, weight, answer, source."
    )
    return Refusal(fault if name else _("One field has no name."), every)


def _fields_after(text: str, given: Collection[str]) -> tuple[str, list[str]]:
    """The question, and the lines of any fields that follow its last question mark.

    >>> _fields_after("Which shop closes 5pm? range 0..50", ())
    ('Which shop closes 5pm?', ['range 0..50'])
    """
    question, mark, tail = text.rpartition("?")
    tail = tail.lstrip(" ,;")
    at, start = next(field_starts(tail), (0, None)) if mark else (0, None)
    if at or not start or start.lastgroup in (*given, "unreadable"):
        return text, []
    # "Unit price only." and "Close on Friday counts." are sentences.
    if (
        tail[0].isupper()
        and start.lastgroup != "range"
        and not start[0].lower().startswith("closes")
    ):
        return text, []
    return question + mark, [line.strip() for line in tail.splitlines() if line.strip()]


def _fields_within(part: str, given: Collection[str]) -> list[str]:
    """One field, or the several that have run together.

    >>> _fields_within("unit cm closes 2h", ()), _fields_within("unit close calls", ())
    (['unit cm', 'closes 2h'], ['unit close calls'])
    """
    fields, begun = [], 0
    for at, start in field_starts(part):
        before = part[begun:at].rstrip(" ,;")
        name = named_in_english(before).lower().partition(" ")[0].rstrip(":=")
        has_value = (
            " " in named_in_english(before)
            or name.startswith(("log", "linear"))
            or not name.isalpha()
        )
        if not before or not has_value or name.removesuffix("s") == start.lastgroup:
            continue
        # A source is free text, as in "the ship's log" or "the unit census".
        if name == "source" and (
            start.lastgroup in (*given, "unreadable")
            or not re.match("range|closes|opens|resolves", start[0])
        ):
            continue
        fields.append(before)
        begun = at
    return [*fields, part[begun:]]
