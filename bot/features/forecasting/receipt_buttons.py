"""What a receipt's buttons do with the saved forecast."""

from bot.features.forecasting import focus, views, wizard_views
from bot.features.forecasting.payoff import payoff
from bot.features.forecasting.targets import ForecastTarget, GroupQuestion, load
from bot.features.forecasting.wizard import open_and_switch
from bot.routing import Context, Router
from bot.telegram.html import html, paragraphs
from bot.text.phrases import STALE_BUTTON, moment
from questions.kinds import kind_of
from questions.question import Breaks
from questions.refusal import Refusal
from questions.scoring import Rule, short
from storage.game import forecasts, seasons
from storage.tables import EventOrder, TargetKey, TargetKind

router = Router()

_STRETCH = 1.5


def _date_after_revision(target: ForecastTarget) -> None:
    """A tap is dated by our clock, which may be behind the one that dated the revision."""
    ctx = target.ctx
    if isinstance(target, GroupQuestion) and target.forecast:
        ctx.order = EventOrder(max(ctx.order.sent_at, target.forecast.sent_at), ctx.order.update_id)


def _stretched(target: ForecastTarget, given: Breaks, wider: bool) -> Breaks:
    times = _STRETCH if wider else 1 / _STRETCH
    return short.stretch_given(given, times, target.spec, target.notation.limits)


@router.button(wizard_views.STRETCH)
def stretch(ctx: Context, target_id: int, wider: bool, kind: TargetKind) -> None:
    target = open_and_switch(ctx, TargetKey(target_id, kind))
    if (given := target.given) is None:
        raise Refusal(STALE_BUTTON)
    stretched = _stretched(target, given, wider)
    if stretched == given:
        raise Refusal("That is as far as it goes. You can type a new range.")
    _date_after_revision(target)
    target.reason = target.saved_reason
    target.submit(stretched, in_place=not ctx.received)


@router.button(views.UNDO)
def undo(ctx: Context, question_id: int, update_id: int) -> None:
    """Save again, as a new revision, the forecast that the one from `update_id` replaced."""
    target = open_and_switch(ctx, TargetKey(question_id))
    mine = target.forecast if isinstance(target, GroupQuestion) else None
    earlier = forecasts.replaced(ctx.db, question_id, ctx.player.id, update_id)
    if mine is None or mine.update_id != update_id:
        raise Refusal("Your forecast has changed again since then, so nothing was undone.")
    if earlier is None:
        raise Refusal("There is no earlier forecast to go back to. To revise, send a new one.")
    _date_after_revision(target)
    target.reason = earlier.reason or ""
    target.submit(earlier.given)
    ways = (True, False) if kind_of(target.spec).has_range else ()
    if all(mine.given != _stretched(target, earlier.given, wider) for wider in ways):
        # The numbers were probably meant for another question, and are about to be sent again.
        focus.mark_target_uncertain(ctx)


@router.button(views.PAYOFF)
def show_payoff(ctx: Context, question_id: int) -> None:
    target = load(ctx, TargetKey(question_id))
    if not (isinstance(target, GroupQuestion) and target.saved):
        raise Refusal(STALE_BUTTON)
    question, notation = target.question, target.notation
    rule = Rule(seasons.of(ctx.db, question).rule)
    until = html("You can revise until {at}.", at=moment(question.closes_at, target.group))
    text = paragraphs(
        target.title,
        wizard_views.chances(target.saved, notation),
        payoff(rule, target.saved, target.spec, notation),
        None if target.why_closed() else until,
    )
    ctx.send_dm(ctx.player.id, text, about=[question])
