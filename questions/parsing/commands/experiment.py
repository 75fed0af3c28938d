"""An experiment as people describe it, such as "quick count ±30% x3 + above 100 cost 10"."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from questions.date_notation import DateNotation
from questions.experiments.observations import Experiment, Measurement, Observation, Poll, Threshold
from questions.formatting import not_a_number, quoted
from questions.i18n import _, format_count, ngettext, sentences
from questions.keywords import OF_CHECKS, in_english, own_scopes
from questions.notation import Notation
from questions.parsing import english
from questions.parsing.dates.experiment import HOW_FOR_DATES, in_days
from questions.parsing.numbers.grammar import plain_characters
from questions.parsing.numbers.single import number_readings, parse_number
from questions.question import MAX_MAGNITUDE, Kind, ScoringSpec
from questions.refusal import Ambiguous, Refusal

MAX_LENGTH = 150
MAX_OBSERVATIONS = 4
MAX_REPEATS = 1_000_000
MAX_PEOPLE = 10_000_000
MAX_PERCENT_ERROR = 300
# Asking more people than this is more likely a poll, and its error the poll's margin.
LARGEST_PANEL = 20
_HOW = _("Write an error (±30% or ±5, with x3 for repeats), “poll 500” or “above 100”.")
_NOTHING_OBSERVED = sentences(_("I don't see what it would find out."), _HOW)

_ERROR = rf"±|\+ ?/? ?-|\b(?:{english.ERROR})"
_MARKER = re.compile(
    rf"(?:(?P<error>{_ERROR})"
    rf"|(?P<poll>\b(?:{english.POLL})(?: of)?(?: n ?=)?)"
    rf"|(?P<at_least>>=|≥|<(?!=)|\b(?:{english.AT_LEAST}))"
    rf"|(?P<above><=|≤|>|\b(?:{english.ABOVE}))"
    r"|(?P<cost>\bcost(?:s|ing)?)"
    r"|(?P<repeats>(?<![^\W\d])x|[×*](?! ?10\^)))"
    r"[ :=]*(?=[-$€£¥₹]*[.,]?\d)",
    re.I,
)
_TIMES = re.compile(r"(?<![\w.,±])(\d[\d,]*) ?(?:[x×](?! ?\d)|times)(?!\w)", re.I)
_SPELT = "|".join(word for word, count in english.COUNTS.items() if count > 1)
# Words of a count that is too large to be read from words.
_LARGE = "|".join(
    [word for word, count in english.NUMBER_WORDS.items() if count > 12]
    + ["hundred", *english.SCALE_WORDS]
)
_NO_NOUN = f"{english.TOGETHER_WITH}|{english.OR}|{english.VERSUS}|{english.EACH}|times|x"
_COUNTED = re.compile(
    rf"(?:\b(?P<verb>{english.POLL})(?: of)? +)?"
    rf"(?<![\w.,#$€£¥₹-])(?P<count>\d{{1,7}}(?:,\d{{3}})?|{_SPELT}|(?:{_LARGE})(?:-\w+| \d+)?)"
    rf"(?: +(?!(?:{_NO_NOUN})\b)[^\W\d]+){{1,4}}?[,:]? *"
    rf"(?P<scope>{english.EACH} +|{english.OVERALL} +)?(?P<link>with (?:an? )?|\(?)"
    rf"(?=(?:{_ERROR})[ :=]*[$€£¥₹]?[.,]?\d(?P<each>[^,;+|]*? {english.EACH}\b)?)",
    re.I,
)
_JOINER = re.compile(rf"[+&,;]|\b(?:{english.TOGETHER_WITH})\b", re.I)
_PERCENT = re.compile(r"\s?(?:%|per ?cent\b)", re.I)
_POINTS = re.compile(r"(?<=\d) ?(?:pp|pts?|%? ?(?:percentage )?points?)\b", re.I)
_GAP = re.compile(r"\s+|(?=[(±+])|(?<=[,:])")
_PUNCTUATION = " ,;:.?!()+&"


class _Clause(NamedTuple):
    """A marker's kind, the number after it, and the words from there to the next marker."""

    kind: str
    number: str
    rest: str


