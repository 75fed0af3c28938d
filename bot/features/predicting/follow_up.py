"""Coming back to a prediction: on its day, or by its button."""

from dataclasses import dataclass
from datetime import timedelta

from bot.features.lifecycle.due_answers import PredictionsDue
from bot.features.predicting import views
from bot.features.predicting.views import ANSWER, VOID
from bot.routing import Context, Router, UnitOfWork
from bot.routing.commands import run_command
from bot.telegram.events import Invocation, MessageReceived
from bot.telegram.html import html
from bot.text.phrases import STALE_BUTTON, moment
from bot.text.shared_buttons import PREDICTION, PUT_OFF
from questions.i18n import _
from questions.kinds import kind_of
from questions.refusal import Refusal
from storage.game import forecasts
from storage.messaging import deadlines
from storage.tables import Question, State

router = Router()


@dataclass
class AnsweringPrediction:
    question_id: int


def _prediction(ctx: Context, question_id: int) -> Question:
    question = ctx.question(question_id)
    if not ctx.group.is_solo:
        raise Refusal(STALE_BUTTON)
    return question


def _run(ctx: Context, command: str, question: Question, rest: str = "") -> None:
    run_command(ctx, Invocation(command, f"#{question.number} {rest}".strip()), question.group_id)


@router.event(PredictionsDue)
def ask_what_happened(work: UnitOfWork, due: PredictionsDue) -> None:
    """The player asked for this message, so it is sent even to one who has silenced the bot."""
    for question in due.questions:
        question.answer_asked_at = work.now
        work.send_dm(due.game.chat_id, *views.due(question, due.game), about=[question])


@router.button(PUT_OFF, in_groups=False)
def put_off(ctx: Context, question_id: int, days: int) -> None:
    question = _prediction(ctx, question_id)
    if question.state != State.CLOSED or days not in views.LATER:
        raise Refusal("#{number} is not waiting for an answer.", number=question.number)
    at = (ctx.now + timedelta(days=days)).replace(second=0)
    question.answer_asked_at = None
    deadlines.schedule(ctx.db, deadlines.REVEAL, question.id, question.group_id, at)
    later = html("⏰ I will ask again on {at}.", at=moment(at, ctx.group))
    ctx.redraw(views.about(question, ctx.group, later), [[views.resolve_or_void(question)]])


@router.button(PREDICTION, in_groups=False)
def show(ctx: Context, question_id: int) -> None:
    question = _prediction(ctx, question_id)
    mine = forecasts.current_forecast(ctx.db, question, ctx.player.id)
    ctx.reply(*views.prediction(question, ctx.group, mine))


@router.button(VOID, in_groups=False)
def void(ctx: Context, question_id: int, wanted: bool) -> None:
    question = _prediction(ctx, question_id)
    _run(ctx, "void" if wanted else "restore", question)


@router.button(ANSWER, in_groups=False)
def answer(ctx: Context, question_id: int) -> None:
    _ask_for_answer(ctx, AnsweringPrediction(question_id))


@router.prompt(AnsweringPrediction)
def _ask_for_answer(ctx: Context, state: AnsweringPrediction) -> None:
    question = _prediction(ctx, state.question_id)
    ctx.end_conversation()
    if not kind_of(question.spec).has_range:
        _run(ctx, "resolve", question)
    else:
        ctx.start_conversation(state)
        ctx.reply(views.about(question, ctx.group, _("What was it? Just type the answer here.")))


@router.conversation(AnsweringPrediction)
def _answer_sent(ctx: Context, received: MessageReceived, state: AnsweringPrediction) -> None:
    ctx.end_conversation()
    _run(ctx, "resolve", _prediction(ctx, state.question_id), received.text)
