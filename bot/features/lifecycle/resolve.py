"""/resolve: giving or correcting an answer, and asking about one that looks wrong."""

import re
from dataclasses import dataclass, replace

from bot.features.lifecycle import actions, views
from bot.features.lifecycle.commands import CLOSED
from bot.features.results.mend_notice import announcing
from bot.routing import CANCEL, Access, Context, Option, Router
from bot.routing.arguments import reads, takes_question
from bot.routing.commands import as_sent
from bot.telegram.html import html, lines
from bot.text.forecast_words import words_of
from bot.text.phrases import BRIEF, heading
from questions.i18n import Text, _
from questions.keywords import keyword
from questions.kinds import kind_of
from questions.parsing.english import NO_ANSWER
from questions.question import NO, YES, Kind
from questions.refusal import Refusal
from storage import lifecycle, rounds
from storage.scores import question_scores
from storage.tables import EventOrder, Question, State

router = Router()

_RESOLVED = router.log_action(
    "resolved", "<b>{actor}</b> resolved #{number} as {answer}", answer=views.answer
)
_CORRECTED = router.log_action(
    "corrected",
    "<b>{actor}</b> corrected #{number} from {old} to {new}",
    old=views.answer,
    new=views.answer,
)
_WITHOUT_STEP = re.compile(r"[\s|,;]*\b(?:step[\s:=]*(?:0|none)|no step)\.?$", re.IGNORECASE)


@dataclass
class Resolve:
    question_id: int
    # None for the stored answer.
    answer: float | None
    drop_step: bool = False
    # Whether the sender has confirmed an answer that looks wrong.
    checked: bool = False
    # When the group could first read the answer, if that was before the tap.
    sent: EventOrder | None = None


@dataclass
class LeaveAnswer:
    number: int
    is_resolved: bool


def _resolvable(ctx: Context, question_id: int) -> Question:
    question = ctx.question(question_id, Access.ASKER)
    if why_not := lifecycle.why_not_resolve(ctx.db, question, ctx.member):
        raise Refusal(why_not)
    return question


def _is_answer(ctx: Context, question: Question, rest: str) -> bool:
    if not rest:
        return question.stored_answer is not None and question.answer is None
    return reads(lambda: _read(ctx, question, _split_step(question, rest)[0]))


def _split_step(question: Question, rest: str) -> tuple[str, int]:
    """The answer, and whether the step is to be dropped. Dates always go by whole days."""
    return _WITHOUT_STEP.subn("", rest) if question.kind == Kind.NUMBER else (rest, 0)


def _read(ctx: Context, question: Question, typed: str) -> tuple[list[float], Text | None]:
    notation, spec = ctx.group.notation(question, ctx.now), question.spec
    return kind_of(spec).read_answer(typed, question.text, notation, spec)


def _reveals(_ctx: Context, question: Question, _rest: str) -> bool:
    return question.state == State.OPEN and question.stored_answer is not None


@router.command("resolve", _("Give or correct an answer"), Access.ASKER, solo=True)
@takes_question(_("/resolve 1 44"), _is_answer, confirms=_reveals, offers=State.CLOSED)
def resolve(ctx: Context, question: Question, rest: str) -> None:
    question, (typed, drop_step) = rounds.first(ctx.db, question), _split_step(question, rest)
    _resolvable(ctx, question.id)
    number, notation = question.number, ctx.group.notation(question)
    if question.state == State.VOIDED:
        raise Refusal("#{number} was voided. /restore {number} brings it back.", number=number)
    if re.fullmatch(NO_ANSWER, keyword(typed).rstrip(".!")):
        raise Refusal("If #{number} has no answer, /void {number} cancels it.", number=number)
    sent = ctx.order if typed and not ctx.private else None
    if _lacks_yes_or_no(ctx, question, typed):
        _ask_yes_or_no(ctx, question, sent)
        return
    answers, doubt = _read(ctx, question, typed) if typed else ([None], None)
    intents = [Resolve(question.id, each, bool(drop_step), sent=sent) for each in answers]
    if _reveals(ctx, question, rest):
        # Asked whatever the answer, so that asking does not tell whether it is the stored one.
        options = [Option(views.yes_reveal(question, notation, i.answer), i) for i in intents]
        text = lines(views.confirm_reveal(question, overrides=bool(typed)), doubt)
        ctx.offer(ctx.with_group_title(text), [*options, CANCEL], across=2)
    elif len(intents) > 1:
        options = [Option(notation.quantity(each.answer or 0), each) for each in intents]
        which = _("Which answer do you mean for #{number}?", number=number)
        _offer_answers(ctx, question, lines(which, doubt), options)
    elif doubt:
        shown = notation.quantity(intents[0].answer or 0)
        _confirm_answer(
            ctx, question, shown, doubt, [Option(_("Yes, {answer}", answer=shown), intents[0])]
        )
    else:
        _resolve(ctx, intents[0])


def _lacks_yes_or_no(ctx: Context, question: Question, typed: str) -> bool:
    """Whether to offer Yes and No, as for "Arsenal won". A number is refused instead."""
    if kind_of(question.spec).has_range or _reveals(ctx, question, typed):
        return False
    return not (_is_answer(ctx, question, typed) or re.match(r"\W*\d", typed))


