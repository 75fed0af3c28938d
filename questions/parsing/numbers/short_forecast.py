"""A short forecast as people type it: "80-95", "80 88 95" or "88 ± 5"."""

import re
from collections.abc import Callable, Iterator
from itertools import combinations, product
from typing import NamedTuple

from questions.i18n import _
from questions.keywords import OF_NUMBERS, in_english
from questions.notation import Notation
from questions.parsing import english
from questions.parsing.numbers.conversions import converted
from questions.parsing.numbers.currencies import stray_currency
from questions.parsing.numbers.disambiguate import (
    CONCEIVABLE,
    NEAR,
    Values,
    in_order,
    negligible,
    plausible_readings,
    within,
)
from questions.parsing.numbers.forecast import (
    EMOJI,
    IN_WORDS,
    MAX_CHOICES,
    AmongWords,
    BadForecast,
    LoneNumber,
    NotAForecast,
    UnreadWords,
    Unsure,
    parse_breaks,
    reason_in,
    refuse_other_currency,
)
from questions.parsing.numbers.grammar import MAX_LENGTH, grammar, plain_characters
from questions.parsing.numbers.in_any_language import in_any_language
from questions.parsing.numbers.spelt_out import (
    continues_in_words,
    has_loose_part,
    is_spelt_out,
    row_in_digits,
)
from questions.question import Breaks, ScoringSpec
from questions.refusal import Ambiguous
from questions.scoring.short import between, give_or_take

HOW = _("Send a range, as in 80-95, or six numbers from low to high.")
_UNCLEAR = _("I can read that in more than one way.")

_MAX_MARKS = 12
PLUS_MINUS = re.compile(
    rf"(?:,(?= ))? ?(?:[±∓]|\+ ?[/\\]? ?-|- ?/ ?\+|-\+|{english.GIVE_OR_TAKE}) ?", re.I
)
_TO = rf" ?(?:\.{{2,}}|->|[→~〜]|(?<![^\W\d])(?:{english.THROUGH})(?![^\W\d])) ?| - |(?<=[^ -])- ?"
_MARK = re.compile(rf"{_TO}| ?(?:[;/|·•<&]|, |\band\b) ?| ", re.I)
_RANGE = re.compile(rf"\d(?!e-) ?[^\d\s]{{0,20}}?(?:{_TO})\D{{0,2}}\d|{PLUS_MINUS.pattern}", re.I)
LEAD_IN = re.compile(
    rf"^(?:(?:{english.BEFORE_A_FORECAST}|{english.BEFORE_A_NUMBER}|{english.BEFORE_A_RANGE})\b"
    r"[ ,:]*|[~≈=] ?){1,5}",
    re.I,
)
_BEST_GUESS = re.compile(rf"(?i),? (?:{english.BEFORE_A_BEST_GUESS}):? (?=\W?\d\S*$)")
_NUMBER = r"(?:0|[1-9][0-9]{0,8})(?:\.[0-9]{1,2})?"
_PLAIN = re.compile(rf"{_NUMBER}(?:(?:-| ?± ?){_NUMBER}| {_NUMBER} {_NUMBER})")
_TWO_RANGES = re.compile(rf"({_NUMBER})-({_NUMBER})[,;]? ({_NUMBER})-({_NUMBER})")
_SHORTENED = re.compile(r"(\d\d)(\d\d)-(\d\d)")  # as in 1970-80
_BETWEEN = re.compile(r"(?i)\D*\b(?:between|entre|между) ")
_SPACED_DIGITS = re.compile(r"\d \d")
_PERCENT = re.compile(r"%|per ?cent", re.I)
_LIMIT = re.compile(rf"\b(?:{english.BEFORE_A_LIMIT}) $", re.I)
_NEXT_WORD = re.compile(r" ?(?!in )([^\W\d]+)")  # "80-95 in all" is not in inches


