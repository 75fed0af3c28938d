"""What a private forecast can be about. Each kind has a subclass, which `load` finds by its key."""

from abc import ABC, abstractmethod

from bot.features.cards.posts import clues_on_card
from bot.features.cards.views import what_stands
from bot.features.forecasting import practice_views, views, wizard_views
from bot.features.forecasting.save import check_may_forecast, save
from bot.routing import Context
from bot.telegram.buttons import Button
from bot.telegram.calls import clip
from bot.telegram.html import Html, lines
from bot.text.phrases import STALE_BUTTON, spec_line
from questions.i18n import Text, _
from questions.notation import Notation
from questions.question import Breaks, ScoringSpec
from questions.refusal import Refusal
from storage import lifecycle
from storage.game import draft_forecasts, forecasts, practice
from storage.game.draft_forecasts import Numbers
from storage.tables import DraftForecast, PracticeItem, PracticeSet, TargetKey, TargetKind


class ForecastTarget(ABC):
    ctx: Context
    key: TargetKey
    spec: ScoringSpec
    notation: Notation
    title: Html
    saved: Breaks | None
    revision: int
    # What counts if nothing more is sent.
    stands: Text | None
    # Shown under the opening prompt, and under a refusal.
    exits: tuple[Button, ...] = ()
    onward: tuple[Button, ...] = ()

    @abstractmethod
    def introduction(self) -> Html:
        """All there is to know before forecasting."""

    @abstractmethod
    def why_closed(self) -> Text | None:
        """Why it takes no forecast from this player now."""

    @abstractmethod
    def submit(self, breaks: Breaks) -> None: ...

    @abstractmethod
    def restate(self, breaks: Breaks) -> None:
        """Show the player the forecast that they already have."""

    def draft(self) -> DraftForecast | None:
        return draft_forecasts.find(self.ctx.db, self.ctx.player.id, self.key, self.revision)

    def numbers(self) -> Numbers:
        draft = self.draft()
        return list(draft.numbers if draft else self.saved or wizard_views.BLANK)

    def slot(self) -> int | None:
        """The one being asked for. After a save there is none."""
        draft = self.draft()
        return draft.slot if draft else None if self.saved else 0

    def has_unsaved_numbers(self) -> bool:
        return tuple(self.numbers()) not in (self.saved, wizard_views.BLANK)

    def keep_draft(self, numbers: Numbers, slot: int) -> None:
        ctx = self.ctx
        draft_forecasts.keep(ctx.db, ctx.player.id, self.key, self.revision, numbers, slot)

    def discard_draft(self) -> None:
        draft_forecasts.discard(self.ctx.db, self.ctx.player.id, self.key)


class GroupQuestion(ForecastTarget):
    def __init__(self, ctx: Context, question_id: int) -> None:
        self.question = question = ctx.question(question_id)
        self.ctx, self.group = ctx, ctx.group
        self.key, self.spec = TargetKey(question_id), question.spec
        self.notation = self.group.notation(question)
        self.title = views.title(question, self.group)
        self.forecast = mine = forecasts.current_forecast(ctx.db, question, ctx.player.id)
        self.saved, self.revision = (mine.breaks, mine.id) if mine else (None, 0)
        self.stands = what_stands(question, self.group, mine)

    def introduction(self) -> Html:
        db, question = self.ctx.db, self.question
        notes = lifecycle.clarifications(db, question)
        evidence = clues_on_card(db, self.group, question)
        practised = practice.has_practised(db, question, self.ctx.player.id)
        return views.introduction(question, self.group, notes, evidence, practised)

    def why_closed(self) -> Text | None:
        self.ctx.authorise(self.group.id)
        try:
            check_may_forecast(self.ctx, self.question)
        except Refusal as refusal:
            return refusal.reason
        return None

    def submit(self, breaks: Breaks) -> None:
        self.ctx.authorise(self.group.id)
        save(self.ctx, self.question, breaks)

    def restate(self, breaks: Breaks) -> None:
        self.ctx.reply(*views.revisited(self.introduction(), self.key, self.notation, breaks))


class PracticeQuestion(ForecastTarget):
    exits = (practice_views.QUIT.button(_("End practice")),)
    onward = (practice_views.RESUME.button(_("Carry on practising")),)

    def __init__(self, ctx: Context, item_id: int) -> None:
        item = ctx.db.get(PracticeItem, item_id)
        if item is None or item.player_id != ctx.player.id:
            raise Refusal(STALE_BUTTON)
        self.ctx, self.item, self.run = ctx, item, ctx.db.get_one(PracticeSet, item.set_id)
        self.key = TargetKey(item_id, TargetKind.PRACTICE)
        self.spec, self.revision = item.spec, item.revision
        self.notation = practice_views.notation(item)
        self.title = practice_views.title(item, self.run.size)
        self.saved = saved = tuple(item.breaks) if item.breaks else None
        self.stands = _("You had: {breaks}", breaks=self.notation.breaks(saved)) if saved else None

    def label(self) -> Text:
        text, place = clip(" ".join(self.item.text.split()), 32), self.item.number
        return _("Practice {place} of {size} {text}", place=place, size=self.run.size, text=text)

    def introduction(self) -> Html:
        return lines(self.title, spec_line(self.spec, self.notation))

    def why_closed(self) -> Text | None:
        if self.item.locked_at:
            return _("That one is already locked in.")
        if self.item.skipped or practice.is_in_play(self.ctx.db, self.item):
            return practice_views.IN_PLAY
        return _("That practice set has ended.") if self.run.finished else None

    def submit(self, breaks: Breaks) -> None:
        practice.revise(self.item, breaks)
        self.restate(breaks)

    def restate(self, breaks: Breaks) -> None:
        self.ctx.reply(*practice_views.review(self.title, self.key, self.item, breaks))


def load(ctx: Context, key: TargetKey) -> ForecastTarget:
    """The guarded way from a key to its target."""
    if not ctx.private or key.id < 1:
        raise Refusal(STALE_BUTTON)
    return (PracticeQuestion if key.kind is TargetKind.PRACTICE else GroupQuestion)(ctx, key.id)