def parse_experiment(text: str, notation: Notation, spec: ScoringSpec) -> Experiment:
    """
    >>> parse_experiment("quick count ±30% x3", Notation(), ScoringSpec(0, 200)).observations
    (Measurement(error=0.3, relative=True, repeats=3),)
    """
    text = " ".join(text.split())
    if (n := len(text)) > MAX_LENGTH:
        raise Refusal(
            ngettext(
                "An experiment has {n} character; the limit is {max}.",
                "An experiment has {n} characters; the limit is {max}.",
                n,
                max=MAX_LENGTH,
            )
        )
    try:
        plain = in_english(text, *OF_CHECKS)
        plain = in_days(plain, notation) if isinstance(notation, DateNotation) else plain
        clauses = _clauses(plain, Notation(notation.unit, notation.decimal))
        cost = _cost([clause for clause in clauses if clause.kind == "cost"], notation)
        return Experiment(text, _observations(clauses, notation, spec), *cost)
    except Refusal as refusal:
        raise Refusal("Check {typed}.", refusal.reason, typed=quoted(text)) from None


def marked(text: str) -> list[re.Match[str]]:
    return list(_MARKER.finditer(_TIMES.sub(r"x\1", plain_characters(text))))


def observed_at(text: str) -> list[int]:
    """Where each thing that it would find out is written."""
    markers = _MARKER.finditer(plain_characters(text))
    return [each.start() for each in markers if each.lastgroup not in ("cost", "repeats")]


def counted(text: str) -> list[re.Match[str]]:
    """Each "3 experts" that stands before an error, unless its number is a cost or the like."""
    taken = {each.end() for each in _MARKER.finditer(text) if each.lastgroup != "poll"}
    return [found for found in _COUNTED.finditer(text) if found.start("count") not in taken]


def check_counts(experiment: str, request: str) -> None:
    """Ask whether the error in "50 files ±5" is each one's, with the request reworded both ways."""
    scopes = own_scopes(experiment) or (english.EACH, english.OVERALL)
    if not (unclear := [found for found in _counts(experiment) if _repeats(found) is None]):
        return
    unsure = _(
        "In {typed}, is that the error of each of the {count}, or of the whole check?",
        typed=quoted(experiment),
        count=unclear[0]["count"],
    )
    # The rewording becomes the check's name, so the scope goes among the words as they were typed.
    settled = sum(bool(found["scope"]) for found in _counts(experiment))
    for gap in _GAP.finditer(experiment):
        head, tail = experiment[: gap.start()], experiment[gap.end() :]
        worded = [f"{head} {scope} {tail}" for scope in scopes]
        if all(sum(bool(found["scope"]) for found in _counts(each)) > settled for each in worded):
            raise Ambiguous(unsure, [request.replace(experiment, each, 1) for each in worded])
    raise Refusal(sentences(unsure, _HOW))


def _counts(experiment: str) -> list[re.Match[str]]:
    return _in_place_of_repeats(in_english(experiment, *OF_CHECKS))


def _in_place_of_repeats(text: str) -> list[re.Match[str]]:
    return [] if any(each.lastgroup == "repeats" for each in marked(text)) else counted(text)


def _repeats(found: re.Match[str]) -> int | None:
    """How many measurements a count stands for, if its words say."""
    scope = (found["scope"] or "").strip().lower()
    if scope == english.OVERALL:
        return 1
    if re.search(rf"\b(?:{_LARGE})\b", found[0], re.I):
        raise Refusal("Write the count in digits alone, as in 25 files each ±5.")
    count = english.COUNTS.get(found["count"].lower()) or int(found["count"].replace(",", ""))
    if count == 1:
        return 1
    is_panel = (found["verb"] or "").lower() == english.ASK and count <= LARGEST_PANEL
    return count if scope or found["each"] or is_panel else None


def _clauses(text: str, notation: Notation) -> list[_Clause]:
    for found in reversed(_in_place_of_repeats(text)):
        if (repeats := _repeats(found)) is not None:
            text = f"{text[: found.start()]}x{repeats} {text[found.end() :]}"
    text = _TIMES.sub(r"x\1", _POINTS.sub("", plain_characters(text)))
    markers = list(_MARKER.finditer(text))
    if not markers:
        raise Refusal(_NOTHING_OBSERVED)
    clauses = []
    ends = [marker.start() for marker in markers[1:]] + [len(text)]
    for marker, end in zip(markers, ends, strict=True):
        after, kind = text[marker.end() : end], marker.lastgroup or ""
        own = notation if kind in ("error", "above", "at_least") else replace(notation, unit="")
        stops = [stop.start() for stop in re.finditer(r"(?<=\S)(?=[ +&;)?]|[,.](?!\d)|$)", after)]
        readable = [stop for stop in stops if number_readings(after[:stop], own)]
        if not readable:
            raise Refusal(not_a_number(after))
        number = after[: readable[-1]].rstrip(_PUNCTUATION)
        clauses.append(_Clause(kind, number, after[len(number) :]))
    words = " ".join([text[: markers[0].start()], *(clause.rest for clause in clauses)])
    if stray := re.search(r"(?<![\w#])\d\S*", words):
        raise Refusal("I don't know what {typed} is for.", _HOW, typed=quoted(stray[0]))
    return clauses


