"""The Flag button under an answer, and the choice of a reason."""

import logging
from dataclasses import dataclass

from bot.routing import CANCEL, Context, Option, Router
from bot.telegram.html import html, lines
from bot.text.phrases import STALE_BUTTON
from bot.text.shared_buttons import FLAG_ITEM, FLAG_QUESTION
from questions.i18n import _
from questions.refusal import Refusal
from storage.game import flags
from storage.tables import Flag, FlagReason, PracticeItem, State

router = Router()
log = logging.getLogger(__name__)

_LINK = "flag"
_REASONS = {
    FlagReason.WRONG: _("Wrong answer"),
    FlagReason.OUTDATED: _("Out of date"),
    FlagReason.UNCLEAR: _("Unclear"),
    FlagReason.RANGE: _("Bad range"),
    FlagReason.UNSUITABLE: _("Unsuitable"),
}


@dataclass
class FlagQuestion:
    bank_id: str
    text: str
    reason: FlagReason


@router.button(FLAG_ITEM, in_groups=False)
def flag_item(ctx: Context, item_id: int) -> None:
    item = ctx.db.get(PracticeItem, item_id)
    if not (item and item.player_id == ctx.player.id and item.revealed and item.bank_id):
        raise Refusal(STALE_BUTTON)
    _ask_why(ctx, item.bank_id, item.text)


@router.button(FLAG_QUESTION)
@router.start_link(_LINK)
def flag_question(ctx: Context, question_id: int) -> None:
    """A tap in the group leads to the private chat, so that the group stays quiet."""
    question = ctx.question(question_id)
    if question.bank_id is None or question.state != State.RESOLVED:
        raise Refusal(STALE_BUTTON)
    if ctx.private:
        _ask_why(ctx, question.bank_id, question.text)
    else:
        flags.check_is_first(ctx.db, question.bank_id, ctx.player.id)
        ctx.alert(None, url=ctx.me.link(f"{_LINK}{question_id}"))


def _ask_why(ctx: Context, bank_id: str, text: str) -> None:
    flags.check_is_first(ctx.db, bank_id, ctx.player.id)
    options = [Option(label, FlagQuestion(bank_id, text, why)) for why, label in _REASONS.items()]
    ask = lines(html("<b>{text}</b>", text=text), _("What is wrong with this question?"))
    ctx.offer(ask, [*options, CANCEL], across=2)


@router.choice(FlagQuestion)
def reason_chosen(ctx: Context, chosen: FlagQuestion) -> None:
    flags.add(ctx.db, Flag(player_id=ctx.player.id, **vars(chosen)))
    log.warning("A player flagged %s: %s. See `sixbreak flags`.", chosen.bank_id, chosen.reason)
    thanks = _("⚑ Thank you. Whoever runs this bot will see your flag, but not your name.")
    ctx.redraw(lines(html("<b>{text}</b>", text=chosen.text), thanks))
