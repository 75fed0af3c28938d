"""A practice question while it is being forecast."""

from bot.features.forecasting import wizard_views as forecasting_wizard_views
from bot.features.forecasting.payoff import off_grid, payoff
from bot.telegram.buttons import Action, Keyboard
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.phrases import spec_line
from questions.i18n import _
from questions.notation import Notation
from questions.question import Breaks
from questions.scoring import Rule
from storage.tables import PracticeItem

# This takes an item's id and the revision that was shown.
LOCK = Action[int, int]("xl")
RESUME, QUIT = Action[()]("xr"), Action[()]("xq")

LOCKED = "That one is already locked in."
IN_PLAY = "That question has now been asked in your group, so practice skips it."
ENDED = "That practice set has ended."


def notation(item: PracticeItem) -> Notation:
    return Notation(item.unit)


def title(item: PracticeItem, size: int) -> Html:
    return html(
        "<i>Practice {number} of {size}</i>\n<b>{text}</b>",
        number=item.number,
        size=size,
        text=item.text,
    )


def introduction(item: PracticeItem, size: int) -> Html:
    return lines(title(item, size), spec_line(item.spec, notation(item)))


def what_stands(item: PracticeItem) -> str | None:
    return f"You had: {notation(item).breaks(item.breaks)}" if item.breaks else None


def review(item: PracticeItem, size: int, breaks: Breaks) -> tuple[Html, Keyboard]:
    written, spec = notation(item), item.spec
    text = paragraphs(
        title(item, size),
        lines(
            f"Your forecast: {written.breaks(breaks)}",
            forecasting_wizard_views.reading(breaks, spec, written),
            off_grid(Rule.QUADRATIC, breaks, spec, written),
        ),
        payoff(Rule.QUADRATIC, breaks, spec, written.number),
        "Lock it in, or send six new numbers.",
    )
    lock = LOCK.button(_("🔒 Lock it in"), item.id, item.revision)
    return text, [[lock], forecasting_wizard_views.change_buttons(-item.id, breaks, spec, written)]
