"""A forecast of a date, as people type it."""

import re

from questions.date_notation import DateNotation
from questions.i18n import _, ngettext, sentences
from questions.parsing.dates.answer import NEVER
from questions.parsing.dates.cells import date_cells
from questions.parsing.dates.readings import date_rows
from questions.parsing.numbers.forecast import BadForecast, NotAForecast
from questions.parsing.numbers.forecast_checks import clash
from questions.question import Breaks
from questions.refusal import Ambiguous

_HOW = _("Send an early and a late guess, as in 10 Mar - 20 Mar.")


def parse_dates(text: str, notation: DateNotation) -> Breaks:
    if not (cells := date_cells(text, notation.today)):
        if NEVER.fullmatch(text.lower()) or re.fullmatch(r"[\d\W]*\d[\d\W]*", text):
            why = _("This question asks for dates.")
            raise BadForecast(sentences(why, _HOW), why)
        raise NotAForecast(_HOW)
    if len(cells) != 6:
        count = ngettext("I count {n} date.", "I count {n} dates.", len(cells))
        raise BadForecast(sentences(count, _HOW), count)
    rows = date_rows(cells, notation)
    if len(rows) > 1:
        raise Ambiguous(_("The dates can be read in more than one way."), rows)
    if clash(rows[0]):
        why = _("The dates must go from early to late.")
        raise BadForecast(why, why, rows[0])
    return rows[0]
