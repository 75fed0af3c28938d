"""Short forecasts: a low, a best and a high guess, and the six breaks that they stand for."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from questions.question import MAX_MAGNITUDE, Breaks, Kind, ScoringSpec
from questions.scoring.scale import Scales

# Distances from the best guess, where the low and high guesses are at 1. The inner one is a normal
# curve's. Its outer one, 2.76, is too short for real forecasters: see docs/scoring.md.
INNER, OUTER = 0.301, 5.0
# On a log scale, the amounts to give or take are shares of the best guess.
LOG_MARGINS = (0.1, 0.25, 0.5, 0.75)
# Margins for a date: days, weeks and then years.
_DAYS = (1, 3, 7, 14, 28, 56, 91, 182, 365, 730, 1825, 3650)

# Values that the answer would not naturally cross: see `Notation.limits`.
Limits = Sequence[float]


class Guesses(NamedTuple):
    """The 20%, 50% and 80% points, in that order."""

    low: float
    best: float
    high: float


def between(low: float, high: float, spec: ScoringSpec) -> Guesses:
    """The best guess is the middle of the two on the question's scale.

    >>> between(100, 10_000, ScoringSpec(1, 1e6, log=True))
    Guesses(low=100, best=1000.0, high=10000)
    """
    if not (spec.log and low > 0):
        return Guesses(low, min(max(float(f"{(low + high) / 2:.15g}"), low), high), high)
    middle = math.sqrt(low * high)
    best = _to_two_figures_of(min(middle - low, middle), middle, round)
    return Guesses(low, min(max(best, low), high), high)


def give_or_take(best: float, margin: float, spec: ScoringSpec, limits: Limits = (0,)) -> Guesses:
    """
    >>> give_or_take(98, 5, ScoringSpec(50, 100), limits=[0, 100])
    Guesses(low=93.0, best=98, high=100)
    """
    floor, ceiling = _limits(Guesses(best, best, best), spec, limits)
    low, high = (float(f"{best + each:.15g}") for each in (-margin, margin))
    return Guesses(min(max(low, floor), best), best, max(min(high, ceiling), best))


def fill_in(guesses: Guesses, spec: ScoringSpec, limits: Limits = (0,)) -> Breaks:
    """The six breaks.

    >>> fill_in(Guesses(80, 88, 95), ScoringSpec(0, 200, step=1))
    (48.0, 80.0, 86.0, 90.0, 95.0, 123.0)
    """
    low, _best, high = guesses
    floor, ceiling = _limits(guesses, spec, limits)
    p01, p40, p60, p99 = (
        _towards(end, times, guesses, spec, round)
        for end, times in ((low, OUTER), (low, INNER), (high, INNER), (high, OUTER))
    )
    p40, p60 = (min(max(each, low), high) for each in sorted((p40, p60)))
    breaks = min(max(p01, floor), low), low, p40, p60, high, min(max(p99, high), ceiling)
    return tuple(float(value) or 0.0 for value in breaks)


def in_full(given: Breaks, spec: ScoringSpec, limits: Limits = (0,)) -> tuple[Breaks, float | None]:
    """The breaks of a forecast given either way, and its best guess if it was short."""
    if len(given) == len(Guesses._fields):
        return fill_in(Guesses(*given), spec, limits), given[1]
    return given, None


def as_given(breaks: Sequence[float], best: float | None) -> Breaks:
    """The inverse of `in_full`."""
    return tuple(breaks) if best is None else Guesses(breaks[1], best, breaks[4])


def stretch(guesses: Guesses, times: float, spec: ScoringSpec, limits: Limits = (0,)) -> Guesses:
    """Wider or narrower about the same best guess, as far as the limits and the step allow.

    >>> stretch(Guesses(80, 88, 95), 1.5, ScoringSpec(0, 200, step=1))
    Guesses(low=76.0, best=88, high=99.0)
    """
    low, best, high = guesses
    if low == high and times > 1:
        return give_or_take(best, margins(best, spec)[0], spec, limits)
    floor, ceiling = _limits(guesses, spec, limits)
    down, up = (math.floor, math.ceil) if times > 1 else (math.ceil, math.floor)
    lower = max(_towards(low, times, guesses, spec, down), floor)
    higher = min(_towards(high, times, guesses, spec, up), ceiling)
    return Guesses(lower if lower < best else low, best, higher if higher > best else high)


def stretch_given(given: Breaks, times: float, spec: ScoringSpec, limits: Limits = (0,)) -> Breaks:
    """The same for a forecast given either way. Six breaks move in pairs, about their middle.

    >>> stretch_given((20, 35, 42, 48, 60, 95), 1.5, ScoringSpec(0, 200, step=1))
    (7.0, 30.0, 40.0, 50.0, 68.0, 120.0)
    """
    if len(given) == len(Guesses._fields):
        return stretch(Guesses(*given), times, spec, limits)
    best = between(given[2], given[3], spec).best
    pairs = (Guesses(given[i], best, given[-1 - i]) for i in range(3))
    moved = (stretch(each, times, spec, limits) if each.low < each.high else each for each in pairs)
    return tuple(sorted(end for low, _best, high in moved for end in (low, high)))


def margins(best: float, spec: ScoringSpec) -> list[float]:
    """Round amounts to give or take, from about a fortieth of the range to a quarter of it.

    >>> margins(88, ScoringSpec(0, 200)), margins(3, ScoringSpec(0, 10, step=1))
    ([5.0, 10.0, 20.0, 50.0], [1.0, 2.0, 3.0, 5.0])
    """
    if spec.log:
        return [share * (abs(best) or spec.low) for share in LOG_MARGINS]
    width = spec.high - spec.low
    if spec.kind is Kind.DATE:
        return [float(days) for days in _DAYS if days >= min(width / 60, _DAYS[-4])][:4]
    if width / 40 < spec.step:
        return [float(f"{steps * spec.step:.15g}") for steps in (1, 2, 3, 5)]
    power = math.floor(math.log10(width / 40))
    round_ones = (float(f"{digit}e{power + more}") for more in range(3) for digit in (1, 2, 5))
    return [each for each in round_ones if each > width / 60][:4]


def _limits(guesses: Guesses, spec: ScoringSpec, natural: Limits) -> tuple[float, float]:
    """The nearest natural limits, such as 0 and 100%, that the guesses and the range respect."""
    limits = [-math.inf, -MAX_MAGNITUDE, *natural, MAX_MAGNITUDE, math.inf]
    if 100 not in natural and spec.low == 0 and spec.high in (1, 100) and guesses.high < spec.high:
        limits.append(spec.high)
    return (
        max(each for each in limits if each <= min(guesses.low, spec.low)),
        min(each for each in limits if each >= max(guesses.high, spec.high)),
    )


def _towards(
    end: float, times: float, guesses: Guesses, spec: ScoringSpec, whole: Callable[[float], int]
) -> float:
    """So many times as far from the best guess as `end`, made a round value by `whole`."""
    best = guesses.best
    if spec.log and guesses.low > 0:
        value = math.exp(min(math.log(best) + times * math.log(end / best), 300))
        distance = min(abs(value - best), value)
    else:
        value = best + times * (end - best)
        distance = abs(value - best)
    if spec.step:
        scales = _scales(spec)
        steps = whole(float(scales.steps(np.array(value))))
        on_grid = float(scales.grid_value(np.array(steps, float)))
        return round(on_grid, 9 - math.floor(math.log10(spec.step)))
    return _to_two_figures_of(distance, value, whole)


@lru_cache(maxsize=256)
def _scales(spec: ScoringSpec) -> Scales:
    return Scales.of(spec)


def _to_two_figures_of(distance: float, value: float, whole: Callable[[float], int]) -> float:
    if distance < 1 / MAX_MAGNITUDE:
        return value
    power = math.floor(math.log10(distance)) - 1
    return float(f"{whole(round(value / 10.0**power, 6))}e{power}")
