"""A question that is being put together one step at a time."""

import re
from datetime import date, datetime, timedelta
from enum import StrEnum, auto
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from questions.date_notation import DateNotation
from questions.formatting import format_time
from questions.i18n import _
from questions.keywords import keyword
from questions.notation import Notation, YesNoNotation
from questions.parsing.commands import ask
from questions.parsing.commands.field_starts import is_yes_no
from questions.parsing.commands.fields import parse_fields, without_date_mark
from questions.parsing.dates.ranges import asks_when, is_date_range, parse_date_range
from questions.parsing.dates.readings import parse_date
from questions.parsing.numbers.single import parse_number, parse_range
from questions.parsing.times.durations import find_duration
from questions.parsing.times.moments import parse_time
from questions.parsing.yes_no import parse_outcome
from questions.question import NO, YES, Draft, Kind, ScoringSpec
from questions.refusal import Ambiguous, Refusal

When = datetime | timedelta | None
"""A duration is kept as one, so that it counts from the moment of posting."""


class Step(StrEnum):
    """In the order asked. Each but the last is named after the field of `Form` that it fills."""

    TEXT = auto()
    UNIT = auto()
    RANGE = auto()
    LOG = auto()
    STEP = auto()
    CLOSES = auto()
    ANSWER = auto()
    PREVIEW = auto()


_STEPS = list(Step)
_NONE = ("none", "no", "skip", "-", "no unit")


