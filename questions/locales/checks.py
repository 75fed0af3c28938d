"""What can be wrong with a translation."""

import gettext
import re
from collections.abc import Sequence

from babel.messages.catalog import Catalog, Message

# Telegram's limit on a pop-up, as which any plain sentence may be shown.
_ALERT = 200
_LABEL = re.compile(r"[^a-z<{/].{0,22}[^.:?!>]")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|[{}]")
_MARKUP = re.compile(r"<[^<>]*>|[<>]|&\w+;")
_COMMAND = re.compile(r"(?<![\w<}/])/[a-z]+\b")


def faults(catalogue: Catalog) -> list[tuple[Message, str]]:
    found = ((each, fault(each, catalogue)) for each in catalogue if each.id)
    return [(message, problem) for message, problem in found if problem]


def fault(message: Message, catalogue: Catalog) -> str | None:
    english, forms = _forms(message.id), _forms(message.string)
    if not all(forms):
        return "missing"
    if message.fuzzy:
        return "fuzzy"
    if len(forms) != (catalogue.num_plurals if message.pluralizable else 1):
        return "wrong number of plural forms"
    # Russian's first form also serves 21, so it cannot leave out the count as "one vote" does.
    singular = english[0] if _has_plain_singular(catalogue) else english[-1]
    for index, form in enumerate(forms):
        originals = (english[-1], singular) if index == 0 else (english[-1],)
        if all(problems := [_mismatch(original, form) for original in originals]):
            return problems[0]
    return None


def _has_plain_singular(catalogue: Catalog) -> bool:
    return gettext.c2py(catalogue.plural_expr)(21) != 0


def _mismatch(english: str, translation: str) -> str | None:
    for name, pattern in (("placeholders", _PLACEHOLDER), ("commands", _COMMAND)):
        if set(pattern.findall(english)) != set(pattern.findall(translation)):
            return f"{name} differ"
    if sorted(_MARKUP.findall(english)) != sorted(_MARKUP.findall(translation)):
        return "tags differ"
    if _LABEL.fullmatch(english) and len(translation) > (most := max(16, len(english) + 8)):
        return f"longer than {most} characters, for a button or a label"
    if len(english) <= _ALERT < len(translation) and not re.search(r"[<\n]", english):
        return f"longer than {_ALERT} characters, for a pop-up"
    return None


def _forms(text: str | Sequence[str] | None) -> Sequence[str]:
    return [text or ""] if text is None or isinstance(text, str) else text
