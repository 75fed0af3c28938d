"""What comes back from the slider page, and from the other keys of its reply keyboard."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel, Field, FiniteFloat, Strict, ValidationError

from bot.features.forecasting import focus, slider_views, wizard, wizard_input, wizard_views
from bot.features.forecasting.targets import ForecastTarget, load
from bot.routing import Context, Incoming, Router, reply_keyboards
from bot.routing.dispatch import press
from bot.telegram import calls
from bot.telegram.buttons import Button, ReplyKeyboard
from bot.telegram.events import MessageReceived
from questions.i18n import ENGLISH, Text, _, load_language, render
from questions.question import LEVELS
from questions.refusal import Refusal
from storage.game import keyboards
from storage.game.draft_forecasts import Link
from storage.tables import TargetKey, TargetKind

router = Router()


class SliderData(BaseModel):
    """It can be forged. It names its target, as it may come from an old keyboard."""

    target: tuple[Annotated[int, Field(strict=True, gt=0, lt=2**62)], TargetKind]
    breaks: list[Annotated[FiniteFloat, Strict()]] = Field(min_length=len(LEVELS))


def _with_sliders(target: ForecastTarget) -> ForecastTarget:
    if not slider_views.is_offered(target.ctx.me, target.spec):
        raise Refusal("That question has no sliders now. Tap Forecast on its card.")
    return target


@router.message(Incoming.WEB_APP_DATA)
def slider_data(ctx: Context, received: MessageReceived) -> None:
    try:
        data = SliderData.model_validate_json(received.message.web_app_data or "")
    except ValidationError:
        reason = _("I couldn't read what the sliders sent. Try again, or type your forecast.")
        ctx.reply(wizard_views.not_saved(reason))
        return
    key = TargetKey(*data.target)
    try:
        target = _with_sliders(load(ctx, key))
    except Refusal as refusal:
        _turn_away(ctx, key, wizard_views.not_saved(refusal.reason))
        return
    if closed := target.why_closed():
        _turn_away(
            ctx, key, wizard_views.not_saved(closed, target.title, target.stands), target.onward
        )
    else:
        wizard.switch_target(target)
        typed = "; ".join(str(target.notation.unmistakable(value)) for value in data.breaks)
        wizard_input.take(target, typed, slot=0)
    focus.remember(ctx, received, Link(key))


def _turn_away(ctx: Context, key: TargetKey, why: Text, onward: Sequence[Button] = ()) -> None:
    """An app can bring an old keyboard back, so the refusal removes any that is not in use."""
    focus.mark_target_uncertain(ctx, key)
    reply_keyboards.remove(ctx, key, ctx.player.id)
    if onward or keyboards.target_of(ctx.db, ctx.player.id):
        ctx.reply(why, [onward])
    else:
        ctx.call(ctx.chat, calls.with_reply_keyboard(why, ReplyKeyboard()))


@router.button(slider_views.SLIDERS)
def sliders_tapped(ctx: Context, target_id: int, kind: TargetKind) -> None:
    wizard.offer_sliders(_with_sliders(wizard.open_and_switch(ctx, TargetKey(target_id, kind))))


def key_pressed(ctx: Context, text: str) -> bool:
    """If the text is what a key of the player's keyboard sends, press the button that it is for."""
    key = keyboards.target_of(ctx.db, ctx.player.id) if ctx.me.sliders_url else None
    target = focus.accessible(ctx, key) if key else None
    if target is None:
        return False
    _ask, row = wizard_views.first_prompt(target.key, target.notation)
    # The keyboard may be from before the player chose a language.
    languages = (load_language(ctx.player.language), ENGLISH)
    for button in (*row, *target.exits):
        if button.data and text in (render(button.label, each) for each in languages):
            press(ctx, button.data)
            return True
    return False
