"""The prompts of a guided /ask, and what is said of a question once it is submitted."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from bot.telegram.calls import clip
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.phrases import BRIEF, heading, moment, spec_line
from questions.formatting import format_duration, format_time, format_zone
from questions.i18n import Text, _
from questions.notation import Notation
from questions.odd_answers import has_odd_answer, is_off_range, is_off_step
from questions.parsing.commands.ask import is_yes_no_by_wording
from questions.parsing.commands.ask_form import Form, Step
from questions.parsing.commands.leftovers import leftover
from questions.parsing.dates.ranges import usual_ranges
from questions.question import NO, YES, Draft, Kind
from questions.refusal import Ambiguous, Refusal
from storage.tables import Group, Question

Values = Sequence[tuple[Text | str, object]]
"""Each button's label, and the value that it enters."""

_SPANS = [timedelta(hours=hours) for hours in (0.25, 1, 8, 24, 72)]
_YES_NO = (_("Yes/no question"), Kind.YES_NO)
_VALUES: dict[Step, Values] = {
    Step.UNIT: [(_("No unit"), ""), _YES_NO],
    Step.RANGE: [_YES_NO],
    Step.LOG: [(_("Log scale"), True), (_("Linear"), False)],
    Step.STEP: [(_("Yes"), 1), (_("No"), 0)],
    Step.CLOSES: [*((format_duration(s), s) for s in _SPANS), (_("1 week"), timedelta(weeks=1))],
    Step.ANSWER: [(_("Not yet"), None)],
}
STEP_LABELS = {
    Step.TEXT: _("Question"),
    Step.UNIT: _("Unit"),
    Step.RANGE: _("Range"),
    Step.LOG: _("Scale"),
    Step.STEP: _("Whole numbers"),
    Step.CLOSES: _("Deadline"),
    Step.ANSWER: _("Answer"),
}
_PROMPTS = {
    Step.TEXT: html(
        "<b>What is your question?</b>\nIts answer can be a number, a date, or yes or no."
    ),
    Step.UNIT: html("<b>In what unit?</b>\nSuch as tickets, km, % or $."),
    Step.RANGE: html(
        "<b>What range of answers is plausible?</b>\nSuch as <code>0 to 200</code>. Players see it."
    ),
    Step.LOG: html(
        "<b>Use a log scale?</b>\n"
        "It judges misses by ratio: 10 for 20 is as far off as 1000 for 2000."
    ),
    Step.STEP: html("<b>Is the answer a whole number?</b>"),
    Step.ANSWER: html(
        "<b>Know the answer already?</b>\n"
        "Send it, and it stays sealed until the close. You are then unranked on this one."
    ),
}
_ASK_OUTCOME = html(
    "<b>If the answer is known already, what is it?</b>\n"
    "It stays sealed until the close. You are then unranked on this one."
)
_WHICH_DATES = html(
    "<b>Between which dates is it likely?</b>\n"
    "Tap a range, or type your own, such as <code>1 Feb..30 Apr</code>."
)
_HOW_TO_SEAL = _("If that gives the answer away, tap Change. Only the Answer field is sealed.")


def prompt(form: Form, fault: Refusal | None, now: datetime) -> tuple[Html, Values, int]:
    """The current step's text, its buttons, and how many of those go in a row."""
    step, summary = form.current, so_far(form, now)
    if isinstance(fault, Ambiguous) and step in (Step.CLOSES, Step.ANSWER):
        readings = [
            (format_time(x, form.zone) if step is Step.CLOSES else form.notation.quantity(x), x)
            for x in fault.readings
        ]
        return paragraphs(summary, html("<b>Which do you mean?</b>")), readings, 1
    ask = _PROMPTS.get(step) or html(
        "<b>How long is it open?</b>\nOr type a time in {zone}, such as <code>fri 17:00</code>.",
        zone=format_zone(form.zone, now),
    )
    if step is Step.LOG and form.asks(step):
        ask = lines(ask, _("I suggest it for a range this wide."))
    values = _VALUES.get(step, [])
    is_yes_no = form.kind is Kind.YES_NO
    if step in (Step.UNIT, Step.RANGE) and not is_yes_no and is_yes_no_by_wording(form.text):
        ask = paragraphs(_("If the answer is yes or no, tap Yes/no question. Otherwise:"), ask)
    if step is Step.ANSWER and is_yes_no:
        ask, values = _ASK_OUTCOME, [*values, (_("It is yes"), YES), (_("It is no"), NO)]
    if step is Step.RANGE and form.kind is Kind.DATE:
        ranges = usual_ranges(now.astimezone(form.zone).date())
        values = [(form.notation.span(*each), each) for each in ranges]
        return paragraphs(summary, warning(fault), _WHICH_DATES), values, 1
    if isinstance(fault, Ambiguous) and step is Step.UNIT:
        values = [(_("That is the unit"), fault.readings[0]), *values]
    return paragraphs(summary, warning(fault), ask), values, 3


