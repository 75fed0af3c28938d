"""What a player is told about their chance on a yes/no question."""

from bot.text.scoring_rules import signed
from questions.i18n import Text, _
from questions.question import NO, YES, Breaks
from questions.scoring import chances
from storage.tables import Question

ASK = _("What is the chance of yes? Tap one, or type your own, such as 60% because…")


def pays(given: Breaks, question: Question) -> Text:
    if question.first_round_id:
        return _("A second round earns no points.")
    if_yes, if_no = chances.points(given[0], [YES, NO], question.weight).tolist()
    return _("You get {yes} if yes, and {no} if no.", yes=signed(if_yes), no=signed(if_no))
