"""What is said before and after a question is edited."""

from bot.features.asking.views import answer_warning, leftover_warning
from bot.telegram.html import Html, html, lines
from bot.text.phrases import BRIEF, heading, spec_line
from questions.i18n import Text, _
from questions.kinds import notation_for
from questions.parsing.commands.edit import Changes
from questions.question import Draft
from storage.tables import Question


def parts(draft: Draft, changes: Changes, decimal: str) -> Html:
    """The parts of the draft that the changes touch. With an answer, it is for private chat."""
    notation = notation_for(draft.spec, draft.unit, decimal)
    answer = None if changes.answer is None else draft.answer
    return lines(
        changes.text and html("<b>{text}</b>", text=draft.text),
        spec_line(draft.spec, notation) if changes.spec or changes.unit is not None else None,
        None if answer is None else _("Sealed answer: {answer}", answer=notation.quantity(answer)),
    )


def doubts(old: Draft, changes: Changes, decimal: str) -> list[Text]:
    """What to confirm before a change made in private is shown to the group."""
    new, has_answer = changes.applied_to(old), changes.answer is not None
    unconverted = _("⚠️ The sealed answer is not converted to the new unit.")
    notation = notation_for(new.spec, new.unit, decimal)
    found = (
        answer_warning(new, notation) if changes.spec or has_answer else None,
        unconverted if changes.unit and old.answer is not None and not has_answer else None,
        leftover_warning(new) if changes.text or changes.unit or has_answer else None,
    )
    return [each for each in found if each]


def proposal(question: Question, old: Draft, changes: Changes, decimal: str) -> Html:
    return lines(
        _("#{number} stands as it was:", number=question.number),
        parts(old, changes, decimal) or _("No sealed answer"),
        _("Change it to this?"),
        parts(changes.applied_to(old), changes, decimal),
    )


def notice(question: Question, changes: Changes, decimal: str, former_text: str | None) -> Html:
    """For the group, so it never holds the answer."""
    spec = spec_line(question.spec, notation_for(question.spec, question.unit, decimal))
    return lines(
        html("✏️ {heading}", heading=heading(question, None if changes.text else BRIEF)),
        _("The question is reworded.") if changes.text else None,
        _("It read: {text}", text=former_text) if former_text else None,
        spec if changes.spec or changes.unit is not None else None,
        _("Its sealed answer is removed.") if changes.removes_answer else None,
        None if changes.answer is None else _("A new answer is sealed. The card has its proof."),
    )
