"""A question and its forecast in one line, as they are typed after /predict."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from questions.date_notation import day_number, to_date
from questions.files.derived_ranges import derive_ranges
from questions.kinds import kind_of, notation_for
from questions.parsing.commands import ask
from questions.parsing.commands.fields import FIELDS, name_and_value, split_fields
from questions.parsing.dates.ranges import asks_when, is_date_range
from questions.parsing.numbers.forecast_reason import before_because, split_reason
from questions.parsing.numbers.short_forecast import is_range
from questions.parsing.times.moments import parse_time
from questions.question import MAX_UNIT, Breaks, Draft, Kind, ScoringSpec
from questions.refusal import Refusal
from questions.scoring import short

_NEED_A_RANGE = ("scale", "step", "weight")
_CLOSING_CHANCE = re.compile(r"(?i)(?<= )(?:100|\d\d?(?:[.,]\d)?) ?(?:%|per ?cent)(?: sure)?$")
_OPENING_CHANCE = re.compile(
    r"(?i)^(?:i['’]?m )?(\d\d? ?%) (?:chance|sure|likely)(?: that| of)? (.+)"
)
_KNOWN = ("range", "unit", "resolves", *_NEED_A_RANGE)
# On a day with no hour: late enough for the answer to be known, and not at midnight.
_EVENING = time(19)
# Stands in for the range of a number while its forecast is read.
_ANY_SIZE = 0.0, 1e9


@dataclass
class Typed:
    """The parts of the line, still unread."""

    question: str
    forecast: str
    fields: dict[str, str]

    def __str__(self) -> str:
        fields = (f"{name} {value}" for name, value in self.fields.items())
        return " | ".join(filter(None, [self.question, self.forecast, *fields]))


class Prediction(NamedTuple):
    draft: Draft
    # Six breaks, or three guesses.
    given: Breaks
    reason: str


def split_prediction(text: str) -> Typed:
    """The forecast follows the question mark, or a bar.

    >>> split_prediction("Done by June? 60% resolves 1 June")
    Typed(question='Done by June?', forecast='60%', fields={'resolves': '1 June'})
    """
    head, parts = split_fields(text)
    question, mark, tail = head.partition("?")
    loose, fields = [tail.lstrip("?! ")], {}
    for part in parts:
        name, value = name_and_value(part)
        name = "resolves" if name == "closes" else name
        if name not in FIELDS:
            loose.append(part)
        elif name not in _KNOWN:
            raise Refusal("A prediction has no “{name}”. Leave it out.", name=name)
        elif name in fields:
            raise Refusal("The field “{name}” is given twice. Keep one.", name=name)
        elif value:
            fields[name] = value
    forecast = "\n".join(filter(None, loose))
    for word in re.finditer(r"[^\W\d]+", split_reason(forecast).forecast):
        if name_and_value(word[0])[0] == "resolves" and "resolves" not in fields:
            fields["resolves"], forecast = forecast[word.end() :].strip(), forecast[: word.start()]
    if not question.strip():
        raise Refusal("The question has no text.")
    return Typed(question.strip() + mark, forecast.strip(" ,;\n"), fields)


def with_closing_chance(typed: Typed) -> Typed | None:
    """A guess at a line with no question mark, whose percentage may also be part of the question.

    >>> with_closing_chance(split_prediction("Will I finish 70%"))
    Typed(question='Will I finish', forecast='70%', fields={})
    """
    head = before_because(typed.question).rstrip()
    if (opening := _OPENING_CHANCE.match(head)) and "range" not in typed.fields:
        return Typed(opening[2], opening[1] + typed.question[len(head) :], typed.fields)
    chance = _CLOSING_CHANCE.search(head)
    question = head[: chance.start()].rstrip(" ,:-–—") if chance else ""
    if not (chance and question and takes_chance(question)) or "range" in typed.fields:
        return None
    return Typed(question, typed.question[chance.start() :].strip(), typed.fields)


def kind_meant(typed: Typed, today: date) -> Kind:
    """The range tells, or else the forecast and the question's words."""
    if "range" in typed.fields:
        return _spec(typed, "", today).kind
    forecast = split_reason(typed.forecast).forecast
    if is_date_range(forecast) or (asks_when(typed.question) and "unit" not in typed.fields):
        return Kind.DATE
    is_chance = forecast.count("%") == 1 and not is_range(forecast)
    is_yes_no = is_chance and takes_chance(typed.question)
    return Kind.YES_NO if is_yes_no or ask.is_yes_no_by_wording(typed.question) else Kind.NUMBER


