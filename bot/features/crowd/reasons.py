"""Every reason given on a closed question. They are paged in private, to keep the group quiet."""

from sqlalchemy.orm import Session

from bot.features.crowd import views
from bot.routing import Context, Router
from bot.telegram.buttons import Action, Button, Keyboard
from bot.telegram.html import Html, paragraphs
from bot.text.phrases import BRIEF, heading
from bot.text.shared_buttons import REASONS_LINK
from questions.i18n import _
from questions.question import MAX_REASON
from questions.refusal import Refusal
from storage.scores import crowd
from storage.tables import Question, State

router = Router()

_OPEN = Action[int]("why")
# A question's id, and how many reasons to skip.
_PAGE = Action[int, int]("whyp")
# This many reasons of the greatest length fit in one message.
_PER_PAGE = 6


def button(db: Session, question: Question, *, numbered: bool = False) -> list[Button]:
    """Empty if there is no reason to show."""
    if question.state == State.VOIDED or not (count := crowd.count_reasons(db, question)):
        return []
    label = _("Reasons #{number}", number=question.number)
    return [_OPEN.button(label if numbered else _("Reasons ({n})", n=count), question.id)]


@router.button(_OPEN)
def tapped(ctx: Context, question_id: int) -> None:
    if ctx.private:
        show(ctx, question_id)
    else:
        _count(ctx, ctx.question(question_id))
        ctx.alert(None, url=ctx.me.link(f"{REASONS_LINK}{question_id}"))


@router.start_link(REASONS_LINK)
def show(ctx: Context, question_id: int) -> None:
    ctx.reply_about_group(*_page(ctx, question_id, 0))


@router.button(_PAGE, in_groups=False)
def turn(ctx: Context, question_id: int, first: int) -> None:
    ctx.redraw_about_group(*_page(ctx, question_id, first))


def _page(ctx: Context, question_id: int, first: int) -> tuple[Html, Keyboard]:
    question = ctx.question(question_id)
    count, notation = _count(ctx, question), ctx.group.notation(question)
    start = max(0, min(first, (count - 1) // _PER_PAGE * _PER_PAGE))
    page = crowd.reasons(ctx.db, question, start, _PER_PAGE)
    end = start + len(page)
    place = _("Reasons {first} to {last} of {n}, low to high", first=start + 1, last=end, n=count)
    shown = (views.reason(each, question, notation, MAX_REASON) for each in page)
    text = paragraphs(heading(question, BRIEF), *shown, place if count > _PER_PAGE else None)
    turns = [_PAGE.button(_("‹ Lower"), question.id, start - _PER_PAGE)] if start else []
    turns += [_PAGE.button(_("Higher ›"), question.id, end)] if end < count else []
    return text, [turns]


def _count(ctx: Context, question: Question) -> int:
    views.revealed(question)
    if not (count := crowd.count_reasons(ctx.db, question)):
        raise Refusal("#{number} has no reasons to show.", number=question.number)
    return count
