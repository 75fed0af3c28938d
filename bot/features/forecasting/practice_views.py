"""A practice question while it is being forecast."""

from bot.features.forecasting import wizard_views
from bot.features.forecasting.payoff import off_grid, payoff
from bot.telegram.buttons import Action, Keyboard
from bot.telegram.html import Html, html, lines, paragraphs
from questions.i18n import _
from questions.notation import Notation
from questions.question import Breaks
from questions.scoring import Rule
from storage.tables import PracticeItem, TargetKey

# This carries an item's id and the revision that was shown.
LOCK = Action[int, int]("xl")
RESUME, QUIT = Action[()]("xr"), Action[()]("xq")

IN_PLAY = _("That question has now been asked in your group, so practice skips it.")


def notation(item: PracticeItem) -> Notation:
    return Notation(item.unit)


def title(item: PracticeItem, size: int) -> Html:
    place = html("<i>Practice {number} of {size}</i>", number=item.number, size=size)
    return lines(place, html("<b>{text}</b>", text=item.text))


def review(top: Html, key: TargetKey, item: PracticeItem, breaks: Breaks) -> tuple[Html, Keyboard]:
    written, spec = notation(item), item.spec
    mine = lines(
        wizard_views.your_forecast(written, breaks),
        wizard_views.reading(breaks, spec, written),
        off_grid(Rule.QUADRATIC, breaks, spec, written),
    )
    table = payoff(Rule.QUADRATIC, breaks, spec, written.number)
    text = paragraphs(top, mine, table, _("Lock it in, or send six new numbers."))
    lock = LOCK.button(_("🔒 Lock it in"), item.id, item.revision)
    return text, [[lock], wizard_views.change_buttons(key, breaks, spec, written)]
