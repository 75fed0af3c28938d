"""What is said when a question is closed, voided or corrected, and what is asked beforehand."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from bot.features.cards.views import what_stands
from bot.telegram.buttons import Action, Keyboard
from bot.telegram.html import Html, html, lines
from bot.text.phrases import BRIEF, heading, in_group, moment
from questions.formatting import format_time
from questions.i18n import Text, _, ngettext, sentences
from questions.kinds import KINDS, kind_of
from questions.notation import Notation
from questions.question import Kind
from storage.tables import Forecast, Group, Question, State

# Carries a question's id, and whether its answer is yes.
OUTCOME = Action[int, bool]("oc")


def news(emoji: str, question: Question, *parts: object) -> Html:
    return lines(html("{emoji} {heading}", emoji=emoji, heading=heading(question, BRIEF)), *parts)


class LoggedAnswer(NamedTuple):
    value: float
    unit: str
    # Whether the question's step was dropped for it.
    drops_step: bool
    kind: str = Kind.NUMBER


def answer(given: Sequence[Any], group: Group) -> Text | str:
    value, unit, drops_step, kind = LoggedAnswer(*given)
    shown = KINDS[Kind(kind)].notation(unit, group.decimal).quantity(value)
    return _("{answer}, with no step", answer=shown) if drops_step else shown


def yes_or_no(questions: Sequence[Question], now: datetime) -> Keyboard:
    """Buttons that resolve those of a post's questions that are yes/no, and due an answer."""
    rows = []
    for question in questions:
        labels = _("#{n}: Yes", n=question.number), _("#{n}: No", n=question.number)
        yes, no = labels if len(questions) > 1 else (_("Yes"), _("No"))
        is_due = question.state == State.CLOSED and (question.resolves_at or now) <= now
        if not kind_of(question.spec).has_range and is_due:
            asked = question.first_round_id or question.id
            rows.append([OUTCOME.button(yes, asked, True), OUTCOME.button(no, asked, False)])
    return rows


def confirm_reveal(question: Question, *, overrides: bool = False) -> Html:
    ask = _("This question is still open. Close it for good, and reveal its stored answer?")
    effect = _("It is then scored by the answer that you typed.") if overrides else None
    return lines(heading(question, BRIEF), ask, effect)


def yes_reveal(question: Question, notation: Notation, typed: float | None) -> Text:
    if typed is None:
        return _("Yes, reveal #{n}", n=question.number)
    return _("Yes, #{n} is {answer}", n=question.number, answer=notation.quantity(typed))


def confirm_backdating(question: Question, group: Group, at: datetime, players: int) -> Html:
    return lines(
        html("Close #{number} as of {at}?", number=question.number, at=moment(at, group)),
        ngettext(
            "That rules out what {n} player sent since, and cannot be undone.",
            "That rules out what {n} players sent since, and cannot be undone.",
            players,
        ),
    )


def backdated(question: Question, group: Group, at: datetime) -> Text:
    facts = {"number": question.number, "time": format_time(at, group.zone)}
    first = _("#{number} closes as of {time}.", **facts)
    moved = _("#{number} now closes as of {time}.", **facts)
    rule = _("Each player's last forecast before then counts.")
    return sentences(first if question.state == State.OPEN else moved, rule)


def ruled_out(question: Question, group: Group, earlier: Forecast | None) -> Html:
    at = moment(question.closes_at, group)
    why = html("It was closed as of {at}, so what you sent after that does not count.", at=at)
    stands = what_stands(question, group, earlier)
    return lines(in_group(group), heading(question, BRIEF), why, stands)


def withdrawn(questions: Sequence[Question]) -> Html:
    why = ngettext(
        "🚫 I could not post this question in time, so it is withdrawn and counts for nothing:",
        "🚫 I could not post these questions in time, so they are withdrawn and count for nothing:",
        len(questions),
    )
    return lines(why, *(heading(each, BRIEF) for each in questions))
