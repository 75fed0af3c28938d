"""A forecast on a yes/no question: one tap on a row of chances, or a chance that is typed."""

from typing import Annotated

from pydantic import Field

from bot.features.cards.posts import redraw_card
from bot.features.forecasting import views, wizard, wizard_views
from bot.features.forecasting.save import save, why_unranked
from bot.features.forecasting.targets import ForecastTarget, GroupQuestion
from bot.features.notices.posts import notify
from bot.routing import Context, Router
from bot.text.phrases import STALE_BUTTON
from bot.text.shared_buttons import CHANCE
from questions.i18n import _, join_text, sentences
from questions.kinds import kind_of
from questions.parsing.numbers.forecast import public_reason
from questions.parsing.yes_no import HOW_TO_GIVE_A_CHANCE, HowSure
from questions.question import Breaks
from questions.refusal import Ambiguous, Refusal
from questions.scoring.chances import as_forecast
from storage.game import forecasts, open_questions

router = Router()


@router.button(CHANCE)
def chance_tapped(
    ctx: Context, question_id: int, percent: Annotated[int, Field(ge=0, le=100)]
) -> None:
    """In a group the only receipt is an alert, which is sent after the commit."""
    target, given = GroupQuestion(ctx, question_id), as_forecast(percent / 100)
    question, earlier = target.question, target.saved
    if kind_of(question.spec).has_range:
        raise Refusal(STALE_BUTTON)
    ctx.order = forecasts.place_of_tap(question, target.forecast, ctx.order)
    target.require_open()
    if target.forecast and target.forecast.order > ctx.order:
        raise Refusal("You sent a later forecast, so that tap changed nothing.", target.stands)
    # A reason for thinking yes is dropped when the player turns to no, and the other way round.
    changes_side = earlier is not None and (earlier[0] - 0.5) * (given[0] - 0.5) < 0
    reason = target.reason if target.draft() or not changes_side else ""
    if ctx.private:
        wizard.switch_target(target)
        save(ctx, question, given, reason, in_place=True)
        redraw_card(ctx, ctx.group, question)
        return
    if (given, reason) != (earlier, target.saved_reason):
        save(ctx, question, given, reason, receipt=False)
    target.discard_draft()
    show, stakes = target.notation.breaks, open_questions.stakes(ctx.db, question_id, ctx.player.id)
    news = [
        _("✅ #{n}: {chance} is saved, and sealed.", n=question.number, chance=show(given)),
        views.chance_pays(given, question),
        _("This replaces {breaks}.", breaks=show(earlier))
        if earlier and earlier != given
        else None,
        why_unranked(ctx.db, stakes, ctx.player.id),
    ]
    ctx.alert(join_text("\n", news))


def read(target: ForecastTarget, typed: str) -> Breaks:
    """The chance in a private message. A reason alone goes with the chance that is saved."""
    kind, notation, spec = kind_of(target.spec), target.notation, target.spec
    text, reason = kind.split_reason(typed, notation, spec)
    target.reason = reason or (target.reason if target.draft() else "")
    if reason and not text and target.saved:
        return target.saved
    given = kind.parse_forecast(text, notation, spec)
    kind.require_meant(typed, given, notation, spec)
    return given


def ask_again(target: ForecastTarget, refusal: Refusal) -> None:
    _keep_reason(target)
    text = wizard_views.not_saved(refusal.reason, target.title, target.stands)
    if isinstance(refusal, HowSure):
        text = target.framed(refusal.reason)
    target.ctx.reply(text, [target.chance_row()])


def ask_in_group(target: GroupQuestion, refusal: Refusal) -> None:
    """Neither the notice nor its buttons give away what was typed."""
    ctx, number = target.ctx, target.question.number
    _keep_reason(target)
    is_unclear = isinstance(refusal, Ambiguous)
    why = sentences(public_reason(refusal), HOW_TO_GIVE_A_CHANCE if is_unclear else None)
    stands = _("Your earlier one still counts.") if target.saved else None
    ask = sentences(_("your forecast on #{number} was not saved.", number=number), why, stands)
    if isinstance(refusal, HowSure):
        ask = _("how sure are you on #{number}? Tap your chance of yes to save it.", number=number)
    notify(ctx, ctx.group, ctx.topic_id, ctx.player.id, ask, target.chance_row())


def _keep_reason(target: ForecastTarget) -> None:
    """Keep a reason that came alone in an empty draft, to be saved with the next chance."""
    if target.reason:
        target.keep_draft(list(wizard_views.BLANK), 0)
