"""A question under construction. It is kept as the fields of a one-line /ask, and read as one."""

import re
from collections.abc import Callable
from datetime import datetime
from enum import StrEnum
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from questions.formatting import format_time
from questions.notation import Notation
from questions.parsing.commands.ask import parse_ask, parse_fields, suggests_log, unit_in_range
from questions.parsing.numbers.single import parse_number, parse_range, unmistakable
from questions.parsing.times.durations import find_duration
from questions.parsing.times.moments import parse_time
from questions.question import MIN_RESOLUTION, Draft
from questions.refusal import Ambiguous, Refusal


class Step(StrEnum):
    """In the order asked. Those from UNIT to ANSWER are named after their field."""

    TEXT = "text"
    UNIT = "unit"
    RANGE = "range"
    SCALE = "scale"
    STEP = "step"
    CLOSES = "closes"
    ANSWER = "answer"
    PREVIEW = "preview"


_STEPS = list(Step)
_NONE = ("none", "no", "skip", "-", "no unit")
_ANY_RANGE = "1..1e9"


class Doubt(Refusal):
    """What was typed has several readings, each given as a label and a clearer way to type it."""

    def __init__(self, readings: list[tuple[str, str]]) -> None:
        super().__init__("Which do you mean?")
        self.readings = readings


class Form(BaseModel):
    """`fields` holds what is settled, with "" for "none"; `ahead`, what is typed but unread."""

    group_id: int
    zone_key: str
    decimal: str
    step: Step = Step.TEXT
    fields: dict[str, str] = {}
    ahead: dict[str, str] = {}

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.zone_key)

    @property
    def notation(self) -> Notation:
        return Notation(self.fields.get(Step.UNIT, ""), self.decimal)

    @property
    def ends(self) -> tuple[float, float]:
        return parse_range(self.fields.get(Step.RANGE, _ANY_RANGE), Notation("", self.decimal))

    @property
    def deadline(self) -> datetime:
        """Only for a deadline given as a time, not as a duration."""
        return datetime.fromisoformat(self.fields[Step.CLOSES])

    def fill(self, line: str, draft: Draft) -> None:
        """Settle every step from a whole one-line /ask, which was read as `draft`."""
        spec, notation = draft.spec, Notation(draft.unit, self.decimal)
        self.fields = parse_fields(line)[1] | {
            Step.TEXT: draft.text,
            Step.UNIT: draft.unit,
            Step.RANGE: "..".join(unmistakable(end, notation) for end in (spec.low, spec.high)),
            Step.SCALE: "log" if spec.log else "linear",
            Step.STEP: unmistakable(spec.step, notation),
            Step.ANSWER: "" if draft.answer is None else unmistakable(draft.answer, notation),
        }
        if not find_duration(self.fields.get(Step.CLOSES, "")):
            self.fields[Step.CLOSES] = _exactly(draft.closes) if draft.closes else ""

    def draft(self, now: datetime, *, timed: bool = True) -> Draft:
        """Without `timed`, a deadline that has passed meanwhile is no obstacle."""
        fields = {Step.RANGE: _ANY_RANGE, Step.STEP: "0", **self.fields}
        text = fields.pop(Step.TEXT)
        if not timed:
            fields.pop(Step.CLOSES, None)
        line = " | ".join([text, *(f"{name} {value}" for name, value in fields.items() if value)])
        return parse_ask(line, now, self.zone, self.decimal)

    def allows(self, step: Step) -> bool:
        low, high = self.ends
        if step is Step.STEP:
            return high - low >= 1 and MIN_RESOLUTION * max(abs(low), abs(high)) <= 1
        return step is not Step.SCALE or low > 0

    def asks(self, step: Step) -> bool:
        return suggests_log(*self.ends) if step is Step.SCALE else self.allows(step)

    def go_back(self) -> None:
        earlier = [step for step in _STEPS[: _STEPS.index(self.step)] if self.asks(step)]
        self.step = earlier[-1] if earlier else Step.TEXT

    def go_on(self, now: datetime) -> None:
        """Move to the first step that lacks an answer; a refusal stops at the step it is about."""
        for self.step in _STEPS[:-1]:
            if self.step in self.ahead:
                self.take(self.ahead.pop(self.step), now)
            elif self.step not in self.fields and self.asks(self.step):
                return
        self.step = Step.PREVIEW

    def take(self, typed: str, now: datetime) -> None:
        """Settle the present step, or refuse and change nothing."""
        trial = self.model_copy(deep=True)
        typed = typed.strip() if self.step is Step.TEXT else " ".join(typed.split())
        if not typed:
            raise Refusal("I can only read text here.")
        trial.fields[self.step] = _READERS[self.step](trial, typed, now)
        trial.draft(now, timed=self.step is Step.CLOSES)
        self.fields, self.ahead = trial.fields, trial.ahead


