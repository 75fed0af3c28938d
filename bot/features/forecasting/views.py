"""What a player is told about their forecast on a group's question."""

from collections.abc import Collection, Sequence

from bot.features.forecasting import wizard_views
from bot.features.forecasting.payoff import off_grid, payoff
from bot.telegram.buttons import Action, Button, Keyboard
from bot.telegram.calls import clip
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.phrases import BRIEF, heading, in_group, moment, spec_line
from bot.text.shared_buttons import MY_FORECAST
from questions.i18n import Text, _, sentences
from questions.notation import Notation
from questions.parsing.numbers.forecast import AmongWords, public_reason
from questions.question import Breaks
from questions.refusal import Ambiguous, Refusal
from questions.scoring import Rule
from storage.game.open_questions import Open, Stakes
from storage.tables import Clarification, Forecast, Group, Question, TargetKey

# Carries a question's id, and the id of the update that saved the revision to take back.
UNDO = Action[int, int]("eu")

WHERE_TO_PLAY = _("/questions shows what is open. /practice is a game on your own.")
WHICH_QUESTION = _("I don't know which question those numbers are for.")
NAME_THE_QUESTION = _(
    "your forecast was not saved, as I can't tell which question it is for. "
    "Reply to the question's card, or start with # and its number."
)
QUESTION_LOST = _(
    "your forecast was not saved, as I no longer have that question. /questions shows what is open."
)
_PRACTISED = _("You are unranked on this one, as you met it in practice.")


def title(question: Question, group: Group) -> Html:
    return lines(in_group(group), heading(question, BRIEF))


def introduction(
    question: Question, group: Group, notes: Sequence[Clarification], clues: Html | None, met: bool
) -> Html:
    """`met` is whether the player has answered it in practice."""
    top = in_group(group), heading(question), spec_line(question.spec, group.notation(question))
    return lines(*top, *(f"📝 {note.text}" for note in notes), clues, _PRACTISED if met else None)


def revisited(top: Html, key: TargetKey, shown: Notation, breaks: Breaks) -> tuple[Html, Keyboard]:
    mine = lines(wizard_views.your_forecast(shown, breaks), _("To revise, send six new numbers."))
    return paragraphs(top, mine), [[wizard_views.pick_button(key)]]


def receipt(
    stakes: Stakes,
    player_id: int,
    breaks: Breaks,
    others: Sequence[Open],
    practised: bool,
    replaced: Breaks | None,
    update_id: int,
) -> tuple[Html, Keyboard]:
    question, group, rule, stepped_out = stakes
    notation, spec = group.notation(question), question.spec
    unranked = _PRACTISED if practised else None
    if stepped_out:
        unranked = _("You are unranked on this one, as you stepped out.")
    elif question.stored_by == player_id:
        unranked = _("You are unranked on this one, as you stored its answer.")
    saved = lines(
        html("✅ <b>Saved:</b> {breaks}", breaks=notation.breaks(breaks)),
        wizard_views.reading(breaks, spec, notation),
        _("This replaces {breaks}.", breaks=notation.breaks(replaced)) if replaced else None,
        off_grid(Rule(rule), breaks, spec, notation),
        unranked,
    )
    table = payoff(Rule(rule), breaks, spec, notation.number)
    how = html("To revise, reply with six numbers by {at}.", at=moment(question.closes_at, group))
    *suspect, change = wizard_views.change_buttons(TargetKey(question.id), breaks, spec, notation)
    mine = MY_FORECAST.button(_("My forecast"), question.id)
    undo = [UNDO.button(_("Undo"), question.id, update_id)] if replaced else []
    buttons = [suspect, [change, mine], undo, next_question(others)]
    return paragraphs(title(question, group), saved, table, how), buttons


def next_question(others: Sequence[Open]) -> list[Button]:
    left = [TargetKey(each.question.id) for each in others if not each.answered]
    label = _("Next question ({count} left)", count=len(left))
    return [wizard_views.OPEN.button(label, *key) for key in left[:1]]


def name_unclear(numbers: Collection[int], fits: int) -> Text:
    if len(numbers) > 1:
        return _("That names more than one question.")
    if fits:
        return _("More than one of your groups has a question #{number}.", number=min(numbers))
    return _("I can't find a question #{number} in your groups.", number=min(numbers))


def open_label(each: Open, name_group: bool) -> str:
    group = f"{clip(each.group.title, 16)} " if name_group else ""
    tick = "✅ " if each.answered else ""
    text = " ".join(each.question.text.split())
    return clip(f"{tick}{group}#{each.question.number} {text}", 48)


def public_notice(number: int, refusal: Refusal, has_earlier: bool, gets_dm: bool) -> Text:
    """For the group, so it holds none of the player's numbers."""
    advice = None
    if isinstance(refusal, AmongWords):
        confirm = _("Confirm them in our private chat.")
        advice = confirm if gets_dm else _("Send the six numbers alone.")
    elif isinstance(refusal, Ambiguous):
        choose = _("Choose one in our private chat.")
        advice = choose if gets_dm else _("Tap Forecast and send them in private to choose.")
    stands = _("Your earlier one still counts.") if has_earlier else _("You have none saved.")
    news = _("your forecast on #{number} was not saved.", number=number)
    return sentences(news, public_reason(refusal), advice, stands)


def own_forecast(question: Question, group: Group, forecast: Forecast | None, begun: bool) -> Text:
    if forecast is None:
        draft = _("The one you began is not saved yet: tap Forecast to finish it.")
        none = _("You have no forecast on #{number}.", number=question.number)
        return sentences(none, draft if begun else None)
    shown = group.notation(question).breaks(forecast.breaks)
    return _("Your forecast on #{number}:\n{breaks}", number=question.number, breaks=shown)
