"""Guided entry: asking for six numbers one at a time, and for any one of them again."""

from typing import Annotated

from pydantic import Field

from bot.features.forecasting import focus, slider_views, wizard_views
from bot.features.forecasting.save import check_may_forecast
from bot.features.forecasting.targets import ForecastTarget, load
from bot.routing import Context, Router, reply_keyboards
from bot.telegram.buttons import Button
from bot.telegram.html import Html, lines, paragraphs
from bot.text.forecast_words import words_for
from bot.text.phrases import STALE_BUTTON
from bot.text.shared_buttons import FORECAST, FORECAST_LINK
from questions.i18n import Text, _
from questions.kinds import kind_of
from questions.parsing.numbers.forecast_checks import clash, culprit
from questions.question import LEVELS
from questions.refusal import Refusal
from storage.game import draft_forecasts
from storage.game.draft_forecasts import Numbers
from storage.tables import TargetKey, TargetKind

router = Router()

Slot = Annotated[int, Field(ge=0, lt=len(LEVELS))]
QUESTION = TargetKind.QUESTION


def switch_target(target: ForecastTarget) -> None:
    """Make it the current target, and say so if that leaves another half done."""
    ctx = target.ctx
    state = ctx.conversation(focus.Forecasting)
    left = focus.accessible(ctx, state.key) if state and state.key != target.key else None
    if left and left.has_unsaved_numbers() and not left.why_closed():
        text = lines(left.title, _("✏️ Not saved yet. I've kept what you gave so far."))
        ctx.reply(text, [[wizard_views.OPEN.button(_("Finish it"), *left.key)]])
    focus.set_target(target)


def open_and_switch(ctx: Context, key: TargetKey) -> ForecastTarget:
    """The target of a button or link, if it still takes forecasts."""
    target = load(ctx, key)
    target.require_open()
    switch_target(target)
    return target


def introduce(target: ForecastTarget) -> None:
    """Show the question, and carry on from wherever the player left it."""
    # A practice forecast needs its Lock it in button, which cannot share a message with sliders.
    is_under_way = target.has_unsaved_numbers() or (target.saved and target.key.kind != QUESTION)
    if slider_views.is_offered(target.ctx.me, target.spec) and not is_under_way:
        offer_sliders(target)
        return
    reply_keyboards.remove(target.ctx, player_id=target.ctx.player.id)
    if not kind_of(target.spec).has_range:
        target.restate()
        return
    numbers = target.numbers()
    if target.saved and tuple(numbers) == target.saved:
        target.discard_draft()
        target.restate()
        return
    if (draft := target.draft()) and target.has_unsaved_numbers():
        target.keep_draft(numbers, draft.slot)
        text, row = prompt(target, numbers, draft.slot)
    else:
        target.discard_draft()
        text, row = wizard_views.first_prompt(target.key, target.notation)
    target.ctx.reply(paragraphs(target.introduction(), text), [row, target.exits])


def offer_sliders(target: ForecastTarget) -> None:
    """The first prompt, with the reply keyboard that opens the sliders in place of its buttons."""
    ctx, saved, shown = target.ctx, target.saved, target.notation
    assert ctx.me.sliders_url
    target.discard_draft()
    ask, row = wizard_views.first_prompt(target.key, target.notation)
    if saved:
        ask = lines(target.saved_in_words(), _("To revise, tap Sliders or send a new one."))
    page = slider_views.address(
        ctx.me.sliders_url, target.key, target.text, target.spec, shown, saved
    )
    keyboard = slider_views.keyboard(page, [*row, *target.exits])
    reply_keyboards.show(ctx, paragraphs(target.introduction(), ask), keyboard, target.key)