def _text(form: Form, typed: str, _now: datetime) -> str:
    """Any fields typed after the question spare their steps."""
    text, fields = parse_fields(typed)
    for name, value in fields.items():
        (form.ahead if name in _STEPS else form.fields)[name] = value
    if Step.RANGE in fields:
        form.fields.setdefault(Step.UNIT, "")
    return text


def _unit(_form: Form, typed: str, _now: datetime) -> str:
    if re.search("[|｜]", typed) or re.match(r"-?[\d.,]+ ?(\.\.|to |[-–]) ?-?\d", typed):
        raise Refusal("Send just the unit for now. The range comes next.")
    return "" if typed.lower() in _NONE else typed


def _range(form: Form, typed: str, _now: datetime) -> str:
    unit = form.fields[Step.UNIT] = form.fields.get(Step.UNIT) or unit_in_range(typed)
    ends = parse_range(typed, Notation(unit, form.decimal))
    form.fields.pop(Step.SCALE, None)
    if ends[1] - ends[0] < 1 or form.fields.get(Step.STEP) not in ("0", "1"):
        form.fields.pop(Step.STEP, None)
    return "..".join(unmistakable(end, form.notation) for end in ends)


def _scale(_form: Form, typed: str, _now: datetime) -> str:
    word = typed.lower().rstrip(".").removesuffix(" scale")
    if word not in ("log", "logarithmic", "yes", "linear", "no"):
        raise Refusal("Tap one of the buttons.")
    return "linear" if word in ("linear", "no") else "log"


def _step(form: Form, typed: str, _now: datetime) -> str:
    word = typed.lower().rstrip(".")
    if word in ("yes", "y", "whole", "n", *_NONE):
        return "1" if word[0] in "yw" else "0"
    return unmistakable(parse_number(typed, form.notation), form.notation)


def _closes(form: Form, typed: str, now: datetime) -> str:
    """A duration is kept as one, so that it counts from the moment of posting."""
    if duration := find_duration(typed):
        return f"{int(duration.total_seconds())}s"
    try:
        return _exactly(parse_time(typed, now, form.zone))
    except Ambiguous as doubt:
        raise Doubt(
            [(str(format_time(at, form.zone)), _exactly(at)) for at in doubt.readings]
        ) from None


def _exactly(moment: datetime) -> str:
    return moment.isoformat()


def _answer(form: Form, typed: str, now: datetime) -> str:
    notation = form.notation
    if typed.lower() in _NONE:
        return ""
    try:
        answer = parse_number(typed, notation, form.draft(now, timed=False).spec)
    except Ambiguous as doubt:
        readings = [(notation.quantity(x), unmistakable(x, notation)) for x in doubt.readings]
        raise Doubt(readings) from None
    return unmistakable(answer, notation)


_READERS: dict[Step, Callable[[Form, str, datetime], str]] = {
    Step.TEXT: _text,
    Step.UNIT: _unit,
    Step.RANGE: _range,
    Step.SCALE: _scale,
    Step.STEP: _step,
    Step.CLOSES: _closes,
    Step.ANSWER: _answer,
}
