"""What a private forecast can be about. Each kind has a subclass, which `load` finds by its key."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import NamedTuple

from bot.features.cards.posts import clues_on_card
from bot.features.cards.views import chance_row, what_stands
from bot.features.forecasting import chance_views, slider_views, views, wizard_views
from bot.features.forecasting.payoff import off_grid, payoff
from bot.features.forecasting.save import check_may_forecast, save
from bot.routing import Context, reply_keyboards
from bot.telegram.buttons import Action, Button, Keyboard
from bot.telegram.calls import clip
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.phrases import (
    STALE_BUTTON,
    assignment_title,
    heading,
    in_group,
    playing_as,
    short_day,
    spec_line,
)
from questions.i18n import Text, _, sentences
from questions.kinds import kind_of
from questions.notation import Notation
from questions.parsing.numbers.forecast_checks import slipped_zero
from questions.question import Breaks, ScoringSpec
from questions.refusal import Refusal
from questions.scoring import Rule, short
from storage import lifecycle
from storage.game import draft_forecasts, forecasts, practice
from storage.game.draft_forecasts import Numbers
from storage.tables import (
    DraftForecast,
    PracticeItem,
    PracticeSet,
    TargetKey,
    TargetKind,
)

# This carries a practice item's id and the revision that was shown.
LOCK = Action[int, int]("xl")
# This carries a practice item's id.
PRACTICE_PAYOFF = Action[int]("xp")
# This carries a practice item's id, and the chance of yes in percent.
PRACTICE_CHANCE = Action[int, int]("xy")
# This carries the id of a set with fixed questions.
CARRY_ON = Action[int]("xc")
RESUME, QUIT = Action[()]("xr"), Action[()]("xq")

IN_PLAY = _("That question has now been asked in your group, so practice skips it.")
_AWAITED = _("That question is left out, as you are waiting for its answer in a group or a class.")
CLASS_CLOSED = _("The teacher has closed this assignment.")


class Answered(NamedTuple):
    """A forecast on a fixed question, which is final as it stands."""

    target: "PracticeQuestion"


class ForecastTarget(ABC):
    ctx: Context
    key: TargetKey
    spec: ScoringSpec
    notation: Notation
    text: str
    title: Html
    saved: Breaks | None
    # `saved` as the player gave it: six breaks, or three guesses.
    given: Breaks | None
    revision: int
    saved_reason = ""
    _reason: str | None = None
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
    def submit(self, given: Breaks, *, in_place: bool = False) -> None:
        """Save six breaks or three guesses. `in_place` confirms it in the tapped message."""

    @abstractmethod
    def restate(self) -> None:
        """Show the player the forecast that they already have."""

    @abstractmethod
    def chance_row(self) -> list[Button]:
        """The buttons that answer a yes/no question."""

    def draft(self) -> DraftForecast | None:
        return draft_forecasts.find(self.ctx.db, self.ctx.player.id, self.key, self.revision)

    @property
    def reason(self) -> str:
        """The reason that goes with whatever is kept or submitted next."""
        return self.kept_reason() if self._reason is None else self._reason

    @reason.setter
    def reason(self, typed: str) -> None:
        self._reason = typed

    def kept_reason(self) -> str:
        draft = self.draft()
        return (draft.reason or "") if draft else self.saved_reason

    def lone_number(self) -> float | None:
        """The best guess that is waiting for its give or take."""
        draft = self.draft()
        return draft.best_guess if draft else None

    def numbers(self) -> Numbers:
        draft = self.draft()
        return list(draft.numbers if draft else self.saved or wizard_views.BLANK)

    def slot(self) -> int | None:
        """The one of the six that is being asked for, if they are being given one by one."""
        draft = self.draft()
        return draft.slot if draft and draft.best_guess is None else None

    def has_unsaved_numbers(self) -> bool:
        return tuple(self.numbers()) not in (self.saved, wizard_views.BLANK)

    def keep_draft(self, numbers: Numbers, slot: int, best: float | None = None) -> None:
        whose = self.ctx.player.id, self.key, self.revision
        draft_forecasts.keep(self.ctx.db, *whose, numbers, slot, best, self.reason)

    def keep_lone_number(self, best: float) -> None:
        draft = self.draft()
        self.keep_draft(self.numbers(), draft.slot if draft else 0, best)

    def discard_draft(self) -> None:
        self._reason = self.reason
        draft_forecasts.discard(self.ctx.db, self.ctx.player.id, self.key)


class GroupQuestion(ForecastTarget):
    def __init__(self, ctx: Context, question_id: int) -> None:
        self.question = question = ctx.question(question_id)
        self.ctx, self.group = ctx, ctx.group
        self.key, self.spec = TargetKey(question_id), question.spec
        self.notation = self.group.notation(question, ctx.now)
        self.text, self.title = question.text, views.title(question, self.group)
        self.forecast = mine = forecasts.current_forecast(ctx.db, question, ctx.player.id)
        self.saved, self.revision = (mine.breaks, mine.id) if mine else (None, 0)
        self.given, self.saved_reason = (mine.given, mine.reason or "") if mine else (None, "")
        self.stands = what_stands(question, self.group, mine)

    def introduction(self) -> Html:
        db, question = self.ctx.db, self.question
        return lines(
            in_group(self.group),
            heading(question),
            # The card has the step, and the receipt speaks up if it matters.
            spec_line(replace(self.spec, step=0), self.notation),
            *(f"📝 {note.text}" for note in lifecycle.clarifications(db, question)),
            clues_on_card(db, self.group, question),
            views.PRACTISED if practice.has_practised(db, question, self.ctx.player.id) else None,
            playing_as(self.ctx.cache.memberships(self.ctx.player.id)[self.group.id]),
        )

    def why_closed(self) -> Text | None:
        self.ctx.authorise(self.group.id)
        try:
            check_may_forecast(self.ctx, self.question)
        except Refusal as refusal:
            return refusal.reason
        return None

    def submit(self, given: Breaks, *, in_place: bool = False) -> None:
        self.ctx.authorise(self.group.id)
        save(self.ctx, self.question, given, self.reason, in_place=in_place)

    def restate(self) -> None:
        if not kind_of(self.spec).has_range:
            self._ask_for_chance()
            return
        assert self.saved and self.given
        mine = lines(
            wizard_views.your_forecast(self.notation, self.saved),
            wizard_views.understood(self.given, self.notation),
            wizard_views.reason_line(self.saved_reason),
            _("To revise, send a new one."),
        )
        buttons = wizard_views.change_buttons(self.key, self.given, self.spec, self.notation)
        self.ctx.reply(paragraphs(self.introduction(), mine), buttons)

    def _ask_for_chance(self) -> None:
        mine = self.saved and lines(
            wizard_views.your_forecast(self.notation, self.saved),
            wizard_views.reason_line(self.saved_reason),
        )
        text = paragraphs(self.introduction(), mine or None, chance_views.ASK)
        self.ctx.reply(text, [self.chance_row()])

    def chance_row(self) -> list[Button]:
        return chance_row(self.question)

    def take_back(self) -> Text | None:
        """An edit has moved its numbers elsewhere: restore what they replaced, and say so."""
        ctx, question, earlier = self.ctx, self.question, self.forecast
        edited = ctx.chat.id, ctx.event.message.message_id
        # A revision that was saved by a tap names no message, so it may or may not be this one's.
        if earlier is None or (earlier.chat_id, earlier.message_id) not in (edited, (None, None)):
            return None
        while earlier and (earlier.chat_id, earlier.message_id) == edited:
            earlier = forecasts.replaced(ctx.db, question.id, ctx.player.id, earlier.update_id)
        if earlier is None or earlier is self.forecast or self.why_closed():
            return _("#{number} keeps the numbers from before your edit.", number=question.number)
        save(ctx, question, earlier.given, earlier.reason or "", typed=False)
        return _("#{number} is back to your earlier forecast.", number=question.number)


class PracticeQuestion(ForecastTarget):
    # What leads its introduction, such as the answer to the question before.
    news: Text | None = None

    def __init__(self, ctx: Context, item_id: int) -> None:
        item = ctx.db.get(PracticeItem, item_id)
        if item is None or item.player_id != ctx.player.id:
            raise Refusal(STALE_BUTTON)
        self.ctx, self.item, self.run = ctx, item, ctx.db.get_one(PracticeSet, item.set_id)
        self.key = TargetKey(item_id, TargetKind.PRACTICE)
        self.spec, self.revision = item.spec, item.revision
        self.notation = item.notation
        if self.run.is_fixed:
            self.onward = (CARRY_ON.button(_("Carry on"), self.run.id),)
        else:
            self.exits = (QUIT.button(_("End practice")),)
            self.onward = (RESUME.button(_("Carry on practising")),)
        place = html("<i>{place}</i>", place=self._place())
        self.text = item.text
        self.title = lines(place, html("<b>{text}</b>", text=item.text))
        self.saved = saved = tuple(item.breaks) if item.breaks else None
        self.given = short.as_given(saved, item.best_guess) if saved else None
        self.stands = _("You had: {breaks}", breaks=self.notation.breaks(saved)) if saved else None

    def _place(self) -> Text:
        run, place = self.run, {"number": self.item.number, "size": self.run.size}
        if run.puzzle_id:
            return _("Daily puzzle, {day}: {number} of {size}", day=short_day(run.day), **place)
        if assignment := practice.assignment_of(self.ctx.db, run):
            return _("{title}: {number} of {size}", title=assignment_title(assignment), **place)
        return _("Practice {number} of {size}", **place)

    def label(self) -> Text:
        return sentences(self._place(), clip(" ".join(self.item.text.split()), 32))

    def introduction(self) -> Html:
        return paragraphs(self.news, lines(self.title, spec_line(self.spec, self.notation)))

    def why_closed(self) -> Text | None:
        if self.item.locked_at:
            return _("That one is already locked in.")
        if self.item.skipped or practice.is_in_play(self.ctx.db, self.item):
            return _AWAITED if self.run.is_fixed else IN_PLAY
        if practice.has_expired(self.ctx.db, self.run, self.ctx.now):
            return _("That puzzle is over.") if self.run.puzzle_id else CLASS_CLOSED
        return _("That practice set has ended.") if self.run.finished else None

    def submit(self, given: Breaks, *, in_place: bool = False) -> None:
        self.given = given
        self.saved, best = short.in_full(given, self.spec, self.notation.is_percent)
        practice.revise(self.item, self.saved, best)
        reply_keyboards.remove(self.ctx, self.key, self.ctx.player.id)
        if self.run.is_fixed and not in_place and not self._looks_mistyped(given):
            self.ctx.handle(Answered(self))
        else:
            (self.ctx.redraw if in_place else self.ctx.reply)(*self._summary())

    def _looks_mistyped(self, given: Breaks) -> bool:
        spec = self.spec
        if not kind_of(spec).has_range:
            return False
        return given[0] > spec.high or given[-1] < spec.low or slipped_zero(given, spec) is not None

    def restate(self) -> None:
        if not kind_of(self.spec).has_range:
            ask = _("What is the chance of yes? Tap one, or type your own, such as 60%.")
            self.ctx.reply(paragraphs(self.introduction(), ask), [self.chance_row(), self.exits])
        else:
            self.ctx.reply(*self._summary())

    def chance_row(self) -> list[Button]:
        chances = kind_of(self.spec).one_tap_chances
        return [PRACTICE_CHANCE.button(f"{each}%", self.item.id, each) for each in chances]

    def _summary(self) -> tuple[Html, Keyboard]:
        assert self.saved and self.given
        spec, notation, rule = self.spec, self.notation, Rule(self.run.rule)
        mine = lines(
            wizard_views.your_forecast(notation, self.saved),
            wizard_views.reading(self.given, spec, notation),
            off_grid(rule, self.saved, spec, notation),
        )
        # Brown's game is played by its pay-off table. Under other rules the table is a detail.
        table = self.payoff_table() if rule is Rule.QUADRATIC else None
        pays = [] if table else [PRACTICE_PAYOFF.button(_("What it pays"), self.item.id)]
        text = paragraphs(self.title, mine, table, _("Lock it in, or send a new forecast."))
        lock = LOCK.button(_("🔒 Lock it in"), self.item.id, self.item.revision)
        changes = wizard_views.change_buttons(self.key, self.given, spec, notation)
        return text, [[lock], *changes, slider_views.button(self.ctx.me, self.key, spec), pays]

    def payoff_table(self) -> Html:
        if self.saved is None:
            raise Refusal(STALE_BUTTON)
        return payoff(Rule(self.run.rule), self.saved, self.spec, self.notation)


def load(ctx: Context, key: TargetKey) -> ForecastTarget:
    """The guarded way from a key to its target."""
    if not ctx.private or key.id < 1:
        raise Refusal(STALE_BUTTON)
    return (PracticeQuestion if key.kind is TargetKind.PRACTICE else GroupQuestion)(ctx, key.id)
