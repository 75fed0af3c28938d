"""Playing a set whose questions are fixed: a daily puzzle, or one of a class's.

A forecast is final as it is sent, and its answer shares a message with the next question.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from pydantic import Field

from bot.features.forecasting import slider_views, wizard
from bot.features.forecasting.targets.practice import (
    CARRY_ON,
    PRACTICE_CHANCE,
    Answered,
    PracticeQuestion,
)
from bot.features.practice import views
from bot.features.practice.ending import end_set
from bot.routing import Context, Router
from bot.telegram.buttons import Button
from bot.telegram.html import Html, lines, paragraphs
from bot.text.phrases import STALE_BUTTON
from questions.i18n import Text
from questions.kinds import kind_of
from questions.refusal import Refusal
from questions.scoring.chances import as_forecast
from storage.game import practice
from storage.tables import PracticeSet

router = Router()


class Finished(NamedTuple):
    """The set has ended, just now or before. The feature that it belongs to sums it up."""

    run: PracticeSet


def carry_on(
    ctx: Context, run: PracticeSet, news: Text | None = None, buttons: Sequence[Button] = ()
) -> None:
    """Ask the next question under the news and with its buttons, or else end the set."""
    item = None
    if not (run.finished or practice.has_expired(ctx.db, run, ctx.now)):
        item = practice.current_item(ctx.db, run)
        news = paragraphs(news, left_out) if (left_out := _left_out(ctx, run)) else news
    target = item and PracticeQuestion(ctx, item.id)
    if target:
        wizard.switch_target(target)
    # A prompt with sliders has no room for buttons, and is deleted once it is answered.
    is_passing = target and slider_views.is_offered(ctx.me, target.spec)
    is_lasting = buttons or (item and item.number > 1)
    if target and not (target.saved or (is_passing and is_lasting)):
        target.news, target.exits = news, tuple(buttons)
    elif news:
        ctx.reply(news, [buttons])
    if target:
        wizard.introduce(target)
        return
    if not run.finished:
        end_set(ctx, run)
    ctx.handle(Finished(run))


def _left_out(ctx: Context, run: PracticeSet) -> Html | None:
    """The questions that have been passed over since the last answer."""
    asked = {item.number: item for item in practice.items(ctx.db, run)}
    last = max((number for number, item in asked.items() if item.locked_at), default=0)
    numbers = range(last + 1, min((each for each in asked if each > last), default=run.size + 1))
    return lines(*map(views.left_out, numbers)) if numbers else None


def lock(ctx: Context, target: PracticeQuestion) -> None:
    run, item = target.run, target.item
    practice.lock(run, item, ctx.now)
    target.discard_draft()
    news = views.answer(run, item) if item.revealed else views.held(item)
    carry_on(ctx, run, news, views.flag_buttons([item]))


@router.event(Answered)
def answered(ctx: Context, event: Answered) -> None:
    lock(ctx, event.target)


@router.button(PRACTICE_CHANCE, in_groups=False)
def chance_tapped(ctx: Context, item_id: int, percent: Annotated[int, Field(ge=0, le=100)]) -> None:
    target = PracticeQuestion(ctx, item_id)
    if reason := target.why_closed() if not kind_of(target.spec).has_range else STALE_BUTTON:
        raise Refusal(reason)
    wizard.switch_target(target)
    target.submit(as_forecast(percent / 100))


@router.button(CARRY_ON, in_groups=False)
def carry_on_tapped(ctx: Context, set_id: int) -> None:
    run = ctx.db.get(PracticeSet, set_id)
    if run is None or run.player_id != ctx.player.id or not run.is_fixed:
        raise Refusal(STALE_BUTTON)
    carry_on(ctx, run)
