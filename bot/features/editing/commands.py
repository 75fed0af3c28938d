"""/edit, and what an edited /ask would change."""

from contextlib import suppress
from dataclasses import dataclass

from bot.features.asking.wizard import AskWizard
from bot.features.cards.posts import redraw_card
from bot.features.editing import views
from bot.features.lifecycle.moving_close import offer_move
from bot.routing import CANCEL, Access, Context, Option, Router
from bot.routing.arguments import question_meant
from bot.routing.commands import RunCommand, run_command
from bot.routing.time_prompt import asking_which_time
from bot.routing.zone_prompt import asks_for_zone
from bot.telegram.events import Invocation
from bot.telegram.html import lines
from bot.text.phrases import answer_in_public
from questions.i18n import Text, _, sentences
from questions.parsing.commands.ask import parse_ask
from questions.parsing.commands.edit import (
    Changes,
    as_fields,
    may_be_wording,
    new_close,
    parse_edit,
)
from questions.parsing.commands.fields import mentions_answer
from questions.parsing.commands.loose_ask import understand
from questions.parsing.times.moments import parse_time, shifted
from questions.question import Draft
from questions.refusal import Ambiguous, Refusal
from storage import editing, rounds
from storage.game import forecasts
from storage.tables import Question

router = Router()

_REWORDED = router.log_action("reworded", "<b>{actor}</b> reworded #{number}")
_RESCALED = router.log_action("rescaled", "<b>{actor}</b> changed the range or scale of #{number}")
_RESEALED = router.log_action("resealed", "<b>{actor}</b> sealed a new answer to #{number}")
_UNSEALED = router.log_action("unsealed", "<b>{actor}</b> removed the sealed answer of #{number}")
_ONLY_IN_PRIVATE = _(
    "I changed nothing: everyone here can read an answer typed in the group. "
    "To change a stored answer, send me /edit in private."
)
_OTHER_FIELDS = _("To move its close, use /extend or /close. To withdraw it, /void.")


@dataclass
class Edit:
    question_id: int
    changes: Changes


@router.edit("edit")
def _refused_for_answer(ctx: Context, args: str, _question: Question | None = None) -> bool:
    """The first field needs no bar, and may follow the question's number or stand alone."""
    rest = args.lstrip("#0123456789:.= ")
    # As in "Answer rate this week?".
    head = rest.partition("|")[0].rstrip()
    is_question = head[:1].isupper() and head.endswith("?") and may_be_wording(head)
    shows_answer = mentions_answer(args) or mentions_answer(rest if is_question else f"| {rest}")
    if is_public := shows_answer and not ctx.private:
        ctx.refuse_and_delete(_ONLY_IN_PRIVATE)
    return is_public


@router.command("edit", _("Change a question's text, range or answer"), Access.ORGANISER)
def edit(ctx: Context, args: str) -> None:
    if _refused_for_answer(ctx, args):
        return
    if not (reading := question_meant(ctx, args, _("/edit 1 range 0..80"))):
        return
    question, typed = reading
    ctx.outcome.question_id = question.id
    if not typed:
        raise Refusal(
            "Add the new text or fields, as in /edit {number} How many bugs? | range 0..80",
            number=question.number,
        )
    line, zone = as_fields(typed, question.spec), ctx.group.zone
    if _offers_as_wording(ctx, question, typed, line):
        return
    if when := new_close(line):
        if not asks_for_zone(ctx, "edit", typed, question):
            with asking_which_time(ctx, "edit", typed, question):
                moved = shifted(when, question.closes_at, zone)
                offer_move(ctx, question, moved or parse_time(when, ctx.now, zone))
        return
    old = _as_known(ctx, question)
    changes = parse_edit(line, old, ctx.group.decimal, ctx.now.astimezone(zone).date())
    if changes == Changes():
        raise Refusal("#{number} already stands like that.", number=question.number)
    editing.check(ctx.db, question, changes, ctx.member.id, ctx.order)
    # With no question mark, the words may be an instruction, such as "make it Friday".
    # With a capital, they may be a title, such as "Unit tests failing".
    is_title = changes.unit and typed[0].isupper() and "|" not in typed
    is_unsure = line != typed or is_title or (changes.text and "?" not in changes.text)
    if is_unsure or (ctx.private and views.doubts(old, changes, ctx.group.decimal)):
        _propose(ctx, question, changes)
    else:
        _apply(ctx, Edit(question.id, changes))