class _Reading(NamedTuple):
    """One way to cut the text into up to three numbers, with what those may be worth."""

    rows: list[Values]
    # Whether spaces stand both inside the numbers and between them.
    is_mixed: bool = False


@in_any_language(*OF_NUMBERS)
def parse_forecast(text: str, notation: Notation, spec: ScoringSpec) -> Breaks:
    """Six breaks, or the three `Guesses` of a short forecast.

    >>> parse_forecast("80-95k", Notation(), ScoringSpec(0, 200_000))
    (80000.0, 87500.0, 95000.0)
    """
    if guesses := _plain(text, notation, spec):
        return guesses
    try:
        return parse_breaks(text, notation, spec)
    except (BadForecast, NotAForecast) as refusal:
        body = _tidied(text, spec)
        _refuse_spelt_out(text, body, notation, spec)
        if two := _TWO_RANGES.fullmatch(body):
            ends = tuple(map(float, two.groups()))
            raise Ambiguous(_UNCLEAR, _as_guesses([ends[:2], ends[2:]], spec)) from None
        if not (rows := _rows(body, notation, spec)):
            if isinstance(refusal, BadForecast):
                raise
            _refuse_among_words(body, notation, spec, is_query=text.rstrip().endswith("?"))
            if is_spelt_out(body):
                raise UnreadWords(HOW) from None
            raise NotAForecast(HOW) from None
    refuse_other_currency(body, notation)
    if len(rows) > 1:
        longer = [row for row in rows if len(row) > 1] or rows
        raise Ambiguous(_UNCLEAR, _as_guesses(longer, spec))
    if len(rows[0]) == 1:
        doubt = stray_currency(body, notation.unit)
        raise Unsure(doubt, rows) if doubt else LoneNumber(rows[0][0])
    # In "80-95, best guess 88" the middle number comes last.
    if not (in_order(row := rows[0]) or (row[0] < row[-1] < row[1] and _BEST_GUESS.search(text))):
        if years := _SHORTENED.fullmatch(body):
            rows = [(float(years[1] + years[2]), float(years[1] + years[3]))]
        raise Unsure(_("The numbers must go from low to high."), _as_guesses(rows, spec))
    return _as_guesses(rows, spec)[0]


def is_range(text: str) -> bool:
    """Whether it is written as a span, and so is not merely the next two numbers of six.

    >>> [is_range(text) for text in ("80-95", "-5 to 3", "88 ± 5", "80 95", "-5 -2", "1e-3")]
    [True, True, True, False, False, False]
    """
    return _RANGE.search(in_english(plain_characters(text), *OF_NUMBERS)) is not None


def is_margin(text: str) -> bool:
    """Whether it starts like "± 5", and so lacks its best guess."""
    return PLUS_MINUS.match(in_english(text.strip(), *OF_NUMBERS)) is not None


def is_in_percent(text: str) -> bool:
    """A margin may be a percentage in any unit.

    >>> is_in_percent("10-20%"), is_in_percent("88 ± 5%")
    (True, False)
    """
    words = in_english(plain_characters(text), *OF_NUMBERS)
    percent = _PERCENT.search(words)
    return percent is not None and not PLUS_MINUS.search(words, 0, percent.start())


def _plain(text: str, notation: Notation, spec: ScoringSpec) -> Breaks | None:
    """A shortcut for the usual forms, when their numbers can be read in only one way."""
    if not _PLAIN.fullmatch(text):
        return None
    row = tuple(map(float, text.replace("-", " ").replace("±", " ").split()))
    if "±" in text:
        return tuple(give_or_take(row[0], row[1], spec, notation.limits))
    # "100 200 300" may have its thousands spaced, unless it suits the range or is above it already.
    suits = (within(x, spec) and not (spec.log or negligible(x, spec, 100)) for x in row)
    is_clear = len(row) == 2 or row[0] > spec.high or all(suits)
    return _as_guesses([row], spec)[0] if is_clear and in_order(row) else None


