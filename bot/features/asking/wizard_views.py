"""The prompts of a guided /ask."""

from datetime import datetime

from bot.telegram.calls import clip
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.phrases import BRIEF, spec_line
from questions.formatting import format_duration, format_time, format_zone
from questions.parsing.commands.ask_form import Form, Step
from questions.parsing.commands.leftovers import leftover
from questions.parsing.times.durations import find_duration
from questions.question import Draft

ANSWERS: dict[Step, list[tuple[str, str]]] = {
    Step.UNIT: [("No unit", "none")],
    Step.SCALE: [("Log scale", "log"), ("Linear", "linear")],
    Step.STEP: [("Yes", "yes"), ("No", "no")],
    Step.CLOSES: [
        (span, span) for span in ("15 minutes", "1 hour", "8 hours", "1 day", "3 days", "1 week")
    ],
    Step.ANSWER: [("Not yet", "none")],
}
"""Each button's label, and what it types."""

FIELD_LABELS = {
    Step.TEXT: "Question",
    Step.UNIT: "Unit",
    Step.RANGE: "Range",
    Step.SCALE: "Scale",
    Step.STEP: "Whole numbers",
    Step.CLOSES: "Deadline",
    Step.ANSWER: "Answer",
}

_PROMPTS = {
    Step.TEXT: html("<b>What is your question?</b>\nIts answer must be a number."),
    Step.UNIT: html("<b>In what unit?</b>\nSuch as tickets, km, % or $."),
    Step.RANGE: html(
        "<b>What range of answers is plausible?</b>\nSuch as <code>0 to 200</code>. Players see it."
    ),
    Step.SCALE: html(
        "<b>Use a log scale?</b>\n"
        "It judges misses by ratio: 10 for 20 is as far off as 1000 for 2000."
    ),
    Step.STEP: html("<b>Is the answer a whole number?</b>"),
    Step.ANSWER: html(
        "<b>Know the answer already?</b>\n"
        "Send it, and it stays sealed until the close. You are then unranked on this one."
    ),
}
_HOW_TO_SEAL = "If that gives the answer away, tap Change. Only the Answer field is sealed."


def prompt(form: Form, now: datetime) -> Html:
    if form.step is Step.CLOSES:
        return html(
            "<b>How long is it open?</b>\n"
            "Or type a time in {zone}, such as <code>fri 17:00</code>.",
            zone=format_zone(form.zone, now),
        )
    if form.step is Step.SCALE and form.asks(Step.SCALE):
        return lines(_PROMPTS[Step.SCALE], "I suggest it for a range this wide.")
    return _PROMPTS[form.step]


def so_far(form: Form, now: datetime) -> Html | None:
    """Shows how each answer was read."""
    if Step.TEXT not in form.fields:
        return None
    draft = form.draft(now, timed=False)
    spec = spec_line(draft.spec, form.notation) if Step.RANGE in form.fields else None
    return lines(
        clip(draft.text, BRIEF),
        spec or (f"Unit: {draft.unit}" if draft.unit else None),
        _closing(form, now),
    )


def _closing(form: Form, now: datetime) -> str | None:
    if not form.fields.get(Step.CLOSES):
        return None
    duration = find_duration(form.fields[Step.CLOSES])
    if duration is None:
        return f"Closes {format_time(form.deadline, form.zone)}"
    opens = form.draft(now, timed=False).opens
    start = "it opens" if opens else "posting"
    at = format_time(((opens or now) + duration).replace(second=0), form.zone)
    return f"Closes {format_duration(duration)} after {start}, about {at}"


def leftover_warning(draft: Draft) -> str | None:
    words = leftover(draft)
    # A long one keeps its end, where an answer tends to be.
    shown = words if len(words) <= 2 * BRIEF else f"{words[:BRIEF]}…{words[-BRIEF:]}"
    return f"⚠️ Players will see “{shown}”." if words else None


def preview(form: Form, draft: Draft, now: datetime) -> Html:
    answer, spec, notation = draft.answer, draft.spec, form.notation
    outside = answer is not None and not spec.low <= answer <= spec.high
    return paragraphs(
        lines(
            html("<b>{text}</b>", text=draft.text),
            spec_line(spec, notation),
            f"Opens {format_time(draft.opens, form.zone)}" if draft.opens else None,
            _closing(form, now),
            f"Answer due {format_time(draft.resolves, form.zone)}" if draft.resolves else None,
            None if answer is None else f"Sealed answer: {notation.quantity(answer)}",
            f"Source: {draft.source}" if draft.source else None,
        ),
        "⚠️ The answer is outside the range." if outside else None,
        leftover_warning(draft),
        _HOW_TO_SEAL if leftover(draft) else None,
    )
