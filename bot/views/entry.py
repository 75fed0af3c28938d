"""What a player is told while giving a forecast."""

from bot.buttons import MY_FORECAST, Keyboard
from bot.html import Html, html, lines, paragraphs
from bot.views.cards import terms_line
from bot.views.payoff import payoff
from bot.views.phrases import BRIEF, heading, in_group, moment
from questions.breaks import slipped_zero
from questions.question import Breaks
from questions.scoring import Rule
from storage.tables.groups import Group
from storage.tables.play import Forecast, Question


def prompt(question: Question, group: Group) -> Html:
    return paragraphs(
        lines(
            in_group(group),
            heading(question),
            terms_line(question.terms, group.notation(question.unit)),
        ),
        "Send six numbers, low to high, that the answer has a 1, 20, 40, 60, 80 and 99% chance "
        "of being below.",
    )


def receipt(question: Question, group: Group, rule: Rule, breaks: Breaks) -> tuple[Html, Keyboard]:
    notation = group.notation(question.unit)
    slip = slipped_zero(breaks, question.terms)
    text = paragraphs(
        lines(
            in_group(group),
            heading(question, BRIEF),
            html("✅ <b>Saved:</b> {breaks}", breaks=notation.breaks(breaks)),
            None if slip is None else f"⚠️ Is {notation.number(breaks[slip])} a slipped zero?",
        ),
        payoff(rule, breaks, question.terms, notation.number),
        html("To revise, send six new numbers by {at}.", at=moment(question.closes_at, group)),
    )
    return text, [[MY_FORECAST.button("My forecast", question.id)]]


def what_stands(question: Question, group: Group, earlier: Forecast | None) -> str:
    if earlier is None:
        return f"You have no saved forecast on #{question.number}."
    shown = group.notation(question.unit).breaks(earlier.breaks)
    return f"Your earlier forecast still counts: {shown}"


def not_saved(question: Question, group: Group, reason: str, earlier: Forecast | None) -> Html:
    return lines(
        in_group(group),
        heading(question, BRIEF),
        html("❌ <b>Not saved.</b> {reason}", reason=reason),
        what_stands(question, group, earlier),
    )


def public_notice(question: Question, reason: str, has_earlier: bool) -> str:
    """For the group, so it holds none of the player's numbers."""
    stands = "Your earlier one still counts." if has_earlier else "You have none saved."
    return f"your forecast on #{question.number} was not saved. {reason} {stands}"


def own_forecast(question: Question, group: Group, forecast: Forecast | None) -> str:
    if forecast is None:
        return f"You have no forecast on #{question.number}."
    shown = group.notation(question.unit).breaks(forecast.breaks)
    return f"Your forecast on #{question.number}:\n{shown}"
