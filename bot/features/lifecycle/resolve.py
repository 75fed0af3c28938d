"""/resolve: giving or correcting an answer, and querying one that looks wrong."""

import re

from bot.features.lifecycle import actions
from bot.routing import CANCEL, Access, Context, Option, Router
from bot.routing.arguments import takes_question
from bot.routing.context import DO_NOTHING
from bot.telegram.html import Html, html, lines
from bot.text.phrases import BRIEF, heading
from questions.i18n import _
from questions.parsing.numbers.single import number_readings, parse_number, unmistakable
from questions.refusal import Ambiguous, Refusal
from questions.scoring import Rule
from storage import lifecycle
from storage.game import seasons
from storage.scores import question_scores
from storage.tables import Question, State

router = Router()

_WITHOUT_STEP = re.compile(r"\s*\|\s*step 0$", re.IGNORECASE)


def _is_answer(ctx: Context, question: Question, rest: str) -> bool:
    if not rest:
        return question.stored_answer is not None and question.answer is None
    return bool(number_readings(_WITHOUT_STEP.sub("", rest), ctx.group.notation(question)))


def confirm_reveal(ctx: Context, question: Question, name: str) -> None:
    """Ask before command `name` ends an open question with its stored answer."""
    text = lines(
        heading(question, BRIEF),
        "This question is still open. Close it for good, and reveal its stored answer?",
    )
    number = question.number
    confirm = ctx.rerun(f"Yes, reveal #{number}", name, f"#{number}", confirmed=True)
    ctx.offer(ctx.with_group_title(text), [confirm, CANCEL], across=2)


@router.command("resolve", _("Give or correct an answer"), Access.ORGANISER)
@takes_question("/resolve 1 44", _is_answer)
def resolve(ctx: Context, question: Question, rest: str) -> None:
    typed, drops_step = _WITHOUT_STEP.subn("", rest)
    number, notation = question.number, ctx.group.notation(question)
    if question.state == State.VOIDED:
        raise Refusal("#{number} was voided. /restore {number} brings it back.", number=number)
    try:
        answer = parse_number(typed, notation, question.spec) if typed else question.stored_answer
    except Ambiguous as doubt:
        options = [
            ctx.rerun(
                notation.quantity(each), "resolve", f"{number} {unmistakable(each, notation)}"
            )
            for each in doubt.readings
        ]
        _query(ctx, question, html("Which answer do you mean for #{n}?", n=number), options)
        return
    if answer is None or (not typed and question.state == State.RESOLVED):
        raise Refusal("Add the answer, as in /resolve {number} 44", number=number)
    if answer == question.answer and not (drops_step and question.step):
        raise Refusal(
            "#{number} already has the answer {value}.",
            number=number,
            value=notation.quantity(answer),
        )
    if not (typed or ctx.confirmed) and question.state == State.OPEN:
        confirm_reveal(ctx, question, "resolve")
    elif ctx.confirmed or not typed or drops_step or not _doubt(ctx, question, answer, typed):
        _settle(ctx, question, answer, drops_step=bool(drops_step))


def _doubt(ctx: Context, question: Question, answer: float, typed: str) -> bool:
    """Ask for confirmation if the answer looks wrong; say whether it did."""
    number, notation = question.number, ctx.group.notation(question)
    shown = notation.quantity(answer)

    def confirm(label: str, extra: str = "") -> Option:
        return ctx.rerun(label, "resolve", f"{number} {typed}{extra}", confirmed=True)

    by_density = seasons.of(ctx.db, question).rule not in (Rule.CRPS, Rule.PERCENTILE)
    if question_scores.looks_mistyped(ctx.db, question, answer):
        why = "It lies outside the range, and outside nearly everyone's forecast."
        options = [confirm(f"Yes, {shown}")]
    elif by_density and question_scores.belies_step(ctx.db, question, answer):
        why = (
            f"The question goes in steps of {notation.number(question.step)}, "
            "but this answer and some forecasts fall between them."
        )
        options = [confirm("Yes, drop the step", " | step 0"), confirm("Yes, round to the step")]
    else:
        return False
    text = lines(html("Is <b>{answer}</b> right for #{n}?", answer=shown, n=number), why)
    _query(ctx, question, text, options)
    return True


def _query(ctx: Context, question: Question, text: Html, options: list[Option]) -> None:
    closes = _close_first(ctx, question)
    note = "The question is now closed." if closes else None
    stays = "keeps its answer" if question.state == State.RESOLVED else "is closed, and unresolved"
    cancel = Option(_("No"), DO_NOTHING, f"Cancelled. #{question.number} {stays}.")
    ctx.offer(ctx.with_group_title(lines(text, note)), [*options, cancel])


def _close_first(ctx: Context, question: Question) -> bool:
    """The answer may have been read by now, so no forecast counts while it is being checked."""
    if question.state != State.OPEN:
        return False
    actions.close_quietly(ctx, ctx.group, question, ctx.order)
    actions.await_answer(ctx, question)
    ctx.log(f"closed #{question.number}")
    return True


def _settle(ctx: Context, question: Question, answer: float, *, drops_step: bool) -> None:
    group, number = ctx.group, question.number
    notation = group.notation(question)
    shown = notation.quantity(answer) + (", with no step" if drops_step else "")
    if question.answer is None:
        if drops_step:
            _close_first(ctx, question)
            lifecycle.drop_step(ctx.db, question)
        actions.resolve(ctx, group, [(question, answer)], ctx.order)
        ctx.log(f"resolved #{number} as {shown}")
        ctx.reply_if_dm(html("Resolved #{number} as {answer}.", number=number, answer=shown))
        return
    change = f"#{number} from {notation.quantity(question.answer)} to {shown}"
    with actions.correcting(ctx, group, question):
        if drops_step:
            lifecycle.drop_step(ctx.db, question)
        lifecycle.resolve(ctx.db, question, answer, ctx.order, ctx.now)
    actions.announce_correction(ctx, group, question, _("Corrected {change}.", change=change))
    ctx.log(f"corrected {change}")
    ctx.reply_if_dm(html("Corrected {change}.", change=change))