class Form(BaseModel, validate_assignment=True):
    zone: ZoneInfo
    decimal: str
    current: Step = Step.TEXT
    answered: set[Step] = set()
    # Fields that were typed with the question's text. Each is read when its step comes.
    unread: dict[Step, str] = {}

    text: str = ""
    unit: str = ""
    kind: Kind = Kind.NUMBER
    range: tuple[float, float] = (1, 1e9)
    log: bool = False
    step: float = 0
    closes: When = None
    answer: float | None = None
    weight: float = 1
    source: str = ""
    opens: When = None
    resolves: When = None

    @property
    def notation(self) -> Notation:
        if self.kind is Kind.YES_NO:
            return YesNoNotation("", self.decimal)
        if self.kind is Kind.DATE:
            return DateNotation().around(self.spec, None, None)
        return Notation(self.unit, self.decimal)

    @property
    def spec(self) -> ScoringSpec:
        if self.kind is Kind.DATE:
            return ScoringSpec.dates(*self.range, self.weight)
        return ScoringSpec(*self.range, self.log, self.step, self.weight, self.kind)

    def fill(self, line: str, now: datetime) -> None:
        """Answer every step from a whole one-line /ask."""
        draft = ask.parse_ask(line, now, self.zone, self.decimal)
        spec, self.answered = draft.spec, set(Step)
        self.text, self.unit, self.source = draft.text, draft.unit, draft.source
        self.range, self.log, self.step = (spec.low, spec.high), spec.log, spec.step
        self.kind, self.weight, self.answer = spec.kind, spec.weight, draft.answer
        self._read_times(parse_fields(line)[1], now)

    def untimed(self) -> Draft:
        return Draft(self.text, self.spec, self.unit, self.answer, self.source)

    def times(self, now: datetime) -> ask.Times:
        """When it would open, close and resolve if it were posted now."""

        def at(when: When, start: datetime) -> datetime | None:
            return start + when if isinstance(when, timedelta) else when

        opens = at(self.opens, now)
        return opens, at(self.closes, opens or now), at(self.resolves, now)

    def draft(self, now: datetime) -> Draft:
        _opens, closes, _resolves = times = self.times(now)
        if closes and closes <= now:
            raise Refusal(
                "Check when it closes. {time} has passed. Give a later time.",
                time=format_time(closes, self.zone),
            )
        ask.check_order(times, self.zone)
        open_for = self.closes if isinstance(self.closes, timedelta) else None
        return Draft(self.text, self.spec, self.unit, self.answer, self.source, *times, open_for)

    def allows(self, step: Step) -> bool:
        if self.kind is not Kind.NUMBER:
            return step not in (Step.UNIT, Step.LOG, Step.STEP)
        if step is Step.STEP:
            return ask.fits_whole_numbers(*self.range)
        return step is not Step.LOG or self.range[0] > 0

    def asks(self, step: Step) -> bool:
        return self.allows(step) and (step is not Step.LOG or ask.suggests_log(*self.range))

    def go_back(self) -> None:
        earlier = [step for step in _STEPS[: _STEPS.index(self.current)] if self.asks(step)]
        self.current = earlier[-1] if earlier else Step.TEXT

    def advance(self, now: datetime) -> None:
        """Move to the first step that lacks an answer; a refusal stops at the step it is about."""
        for self.current in _STEPS[:-1]:
            if self.kind is not Kind.NUMBER and not self.allows(self.current):
                self.unread.pop(self.current, None)
            elif self.current in self.unread:
                self.enter(now, typed=self.unread.pop(self.current))
            elif self.current not in self.answered and self.asks(self.current):
                return
        self.current = Step.PREVIEW

    def enter(self, now: datetime, value: object = None, *, typed: str | None = None) -> None:
        """Answer the current step with a value or typed words, or refuse and change nothing."""
        trial = self.model_copy(deep=True)
        trial.unread.pop(self.current, None)
        if self.current in (Step.UNIT, Step.RANGE) and is_yes_no(str(typed or value).strip()):
            trial._become(Kind.YES_NO)
            trial.unit, trial.range, trial.log, trial.step = "", (NO, YES), False, 0
            trial.answered |= {Step.UNIT, Step.RANGE}
        else:
            read = value if typed is None else trial._read(typed.strip(), now)
            setattr(trial, self.current, read)
        trial.answered.add(self.current)
        _valid = trial.draft(now) if self.current is Step.CLOSES else trial.untimed()
        vars(self).update(vars(trial))

    def _become(self, kind: Kind) -> None:
        """An answer of one kind means nothing as another."""
        if kind is not self.kind:
            self.kind, self.answer = kind, None
            self.answered -= {Step.STEP, Step.ANSWER}

    def _read(self, typed: str, now: datetime) -> Any:
        if not typed:
            raise Refusal("I can only read text here.")
        line = " ".join(typed.split())
        word = keyword(line).rstrip(".")
        today = now.astimezone(self.zone).date()
        match self.current:
            case Step.TEXT:
                return self._read_text(typed, now)
            case Step.UNIT:
                return "" if keyword(line) in _NONE else _read_unit(line)
            case Step.RANGE:
                return self._read_range(line, today)
            case Step.LOG:
                scale = word.removesuffix(" scale")
                if scale not in ("log", "logarithmic", "yes", "linear", "no"):
                    raise Refusal("Tap one of the buttons.")
                return scale not in ("linear", "no")
            case Step.STEP if word in ("yes", "y", "whole"):
                return 1
            case Step.STEP:
                return 0 if word in ("n", *_NONE) else parse_number(line, self.notation)
            case Step.CLOSES:
                return find_duration(line) or parse_time(line, now, self.zone)
            case Step.ANSWER if self.kind is Kind.DATE and word not in _NONE:
                return parse_date(line, DateNotation().around(self.spec, today, today))
        if self.kind is Kind.YES_NO:
            return None if word in ("none", "skip", "-", "not yet") else parse_outcome(line)
        return None if word in (*_NONE, "not yet") else parse_number(line, self.notation, self.spec)

    def _read_text(self, typed: str, now: datetime) -> str:
        """Any fields typed after the question spare their steps."""
        typed, says_date = without_date_mark(typed)
        text, fields = parse_fields(typed)
        if Step.RANGE not in self.answered:
            is_dated = asks_when(text) and not fields.keys() & {"unit", "scale", "step"}
            self._become(Kind.DATE if says_date or is_dated else Kind.NUMBER)
        self.source = fields.pop("source", self.source)
        self.weight = ask.parse_weight(fields, self.notation) if "weight" in fields else self.weight
        self._read_times({name: fields[name] for name in fields.keys() - {"closes"}}, now)
        steps = {"scale" if step is Step.LOG else step.value: step for step in Step}
        self.unread |= {steps[name]: value for name, value in fields.items() if name in steps}
        if "range" in fields:
            self.answered.add(Step.UNIT)
        return text

    def _read_times(self, fields: dict[str, str], now: datetime) -> None:
        opens, _closes, _resolves = times = ask.parse_times(fields, now, self.zone)
        for name, at in zip(("opens", "closes", "resolves"), times, strict=True):
            if at:
                start = opens if opens and name == "closes" else now
                setattr(self, name, at - start if find_duration(fields[name]) else at)

    def _read_range(self, typed: str, today: date) -> tuple[float, float]:
        """A new range has the scale asked again, and the step too if it may no longer fit."""
        self.answered.add(Step.UNIT)
        # A "When…?" question may yet ask for a year, which is a number.
        if is_date_range(typed) or (self.kind is Kind.DATE and not re.match(r"\W*\d", typed)):
            self._become(Kind.DATE)
            self.unit = ""
            return parse_date_range(typed, today)
        self._become(Kind.NUMBER)
        self.unit = self.unit or ask.unit_in_range(typed)
        low, high = parse_range(typed, self.notation)
        self.log = False
        self.answered.discard(Step.LOG)
        if high - low < 1 or self.step not in (0, 1):
            self.step = 0
            self.answered.discard(Step.STEP)
        return low, high


def _read_unit(typed: str) -> str:
    if re.search("[|｜]", typed) or re.match(r"-?[\d.,]+ ?(\.\.|to |[-–]) ?-?\d", typed):
        raise Refusal("Send just the unit for now. The range comes next.")
    # A digit that ends a word, as in "m2 per CO2", is no number.
    if re.search(r"(?<![\w^])\d[\d.,]*+(?:\D.*?(?<![\w^.,])|[^\W\d]{2,})\d", typed):
        raise Ambiguous(
            _("That has two numbers. Send just the unit: the range comes next."), [typed]
        )
    return typed
