"""Looking up what is open, and what one has forecast."""

from bot.features.cards import views as cards_views
from bot.features.forecasting import focus, wizard_views
from bot.routing import Access, Context, Router
from bot.text.shared_buttons import MY_FORECAST
from questions.i18n import _, join_text, sentences
from storage import lifecycle
from storage.game import draft_forecasts, forecasts
from storage.tables import State, TargetKey

router = Router()


@router.command("questions", _("Open questions"), Access.MEMBER, can_wait=True)
def questions(ctx: Context, _args: str) -> None:
    unresolved = lifecycle.in_state(ctx.db, ctx.group, State.OPEN, State.CLOSED)
    ids = [question.id for question in unresolved] if ctx.private else []
    answered = forecasts.answered(ctx.db, ctx.player.id, ids)
    text, buttons = cards_views.listing(unresolved, ctx.group, answered, ctx.now)
    still_open = [question for question in unresolved if question.is_open(ctx.now)]
    # Until the list is delivered, the next numbers may be for any question on it.
    focus.mark_target_uncertain(ctx, TargetKey(still_open[0].id) if len(still_open) == 1 else None)
    if ctx.private:
        ctx.send_dm(ctx.player.id, ctx.with_group_title(text), buttons, about=still_open)
    else:
        ctx.reply(text, buttons)


@router.button(MY_FORECAST)
def my_forecast(ctx: Context, question_id: int) -> None:
    question = ctx.question(question_id)
    if mine := forecasts.current_forecast(ctx.db, question, ctx.player.id):
        notation, alias = ctx.group.notation(question), ctx.member.hidden_as
        shown = notation.breaks(mine.breaks)
        text = _("Your forecast on #{number}:\n{breaks}", number=question.number, breaks=shown)
        plays_as = alias and _("🎭 You play as {alias}.", alias=alias)
        ctx.alert(join_text("\n", [text, wizard_views.understood(mine.breaks, notation), plays_as]))
        return
    begun = draft_forecasts.find(ctx.db, ctx.player.id, TargetKey(question_id), 0)
    finish = _("The one you began is not saved yet: tap Forecast to finish it.")
    none = _("You have no forecast on #{number}.", number=question.number)
    ctx.alert(sentences(none, finish if begun and question.is_open(ctx.now) else None))
