"""Experiments, ranked by what they are worth."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from bot.telegram.calls import clip
from bot.telegram.client import Identity
from bot.telegram.html import Html, html, join, lines, paragraphs
from bot.text.forecast_words import words_for
from bot.text.phrases import BRIEF, slash, spec_line
from questions.experiments.observations import Experiment, Measurement, Observation, Poll, Threshold
from questions.experiments.worth import Comparison, Valued, Worth
from questions.i18n import Language, Text, _, join_text, ngettext, render, sentences
from questions.kinds import kind_of, notation_for
from questions.notation import Notation


class Source(NamedTuple):
    """The question whose forecast is used: the asker's own, or else the crowd's."""

    number: int
    text: str
    own: bool
    group_title: str | None


class Row(NamedTuple):
    """`figure` is the gain as printed, and `left_over` a share of the present 20–80% range."""

    text: str
    gain: float
    figure: str
    left_over: float


class Chart(NamedTuple):
    rows: list[Row]
    number: int | None
    against_prior: bool = False
    suggested: bool = False
    is_dated: bool = False


def usage(me: Identity, *, private: bool) -> Html:
    return html(
        "🔎 <b>What should you find out next?</b>\n\n"
        "List the checks you could make, and I rank them by how much each would improve a "
        "forecast. Try this one:\n\n"
        "<code>{worth} 20 35 42 48 60 95 | range 0..200 | quick count ±30% x3 cost 1 "
        "| full audit ±5% cost 10 | above 50</code>\n\n"
        "Start with six numbers, or with a question's number: then I use your own forecast "
        "while it is open, and the crowd's after it closes.\n\n"
        "<code>±30%</code> or <code>+-5</code>: a measurement and its typical error\n"
        "<code>±30% x3</code> or <code>ask 3 experts ±20</code>: three of them\n"
        "<code>poll 500</code>: asking 500 people, for a percentage\n"
        "<code>above 100</code>: learning only yes or no\n"
        "<code>±30% + above 100</code>: both together\n"
        "<code>cost 10</code>: adds the gain for each unit of cost\n\n"
        "Put a comma, “or” or | between rival checks. "
        "Name no check, and I find the best yes-or-no question to ask.",
        worth=slash("worth", me, private=private),
    )


def _values(comparison: Comparison) -> Notation:
    """How the question's values are written. The comparison's own notation is for figures."""
    return notation_for(comparison.spec, comparison.notation.unit, comparison.notation.decimal)


def _named(comparison: Comparison, experiment: Experiment) -> Text | str:
    """What was typed, or else the value that the suggested question is about."""
    match experiment.observations:
        case [Threshold(value)] if not comparison.experiments:
            return _values(comparison).quantity(value)
    return experiment.text


def chart(
    source: Source | None, comparison: Comparison, ranked: Sequence[Valued], language: Language
) -> Chart:
    rows = [
        Row(
            render(_named(comparison, v.experiment), language),
            v.points,
            render(_gain(comparison, v), language),
            v.worth.left_over,
        )
        for v in ranked
    ]
    number = source.number if source else None
    is_dated = kind_of(comparison.spec).is_dated
    return Chart(rows, number, comparison.against_prior, not comparison.experiments, is_dated)


def ranking(source: Source | None, comparison: Comparison, ranked: Sequence[Valued]) -> Html:
    notation = _values(comparison)
    breaks = notation.breaks(float(f"{value:.6g}") for value in comparison.breaks)
    return paragraphs(
        lines(_heading(source), breaks, spec_line(comparison.spec, notation)),
        None if comparison.experiments else _("The most informative yes-or-no question:"),
        *(_experiment(comparison, valued, place) for place, valued in enumerate(ranked, 1)),
        _best_value(ranked),
        html("<i>{note}</i>", note=_note(comparison)),
    )


def _heading(source: Source | None) -> Html:
    if source is None:
        return html("🔎 <b>Your six numbers:</b>")
    brief = clip(" ".join(source.text.split()), BRIEF)
    return lines(
        None if source.group_title is None else html("<i>{title}</i>", title=source.group_title),
        html("🔎 <b>#{number} {text}</b>", number=source.number, text=brief),
        _("Your forecast:") if source.own else _("The crowd's forecast:"),
    )


def _gain(comparison: Comparison, valued: Valued) -> Text:
    """As it is ranked: in points, or against the prior in G itself."""
    if comparison.against_prior:
        return comparison.notation.rounded(round(valued.worth.gain, 6))
    return join_text("", ["+", comparison.notation.digits(round(valued.points, 1))])


def _experiment(comparison: Comparison, valued: Valued, place: int) -> Html:
    notation, experiment, gain = comparison.notation, valued.experiment, _gain(comparison, valued)
    suggestion = words_for(_values(comparison)).is_it_above(_named(comparison, experiment))
    title = html("<b>{text}</b>", text=suggestion)
    if comparison.experiments:
        parts = [_described(each, _values(comparison)) for each in experiment.observations]
        both = reduce(lambda a, b: _("{first} and {second}", first=a, second=b), parts)
        title = html(
            "{n}. <b>{text}</b>\n<i>{parts}</i>", n=place, text=experiment.text, parts=both
        )
    in_g, in_points = (
        html("G = <b>{gain}</b>", gain=gain),
        html("<b>{gain} quadratic points</b>", gain=gain),
    )
    capped = _("all that certainty would gain") if valued.capped else None
    figures = [in_g if comparison.against_prior else in_points, capped, _rate(valued, notation)]
    return lines(title, join(", ", figures), _narrowing(comparison, valued.worth))


def _rate(valued: Valued, notation: Notation) -> Text | None:
    if valued.per_cost is None:
        return None
    gain, unit = notation.rounded(round(valued.per_cost, 9)), valued.experiment.cost_unit
    if unit:
        return _("{gain} per {unit}", gain=gain, unit=unit)
    return _("{gain} per unit of cost", gain=gain)


def _described(observation: Observation, notation: Notation) -> Text:
    match observation:
        case Measurement(error, relative, repeats):
            size: Text | str = notation.distance(error)
            if relative:
                size = _("{percent}% of the answer", percent=notation.digits(100 * error))
            elif notation.unit == "%":
                size = _("{number} percentage points", number=notation.digits(error))
            return ngettext(
                "one measurement ±{error}", "{n} measurements, each ±{error}", repeats, error=size
            )
        case Poll(people):
            return ngettext(
                "a random poll of {people}",
                "a random poll of {people}",
                int(people),
                people=notation.digits(people),
            )
        case Threshold(value, inclusive) if inclusive:
            return words_for(notation).whether_below(notation.quantity(value))
    return words_for(notation).whether_above(notation.quantity(observation.value))


def _narrowing(comparison: Comparison, worth: Worth) -> Text:
    spec, notation = comparison.spec, _values(comparison)
    if round(worth.left_over, 2) >= 1:
        return _("The 20–80% range would be no narrower.")
    share = _("over 99%") if 0 < worth.left_over < 0.01 else f"{1 - worth.left_over:.0%}"
    if spec.log:
        return _("The 20–80% range narrows by {share} on the log scale.", share=share)
    span = spec.high - spec.low
    before, after = (float(f"{span * w:.2g}") for w in (worth.width_before, worth.width_after))
    if before == after:
        return _("The 20–80% range narrows by {share}.", share=share)
    widths = {"before": notation.digits(before), "after": notation.distance(after)}
    return _(
        "The 20–80% range narrows by {share}, from {before} to {after} wide.", share=share, **widths
    )


def _best_value(ranked: Sequence[Valued]) -> Html | None:
    priced = [valued for valued in ranked if valued.per_cost]
    if len(priced) < 2:
        return None
    best = max(priced, key=lambda valued: valued.per_cost or 0)
    return html("Best value for its cost: <b>{text}</b>", text=best.experiment.text)


def _note(comparison: Comparison) -> Text:
    observed = [each for experiment in comparison.experiments for each in experiment.observations]
    measured = any(isinstance(each, Measurement) for each in observed)
    return sentences(
        _("G is the expected gain in informational energy, with the forecast as the reference.")
        if comparison.against_prior
        else _(
            "Quadratic points are how much the result would raise this forecast's score, on "
            "average, under the quadratic rule. They are for comparing checks: a contest or "
            "season under another rule would pay a different amount."
        ),
        _("± is a typical error: two measurements in three fall within it.") if measured else None,
    )
