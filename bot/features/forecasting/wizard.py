"""Guided entry: asking for six numbers one at a time, and for any one of them again."""

from bot.features.forecasting import focus, views, wizard_views
from bot.features.forecasting.save import check_may_forecast
from bot.features.forecasting.targets import ForecastTarget, GroupQuestion, load
from bot.routing import Context, Router
from bot.telegram.buttons import Keyboard
from bot.telegram.html import Html
from bot.text.phrases import STALE_BUTTON
from bot.text.shared_buttons import FORECAST, FORECAST_LINK
from questions.i18n import sentences
from questions.parsing.numbers.forecast_checks import clash, culprit
from questions.question import LEVELS
from questions.refusal import Refusal
from storage.game import draft_forecasts, forecasts
from storage.game.draft_forecasts import Numbers
from storage.tables import EventOrder

router = Router()


def switch_target(subject: ForecastTarget) -> None:
    """Hold a subject, and say so if that leaves another half done."""
    ctx = subject.ctx
    state = focus.held(ctx)
    left = focus.current_target(ctx) if state and state.subject != subject.key else None
    if (
        left
        and tuple(left.numbers()) not in (left.saved, wizard_views.BLANK)
        and not left.why_closed()
    ):
        ctx.reply(*wizard_views.left_unfinished(left.title, left.key))
    focus.set_target(subject)


def begin(subject: ForecastTarget) -> None:
    """Introduce a subject, and carry on from wherever the player left it."""
    switch_target(subject)
    sheet = subject.draft()
    if subject.saved and tuple(subject.numbers()) == subject.saved:
        draft_forecasts.discard(subject.ctx.db, subject.ctx.player.id, subject.key)
        subject.restate(subject.saved)
    else:
        slot = sheet.slot if sheet else 0
        text, buttons = prompt(subject, subject.numbers(), slot, subject.introduction())
        subject.ctx.reply(text, [[*row, *subject.exits] for row in buttons])


def prompt(
    subject: ForecastTarget, numbers: Numbers, slot: int, title: Html, problem: str | None = None
) -> tuple[Html, Keyboard]:
    text = wizard_views.prompt(
        title,
        problem or wizard_views.disorder(subject.notation, numbers),
        wizard_views.status(subject.notation, numbers, subject.saved, subject.stands),
        slot,
        newcomer=draft_forecasts.is_newcomer(subject.ctx.db, subject.ctx.player.id),
    )
    return text, wizard_views.prompt_buttons(subject.key, subject.notation, numbers, slot)


def ask(subject: ForecastTarget, numbers: Numbers, slot: int, problem: str | None = None) -> None:
    subject.keep(numbers, slot)
    subject.ctx.reply(*prompt(subject, numbers, slot, subject.title, problem))


def advance(subject: ForecastTarget, numbers: Numbers, changed: int | None = None) -> None:
    """Ask for a number that is out of order or missing; with none, the forecast is complete."""
    if clash(numbers):
        ask(subject, numbers, culprit(numbers, subject.spec, changed))
    elif None in numbers:
        ask(subject, numbers, numbers.index(None))
    else:
        draft_forecasts.discard(subject.ctx.db, subject.ctx.player.id, subject.key)
        subject.submit(tuple(value for value in numbers if value is not None))


def put(subject: ForecastTarget, slot: int, value: float) -> None:
    numbers = subject.numbers()
    numbers[slot] = value
    advance(subject, numbers, slot)


def open_target(ctx: Context, key: int) -> ForecastTarget:
    """The subject of a button or link, if it still takes forecasts."""
    subject = load(ctx, key)
    if reason := subject.why_closed():
        raise Refusal(sentences(reason, subject.stands))
    return subject


def open_and_switch(ctx: Context, key: int) -> ForecastTarget:
    subject = open_target(ctx, key)
    switch_target(subject)
    return subject


def _slot(number: int) -> int:
    if not 0 <= number < len(LEVELS):
        raise Refusal(STALE_BUTTON)
    return number


@router.button(FORECAST)
def forecast_tapped(ctx: Context, question_id: int) -> None:
    if ctx.private:
        opened(ctx, question_id)
    else:
        check_may_forecast(ctx, ctx.question(question_id))
        focus.mark_target_uncertain(ctx, question_id)
        ctx.alert(None, url=ctx.me.link(f"{FORECAST_LINK}{question_id}"))


@router.start_link(FORECAST_LINK)
@router.button(wizard_views.OPEN)
def opened(ctx: Context, key: int) -> None:
    try:
        subject = open_target(ctx, key)
    except Refusal as refusal:
        # Not raised, because that would roll this mark back.
        focus.mark_target_uncertain(ctx, key)
        ctx.alert(str(refusal))
    else:
        begin(subject)


@router.button(views.UNDO)
def undo(ctx: Context, question_id: int, update_id: int) -> None:
    """Save again, as a new revision, the forecast that the one from `update_id` replaced."""
    subject = open_target(ctx, question_id)
    if not isinstance(subject, GroupQuestion):
        raise Refusal(STALE_BUTTON)
    mine = forecasts.current_forecast(ctx.db, subject.question, ctx.player.id)
    earlier = forecasts.replaced(ctx.db, question_id, ctx.player.id, update_id)
    if mine is None or earlier is None or mine.update_id != update_id:
        raise Refusal(views.UNDO_IS_STALE)
    # A tap is dated by our clock, which may be behind the one that dated the revision.
    ctx.order = EventOrder(max(ctx.order.sent_at, mine.sent_at), ctx.order.update_id)
    switch_target(subject)
    subject.submit(earlier.breaks)
    # The numbers were probably meant for another question, and are about to be sent again.
    focus.mark_target_uncertain(ctx)


@router.button(wizard_views.ASK)
def ask_again(ctx: Context, key: int, slot: int) -> None:
    subject = open_and_switch(ctx, key)
    ask(subject, subject.numbers(), _slot(slot))


@router.button(wizard_views.PICK)
def pick(ctx: Context, key: int) -> None:
    subject = open_and_switch(ctx, key)
    ctx.reply(*wizard_views.picker(subject.title, key, subject.notation, subject.numbers()))


@router.button(wizard_views.RESTART)
def restart(ctx: Context, key: int) -> None:
    ask(open_and_switch(ctx, key), list(wizard_views.BLANK), 0)


@router.button(wizard_views.KEEP)
def keep(ctx: Context, key: int) -> None:
    subject = open_and_switch(ctx, key)
    advance(subject, subject.numbers())


@router.button(wizard_views.SORT)
def sort(ctx: Context, key: int) -> None:
    subject = open_and_switch(ctx, key)
    numbers = subject.numbers()
    advance(subject, sorted(numbers, key=lambda value: (value is None, value)))


@router.button(wizard_views.GAP)
def gap_named(ctx: Context, key: int, slot: int) -> None:
    subject = open_and_switch(ctx, key)
    numbers = subject.numbers()
    if numbers.count(None) != 1:
        raise Refusal(STALE_BUTTON)
    numbers.remove(None)
    numbers.insert(_slot(slot), None)
    ask(subject, numbers, slot)


@router.button(wizard_views.HINT)
def hint(ctx: Context, _key: int, slot: int) -> None:
    ctx.alert(wizard_views.hint(_slot(slot)))