def takes_chance(question: str) -> bool:
    """Whether its words allow a yes or no. The mark keeps its numbers from reading as a range."""
    return ask.may_be_yes_no(f"{question}?")


def read_prediction(typed: Typed, today: date, chosen: Breaks | None = None) -> Prediction:
    """Without its day. `chosen` is the reading of a forecast that had several."""
    draft = draft_of(typed, today)
    spec, notation = draft.spec, notation_for(draft.spec, draft.unit, "", today, today)
    forecast, reason = kind_of(spec).split_reason(typed.forecast, notation, spec)
    given = chosen or kind_of(spec).parse_forecast(forecast, notation, spec)
    if "range" not in typed.fields and kind_of(spec).has_range:
        breaks, _best = short.in_full(given, spec, notation.limits)
        draft = replace(draft, spec=_spanning(breaks, spec))
    return Prediction(draft, given, reason)


def draft_of(typed: Typed, today: date) -> Draft:
    """Where no range was given, this has one that is wide enough to read a forecast by."""
    fields, forecast = typed.fields, split_reason(typed.forecast).forecast
    kind = kind_meant(typed, today)
    unit = fields.get("unit") or ask.unit_in_range(fields.get("range", forecast))
    unit = unit if kind is Kind.NUMBER else ""
    if "range" in fields:
        return Draft(typed.question, _spec(typed, unit, today), unit)
    if extra := [name for name in _NEED_A_RANGE if name in fields]:
        raise Refusal("With “{name}”, give a range too, as in | range 0..200", name=extra[0])
    spec = {
        Kind.YES_NO: ScoringSpec.yes_no(),
        Kind.DATE: ScoringSpec.dates(day_number(today), day_number(today) + 364),
        Kind.NUMBER: ScoringSpec(*_ANY_SIZE, step=ask.assumed_step(typed.question, *_ANY_SIZE)),
    }[kind]
    return Draft(typed.question, spec, unit)


def day_named(typed: Typed, prediction: Prediction, today: date) -> str:
    """The words that its due time will be read from, or a day like them. Blank if it has none."""
    is_dated = prediction.draft.spec.kind is Kind.DATE
    return typed.fields.get("resolves") or (today.isoformat() if is_dated else "")


def due_time(
    typed: Typed, prediction: Prediction, now: datetime, zone: ZoneInfo
) -> datetime | None:
    """When to ask for the answer. For a date, unless told, on the day that is 80% sure."""
    if words := typed.fields.get("resolves"):
        at = parse_time(words, now, zone)
        if at == parse_time(words, now, zone, allow_past=True, start_of_day=True):
            return at  # The words name the hour.
        day = at.astimezone(zone).date()
    elif prediction.draft.spec.kind is Kind.DATE:
        day = to_date(short.in_full(prediction.given, prediction.draft.spec)[0][4])
        at = parse_time(day.isoformat(), now, zone)
    else:
        return None
    evening = datetime.combine(day, _EVENING, zone).astimezone(UTC)
    return evening if evening > now else at


def _spec(typed: Typed, unit: str, today: date) -> ScoringSpec:
    notation = notation_for(ScoringSpec(*_ANY_SIZE), unit[:MAX_UNIT])
    spec = ask.parse_spec(typed.question, typed.fields, notation, today)
    if spec.kind is not Kind.NUMBER or "step" in typed.fields:
        return spec
    # No card shows an assumed step here, so only "How many …" implies one.
    return replace(spec, step=min(spec.step, ask.assumed_step(typed.question, *_ANY_SIZE)))


def _spanning(breaks: Breaks, spec: ScoringSpec) -> ScoringSpec:
    """From the forecast's 1% to its 99%, as `sixbreak score` derives a missing range."""
    question, linear = np.zeros(1, int), np.zeros(1, bool)
    likely, step = np.array(breaks[2:3]), np.array([spec.step])
    low, high = derive_ranges(question, np.array([breaks]), likely, linear, step)
    return replace(spec, low=float(low[0]), high=float(high[0]))
