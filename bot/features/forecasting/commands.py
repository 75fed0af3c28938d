"""Looking up what is open, and what one has forecast."""

from bot.features.cards import views as cards_views
from bot.features.forecasting import focus, views
from bot.routing import Access, Context, Router
from bot.text.shared_buttons import MY_FORECAST
from questions.i18n import _
from storage import lifecycle
from storage.game import draft_forecasts, forecasts
from storage.tables import State, TargetKey

router = Router()


@router.command("questions", _("Open questions"), Access.MEMBER)
def questions(ctx: Context, _args: str) -> None:
    unresolved = lifecycle.in_state(ctx.db, ctx.group, State.OPEN, State.CLOSED)
    ids = [question.id for question in unresolved] if ctx.private else []
    answered = forecasts.answered(ctx.db, ctx.player.id, ids)
    text, buttons = cards_views.listing(unresolved, ctx.group, answered, ctx.now)
    still_open = [question for question in unresolved if question.is_open(ctx.now)]
    # In private, the list says what is meant only once it has been delivered.
    focus.mark_target_uncertain(ctx, TargetKey(still_open[0].id) if len(still_open) == 1 else None)
    if ctx.private:
        ctx.send_dm(ctx.player.id, ctx.with_group_title(text), buttons, about=still_open)
    else:
        ctx.reply(text, buttons)


@router.button(MY_FORECAST)
def my_forecast(ctx: Context, question_id: int) -> None:
    question = ctx.question(question_id)
    mine = forecasts.current_forecast(ctx.db, question, ctx.player.id)
    begun = not mine and draft_forecasts.find(ctx.db, ctx.player.id, TargetKey(question_id), 0)
    ctx.alert(
        views.own_forecast(question, ctx.group, mine, bool(begun) and question.is_open(ctx.now))
    )
