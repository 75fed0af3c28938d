"""The answer to a Forecast link. In a rush it waits its turn, and may have become pointless."""

from typing import Any, NamedTuple

from bot.features.forecasting import focus, wizard
from bot.routing import Context, Priority, RenderContext, Router
from bot.routing.outgoing import READY
from bot.telegram import calls
from bot.telegram.html import lines
from bot.text.phrases import BRIEF, heading
from bot.text.shared_buttons import FORECAST_LINK
from questions.i18n import _
from storage.game import forecasts
from storage.tables import EventOrder, Question, TargetKey

router = Router()


class Welcome(NamedTuple):
    question_id: int
    asked: EventOrder
    call: dict[str, Any]


@router.start_link(FORECAST_LINK)
def follow_link(ctx: Context, question_id: int) -> None:
    wizard.opened(ctx, question_id, wizard.QUESTION)
    state, answer = ctx.conversation(focus.Forecasting), ctx.outgoing[-1]
    if not (state and state.since == ctx.order):
        # A refusal stays as it is: its reader may have no right to see the question.
        focus.turn_to_closed(ctx, TargetKey(question_id))
    elif answer.kind == READY:
        welcome = Welcome(question_id, ctx.order, answer.args)
        ctx.outgoing[-1] = _welcome.message(ctx.chat, welcome, merge=question_id)


@router.render_on_send("welcome", Priority.WELCOME)
def _welcome(ctx: RenderContext, merged: list[Welcome]) -> calls.Call | None:
    question_id, asked, call = merged[-1]
    question = ctx.db.get_one(Question, question_id)
    saved = forecasts.current_forecast(ctx.db, question, ctx.chat.id)
    if saved and EventOrder(saved.sent_at, saved.update_id) > asked:
        return None  # They did not wait for it, and have a receipt instead.
    if not question.is_open(ctx.now):
        sorry = _("Sorry, this question closed before I could get back to you.")
        return calls.message(lines(heading(question, BRIEF), sorry))
    return calls.Call(**call)