def _tidied(text: str, spec: ScoringSpec) -> str:
    text = EMOJI.sub(" ", plain_characters(text)).strip(" \n\t!?\"'“”`").removesuffix(".")
    text = " ".join(re.sub(r"[()\[\]{}]", " ", re.sub(r",?\s*\n", "; ", text)).split())
    text = _BEST_GUESS.sub("; ", LEAD_IN.sub("", text))
    # Where nothing is negative, "80 -95" and "80--95" have only a careless dash.
    return re.sub(r"(?<=\w) ?-+ ?(?=\d)", "-", text) if spec.low >= 0 and text[:1] != "-" else text


def _as_guesses(rows: list[Values], spec: ScoringSpec) -> list[Breaks]:
    ordered = map(sorted, rows[:MAX_CHOICES])
    return [tuple(between(row[0], row[1], spec) if len(row) == 2 else row) for row in ordered]


def _rows(body: str, notation: Notation, spec: ScoringSpec) -> list[Values]:
    """The likeliest readings of a text that is nothing but up to three numbers."""
    if len(body) > MAX_LENGTH:
        return []
    best, *margin = PLUS_MINUS.split(body, maxsplit=1)
    readings = list(
        _with_margin(best, margin[0], notation, spec) if margin else _listed(body, notation, spec)
    )
    preferences: list[Callable[[Values], bool]] = [
        lambda row: all(within(x, spec, CONCEIVABLE) for x in row),
        lambda row: all(within(x, spec, NEAR) for x in row),
        in_order,
        lambda row: not any(x and negligible(x, spec, times=100) for x in row),
    ]
    for holds in preferences:
        readings = [each for each in readings if any(map(holds, each.rows))] or readings
    readings = [each for each in readings if not each.is_mixed] or readings
    return list(dict.fromkeys(row for each in readings for row in each.rows))


