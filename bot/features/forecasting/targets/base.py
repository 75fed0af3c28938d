"""What every target offers, and the draft that it keeps."""

from abc import ABC, abstractmethod

from bot.features.forecasting import wizard_views
from bot.routing import Context
from bot.telegram.buttons import Button
from bot.telegram.html import Html, lines, paragraphs
from questions.i18n import Text
from questions.notation import Notation
from questions.question import Breaks, ScoringSpec
from questions.refusal import Refusal
from storage.game import draft_forecasts
from storage.game.draft_forecasts import Numbers
from storage.tables import DraftForecast, TargetKey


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
    # Whether a forecast cannot be revised once it is sent.
    is_final = False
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
    def restate(self, note: Text | None = None) -> None:
        """Show the forecast that the player has. A yes/no question asks for its chance too."""

    @abstractmethod
    def chance_row(self) -> list[Button]:
        """The buttons that answer a yes/no question."""

    def framed(self, ask: Text) -> Html:
        """A question to the player, between the title and any forecast that counts meanwhile."""
        return paragraphs(self.title, ask, self.stands if self.saved else None)

    def saved_in_words(self) -> Html | None:
        if not (self.saved and self.given):
            return None
        return lines(
            wizard_views.your_forecast(self.notation, self.saved),
            wizard_views.understood(self.given, self.notation),
            wizard_views.reason_line(self.saved_reason),
        )

    def require_open(self) -> None:
        if reason := self.why_closed():
            raise Refusal(reason, self.stands)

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