def _offers_as_wording(ctx: Context, question: Question, typed: str, line: str) -> bool:
    """Words that fail as a field, such as "close races this year", may be the new text."""
    if "|" in typed or not may_be_wording(typed):
        return False
    old, zone = _as_known(ctx, question), ctx.group.zone
    terms = old, ctx.group.decimal, ctx.now.astimezone(zone).date()
    try:
        if not (when := new_close(line)):
            parse_edit(line, *terms)
        elif not shifted(when, question.closes_at, zone):
            parse_time(when, ctx.now, zone, allow_past=True)
    except Ambiguous:
        pass
    except Refusal as as_field:
        with suppress(Refusal):
            if (changes := parse_edit(f"text: {typed}", *terms)).text:
                editing.check(ctx.db, question, changes, ctx.member.id, ctx.order)
                _propose(
                    ctx, question, changes, _("If you meant a field: {why}", why=as_field.reason)
                )
                return True
    return False


@router.edit("ask")
def ask_edited(ctx: Context, args: str, question: Question | None) -> bool:
    if not ctx.private and mentions_answer(args):
        ctx.refuse_and_delete(_ONLY_IN_PRIVATE if question else answer_in_public("ask"))
        return True
    wizard = ctx.conversation(AskWizard) if ctx.private else None
    if wizard and wizard.message_id == ctx.event.message.message_id:
        run_command(ctx, Invocation("ask", args), wizard.group_id)
        return True
    if question is None:
        hint = _(
            "Editing that /ask has changed nothing. "
            "/edit changes a question that is posted, and /queue one that is waiting."
        )
        again = Option(_("Ask it as a new question"), RunCommand("ask", args))
        ctx.offer(hint, [again, CANCEL])
        return True
    old = _as_known(ctx, question)
    stands = _("#{number} stands as it was.", number=question.number)
    try:
        ctx.authorise(question.group_id, Access.ORGANISER)
        editing.check(ctx.db, question, Changes(), ctx.member.id, ctx.order)
        sent_at, zone = ctx.event.message.first_sent_at, ctx.group.zone
        new = parse_ask(understand(args, sent_at, zone)[0], sent_at, zone, ctx.group.decimal)
        changes = Changes.between(old, new)
        editing.check(ctx.db, question, changes, ctx.member.id, ctx.order)
    except Refusal as refusal:
        raise Refusal(stands, refusal.reason) from None
    moves_close = new.closes is not None and new.closes != question.closes_at
    if changes != Changes():
        _propose(ctx, question, changes, _OTHER_FIELDS if moves_close else None)
    elif new.closes and new.closes > question.closes_at:
        offer_move(ctx, question, new.closes)
    else:
        ctx.reply_about_group(sentences(stands, _OTHER_FIELDS))
    return True


def _as_known(ctx: Context, question: Question) -> Draft:
    """A stored answer is its author's to see, and only in private."""
    return editing.draft_for(question, ctx.member.id if ctx.private else None)


def _propose(ctx: Context, question: Question, changes: Changes, note: Text | None = None) -> None:
    old = _as_known(ctx, question)
    doubts = views.doubts(old, changes, ctx.group.decimal) if ctx.private else []
    text = lines(views.proposal(question, old, changes, ctx.group.decimal), *doubts, note)
    yes = Option(_("Yes, change it"), Edit(question.id, changes))
    ctx.offer(ctx.with_group_title(text), [yes, CANCEL], across=2)


@router.choice(Edit)
def _apply(ctx: Context, intent: Edit) -> None:
    question, changes = ctx.question(intent.question_id, Access.ORGANISER), intent.changes
    group, number = ctx.group, question.number
    # Those who have forecast need to see what they answered.
    former_text = question.text if changes.text and forecasts.count(ctx.db, question) else None
    editing.edit(ctx.db, question, changes, ctx.member.id, ctx.order)
    for each in rounds.both(ctx.db, question):
        redraw_card(ctx, group, each)
    ctx.announce(group, views.notice(question, changes, group.decimal, former_text), about=question)
    if changes.text:
        ctx.log(_REWORDED, number=number)
    if changes.spec or changes.unit is not None:
        ctx.log(_RESCALED, number=number)
    if changes.answer is not None:
        ctx.log(_RESEALED, number=number)
    if changes.removes_answer:
        ctx.log(_UNSEALED, number=number)
    if ctx.private:
        now = views.parts(_as_known(ctx, question), changes, group.decimal)
        unranked = _("As you know its answer, you are unranked on this one.")
        done = _("Changed #{number}.", number=number)
        ctx.reply_about_group(lines(done, now, None if changes.answer is None else unranked))
