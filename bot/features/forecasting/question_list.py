"""/questions."""

from bot.features.cards import views as cards_views
from bot.features.forecasting import focus
from bot.routing import Access, Context, Router
from questions.i18n import _
from storage import lifecycle
from storage.game import forecasts
from storage.tables import State

router = Router()


@router.command("questions", _("Open questions"), Access.MEMBER)
def questions(ctx: Context, _args: str) -> None:
    unresolved = lifecycle.in_state(ctx.db, ctx.group, State.OPEN, State.CLOSED)
    ids = [question.id for question in unresolved] if ctx.private else []
    answered = forecasts.answered(ctx.db, ctx.player.id, ids)
    text, buttons = cards_views.listing(unresolved, ctx.group, answered, ctx.now)
    still_open = [question for question in unresolved if question.is_open(ctx.now)]
    # In private, the list says what is meant only once it has been delivered.
    focus.mark_target_uncertain(ctx, still_open[0].id if len(still_open) == 1 else None)
    if ctx.private:
        ctx.send_dm(ctx.player.id, ctx.with_group_title(text), buttons, about=still_open)
    else:
        ctx.reply(text, buttons)
