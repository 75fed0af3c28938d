"""An item of a practice set, a daily puzzle or an assignment as a target."""

from typing import NamedTuple

from bot.features.forecasting import slider_views, wizard_views
from bot.features.forecasting.payoff import off_grid, payoff
from bot.features.forecasting.targets.base import ForecastTarget
from bot.routing import Context, reply_keyboards
from bot.telegram.buttons import Action, Button, Keyboard
from bot.telegram.calls import clip
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.phrases import STALE_BUTTON, assignment_title, short_day, spec_line
from questions.i18n import Text, _, sentences
from questions.kinds import kind_of
from questions.question import Breaks
from questions.refusal import Refusal
from questions.scoring import Rule, short
from storage.game import practice
from storage.tables import PracticeItem, PracticeSet, TargetKey, TargetKind

# Carries a practice item's id and the revision that was shown.
LOCK = Action[int, int]("xl")
# Carries a practice item's id.
PRACTICE_PAYOFF = Action[int]("xp")
# Carries a practice item's id, and the chance of yes in percent.
PRACTICE_CHANCE = Action[int, int]("xy")
# Carries the id of a set with fixed questions.
CARRY_ON = Action[int]("xc")
RESUME, QUIT = Action[()]("xr"), Action[()]("xq")

_IN_PLAY = _("That question has now been asked in your group, so practice skips it.")
_AWAITED = _("That question is left out, as you are waiting for its answer in a group or a class.")
CLASS_CLOSED = _("The teacher has closed this assignment.")


class Answered(NamedTuple):
    """A practice forecast that is to be locked in as it stands."""

    target: "PracticeQuestion"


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
        self.is_final = self.run.is_fixed
        if self.run.is_fixed:
            ctx.request = f"set {self.run.puzzle_id} {self.run.assignment_id} {item.number}"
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
            return _AWAITED if self.run.is_fixed else _IN_PLAY
        if practice.has_expired(self.ctx.db, self.run, self.ctx.now):
            return _("That puzzle is over.") if self.run.puzzle_id else CLASS_CLOSED
        return _("That practice set has ended.") if self.run.finished else None

    def submit(self, given: Breaks, *, in_place: bool = False) -> None:
        self.given = given
        self.saved, best = short.in_full(given, self.spec, self.notation.limits)
        practice.revise(self.item, self.saved, best)
        reply_keyboards.remove(self.ctx, self.key, self.ctx.player.id)
        looks_mistyped = wizard_views.typo_warning(given, self.spec, self.notation) is not None
        if self.is_final and not in_place and not looks_mistyped:
            self.ctx.handle(Answered(self))
        else:
            (self.ctx.redraw if in_place else self.ctx.reply)(*self._summary())

    def restate(self, note: Text | None = None) -> None:
        if not kind_of(self.spec).has_range:
            ask = _("What is the chance of yes? Tap one, or type your own, such as 60%.")
            text = paragraphs(note, self.introduction(), ask)
            self.ctx.reply(text, [self.chance_row(), self.exits])
        else:
            text, buttons = self._summary()
            self.ctx.reply(paragraphs(note, text), buttons)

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
