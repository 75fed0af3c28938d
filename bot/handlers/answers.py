"""/resolve: giving or correcting an answer, and querying one that looks wrong."""

import re

from bot import play
from bot.handlers.arguments import takes_question
from bot.html import Html, html, lines
from bot.routes import command
from bot.turn import CANCEL, DO_NOTHING, Access, Option, Turn
from bot.views.phrases import BRIEF, heading
from questions.numbers import Ambiguous, number_readings, read_number, unmistakable
from questions.refusal import Refusal
from questions.scoring import Rule
from storage import entries, lifecycle, seasons
from storage.tables.play import Question, State

_WITHOUT_STEP = re.compile(r"\s*\|\s*step 0$", re.IGNORECASE)


def _is_answer(turn: Turn, question: Question, rest: str) -> bool:
    if not rest:
        return question.stored_answer is not None and question.answer is None
    return bool(number_readings(_WITHOUT_STEP.sub("", rest), turn.group.notation(question.unit)))


def confirm_reveal(turn: Turn, question: Question, name: str) -> None:
    """Ask before command `name` ends an open question with its stored answer."""
    text = lines(
        heading(question, BRIEF),
        "This question is still open. Close it for good, and reveal its stored answer?",
    )
    number = question.number
    confirm = turn.rerun(f"Yes, reveal #{number}", name, f"#{number}", confirmed=True)
    turn.offer(turn.headed(text), [confirm, CANCEL], across=2)


@command("resolve", "Give or correct an answer", Access.ORGANISER)
@takes_question("/resolve 1 44", _is_answer)
def resolve(turn: Turn, question: Question, rest: str) -> None:
    typed, drops_step = _WITHOUT_STEP.subn("", rest)
    number, notation = question.number, turn.group.notation(question.unit)
    if question.state == State.VOIDED:
        raise Refusal(f"#{number} was voided. /restore {number} brings it back.")
    try:
        answer = read_number(typed, notation, question.terms) if typed else question.stored_answer
    except Ambiguous as doubt:
        options = [
            turn.rerun(
                notation.quantity(each), "resolve", f"{number} {unmistakable(each, notation)}"
            )
            for each in doubt.readings
        ]
        _query(turn, question, html("Which answer do you mean for #{n}?", n=number), options)
        return
    if answer is None or (not typed and question.state == State.RESOLVED):
        raise Refusal(f"Add the answer, as in /resolve {number} 44")
    if answer == question.answer and not (drops_step and question.step):
        raise Refusal(f"#{number} already has the answer {notation.quantity(answer)}.")
    if not (typed or turn.confirmed) and question.state == State.OPEN:
        confirm_reveal(turn, question, "resolve")
    elif turn.confirmed or not typed or drops_step or not _doubt(turn, question, answer, typed):
        _settle(turn, question, answer, drops_step=bool(drops_step))


def _doubt(turn: Turn, question: Question, answer: float, typed: str) -> bool:
    """Ask for confirmation if the answer looks wrong; say whether it did."""
    number, notation = question.number, turn.group.notation(question.unit)
    shown = notation.quantity(answer)

    def confirm(label: str, extra: str = "") -> Option:
        return turn.rerun(label, "resolve", f"{number} {typed}{extra}", confirmed=True)

    by_density = seasons.of(turn.db, question).rule not in (Rule.CRPS, Rule.PERCENTILE)
    if entries.looks_mistyped(turn.db, question, answer):
        why = "It lies outside the range, and outside nearly everyone's forecast."
        options = [confirm(f"Yes, {shown}")]
    elif by_density and entries.belies_step(turn.db, question, answer):
        why = (
            f"The question goes in steps of {notation.number(question.step)}, "
            "but this answer and some forecasts fall between them."
        )
        options = [confirm("Yes, drop the step", " | step 0"), confirm("Yes, round to the step")]
    else:
        return False
    text = lines(html("Is <b>{answer}</b> right for #{n}?", answer=shown, n=number), why)
    _query(turn, question, text, options)
    return True


def _query(turn: Turn, question: Question, text: Html, options: list[Option]) -> None:
    closes = _close_first(turn, question)
    note = "The question is now closed." if closes else None
    stays = "keeps its answer" if question.state == State.RESOLVED else "is closed, and unresolved"
    cancel = Option("No", DO_NOTHING, f"Cancelled. #{question.number} {stays}.")
    turn.offer(turn.headed(lines(text, note)), [*options, cancel])


def _close_first(turn: Turn, question: Question) -> bool:
    """The answer may have been read by now, so no forecast counts while it is being checked."""
    if question.state != State.OPEN:
        return False
    play.close_quietly(turn, turn.group, question, turn.stamp)
    play.await_answer(turn, question)
    turn.log(f"closed #{question.number}")
    return True


def _settle(turn: Turn, question: Question, answer: float, *, drops_step: bool) -> None:
    group, number = turn.group, question.number
    notation = group.notation(question.unit)
    shown = notation.quantity(answer) + (", with no step" if drops_step else "")
    if question.answer is None:
        if drops_step:
            _close_first(turn, question)
            lifecycle.drop_step(turn.db, question)
        play.resolve(turn, group, [(question, answer)], turn.stamp)
        turn.log(f"resolved #{number} as {shown}")
        turn.acknowledge(html("Resolved #{number} as {answer}.", number=number, answer=shown))
        return
    change = f"#{number} from {notation.quantity(question.answer)} to {shown}"
    with play.mending(turn, group, question):
        if drops_step:
            lifecycle.drop_step(turn.db, question)
        lifecycle.resolve(turn.db, question, answer, turn.stamp, turn.now)
    play.announce_mend(turn, group, question, f"Corrected {change}.")
    turn.log(f"corrected {change}")
    turn.acknowledge(html("Corrected {change}.", change=change))
