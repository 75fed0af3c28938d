"""A question as it is typed after /ask."""

import re
from dataclasses import replace
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from questions.date_notation import DateNotation
from questions.formatting import format_time, quoted
from questions.i18n import _, sentences
from questions.keywords import Topic, as_typed, in_english, keyword
from questions.notation import CURRENCY_SIGNS, Notation
from questions.parsing.commands.fields import FIELDS, field_name, parse_fields
from questions.parsing.dates.ranges import asks_when, is_date_range, parse_date_range
from questions.parsing.dates.readings import HOW, parse_date
from questions.parsing.english import WEEKDAY
from questions.parsing.numbers.conversions import is_divisible
from questions.parsing.numbers.grammar import grammar
from questions.parsing.numbers.single import OtherCurrency, parse_number, parse_range
from questions.parsing.times.durations import find_duration, plain_words
from questions.parsing.times.moments import UnclearTime, parse_time
from questions.parsing.yes_no import parse_outcome
from questions.question import MAX_UNIT, MIN_RESOLUTION, Draft, Kind, ScoringSpec
from questions.refusal import Ambiguous, Refusal

Times = tuple[datetime | None, datetime | None, datetime | None]
"""When a question opens, closes and resolves."""

_FROM_TODAY = re.compile(r"\b(?:today|tonight|tomorrow|tmrw?|next|now)\b", re.I)
_AFTER_THE_CLOSE = re.compile(r"(?i) (?:later|after(?: that| it closes| (?:the )?clos\w+)?)$")
_MEASURES = re.compile(r"\b(?:per ?cent|degrees?|celsius|fahrenheit|usd|eur|gbp)\b", re.I)
_TWO_NUMBERS = re.compile(r"\d(?:[^\d.,:]|[.,:]\D)\D*\d")
_ASKS_WHETHER = re.compile(
    r"(?i)\W*(?:will|won't|is|are|was|were|do|does|did|has|have|can|shall)\b"
)
_ASKS_FOR_A_VALUE = re.compile(r"(?i)\b(?:how|what|when|which|who|where|why|number of)\b")
_ASKS_FOR_A_NAME = re.compile(r"(?i)\W*(?:who|where)\b")
_EXAMPLE = _("/ask What will Friday's queue be? | range 0..200 | closes fri 17:00")
_DATED = _("/ask When will 4.0 ship? | range 1 Feb..30 Apr")
_CHECK = {
    "step": _("Check the step."),
    "weight": _("Check the weight."),
    "opens": _("Check when it opens."),
    "closes": _("Check when it closes."),
    "resolves": _("Check when it resolves."),
}


def parse_ask(text: str, now: datetime, zone: ZoneInfo, decimal: str = "") -> Draft:
    """The question in "What will the queue be? | range 0..200 | closes fri 17:00"."""
    question, fields = parse_fields(text)
    if not question:
        raise Refusal("The question has no text. Write it first, as in {line}", line=_EXAMPLE)
    if "range" not in fields:
        if asks_when(question):
            raise Refusal("The question needs a range of likely dates, as in {line}", line=_DATED)
        if _TWO_NUMBERS.search(question.partition("?")[2] or question.rpartition("?")[2]):
            raise Refusal(
                "I can't tell which numbers are the range. Give it a field, as in {line}",
                line=_EXAMPLE,
            )
        if _ASKS_FOR_A_NAME.match(in_english(question, Topic.QUESTIONS)):
            raise Refusal(
                "An answer is a number, a date, or yes or no, and cannot be a name. "
                "Ask about one candidate, as in /ask Will Bo win? | yes/no"
            )
        raise Refusal(
            _("The question needs a range of likely answers, as in {line}", line=_EXAMPLE),
            _("For a yes/no question, add | yes/no."),
        )
    unit = fields.get("unit") or unit_in_range(fields["range"])
    unit = "" if keyword(unit) == "none" else unit
    notation = Notation(unit[:MAX_UNIT], decimal)
    today = now.astimezone(zone).date()
    spec = parse_spec(question, fields, notation, today)
    answer = parse_answer(fields["answer"], notation, spec, today) if "answer" in fields else None
    if answer is not None and answer % 1 and "step" not in fields and not _counts(question):
        spec = replace(spec, step=0.0)
    times = parse_times(fields, now, zone)
    return Draft(question, spec, unit, answer, fields.get("source", ""), *times, open_for(fields))


