"""A group's question as a target."""

from dataclasses import replace

from bot.features.cards.posts import clues_on_card
from bot.features.cards.views import chance_row, what_stands
from bot.features.forecasting import views, wizard_views
from bot.features.forecasting.save import check_may_forecast, save
from bot.features.forecasting.targets.base import ForecastTarget
from bot.routing import Context
from bot.telegram.buttons import Button
from bot.telegram.html import Html, lines, paragraphs
from bot.text.phrases import heading, in_group, playing_as, spec_line
from questions.i18n import Text, _
from questions.kinds import kind_of
from questions.question import Breaks
from questions.refusal import Refusal
from storage import lifecycle
from storage.game import forecasts, practice
from storage.tables import TargetKey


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
            # The step is left out: the card shows it, and so does the receipt where it matters.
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

    def restate(self, note: Text | None = None) -> None:
        if self.given and kind_of(self.spec).has_range:
            text = lines(self.saved_in_words(), _("To revise, send a new one."))
            buttons = wizard_views.change_buttons(self.key, self.given, self.spec, self.notation)
        else:
            text = paragraphs(self.saved_in_words(), views.ASK_FOR_CHANCE)
            buttons = [self.chance_row()]
        self.ctx.reply(paragraphs(note, self.introduction(), text), buttons)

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
            return _("#{number} keeps the forecast from before your edit.", number=question.number)
        save(ctx, question, earlier.given, earlier.reason or "", typed=False)
        return _("#{number} is back to your earlier forecast.", number=question.number)
