"""What is said about a prediction before it is saved, and afterwards."""

from bot.features.forecasting import wizard_views
from bot.features.forecasting.views import solo_terms
from bot.features.lifecycle.views import yes_or_no
from bot.telegram.buttons import Action, Button, Keyboard
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.forecast_words import words_of
from bot.text.phrases import heading, in_group
from bot.text.shared_buttons import PREDICTION, PUT_OFF
from questions.i18n import Text, _
from questions.kinds import kind_of
from questions.parsing.numbers.forecast import LoneNumber
from questions.prediction import takes_chance
from questions.question import ScoringSpec
from questions.refusal import Refusal
from storage.tables import Forecast, Group, Question, State, TargetKey

# These carry a question's id, and the second whether to void or restore it.
ANSWER = Action[int]("pda")
VOID = Action[int, bool]("pdv")

LATER = {1: _("Not yet: ask tomorrow"), 7: _("Ask in a week")}
USAGE = paragraphs(
    html("🔮 <b>Predict something of your own.</b> Nobody else sees it."),
    html("<code>/predict Thesis done by 1 June? 60% | resolves 1 June</code>"),
    html("<code>/predict My 10k time? 48-55 | resolves sunday</code>"),
    html("<code>/predict When will the parcel come? 10 Jan - 14 Jan</code>"),
    _("On the day, I ask what happened and score you. /history lists your predictions."),
)
ASK_DAY = html("When will you know? Send a day, as in <code>friday</code> or <code>1 June</code>.")
TAP_OR_RETYPE = _("Tap what you mean, or send your forecast again.")
_OR_CHANCE = html("If the answer is yes or no, send the chance of yes, as in <code>70%</code>.")


def ask_forecast(question: str, spec: ScoringSpec) -> Html:
    other = _OR_CHANCE if kind_of(spec).has_unit and takes_chance(question) else None
    return lines(html("<b>{text}</b>", text=question), words_of(spec).how_to_predict, other)


def not_saved(refusal: Refusal) -> Text:
    if isinstance(refusal, LoneNumber):
        return _("Not saved yet: one value does not say how sure you are.")
    return _("Not saved yet. {why}", why=refusal.reason)


def about(question: Question, game: Group, *parts: object) -> Html:
    return lines(in_group(game), heading(question), *parts)


def resolve_or_void(question: Question) -> Button:
    return PREDICTION.button(_("Resolve or void"), question.id)


def due(question: Question, game: Group) -> tuple[Html, Keyboard]:
    ask = words_of(question.spec).what_happened
    later = [PUT_OFF.button(label, question.id, days) for days, label in LATER.items()]
    void = VOID.button(_("Void it"), question.id, True)
    return about(question, game, ask), [*yes_or_no([question], question.closes_at), later, [void]]


def prediction(question: Question, game: Group, mine: Forecast | None) -> tuple[Html, Keyboard]:
    notation, key = game.notation(question), TargetKey(question.id)
    status: Text = _("It is waiting for its answer.")
    buttons = [ANSWER.button(_("Resolve it"), key.id), VOID.button(_("Void it"), key.id, True)]
    if question.state == State.OPEN:
        status = solo_terms(question, game)
        buttons.insert(0, wizard_views.OPEN.button(_("Revise"), *key))
    elif question.state == State.VOIDED:
        status = _("Voided: it counts for nothing.")
        buttons = [VOID.button(_("Restore it"), key.id, False)]
    elif question.answer is not None:
        status = html("🎯 Answer: <b>{answer}</b>", answer=notation.quantity(question.answer))
        buttons[0] = ANSWER.button(_("Correct it"), key.id)
    forecast = mine and lines(
        wizard_views.your_forecast(notation, mine.breaks), wizard_views.reason_line(mine.reason)
    )
    return about(question, game, forecast, status), [buttons]