def may_be_yes_no(question: str) -> bool:
    """Whether a question with no range is worth offering as one.

    >>> may_be_yes_no("Signed by March?"), may_be_yes_no("How many bugs?")
    (True, False)
    """
    return is_yes_no_by_wording(question) or not (
        _ASKS_FOR_A_VALUE.search(in_english(question, Topic.QUESTIONS))
        or _TWO_NUMBERS.search(question.rpartition("?")[2])
    )


def is_yes_no_by_wording(question: str) -> bool:
    return bool(
        _ASKS_WHETHER.match(in_english(question, Topic.QUESTIONS))
    ) and not _TWO_NUMBERS.search(question.partition("?")[2])


def fits_whole_numbers(low: float, high: float) -> bool:
    return high - low >= 1 and MIN_RESOLUTION * max(abs(low), abs(high)) <= 1


def assumed_step(text: str, low: float, high: float) -> float:
    """1 for "How many …", and for a range of whole numbers 4 to 50 apart; otherwise 0.

    >>> assumed_step("How many goals?", 0, 200), assumed_step("How warm?", 0, 200)
    (1.0, 0.0)
    """
    whole = low % 1 == 0 and high % 1 == 0
    counted = _counts(text) or (whole and 4 <= high - low <= 50)
    return float(counted and fits_whole_numbers(low, high))


def _counts(text: str) -> bool:
    text = in_english(text, Topic.QUESTIONS)
    return bool(re.search(r"\bhow many\b(?! (?:thousand|million|billion|trillion))", text, re.I))


def suggests_log(low: float, high: float) -> bool:
    """Whether the range spans two orders of magnitude or more."""
    return low > 0 and high >= 100 * low


def parse_spec(
    question: str, fields: dict[str, str], notation: Notation, today: date
) -> ScoringSpec:
    extra = sorted(fields.keys() & {"unit", "scale", "step"})
    if is_date_range(fields["range"]):
        if extra:
            raise Refusal("A date question has no “{name}”. Leave it out.", name=extra[0])
        ends = parse_date_range(fields["range"], today)
        return ScoringSpec.dates(*ends, parse_weight(fields, notation))
    if fields["range"] == Kind.YES_NO:
        if extra:
            raise Refusal("A yes/no question has no “{name}”. Leave it out.", name=extra[0])
        return ScoringSpec.yes_no(parse_weight(fields, notation))
    low, high = parse_range(fields["range"], notation)
    scale = keyword(fields.get("scale", "linear")).rstrip(".").removesuffix(" scale")
    if scale not in ("log", "logarithmic", "linear"):
        raise Refusal("The scale must be log or linear, not {typed}.", typed=quoted(scale))
    spec = ScoringSpec(low, high, log=scale != "linear")
    if "step" in fields:
        step = (
            0.0 if keyword(fields["step"]) in ("none", "no") else _number("step", fields, notation)
        )
    elif (
        is_measured(notation.unit)
        or is_divisible(notation.unit)
        or _written_with_decimals(fields["range"], low, high)
    ):
        step = 0.0
    else:
        step = assumed_step(question, low, high)
    return replace(spec, step=step, weight=parse_weight(fields, notation))


def parse_weight(fields: dict[str, str], notation: Notation) -> float:
    return _number("weight", fields, Notation("x", notation.decimal)) if "weight" in fields else 1.0


def is_measured(unit: str) -> bool:
    """Percentages, degrees, money and millions come in fractions, however narrow the range."""
    unit = in_english(unit, Topic.SCALES, Topic.UNITS)
    signs = set(f"%‰°{CURRENCY_SIGNS}")
    return bool(grammar(unit).unit_power or signs.intersection(unit) or _MEASURES.search(unit))


