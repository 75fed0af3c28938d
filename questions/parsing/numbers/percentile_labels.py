"""The prompts for the six levels, and finding them and other labels in a pasted forecast."""

import re

from questions.i18n import Text, _
from questions.parsing.english import BEFORE, BELOW
from questions.question import LEVELS

ODDS = ((1, 100), (1, 5), (2, 5), (3, 5), (4, 5), (99, 100))

_LEVEL = r"(?:(?P<odds>\d\d? in \d{1,3})|(?P<share>0?\.\d\d?)|(?P<percent>\d\d?))(?!\d)"
_LABEL = re.compile(
    r"(?:(?<![^\n])[1-6][.)] )?(?:there(?: is|'s) an? )?(?<![\w.])(?:"
    r"[pq](?P<name>\d\d?)(?!\d) ?(?:[:=]|- )?"
    rf"|{_LEVEL} ?(?:%|st|th)? ?(?:percentile)? ?(?:"
    rf"(?:chance|probability|sure)?[^\d\n]{{0,60}}?(?:{BELOW}|{BEFORE})(?: ?(?:\.{{3}}|[:?]))?"
    r"|(?:chance)? ?(?:[:=]|->|→)|(?<=percentile )|(?<=% )- ))",
    re.I,
)
_PERCENT_ROW = re.compile(r"(?<![\w.,])(?P<percent>\d\d?) ?% +(?=[-+$€£]?\d)")
_CLOCK = re.compile(r"\d:\d\d")
_LIST_ITEM = re.compile(r"(?<![^\s,;])([1-9])(?:\)|[.:](?=\s))")
# All up to a prompt's "(2/6)", and the hint that follows it.
_PASTED = re.compile(r"^.*… \([1-6]/6\)\s*(?:[^\d\n]{10,120}\.\s+(?=\S))?", re.S)


def long_prompt(index: int) -> Text:
    """
    >>> long_prompt(0)
    'There is a 1 in 100 chance that the answer is less than…'
    """
    n, total = ODDS[index]
    return _("There is a {n} in {total} chance that the answer is less than…", n=n, total=total)


def short_prompt(index: int) -> Text:
    """
    >>> short_prompt(1)
    '1 in 5 chance it is below…'
    """
    n, total = ODDS[index]
    return _("{n} in {total} chance it is below…", n=n, total=total)


def without_prompt(text: str) -> str:
    """What was typed after one of the six prompts, if that was pasted back with it.

    >>> without_prompt("1 in 5 chance it is before… (2/6)\\nAn early guess. 3 May")
    '3 May'
    """
    return text if text.count("/6)") != 1 else _PASTED.sub("", text) or text


def labelled(text: str) -> list[tuple[float, str]]:
    """Each label's level with the text after it, or nothing if the text is not a labelled list."""
    items = list(_LIST_ITEM.finditer(text))
    numbered = len(items) > 2 and [int(item[1]) for item in items] == [*range(1, len(items) + 1)]
    labels = list(_LABEL.finditer(text))
    levels = [_level(label) for label in labels]
    if numbered and (len(labels) < 3 or all(label[0].strip().endswith(":") for label in labels)):
        if sorted(levels) != list(LEVELS):
            labels, levels = items, [*LEVELS, 0, 0, 0][: len(items)]
    elif len(labels) < 3 or (tuple(levels) != LEVELS and len(_CLOCK.findall(text)) > 1):
        labels = list(_PERCENT_ROW.finditer(text))
        levels = [_level(label) for label in labels]
        if tuple(levels) != LEVELS:
            return []
    if re.search(r"\d", re.sub(r"#\d+", "", text[: labels[0].start()].rpartition("\n")[2])):
        return []
    ends = [label.start() for label in labels[1:]] + [len(text)]
    values = [text[a.end() : b].strip(" \n\t,;|/·•") for a, b in zip(labels, ends, strict=True)]
    return list(zip(levels, values, strict=True)) if all(values[:-1]) else []


def _level(label: re.Match[str]) -> float:
    parts = label.groupdict()
    if parts.get("odds"):
        times, out_of = parts["odds"].split()[::2]
        return int(times) / (int(out_of) or 1)
    if parts.get("share"):
        return float(parts["share"])
    return int(parts.get("name") or parts["percent"]) / 100
