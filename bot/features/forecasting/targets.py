"""What a private forecast can be about: a group's question, or a practice item.

Buttons and rows name either by one number, its key: a question's id, or minus an item's.
"""

from abc import ABC, abstractmethod

from bot.features.cards.posts import clues_on_card
from bot.features.cards.views import what_stands
from bot.features.forecasting import practice_views, views, wizard_views
from bot.features.forecasting.save import check_may_forecast, save
from bot.routing import Context
from bot.telegram.buttons import Button
from bot.telegram.html import Html
from bot.text.phrases import STALE_BUTTON
from questions.i18n import _
from questions.notation import Notation
from questions.question import Breaks, ScoringSpec
from questions.refusal import Refusal
from storage import lifecycle
from storage.game import draft_forecasts, forecasts
from storage.game.practice import has_practised, is_in_play, revise, running
from storage.tables import DraftForecast, PracticeItem, PracticeSet, Question


class ForecastTarget(ABC):
    ctx: Context
    key: int
    spec: ScoringSpec
    notation: Notation
    title: Html
    saved: Breaks | None
    revision: int
    # What holds if nothing more is sent.
    stands: str | None
    # Shown under the opening prompt, and under a refusal.
    exits: tuple[Button, ...] = ()
    onward: tuple[Button, ...] = ()

    @abstractmethod
    def introduction(self) -> Html:
        """All there is to know before forecasting."""

    @abstractmethod
    def why_closed(self) -> str | None:
        """Why it takes no forecast from this player now."""

    @abstractmethod
    def submit(self, breaks: Breaks) -> None: ...

    @abstractmethod
    def restate(self, breaks: Breaks) -> None:
        """Show the player the forecast that they already have."""

    def draft(self) -> DraftForecast | None:
        return draft_forecasts.find(self.ctx.db, self.ctx.player.id, self.key, self.revision)

    def numbers(self) -> draft_forecasts.Numbers:
        sheet = self.draft()
        return list(sheet.numbers if sheet else self.saved or wizard_views.BLANK)

    def keep(self, numbers: draft_forecasts.Numbers, slot: int) -> None:
        draft_forecasts.keep(
            self.ctx.db, self.ctx.player.id, self.key, self.revision, numbers, slot
        )


class GroupQuestion(ForecastTarget):
    def __init__(self, ctx: Context, question: Question) -> None:
        self.ctx, self.question, self.group = ctx, question, ctx.group
        self.key, self.spec = question.id, question.spec
        self.notation = self.group.notation(question)
        self.title = views.title(question, self.group)
        mine = forecasts.current_forecast(ctx.db, question, ctx.player.id)
        self.saved, self.revision = (mine.breaks, mine.id) if mine else (None, 0)
        self.stands = what_stands(question, self.group, mine)

    def introduction(self) -> Html:
        db, question = self.ctx.db, self.question
        notes = lifecycle.clarifications(db, question)
        evidence = clues_on_card(db, self.group, question)
        practised = has_practised(db, question, self.ctx.player.id)
        return views.introduction(question, self.group, notes, evidence, practised)

    def why_closed(self) -> str | None:
        self.ctx.authorise(self.group.id)
        try:
            check_may_forecast(self.ctx, self.question)
        except Refusal as refusal:
            return str(refusal)
        return None

    def submit(self, breaks: Breaks) -> None:
        self.ctx.authorise(self.group.id)
        save(self.ctx, self.question, breaks)

    def restate(self, breaks: Breaks) -> None:
        self.ctx.reply(*views.revisited(self.introduction(), self.key, self.notation, breaks))


class PracticeQuestion(ForecastTarget):
    exits = (practice_views.QUIT.button(_("End practice")),)
    onward = (practice_views.RESUME.button(_("Carry on practising")),)

    def __init__(self, ctx: Context, item: PracticeItem, size: int) -> None:
        self.ctx, self.item, self.size = ctx, item, size
        self.key, self.spec, self.revision = -item.id, item.spec, item.revision
        self.notation = practice_views.notation(item)
        self.title = practice_views.title(item, size)
        self.saved = tuple(item.breaks) if item.breaks else None
        self.stands = practice_views.what_stands(item)

    def introduction(self) -> Html:
        return practice_views.introduction(self.item, self.size)

    def why_closed(self) -> str | None:
        if self.item.locked_at:
            return practice_views.LOCKED
        if self.item.skipped or is_in_play(self.ctx.db, self.item):
            return practice_views.IN_PLAY
        run = running(self.ctx.db, self.ctx.player.id)
        return None if run and run.id == self.item.set_id else practice_views.ENDED

    def submit(self, breaks: Breaks) -> None:
        revise(self.item, breaks)
        self.restate(breaks)

    def restate(self, breaks: Breaks) -> None:
        self.ctx.reply(*practice_views.review(self.item, self.size, breaks))


def practice_question(ctx: Context, item_id: int) -> PracticeQuestion:
    item = ctx.db.get(PracticeItem, item_id)
    if item is None or item.player_id != ctx.player.id or not ctx.private:
        raise Refusal(STALE_BUTTON)
    return PracticeQuestion(ctx, item, ctx.db.get_one(PracticeSet, item.set_id).size)


def load(ctx: Context, key: int) -> ForecastTarget:
    """The guarded way from a key to its subject."""
    if key < 0:
        return practice_question(ctx, -key)
    if not ctx.private:
        raise Refusal(STALE_BUTTON)
    return GroupQuestion(ctx, ctx.question(key))
