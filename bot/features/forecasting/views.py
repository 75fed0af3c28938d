"""What a player is told about their forecast on a group's question."""

from collections.abc import Collection, Sequence

from bot.features.forecasting import wizard_views
from bot.telegram.buttons import Action, Button
from bot.telegram.calls import clip
from bot.telegram.html import Html, html, lines
from bot.text.phrases import BRIEF, SOLO_MARK, heading, in_group, moment, spec_line
from bot.text.scoring_rules import signed
from questions.i18n import Text, _, sentences
from questions.kinds import kind_of
from questions.parsing.numbers.forecast import AmongWords, Unsure, public_reason
from questions.question import NO, YES, Breaks
from questions.refusal import Ambiguous, Refusal
from questions.scoring import chances
from storage.game.open_questions import Open
from storage.tables import Group, Question, TargetKey

# Carries a question's id, and the id of the update that saved the revision to take back.
UNDO = Action[int, int]("eu")
# Carries a question's id.
PAYOFF = Action[int]("ey")

WHERE_TO_PLAY = _("/questions shows what is open. /practice is a game on your own.")
WHICH_QUESTION = _("I don't know which question that is for.")
NAME_THE_QUESTION = _(
    "your forecast was not saved, as I can't tell which question it is for. "
    "Reply to the question's card, or start with # and its number."
)
QUESTION_LOST = _(
    "your forecast was not saved, as I no longer have that question. /questions shows what is open."
)
PRACTISED = _("You are unranked on this one, as you met it in practice.")
ASK_FOR_CHANCE = _("What is the chance of yes? Tap one, or type your own, such as 60% because…")


def title(question: Question, group: Group) -> Html:
    return lines(in_group(group), heading(question, BRIEF))


def solo_terms(question: Question, group: Group) -> Html:
    """A prediction's range and due time, since a solo game has no card to show them."""
    spec = question.spec
    return lines(
        spec_line(spec, group.notation(question)) if kind_of(spec).has_range else None,
        html("⏰ I will ask what happened on {at}.", at=moment(question.closes_at, group)),
    )


def chance_pays(given: Breaks, question: Question) -> Text:
    if question.first_round_id:
        return _("A second round earns no points.")
    if_yes, if_no = chances.points(given[0], [YES, NO], question.weight).tolist()
    return _("You get {yes} if yes, and {no} if no.", yes=signed(if_yes), no=signed(if_no))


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
    group = f"{SOLO_MARK} " if each.group.is_solo else group
    tick = "✅ " if each.answered else ""
    text = " ".join(each.question.text.split())
    return clip(f"{tick}{group}#{each.question.number} {text}", 48)


def public_notice(number: int, refusal: Refusal, has_earlier: bool, gets_dm: bool) -> Text:
    """For the group, so it holds none of the player's numbers."""
    advice = None
    if isinstance(refusal, AmongWords):
        confirm = _("Confirm them in our private chat.")
        advice = confirm if gets_dm else _("Send the forecast alone.")
    elif isinstance(refusal, Ambiguous) and (gets_dm or not isinstance(refusal, Unsure)):
        choose = _("Choose one in our private chat.")
        advice = choose if gets_dm else _("Tap Forecast and send them in private to choose.")
    stands = _("Your earlier one still counts.") if has_earlier else _("You have none saved.")
    news = _("your forecast on #{number} was not saved.", number=number)
    return sentences(news, public_reason(refusal), advice, stands)
