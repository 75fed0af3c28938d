"""Experiments, ranked by what they are worth."""

from collections.abc import Sequence

from bot.telegram.client import Identity
from bot.telegram.html import Html, html, join, lines, paragraphs
from bot.text.phrases import slash, spec_line
from questions.experiments.comparison import Comparison, Valued
from questions.experiments.observations import Measurement, Observation, Poll, Threshold
from questions.notation import Notation

SENT_IN_PRIVATE = html("That rests on your sealed forecast, so I have answered in private.")
OPEN_IN_PRIVATE = html("That rests on your sealed forecast, so I can answer only in private.")


def usage(me: Identity, *, private: bool) -> Html:
    worth = slash("worth", me, private=private)
    return paragraphs(
        html("🔎 <b>What should you find out next?</b>"),
        "List the checks you could make, and I rank them by how much each would improve a "
        "forecast. Try this one:",
        html(
            "<code>{worth} 20 35 42 48 60 95 | range 0..200 | quick count ±30% x3 cost 1 "
            "| full audit ±5% cost 10 | above 50</code>",
            worth=worth,
        ),
        "Start with six numbers, or with a question's number: then I use your own forecast "
        "while it is open, and the crowd's after it closes.",
        html(
            "<code>±30%</code> or <code>+-5</code>: a measurement and its typical error\n"
            "<code>±30% x3</code>: three of them\n"
            "<code>poll 500</code>: asking 500 people, for a percentage\n"
            "<code>above 100</code>: learning only yes or no\n"
            "<code>±30% + above 100</code>: both together\n"
            "<code>cost 10</code>: adds the gain for each unit of cost"
        ),
        "Name no check, and I find the best yes-or-no question to ask.",
    )


def no_forecast(number: int) -> str:
    return (
        f"While #{number} is open I work from your own forecast, and you have not given one. "
        "Forecast it first, or send six numbers in place of the question's."
    )


def figure(comparison: Comparison, valued: Valued) -> str:
    """The gain as it is ranked: in points, or against the prior in G itself."""
    if comparison.against_prior:
        return comparison.notation.rounded(round(valued.worth.gain, 6))
    return "+" + comparison.notation.number(round(valued.points, 1))


def ranking(about: Html, comparison: Comparison, ranked: Sequence[Valued]) -> Html:
    notation, breaks = comparison.notation, comparison.breaks
    return paragraphs(
        lines(
            about,
            " · ".join(notation.number(float(f"{value:.6g}")) for value in breaks),
            spec_line(comparison.spec, notation),
        ),
        None if comparison.experiments else "The most informative yes-or-no question:",
        *(_entry(comparison, valued, place) for place, valued in enumerate(ranked, 1)),
        _best_value(ranked),
        html("<i>{note}</i>", note=_note(comparison)),
    )


def _entry(comparison: Comparison, valued: Valued, place: int) -> Html:
    notation, experiment = comparison.notation, valued.experiment
    gain = html(
        "G = <b>{gain}</b>" if comparison.against_prior else "<b>{gain} points</b>",
        gain=figure(comparison, valued),
    )
    rate = None
    if valued.per_cost is not None:
        each = experiment.cost_unit or "unit of cost"
        rate = f"{notation.rounded(round(valued.per_cost, 9))} per {each}"
    understood = " and ".join(_described(each, notation) for each in experiment.observations)
    return lines(
        html("{place}. <b>{text}</b>", place=place, text=experiment.text)
        if comparison.experiments
        else html("<b>{text}</b>", text=experiment.text),
        html("<i>{understood}</i>", understood=understood) if comparison.experiments else None,
        join(", ", [gain, "all that certainty would gain" if valued.capped else None, rate]),
        _narrowing(comparison, valued),
    )


def _described(observation: Observation, notation: Notation) -> str:
    match observation:
        case Measurement(error, relative, repeats):
            times = "one measurement" if repeats == 1 else f"{repeats:,} measurements, each"
            size = f"{notation.number(100 * error)}% of the answer"
            if not relative:
                points = f"{notation.number(error)} percentage points"
                size = points if notation.unit == "%" else notation.quantity(error)
            return f"{times} ±{size}"
        case Poll(people):
            return f"a random poll of {notation.number(people)}"
        case Threshold(value, inclusive):
            return f"whether it is {'below' if inclusive else 'above'} {notation.quantity(value)}"


def _narrowing(comparison: Comparison, valued: Valued) -> str:
    spec, notation, worth = comparison.spec, comparison.notation, valued.worth
    if round(worth.left_over, 2) >= 1:
        return "The 20–80% range would be no narrower."
    share = "over 99%" if 0 < worth.left_over < 0.01 else f"{1 - worth.left_over:.0%}"
    narrower = f"The 20–80% range narrows by {share}"
    if spec.log:
        return f"{narrower} on the log scale."
    span = spec.high - spec.low
    before, after = (float(f"{span * w:.2g}") for w in (worth.width_before, worth.width_after))
    if before == after:
        return f"{narrower}."
    return f"{narrower}, from {notation.number(before)} to {notation.quantity(after)} wide."


def _best_value(ranked: Sequence[Valued]) -> Html | None:
    priced = [valued for valued in ranked if valued.per_cost]
    if len(priced) < 2:
        return None
    best = max(priced, key=lambda valued: valued.per_cost or 0)
    return html("Best value for its cost: <b>{text}</b>", text=best.experiment.text)


def _note(comparison: Comparison) -> str:
    measured = any(
        isinstance(observation, Measurement)
        for experiment in comparison.experiments
        for observation in experiment.observations
    )
    measure = (
        "G is the expected gain in informational energy, with the forecast as the reference."
        if comparison.against_prior
        else "These are averages, in quadratic points."
    )
    return measure + (" ± is a typical error: two measurements in three fall within it." * measured)