def _written_with_decimals(text: str, low: float, high: float) -> bool:
    """Whoever writes 0.0..10.0 expects fractions."""
    return low % 1 == high % 1 == 0 and bool(re.search(r"\d[.,]00?(?![\dkKmM])", text))


def _number(name: str, fields: dict[str, str], notation: Notation) -> float:
    try:
        return parse_number(fields[name], notation)
    except Refusal as refusal:
        raise Refusal(_CHECK[name], refusal.reason) from None


def unit_in_range(text: str) -> str:
    """The unit in "0..200 tickets", "0..100%" or "$10..$90".

    >>> unit_in_range("1..50k kg"), unit_in_range("0..200 support tickets")
    ('kg', 'support tickets')
    """
    if is_date_range(text):
        return ""
    if sign := re.search(r"[%$€£¥₹]", text):
        return sign[0]
    tail = re.search(r"\d ?([^\d.,)\]]+)\.?$", in_english(text, Topic.SCALES))
    words = tail[1].split() if tail else []
    # "m" here is a million, and "log" is a field that lacks its bar.
    if words and not _MEASURES.match(words[0]) and grammar("").readings(f"1{words[0]}"):
        del words[0]
    unit = as_typed(" ".join(words), text, Topic.SCALES)
    return "" if any(field_name(word) in FIELDS for word in words) else unit


def parse_answer(text: str, notation: Notation, spec: ScoringSpec, today: date) -> float:
    """Its refusals do not quote the answer."""
    if spec.kind is Kind.DATE:
        try:
            return parse_date(text, DateNotation().around(spec, today, today))
        except Refusal:
            raise Refusal("I can't read the answer as one date.", HOW) from None
    if spec.kind is Kind.YES_NO:
        return parse_outcome(text)
    try:
        return parse_number(text, notation, spec)
    except OtherCurrency as other:
        raise Refusal(_("Check the answer."), other.reason) from None
    except Ambiguous:
        raise Refusal(
            "The answer can be read in two ways. Write it with no thousands mark, "
            "and add a zero if it has three decimals."
        ) from None
    except Refusal:
        raise Refusal("I can't read the answer as a number. Write it in digits.") from None


def parse_times(fields: dict[str, str], now: datetime, zone: ZoneInfo) -> Times:
    def read(name: str, start: datetime) -> datetime | None:
        """A duration counts from `start`, and "17:00" is the first after it."""
        if name not in fields:
            return None
        if _FROM_TODAY.search(plain_words(fields[name])):
            start = now
        try:
            return parse_time(
                fields[name], start, zone, allow_past=start > now, start_of_day=name == "opens"
            )
        except Refusal as refusal:
            refusal.reason = sentences(_CHECK[name], refusal.reason)
            if isinstance(refusal, UnclearTime):
                refusal.field = name
            raise

    opens = read("opens", now)
    closes = read("closes", opens or now)
    wait, follows_close = _AFTER_THE_CLOSE.subn("", plain_words(fields.get("resolves", "")))
    length = find_duration(wait) if follows_close else None
    resolves = closes + length if closes and length else read("resolves", now)
    # A question that closes on Friday and resolves on Monday means the Monday after.
    if closes and resolves and resolves < closes and re.match(rf"(?:on )?{WEEKDAY}\b", wait):
        resolves = read("resolves", closes)
    check_order((opens, closes, resolves), zone)
    return opens if opens != now else None, closes, resolves


def open_for(fields: dict[str, str]) -> timedelta | None:
    """The close, if it is written as a length of time."""
    return find_duration(fields.get("closes", ""))


def check_order(times: Times, zone: ZoneInfo) -> None:
    opens, closes, resolves = times
    if resolves and (earliest := closes or opens) and resolves < earliest:
        shown = {"resolves": format_time(resolves, zone), "time": format_time(earliest, zone)}
        fault = _("It would resolve on {resolves}, before it opens on {time}.", **shown)
        if closes:
            fault = _("It would resolve on {resolves}, before it closes on {time}.", **shown)
        raise Refusal(fault, _("Give a later time; “resolves” counts from now."))
