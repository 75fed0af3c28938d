"""What a player is told about their forecast on a group's question."""

from collections.abc import Collection, Sequence

from bot.features.forecasting import wizard_views
from bot.features.forecasting.payoff import off_grid, payoff
from bot.telegram.buttons import Action, Button, Keyboard
from bot.telegram.calls import clip
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.phrases import BRIEF, heading, in_group, moment, spec_line
from bot.text.shared_buttons import MY_FORECAST
from questions.i18n import _
from questions.notation import Notation
from questions.question import Breaks
from questions.scoring import Rule
from storage.game.open_questions import Open, Stakes
from storage.tables import Clarification, Forecast, Group, Question

# Takes a question's id, and the id of the update that saved the revision to take back.
UNDO = Action[int, int]("eu")
LABEL_LENGTH = 48

NOTHING_IN_HAND = html("/questions shows what is open. /practice is a game on your own.")
TEXT_ONLY = html("I can only read text here. Type your numbers, or see /help.")
NOT_A_FORECAST = html("That message was not part of a forecast, so editing it changes nothing.")
WHICH_QUESTION = "I don't know which question those numbers are for."
UNDO_IS_STALE = "Your forecast has changed again since then, so nothing was undone."
NAME_THE_QUESTION = (
    "your forecast was not saved, as I can't tell which question it is for. "
    "Reply to the question's card, or start with # and its number."
)
QUESTION_LOST = (
    "your forecast was not saved, as I no longer have that question. /questions shows what is open."
)
HOW_TO_SETTLE = "Tap Forecast and send them in private to choose."
HOW_TO_SETTLE_PRIVATELY = "Choose one in our private chat."
CONFIRM_PRIVATELY = "Confirm them in our private chat."
SEND_NUMBERS_ALONE = "Send the six numbers alone."
_PRACTISED = "met it in practice"


def _unranked(why: str) -> str:
    return f"You are unranked on this one, as you {why}."


def title(question: Question, group: Group) -> Html:
    return lines(in_group(group), heading(question, BRIEF))


def introduction(
    question: Question,
    group: Group,
    notes: Sequence[Clarification],
    clues: Html | None,
    practised: bool,
) -> Html:
    return lines(
        in_group(group),
        heading(question),
        spec_line(question.spec, group.notation(question)),
        *(f"📝 {note.text}" for note in notes),
        clues,
        _unranked(_PRACTISED) if practised else None,
    )


def revisited(about: Html, key: int, notation: Notation, breaks: Breaks) -> tuple[Html, Keyboard]:
    mine = lines(f"Your forecast: {notation.breaks(breaks)}", "To revise, send six new numbers.")
    return paragraphs(about, mine), [[wizard_views.PICK.button(_("Change a number"), key)]]


def receipt(
    stakes: Stakes,
    player_id: int,
    breaks: Breaks,
    left: Sequence[Open],
    practised: bool,
    replaced: Breaks | None,
    update_id: int,
) -> tuple[Html, Keyboard]:
    question, group, rule, stepped_out = stakes
    notation, spec = group.notation(question), question.spec
    unranked = _unranked(_PRACTISED) if practised else None
    if stepped_out or question.stored_by == player_id:
        unranked = _unranked("stepped out" if stepped_out else "stored its answer")
    text = paragraphs(
        title(question, group),
        lines(
            html("✅ <b>Saved:</b> {breaks}", breaks=notation.breaks(breaks)),
            wizard_views.reading(breaks, spec, notation),
            f"This replaces {notation.breaks(replaced)}." if replaced else None,
            off_grid(Rule(rule), breaks, spec, notation),
            unranked,
        ),
        payoff(Rule(rule), breaks, spec, notation.number),
        html("To revise, reply with six numbers by {at}.", at=moment(question.closes_at, group)),
    )
    onward = next_question(left)
    *suspect, change = wizard_views.change_buttons(question.id, breaks, spec, notation)
    undo = [UNDO.button(_("Undo"), question.id, update_id)] if replaced else []
    return text, [
        suspect,
        [change, MY_FORECAST.button(_("My forecast"), question.id)],
        undo,
        onward,
    ]


def next_question(left: Sequence[Open]) -> list[Button]:
    label = f"Next question ({len(left)} left)"
    return [wizard_views.OPEN.button(label, each.question.id) for each in left[:1]]


def name_unclear(numbers: Collection[int], fits: int) -> str:
    if len(numbers) > 1:
        return "That names more than one question."
    if fits:
        return f"More than one of your groups has a question #{min(numbers)}."
    return f"I can't find a question #{min(numbers)} in your groups."


def no_such_question(number: int) -> str:
    return f"your forecast was not saved, as this group has no question #{number}."


def stray(refusal: Html, any_open: bool) -> Html:
    return paragraphs(refusal, "Save them on one of these?" if any_open else NOTHING_IN_HAND)


def open_label(each: Open, name_group: bool) -> str:
    group = f"{clip(each.group.title, 16)} " if name_group else ""
    tick = "✅ " if each.answered else ""
    text = " ".join(each.question.text.split())
    return clip(f"{tick}{group}#{each.question.number} {text}", LABEL_LENGTH)


def public_notice(question: Question, reason: str, has_earlier: bool) -> str:
    """For the group, so it holds none of the player's numbers."""
    stands = "Your earlier one still counts." if has_earlier else "You have none saved."
    return f"your forecast on #{question.number} was not saved. {reason} {stands}"


def still_stands(question: Question) -> str:
    return f"your edit has no six numbers, so your forecast on #{question.number} still stands."


def own_forecast(question: Question, group: Group, forecast: Forecast | None, begun: bool) -> str:
    if forecast is None:
        draft = " The one you began is not saved yet: tap Forecast to finish it." if begun else ""
        return f"You have no forecast on #{question.number}.{draft}"
    shown = group.notation(question).breaks(forecast.breaks)
    return f"Your forecast on #{question.number}:\n{shown}"


def check_zeros(question: Question) -> str:
    return f"your forecast on #{question.number} is saved, but check it for a slipped zero."
