"""Shorthand in a schedule. It is no documented form, so what is read from it is shown back."""

import re

from questions.feeds import FEEDS
from questions.keywords import OF_TIMES, Topic, in_english
from questions.parsing.english import WEEKDAY
from questions.parsing.spelling import respelt
from questions.parsing.times.time_of_day import WEEKDAYS

_DAYS = rf"(?:{WEEKDAY}|week(?:day|end)s?|daily|day)"
_TIME = r"(?:at )?(?:\d\d?(?:[:.]\d\d)?(?: ?[ap]m)?|noon|midnight)"
_FROM_A_FEED = re.compile(rf"(?i)(\bfrom (?:the )?(?:{'|'.join(FEEDS)})\b[^,;|\n]*)")
# In order. "A" and "two" are digits by now.
_REWRITES = {
    **{rf"\b{day[:2].lower()}\b": day.lower() for day in WEEKDAYS},
    r"\b(?:but(?: not)?|not|apart from)\b": "except",
    r"(?<!open )\bfor (?=\d+ ?(?:h|min))": "open for ",
    r"\b(?<!at )(\d\d?)-?ish\b": r"at \1",
    r"(?<=[\dm])-?ish\b": "",
    r"\bresults?\b": "close",
    r"\bafter lunch\b": "afternoon",
    r"\blunch(?: ?time)?s?\b": "noon",
    r"\bm ?(?:-|to) ?f\b": "mon-fri",
    r"\bm[/,]? ?w[/,]? ?f\b": "mon, wed, fri",
    rf"\b({_DAYS},?|at) ([01]\d|2[0-3])([0-5]\d)\b": r"\1 \2:\3",
    r"(?<![\w:.])(?<!at )(\d+) (?=(?:1|per) (?:day|week|month)\b)": r"\1 questions ",
    r"(?<![\w:.])(?:(\d+) ?x|x ?(\d+))\b(?! (?:1|per) )": r"\1\2 questions",
    # Named days say all that "a day" would.
    rf"(questions?|qs?) (?:1|per|each) (?:day|week)\b(?=.*\b{_DAYS}\b)": r"\1,",
    rf"(\b{_DAYS}\b.*(?:questions?|qs?)) (?:1|per|each) (?:day|week)\b": r"\1,",
    r"(questions?|qs?) (?:1|per) (day|month)\b": r"\1, once per \2",
    rf"\b({WEEKDAY} {_TIME}) ?(?:-|to) ?(?={WEEKDAY} {_TIME})": r"\1, close ",
    rf"\b({_DAYS},?) (\d\d?)(?=$|,| clos| until)": r"\1 at \2",
}


def schedule_in_english(text: str) -> str:
    """A feed's city or article is a name, and stays as it is.

    >>> schedule_in_english("по будням в 10:00, из википедии День и ночь")
    'weekdays at 10:00, from wikipedia День и ночь'
    """
    pieces = _FROM_A_FEED.split(in_english(text, Topic.SOURCES))
    pieces[::2] = [in_english(each, *OF_TIMES, Topic.SCHEDULES) for each in pieces[::2]]
    return "".join(pieces)


def written_out(words: str) -> str:
    """
    >>> written_out("3 per day m-f 11")
    '3 questions, mon-fri at 11'
    """
    words = respelt(words)
    for shorthand, in_full in _REWRITES.items():
        words = re.sub(shorthand, in_full, words)
    return words
