"""Cutting a line such as "10-20 March" or "Feb 1, Feb 20, 3/4" into one date each."""

import re
from datetime import date, timedelta

from questions.parsing import english
from questions.parsing.english import DAYS_AHEAD, WEEKDAY
from questions.parsing.times.dates import MONTH
from questions.parsing.times.durations import plain_words

_MAX_LENGTH = 300
_MONTH = rf"(?:{MONTH})(?![a-z])"
_PART = rf"(?:{'|'.join(english.PARTS_OF_MONTH)})"
_YEAR = r"(?:\d{4}|\d\d)"
_FILLER = re.compile(
    rf"(?<=\d)(?:{english.ORDINAL_ENDINGS})\b|\b(?:{english.INSIDE_A_DATE})\b|(?<=[a-z])\.(?!\.)"
)
_TOKEN = re.compile(
    rf"""\ ?(?:
        (?P<whole>
            \d{{4}} [-/.] \d\d? [-/.] \d\d?
          | \d\d? / \d\d? (?: / {_YEAR} )?
          | \d\d? \. \d\d? (?: \. {_YEAR} )?
          | \d\d? - \d\d? - {_YEAR} (?! \ ?{_MONTH} )
          | \d\d? - {_MONTH} (?: - {_YEAR} (?! \ ?-?{_MONTH} ) | (?! \ ?\d\d? (?! [-\d] ) ) )
        ) (?! \d ) (?: \. (?! [.\d] ) )?
      | (?P<year> \d{{4}} ) (?! \d )
      | (?P<day> \d\d? ) (?! \d ) (?: \. (?= \ ?{_MONTH} ) )?
      | (?P<part> {_PART} ) (?= (?: \ ?(?: - | {english.UNTIL} ) \ ?{_PART} )? [-\ ] {_MONTH} )
        (?: - (?= {_MONTH} ) )?
      | (?P<month> {_MONTH} )
      | (?P<near> {english.NEAR_DAYS} ) \b
      | (?P<weekday> {WEEKDAY} ) \b ,?
      | (?P<gap> \.{{2,}} | -> | [-,;/·•|~→<] | (?: {english.UNTIL} | {english.AND} ) \b )
    )""",
    re.VERBOSE,
)
# A letter for each token: Whole date, Day, Month, Year, weeKday, or a comma for any gap.
_LETTERS = {"whole": "W", "day": "D", "month": "M", "year": "Y", "weekday": "K"}
_LETTERS |= {"near": "W", "part": "D"}
# In "5 10 Mar 2 Apr" each month follows its day, and in "Mar 5 10 Apr 2" it leads.
_DAY_FIRST, _MONTH_FIRST = (
    re.compile(rf"K?(?:W|(?:{pair}|MD|M|D)(?:,?Y)?)|,") for pair in ("DM", "DM(?!D)")
)


def plain_line(text: str) -> str:
    """In lower case, on one line, and without the small words in "on the 3rd of Mar."."""
    return " ".join(_FILLER.sub(" ", plain_words(text.strip().replace("\n", " , "))).split())


def date_cells(text: str, today: date | None = None) -> list[str]:
    """Each date in a line of nothing else. A bare day takes the month that it shares.

    >>> date_cells("10-20 March 2031"), date_cells("March 10th to 20th, 3/4"), date_cells("10 20")
    (['10 march 2031', '20 march 2031'], ['10 march', '20 march', '3/4'], [])
    """
    words = plain_line(text) if len(text) <= _MAX_LENGTH else ""
    letters, tokens, end = "", [], 0
    while match := _TOKEN.match(words, end):
        name, end = match.lastgroup or "", match.end()
        if name == "near" and today is None:
            return []
        letters += _LETTERS.get(name, ",")
        tokens.append(_near(match[name], today) if name == "near" and today else match[name])
    pattern = _MONTH_FIRST if letters.lstrip("K").startswith("M") else _DAY_FIRST
    if end < len(words) or pattern.sub("", letters):
        return []
    found = [each for each in pattern.finditer(letters) if each[0] != ","]
    cells = [dict(zip(each[0], tokens[each.start() : each.end()], strict=True)) for each in found]
    return [_spelled(cell) for cell in cells] if _share_months(cells) else []


def is_month(cell: str) -> bool:
    """Whether it names a month and no day."""
    return bool(re.match(_MONTH, cell))


def part_of_month(cell: str) -> int | None:
    """The day that it stands for, if it is as rough as "mid march"."""
    return english.PARTS_OF_MONTH.get(cell.partition(" ")[0])


def is_rough(cell: str) -> bool:
    return is_month(cell) or part_of_month(cell) is not None


def _near(word: str, today: date) -> str:
    return str(today + timedelta(days=DAYS_AHEAD.get(word, 0)))


def _share_months(cells: list[dict[str, str]]) -> bool:
    """Give each bare day a month, and say whether all have one."""
    for place, cell in enumerate(cells):
        if "D" not in cell or "M" in cell:
            continue
        before = next((each for each in reversed(cells[:place]) if "M" in each), None)
        after = next((each for each in cells[place:] if "M" in each), None)
        donor = before if before and (next(iter(before)) == "M" or not after) else after
        if donor is None:
            return False
        if "Y" in cell:
            donor.setdefault("Y", cell["Y"])
        cells[place] = {key: donor[key] for key in donor if key in "MDY"} | cell
    return True


def _spelled(cell: dict[str, str]) -> str:
    return " ".join(cell[key] for key in "KWDMY" if key in cell)