def warning(fault: Refusal | None) -> Html | None:
    return html("⚠️ {reason}", reason=fault.reason) if fault else None


def so_far(form: Form, now: datetime) -> Html:
    """Shows how each answer was read."""
    unit = _("Unit: {unit}", unit=form.unit) if form.unit else None
    spec = spec_line(form.spec, form.notation) if Step.RANGE in form.answered else unit
    return lines(clip(form.text, BRIEF), spec, _closing(form, now))


def _closing(form: Form, now: datetime) -> Text | None:
    opens, closes, _resolves = form.times(now)
    if closes is None:
        return None
    if not isinstance(form.closes, timedelta):
        return _("Closes {time}", time=format_time(closes, form.zone))
    after, time = format_duration(form.closes), format_time(closes.replace(second=0), form.zone)
    if opens:
        return _("Closes {duration} after it opens, about {time}", duration=after, time=time)
    return _("Closes {duration} after posting, about {time}", duration=after, time=time)


def leftover_warning(draft: Draft) -> Text | None:
    words = leftover(draft)
    # A long one keeps its end, where an answer tends to be.
    shown = words if len(words) <= 2 * BRIEF else f"{words[:BRIEF]}…{words[-BRIEF:]}"
    return _("⚠️ Players will see “{words}”.", words=shown) if words else None


def answer_warning(draft: Draft, notation: Notation) -> Html | None:
    if draft.answer is None or not has_odd_answer(draft):
        return None
    facts = {"answer": notation.quantity(draft.answer), "step": notation.digits(draft.spec.step)}
    off_range = _("⚠️ Is {answer} right? The answer is outside the range.", **facts)
    off_step = _(
        "⚠️ Is {answer} right? The question goes in steps of {step}, "
        "and would round an answer that falls between them.",
        **facts,
    )
    return lines(
        off_range if is_off_range(draft) else None, off_step if is_off_step(draft) else None
    )


def sealed_answer(draft: Draft, notation: Notation) -> Text | None:
    """For its author's eyes only."""
    if draft.answer is None:
        return None
    return _("Sealed answer: {answer}", answer=notation.quantity(draft.answer))


def understood(form: Form, draft: Draft, now: datetime) -> Html:
    """What would be posted. It shows any answer, so one typed in a group must have none."""
    notation, zone = form.notation, form.zone
    by_default = draft.closing_time(draft.opens or now)
    return lines(
        html("<b>{text}</b>", text=draft.text),
        spec_line(draft.spec, notation),
        draft.opens and _("Opens {time}", time=format_time(draft.opens, zone)),
        _closing(form, now)
        or _("No deadline was read, so it closes {time}", time=format_time(by_default, zone)),
        draft.resolves and _("Answer due {time}", time=format_time(draft.resolves, zone)),
        sealed_answer(draft, notation),
        draft.source and _("Source: {source}", source=draft.source),
    )


def preview(form: Form, draft: Draft, now: datetime) -> Html:
    odd = answer_warning(draft, form.notation)
    leak = leftover_warning(draft)
    return paragraphs(understood(form, draft, now), odd, leak, leak and _HOW_TO_SEAL)


def posted(question: Question, group: Group, echo: Text | None) -> Html:
    sealed = _("Its answer is sealed. As you know it, you are unranked on this one.")
    return lines(
        html("Posted {heading}", heading=heading(question, BRIEF)),
        html("It closes {at}.", at=moment(question.closes_at, group)),
        echo,
        sealed if question.stored_by and echo else None,
    )


def scheduled(opens: datetime, closes: datetime, group: Group, *, sealed: bool) -> Html:
    times = {"opens": moment(opens, group), "closes": moment(closes, group)}
    return lines(
        html("🗓 That question opens {opens}\nand closes {closes}.", **times),
        _("Its answer is sealed. Whoever gave it is unranked on this one.") if sealed else None,
        _("Until then, organisers can remove it with /queue in private."),
    )


def proposal(asker: str, draft: Draft, group: Group) -> Html:
    return lines(
        html("💡 {name} proposes: <b>{text}</b>", name=asker, text=draft.text),
        spec_line(draft.spec, group.notation(draft)),
        draft.closes and html("Closes {at}", at=moment(draft.closes, group)),
        _("It comes with a sealed answer.") if draft.answer is not None else None,
        _("An organiser can approve it."),
    )
