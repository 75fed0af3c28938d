"""Saving a forecast on a group's question, wherever it was given, and showing it again."""

from bot.features.cards.posts import redraw_card
from bot.features.forecasting import views
from bot.features.forecasting.receipts import send_receipt
from bot.routing import Context, Router
from bot.text.phrases import EXCLUDED
from bot.text.shared_buttons import MY_FORECAST
from questions.question import Breaks
from questions.refusal import Refusal
from storage.game import draft_forecasts, forecasts
from storage.tables import Question

router = Router()


def check_may_forecast(ctx: Context, question: Question) -> None:
    if ctx.member.excluded:
        raise Refusal(EXCLUDED)
    forecasts.check_in_time(question, ctx.order)


def save(ctx: Context, question: Question, breaks: Breaks) -> None:
    """Checks before it writes, so a refusal leaves nothing behind."""
    check_may_forecast(ctx, question)
    typed_in = (ctx.chat.id, ctx.event.message.message_id) if ctx.received else None
    forecasts.save(ctx.db, question, ctx.player.id, breaks, ctx.order, typed_in)
    ctx.saved_forecast = True
    redraw_card(ctx, ctx.group, question)
    if ctx.private or ctx.player.listens:
        send_receipt(ctx, question, breaks)


@router.button(MY_FORECAST)
def my_forecast(ctx: Context, question_id: int) -> None:
    question = ctx.question(question_id)
    mine = forecasts.current_forecast(ctx.db, question, ctx.player.id)
    sheet = None if mine else draft_forecasts.find(ctx.db, ctx.player.id, question_id, revision=0)
    begun = sheet is not None and question.is_open(ctx.now)
    ctx.alert(views.own_forecast(question, ctx.group, mine, begun))
