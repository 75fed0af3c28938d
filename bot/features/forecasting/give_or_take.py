"""A lone number, which becomes a forecast once the player says how far out it may be."""

from typing import Annotated

from pydantic import Field

from bot.features.forecasting import wizard_views
from bot.features.forecasting.save import save
from bot.features.forecasting.targets import ForecastTarget, GroupQuestion
from bot.features.notices.posts import notify
from bot.routing import Context, Router
from bot.telegram.buttons import Action
from questions.i18n import Text, _, sentences
from questions.parsing.numbers.short_forecast import is_margin
from questions.question import Breaks
from questions.refusal import Refusal
from questions.scoring import short

router = Router()

# Carries a question's id, and a place among its margins. Everyone in a group shares these buttons.
MARGIN = Action[int, int]("gt")


def around(target: ForecastTarget, best: float, margin: float) -> Breaks:
    return short.give_or_take(best, margin, target.spec, target.notation.limits)


def choices(target: ForecastTarget, best: float) -> list[tuple[Text, Breaks]]:
    """Each margin's label and forecast. The labels do not give `best` away."""
    margins = short.margins(best, target.spec)
    shares = [f"{share:.0%}" for share in short.LOG_MARGINS]
    amounts = shares if target.spec.log else map(target.notation.margin, margins)
    return [
        (_("± {amount}", amount=amount), around(target, best, margin))
        for amount, margin in zip(amounts, margins, strict=True)
    ]


def completed(target: ForecastTarget, text: str) -> str:
    """A typed "± 5" continues the lone number that came before it."""
    best = target.lone_number() if is_margin(text) else None
    return text if best is None else f"{target.notation.unmistakable(best)} {text}"


def ask_in_group(target: GroupQuestion, best: float) -> None:
    ctx, question = target.ctx, target.question
    target.keep_lone_number(best)
    labels = enumerate(label for label, _guesses in choices(target, best))
    buttons = [MARGIN.button(label, question.id, place) for place, label in labels]
    ask = _("your forecast on #{number} is not saved yet. Give or take?", number=question.number)
    notify(ctx, ctx.group, ctx.topic_id, ctx.player.id, ask, buttons)


@router.button(MARGIN)
def margin_tapped(ctx: Context, question_id: int, place: Annotated[int, Field(ge=0, lt=4)]) -> None:
    target = GroupQuestion(ctx, question_id)
    target.require_open()
    if (best := target.lone_number()) is None:
        raise Refusal("Reply to the card with your best guess first.", target.stands)
    guesses = choices(target, best)[place][1]
    save(ctx, target.question, guesses, target.reason)
    target.discard_draft()
    ctx.alert(sentences(_("✅ Saved."), wizard_views.understood(guesses, target.notation)))
