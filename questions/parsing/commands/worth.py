"""What is typed after /worth: a forecast, or a question's number, and then the experiments."""

import re
from dataclasses import dataclass

from questions.experiments.worth import Comparison
from questions.i18n import ngettext
from questions.keywords import OF_CHECKS, OF_NUMBERS, Topic, in_english
from questions.notation import Notation
from questions.parsing.commands.experiment import (
    MAX_LENGTH,
    check_counts,
    observed_at,
    parse_experiment,
)
from questions.parsing.commands.fields import parse_fields
from questions.parsing.commands.rivals import split_rivals
from questions.parsing.numbers.forecast import NotAForecast, parse_breaks
from questions.parsing.numbers.single import parse_number, parse_range
from questions.question import MAX_MAGNITUDE, MAX_UNIT, Breaks, ScoringSpec
from questions.refusal import Refusal

MAX_EXPERIMENTS = 6

_QUESTION = re.compile(r"#?(\d{1,9})(?:[:,]? +(?=[^\W\d]|[±<>≥≤]|\+/?-)(.*))?")
_SCALE_FIELD = re.compile(
    r"(?:range|step)\W+(?:from |between )?-?\d[^±]*|unit\b(?:[^±\d]*|\W+\w+)"
    r"|(?:scale\W+)?(?:log|linear)",
    re.I,
)
_LONE_NUMBER = re.compile(r"[-−$€£]*\d\S*")
_REFERENCE = re.compile(r"[,;]? ?\breference\W+(prior|range)$", re.I)


def _parts(text: str) -> list[str]:
    parts = [part.strip() for part in re.split("[|｜\n]", text) if part.strip()] or [""]
    one_to_a_line = len(parts) >= 6 and all(map(_LONE_NUMBER.fullmatch, parts[:6]))
    return ["\n".join(parts[:6]), *parts[6:]] if one_to_a_line else parts


def _question(head: str) -> re.Match[str] | None:
    """A question is named in "7 audit ±5%", but "7 million 8 million …" starts six numbers."""
    words = in_english(head, *OF_CHECKS)
    before_checks = words[: min(observed_at(words), default=len(words))]
    return _QUESTION.fullmatch(head) if len(re.findall(r"\d+", before_checks)) < 6 else None


def names_a_question(text: str) -> bool:
    return bool(_question(_parts(text)[0]))


@dataclass(frozen=True)
class Request:
    """Either the number of a question, or six numbers and the fields that give their scale."""

    question: int | None
    numbers: str
    fields: dict[str, str]
    experiments: list[str]
    against_prior: bool

    def typed_forecast(self, decimal: str) -> tuple[Breaks, ScoringSpec, Notation]:
        """The six numbers as a forecast. With no range given, the outer two serve as one."""
        fields = self.fields
        percent = "%" if "%" in self.numbers + fields.get("range", "") else ""
        notation = Notation(fields.get("unit", percent)[:MAX_UNIT], decimal)
        given = parse_range(fields["range"], notation) if "range" in fields else None
        anything = (-MAX_MAGNITUDE, MAX_MAGNITUDE)
        try:
            numbers = in_english(self.numbers, *OF_NUMBERS)
            breaks = parse_breaks(numbers, notation, ScoringSpec(*(given or anything)))
        except NotAForecast:
            raise Refusal(
                "Start with a question's number or with six numbers, then a bar, as in "
                "/worth 7 | quick count ±30%"
            ) from None
        if not given and breaks[0] == breaks[-1]:
            raise Refusal("Six equal numbers need a range, as in | range 0..200.")
        low, high = given or (breaks[0], breaks[-1])
        step = parse_number(fields["step"], notation) if "step" in fields else 0
        is_log = "log" in fields.get("scale", "").lower()
        return breaks, ScoringSpec(low, high, is_log, step), notation

    def comparison(self, breaks: Breaks, spec: ScoringSpec, notation: Notation) -> Comparison:
        """Read the experiments, now that their forecast, scale and unit are known."""
        experiments = [parse_experiment(text, notation, spec) for text in self.experiments]
        units = sorted({each.cost_unit for each in experiments if each.cost_unit})
        if len(units) > 1:
            two = {"first": units[0], "second": units[1]}
            raise Refusal("Give every cost in one unit, not in both {first} and {second}.", **two)
        figures = Notation(notation.unit, notation.decimal)
        return Comparison(breaks, spec, figures, experiments, self.against_prior)


def parse_request(text: str) -> Request:
    head, *parts = _parts(text)
    question = _question(head)
    if question and question[2]:
        parts.insert(0, question[2])
    fields, experiments, against_prior = [], [], False
    for part in parts:
        if reference := _REFERENCE.search(part):
            against_prior = reference[1].lower() == "prior"
            if not (part := part[: reference.start()]):
                continue
        if _SCALE_FIELD.fullmatch(
            in_english(part, Topic.FIELDS, *OF_NUMBERS).removesuffix(" scale")
        ):
            fields.append(part)
        else:
            experiments += split_rivals(part)
    if (n := len(experiments)) > MAX_EXPERIMENTS:
        raise Refusal(
            ngettext(
                "That is {n} experiment; the limit is {max}.",
                "That is {n} experiments; the limit is {max}.",
                n,
                max=MAX_EXPERIMENTS,
            )
        )
    if question and fields:
        raise Refusal("A question has its own range, unit and scale. Leave those out.")
    if against_prior and not experiments:
        raise Refusal("Against the prior, every yes-or-no question is worth the same.")
    for experiment in experiments:
        if len(experiment) <= MAX_LENGTH:
            check_counts(experiment, text)
    scale = parse_fields("|".join(["", *fields]))[1]
    return Request(int(question[1]) if question else None, head, scale, experiments, against_prior)