def _listed(body: str, notation: Notation, spec: ScoringSpec) -> Iterator[_Reading]:
    marks = list(_MARK.finditer(body))
    cuts = [each for count in range(3) for each in combinations(marks[:_MAX_MARKS], count)]
    # One bare comma is a decimal mark, or groups thousands.
    if not marks and body.count(",") == 2:
        cuts.append(tuple(re.finditer(",", body)))
    if _is_longer_row(body, spec):
        return
    for chosen in cuts:
        edges = [0, *(edge for mark in chosen for edge in mark.span()), len(body)]
        cells = [body[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        if any(re.match(r"0\d\d", cell) for cell in cells[1:]):
            continue
        is_grouped = any(map(_SPACED_DIGITS.search, cells))
        is_mixed = is_grouped and any(mark[0] == " " for mark in chosen)
        rows = plausible_readings(cells, notation, spec)
        if is_mixed:
            rows = [row for row in rows if all(within(x, spec, NEAR) for x in row)]
        if rows:
            yield _Reading(rows, is_mixed)
        # In "80-95k", the multiplier may belong to both.
        if rows and (shared := grammar(notation.unit).sharing_multiplier(cells)):
            yield _Reading(plausible_readings(shared, notation, spec), is_mixed)


def _is_longer_row(body: str, spec: ScoringSpec) -> bool:
    """On 0..900, "100 200 300 400" is four numbers, and not two with their thousands spaced."""
    words = body.split()
    if len(words) < 4 or not all(re.fullmatch(r"[1-9]\d*", word) for word in words):
        return False
    return all(within(int(x), spec, NEAR) and not negligible(int(x), spec, 100) for x in words)


def _with_margin(
    centre: str, margin: str, notation: Notation, spec: ScoringSpec
) -> Iterator[_Reading]:
    numbers = grammar(notation.unit)
    pairs = [(centre, margin)]
    # In "88 ± 5k" and "1.5m ± 0.2", the one multiplier may belong to both.
    if shared := numbers.sharing_multiplier([centre, margin]):
        pairs.append((shared[0], margin))
    elif not _PERCENT.search(margin) and (shared := numbers.sharing_multiplier([margin, centre])):
        pairs.append((centre, shared[0]))
    is_share = _PERCENT.search(margin) and not (notation.is_percent or _PERCENT.search(centre))
    may_be_points = not notation.unit and (spec.low, spec.high) == (0, 100)
    for pair in pairs:
        for (best,), (size,) in product(*(plausible_readings([x], notation, spec) for x in pair)):
            sizes = [abs(best) * size / 100] if is_share else []
            sizes += [size] if may_be_points or not is_share else []
            for each in sizes if size >= 0 else ():
                yield _Reading([tuple(give_or_take(best, each, spec, notation.limits))])


def _refuse_spelt_out(text: str, body: str, notation: Notation, spec: ScoringSpec) -> None:
    """Raise if it is nothing but numbers, with some in words: "eighty to ninety", "2-3 grand"."""
    digits = row_in_digits(body) if len(body) <= 2 * MAX_LENGTH else body
    rows = _rows(_tidied(digits, spec), notation, spec) if digits != body else []
    if rows:
        refuse_other_currency(body, notation)
    # An "and" may join or part: "between two hundred and three thousand" is not 203,000.
    is_miscut = _BETWEEN.match(text) and all(len(row) != 2 for row in rows)
    if rows and (is_miscut or (has_loose_part(digits) and not any(map(in_order, rows)))):
        raise UnreadWords(HOW)
    if longer := [row for row in rows if len(row) > 1]:
        raise Unsure(IN_WORDS, _as_guesses(longer, spec))
    if rows:
        raise LoneNumber(rows[0][0])


def _refuse_among_words(
    body: str, notation: Notation, spec: ScoringSpec, *, is_query: bool
) -> None:
    """Raise if some numbers that stand together in a sentence could be a forecast."""
    if re.search(r"://|\d:\d\d", body):
        return
    runs: list[list[tuple[int, int]]] = []
    for piece in grammar(notation.unit).piece.finditer(body):
        gap = body[runs[-1][-1][1] : piece.start()] if runs else "no gap"
        if gap in ("", ",", "+", " +") or _MARK.fullmatch(gap) or PLUS_MINUS.fullmatch(gap):
            runs[-1].append(piece.span())
        else:
            runs.append([piece.span()])
    # In "not 100-200, more like 300-400" only the player can say which is meant.
    spans: list[Values] = []
    first_reason = ""
    for run in sorted(runs, key=len, reverse=True)[:MAX_CHOICES]:
        start, end = run[0][0], run[-1][1]
        word = _NEXT_WORD.match(body, end)
        scale = english.SLANG_SCALES.get(word[1].lower(), "") if word else ""
        rows = _rows(row_in_digits(body[start:end] + scale), notation, spec)
        end = word.end() if word and scale else end
        if continues_in_words(body[:start], body[end:]):
            break
        if word and (sizes := converted(f"1 {word[1]}", notation)):
            # In "1h 30m" or "2 weeks to 3 months", this run is only a part.
            if len(runs) > 1:
                break
            rows = [tuple(float(f"{x * sizes[0]:.4g}") for x in row) for row in rows]
            end = word.end()
        if not (rows := [row for row in rows if any(within(x, spec, NEAR) for x in row)]):
            continue
        reason = reason_in(body[end:])
        if longer := [row for row in rows if len(row) > 1]:
            first_reason = first_reason if spans else reason
            spans += (row for row in longer if row not in spans)
        # In "8O-95" and "JIRA-12", the digits are only part of something.
        is_part = re.search(r"\w$", body[:start]) or re.match(r"\w*-?\d", body[end:])
        if not (spans or is_query or is_part or _LIMIT.search(body[:start])):
            raise LoneNumber(rows[0][0], reason, is_bare=False)
    if spans:
        why = _("It has words around the numbers.")
        raise AmongWords(why, _as_guesses(spans, spec), first_reason)