def _observations(
    clauses: list[_Clause], notation: Notation, spec: ScoringSpec
) -> tuple[Observation, ...]:
    """Clauses belong together until a joining word; repeats apply within their group."""
    groups: list[list[_Clause]] = [[clauses[0]]]
    for previous, clause in pairwise(clauses):
        follows = clause.kind == "repeats" and previous.rest.strip() == ","
        if _JOINER.search(previous.rest) and not follows:
            groups.append([])
        groups[-1].append(clause)
    observations = []
    for group in groups:
        repeats = [clause for clause in group if clause.kind == "repeats"]
        seen = [clause for clause in group if clause.kind not in ("repeats", "cost")]
        if len(seen) > 1:
            raise Refusal("Put + between things done together, and a comma between rivals.")
        if len(repeats) > len(seen):
            raise Refusal("Write a number of repeats once, after its error, as in ±30% x3.")
        count = _count(repeats[0], notation, MAX_REPEATS) if repeats else 1
        observations += [_observation(clause, count, notation, spec) for clause in seen]
    if not observations:
        raise Refusal(_NOTHING_OBSERVED)
    if (n := len(observations)) > MAX_OBSERVATIONS:
        raise Refusal(
            ngettext(
                "It has {n} part; the limit is {max}.",
                "It has {n} parts; the limit is {max}.",
                n,
                max=MAX_OBSERVATIONS,
            )
        )
    return tuple(observations)


def _observation(
    clause: _Clause, repeats: int, notation: Notation, spec: ScoringSpec
) -> Observation:
    if spec.kind is Kind.DATE and (clause.kind == "poll" or _PERCENT.search(clause.number)):
        raise Refusal(HOW_FOR_DATES)
    if clause.kind == "error":
        return _measurement(clause.number, repeats, notation)
    if clause.kind == "poll":
        people = repeats * _count(clause, notation, MAX_PEOPLE // repeats)
        return Poll(people, _everyone(notation, spec))
    return Threshold(parse_number(clause.number, notation, spec), clause.kind == "at_least")


def _measurement(number: str, repeats: int, notation: Notation) -> Measurement:
    bare, relative = _PERCENT.subn("", number)
    error = parse_number(bare, replace(notation, unit="") if relative else notation)
    if error < 1 / MAX_MAGNITUDE:
        raise Refusal("The error must be above 0. For an exact check, give a tiny one.")
    if relative and error > MAX_PERCENT_ERROR:
        raise Refusal("The limit for a relative error is ±{limit}%.", limit=MAX_PERCENT_ERROR)
    return Measurement(error / 100 if relative else error, bool(relative), repeats)


def _count(clause: _Clause, notation: Notation, most: int) -> int:
    readings = number_readings(clause.number, replace(notation, unit=""))
    count = max((int(value) for value in readings if value % 1 == 0), default=0)
    if 1 <= count <= most and not _PERCENT.search(clause.number):
        return count
    limit = format_count(most)
    if clause.kind == "poll":
        raise Refusal("The number of people must be whole, from 1 to {limit}.", limit=limit)
    raise Refusal("The number of repeats must be whole, from 1 to {limit}.", limit=limit)


def _everyone(notation: Notation, spec: ScoringSpec) -> float:
    percent = bool(_PERCENT.search(notation.unit) or "percentage" in notation.unit.lower())
    if spec.low < 0 or spec.high > 100 or (notation.unit and not percent):
        raise Refusal("A poll measures a percentage: the unit must be % and the range in 0..100.")
    return 100 if percent or spec.high > 1 else 1


def _cost(clauses: list[_Clause], notation: Notation) -> tuple[float | None, str]:
    if not clauses:
        return None, ""
    if len(clauses) > 1:
        raise Refusal("Give one cost for the whole experiment.")
    number, rest = clauses[0].number, clauses[0].rest
    cost = parse_number(number, replace(notation, unit=""))
    if cost and cost < 1 / MAX_MAGNITUDE:
        raise Refusal("The cost must be 0 or more.")
    unit = re.search(r"[$€£¥₹]", number) or re.match(r"[^\W\d]+", _JOINER.split(rest)[0].strip())
    return cost, unit[0].lower().removesuffix("s") if unit else ""