def _ask_yes_or_no(ctx: Context, question: Question, sent: EventOrder | None) -> None:
    options = [
        Option(_("Yes"), Resolve(question.id, YES, sent=sent)),
        Option(_("No"), Resolve(question.id, NO, sent=sent)),
    ]
    text = lines(heading(question, BRIEF), _("What is the answer?"))
    ctx.offer(ctx.with_group_title(text), [*options, CANCEL], across=2)


@router.button(views.OUTCOME, checks_rights=True)
def outcome_tapped(ctx: Context, question_id: int, happened: bool) -> None:
    """These buttons stay in the chat, so a stray tap must not change an answer."""
    question = _resolvable(ctx, question_id)
    if question.state != State.CLOSED or kind_of(question.spec).has_range:
        raise Refusal(
            "#{number} is not waiting for an answer. /resolve {number} can correct one.",
            number=question.number,
        )
    _resolve(ctx, Resolve(question_id, float(happened)))


@router.choice(Resolve)
def _resolve(ctx: Context, intent: Resolve) -> None:
    question = _resolvable(ctx, intent.question_id)
    ctx = as_sent(ctx, intent.sent)
    number, notation = question.number, ctx.group.notation(question)
    is_typed = intent.answer is not None
    answer = intent.answer if is_typed else question.stored_answer
    if answer is None or (not is_typed and question.state == State.RESOLVED):
        raise Refusal(words_of(question.spec).answer_missing(number))
    shown, sure = notation.quantity(answer), replace(intent, checked=True)
    if answer == question.answer and not (intent.drop_step and question.step):
        raise Refusal("#{number} already has the answer {answer}.", number=number, answer=shown)
    unchecked = is_typed and not intent.checked and answer != question.answer
    if unchecked and question_scores.looks_mistyped(ctx.db, question, answer):
        why = _("It lies outside the range, and outside nearly everyone's forecast.")
        options = [Option(_("Yes, {answer}", answer=shown), sure)]
    elif (
        unchecked and not intent.drop_step and question_scores.belies_step(ctx.db, question, answer)
    ):
        why = _(
            "The question goes in steps of {step}, "
            "but this answer and some forecasts fall between them.",
            step=notation.number(question.step),
        )
        drop = Option(_("Yes, drop the step"), replace(sure, drop_step=True))
        options = [drop, Option(_("Yes, round to the step"), sure)]
    else:
        _apply_answer(ctx, question, answer, drop_step=intent.drop_step)
        return
    _confirm_answer(ctx, question, shown, why, options)


def _confirm_answer(
    ctx: Context, question: Question, shown: Text | str, why: Text, options: list[Option]
) -> None:
    ask = html("Is <b>{answer}</b> right for #{number}?", answer=shown, number=question.number)
    _offer_answers(ctx, question, lines(ask, why), options)


def _offer_answers(ctx: Context, question: Question, text: Text, options: list[Option]) -> None:
    note = _("The question is now closed.") if _close_first(ctx, question) else None
    no = Option(_("No"), LeaveAnswer(question.number, question.state == State.RESOLVED))
    ctx.offer(ctx.with_group_title(lines(text, note)), [*options, no])


@router.choice(LeaveAnswer)
def _leave_answer(ctx: Context, intent: LeaveAnswer) -> None:
    kept = _("Cancelled. #{number} keeps its answer.", number=intent.number)
    closed = _("Cancelled. #{number} is closed, and unresolved.", number=intent.number)
    ctx.alert(kept if intent.is_resolved else closed)


def _close_first(ctx: Context, question: Question) -> bool:
    """The answer may have been read by now, so no forecast counts while it is being checked."""
    last = rounds.from_here(ctx.db, question)[-1]
    if was_open := last.state == State.OPEN:
        actions.close_to_check(ctx, ctx.group, last, ctx.member, ctx.order)
        ctx.log(CLOSED, number=last.number)
    return was_open


def _apply_answer(ctx: Context, question: Question, answer: float, *, drop_step: bool) -> None:
    group, number = ctx.group, question.number
    new = views.LoggedAnswer(answer, question.unit, drop_step, question.kind)
    shown = views.answer(new, group)
    if question.answer is None:
        actions.unrank_resolver(ctx, group, question, ctx.member, answer, ctx.order)
        if drop_step:
            _close_first(ctx, question)
            lifecycle.drop_step(ctx.db, question)
        actions.resolve(ctx, [(question, answer)], ctx.order)
        ctx.log(_RESOLVED, number=number, answer=new)
        if not group.is_solo:
            ctx.reply_if_dm(_("Resolved #{number} as {answer}.", number=number, answer=shown))
        return
    old = new._replace(value=question.answer, drops_step=False)
    was = views.answer(old, group)
    note = _("Corrected #{number} from {old} to {new}.", number=number, old=was, new=shown)
    with announcing(ctx, group, question, note):
        actions.correct(ctx, group, question, answer, ctx.order, drop_step=drop_step)
    ctx.log(_CORRECTED, number=number, old=old, new=new)
    ctx.reply_if_dm(note)
