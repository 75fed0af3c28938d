"""/waiting: who has not answered yet."""

from bot.routing import Access, Context, Router
from bot.routing.arguments import question_and_rest
from bot.telegram.html import Html, lines, paragraphs
from bot.text.phrases import BRIEF, heading, listed_names
from questions.i18n import _, ngettext
from questions.refusal import Refusal
from storage import lifecycle
from storage.game import reminders
from storage.tables import Question, State

router = Router()

_QUESTIONS = 4
_NAMES = 60


@router.command("waiting", _("Who has not answered yet"), Access.ORGANISER)
def waiting(ctx: Context, args: str) -> None:
    if args:
        question, _rest = question_and_rest(ctx, args, _("/waiting 1"))
        if not question.is_open(ctx.now):
            raise Refusal("#{number} is no longer open.", number=question.number)
        still_open = [question]
    else:
        asked = lifecycle.in_state(ctx.db, ctx.group, State.OPEN)
        still_open = sorted((q for q in asked if q.is_open(ctx.now)), key=lambda q: q.closes_at)
    if not still_open:
        raise Refusal("No questions are open.")
    shown, later = still_open[:_QUESTIONS], still_open[_QUESTIONS:]
    text = paragraphs(
        *(_missing(ctx, each, _NAMES // len(shown)) for each in shown),
        _("For a later one, send /waiting {number}.", number=later[0].number) if later else None,
        _("I know only the members who have used me here."),
    )
    ctx.reply_about_group(text)


def _missing(ctx: Context, question: Question, limit: int) -> Html:
    names = reminders.yet_to_answer(ctx.db, question)
    missing = ngettext(
        "{n} has not answered: {names}",
        "{n} have not answered: {names}",
        len(names),
        names=listed_names(names, limit),
    )
    return lines(heading(question, BRIEF), missing if names else _("Everyone has answered."))