def prompt(
    target: ForecastTarget, numbers: Numbers, slot: int, problem: Text | None = None
) -> tuple[Html, list[Button]]:
    problem = problem or wizard_views.disorder(target.notation, numbers)
    status = wizard_views.status(target.notation, numbers, target.saved, target.stands)
    newcomer = draft_forecasts.is_newcomer(target.ctx.db, target.ctx.player.id)
    text = wizard_views.prompt(target.notation, problem, status, slot, newcomer=newcomer)
    return text, wizard_views.prompt_buttons(target.key, target.notation, numbers, slot)


def ask(target: ForecastTarget, numbers: Numbers, slot: int, problem: Text | None = None) -> None:
    target.keep_draft(numbers, slot)
    text, row = prompt(target, numbers, slot, problem)
    target.ctx.reply(paragraphs(target.title, text), [row])


def advance(target: ForecastTarget, numbers: Numbers, changed: int | None = None) -> None:
    """Ask for a number that is out of order or missing; with none, the forecast is complete."""
    if clash(numbers):
        ask(target, numbers, culprit(numbers, target.spec, changed))
    elif None in numbers:
        ask(target, numbers, numbers.index(None))
    else:
        target.discard_draft()
        target.submit(tuple(value for value in numbers if value is not None))


@router.button(FORECAST)
def forecast_tapped(ctx: Context, question_id: int) -> None:
    if ctx.private:
        opened(ctx, question_id, QUESTION)
    else:
        check_may_forecast(ctx, ctx.question(question_id))
        ctx.alert(None, url=ctx.me.link(f"{FORECAST_LINK}{question_id}"))


@router.button(wizard_views.OPEN)
def opened(ctx: Context, target_id: int, kind: TargetKind = QUESTION) -> None:
    try:
        target = open_and_switch(ctx, TargetKey(target_id, kind))
    except Refusal as refusal:
        # Raising the refusal would roll back the next line's write.
        focus.mark_target_uncertain(ctx, TargetKey(target_id, kind))
        ctx.alert(refusal.reason)
    else:
        introduce(target)


@router.button(wizard_views.ASK)
def ask_again(ctx: Context, target_id: int, slot: Slot, kind: TargetKind = QUESTION) -> None:
    target = open_and_switch(ctx, TargetKey(target_id, kind))
    ask(target, target.numbers(), slot)


@router.button(wizard_views.PICK)
def pick(ctx: Context, target_id: int, kind: TargetKind = QUESTION) -> None:
    target = open_and_switch(ctx, TargetKey(target_id, kind))
    buttons = wizard_views.picker(target.key, target.notation, target.numbers())
    ctx.reply(paragraphs(target.title, words_for(target.notation).change_which), buttons)


@router.button(wizard_views.RESTART)
def restart(ctx: Context, target_id: int, kind: TargetKind = QUESTION) -> None:
    ask(open_and_switch(ctx, TargetKey(target_id, kind)), list(wizard_views.BLANK), 0)


@router.button(wizard_views.KEEP)
def keep(ctx: Context, target_id: int, kind: TargetKind = QUESTION) -> None:
    target = open_and_switch(ctx, TargetKey(target_id, kind))
    advance(target, target.numbers())


@router.button(wizard_views.SORT)
def sort(ctx: Context, target_id: int, kind: TargetKind = QUESTION) -> None:
    target = open_and_switch(ctx, TargetKey(target_id, kind))
    advance(target, sorted(target.numbers(), key=lambda value: (value is None, value)))


@router.button(wizard_views.GAP)
def gap_named(ctx: Context, target_id: int, slot: Slot, kind: TargetKind = QUESTION) -> None:
    target = open_and_switch(ctx, TargetKey(target_id, kind))
    numbers = target.numbers()
    if numbers.count(None) != 1:
        raise Refusal(STALE_BUTTON)
    numbers.remove(None)
    numbers.insert(slot, None)
    ask(target, numbers, slot)


@router.button(wizard_views.HINT)
def hint(ctx: Context, target_id: int, slot: Slot, kind: TargetKind = QUESTION) -> None:
    ctx.alert(wizard_views.hint(load(ctx, TargetKey(target_id, kind)).notation, slot))
