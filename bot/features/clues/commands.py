"""/clue: releasing evidence on an open question, now or at a set time."""

import re
from dataclasses import dataclass
from datetime import timedelta
from string import ascii_uppercase
from typing import NamedTuple

from bot.features.cards.posts import redraw_card
from bot.features.clues import views
from bot.routing import Access, Context, Option, Priority, RenderContext, Router, UnitOfWork
from bot.routing.arguments import question_meant
from bot.routing.replied_to import questions_replied_to
from bot.routing.time_prompt import asking_which_time
from bot.routing.zone_prompt import asks_for_zone
from bot.telegram import calls
from bot.telegram.html import html, lines
from bot.text.phrases import BRIEF, heading, in_group, moment
from questions.i18n import _, sentences
from questions.keywords import OF_TIMES, in_english
from questions.parsing.times.moments import parse_time
from questions.refusal import Refusal
from storage.game import clues, reminders
from storage.messaging import deadlines
from storage.tables import Clue, EventOrder, Group, Question, private_chat

router = Router()

# A clue that is due before its question's card is posted is tried again after this long.
_AFTER_CARD = timedelta(minutes=1)

_EXAMPLE = _("/clue 1 Monday's queue was 38")
# Whatever follows a bar is a time, so that a mistyped one cannot release a clue early.
_TIMED = re.compile(
    r"(.*?)(?:[|｜]|\n(?= *(?:at|release|in(?= (?:\d|an? |half)))(?:[: ]++\S++){1,4}$))"
    r"\s*(?:(?:release[sd]?|opens|when)\b:?)?\s*(?:at\b:?)?(.*)",
    re.I | re.S,
)
_RELEASED = router.log_action("released_clue", "<b>{actor}</b> released a clue for #{number}")
_SCHEDULED = router.log_action("scheduled_clue", "<b>{actor}</b> set a clue for #{number}")
_WITHDREW = router.log_action("withdrew_clue", "<b>{actor}</b> withdrew a clue for #{number}")


@dataclass
class WithdrawClue:
    clue_id: int


class Invitation(NamedTuple):
    clue_id: int
    number: int


def _access(args: str) -> Access:
    """Any member may read the clues that are out."""
    return Access.MEMBER if re.fullmatch(r"#?\d+", args) else Access.ORGANISER


def _with_bar(args: str) -> str:
    """Put a bar before a last line that is a time in another language, for `_TIMED` to find."""
    clue, newline, last = args.rpartition("\n")
    english = in_english(last, *OF_TIMES)
    is_time = newline and english != last and "|" not in args and _TIMED.fullmatch(f"\n{english}")
    return f"{clue} | {last}" if is_time else args


@router.command("clue", _("Release evidence on a question"), _access)
def clue_command(ctx: Context, args: str) -> None:
    if not args:
        ctx.reply(views.usage(ctx.me, private=ctx.private))
        return
    args = _with_bar(args)
    if not ctx.private and questions_replied_to(ctx) and _TIMED.fullmatch(args):
        # Checked first, because asking which question is meant would quote the clue.
        ctx.refuse_and_delete(views.TIMED_IN_PUBLIC)
        return
    if (reading := question_meant(ctx, args, _EXAMPLE)) is None:
        return
    question, rest = reading
    # `question_meant` drops the bar of "1 | at 9:00", so a line break stands in for it.
    timed = _TIMED.fullmatch(f"\n{rest}" if "|" in args else rest)
    if not rest:
        _list(ctx, question)
    elif timed and not ctx.private:
        ctx.refuse_and_delete(views.TIMED_IN_PUBLIC)
    elif timed:
        text, when = timed[1].strip(), timed[2].strip()
        line = f"{text} | at {when}"
        if not asks_for_zone(ctx, "clue", line, question, times=when):
            with asking_which_time(ctx, "clue", line, question):
                _schedule(ctx, question, text, when)
    else:
        clue = clues.add(ctx.db, question, rest, ctx.player.id, ctx.order, None)
        # Players could read a clue typed in the group at once, but a private one only when posted.
        seen_at = ctx.processed_at.replace(microsecond=0) if ctx.private else ctx.now
        _release(ctx, ctx.group, question, clue, EventOrder(seen_at, ctx.order.update_id))
        ctx.log(_RELEASED, number=question.number)
        ctx.reply_if_dm(html("Released the clue for #{number}.", number=question.number))


def _schedule(ctx: Context, question: Question, text: str, when: str) -> None:
    if not text:
        raise Refusal(
            "The clue has no text. Write it first, as in {example} | at tue 09:00", example=_EXAMPLE
        )
    try:
        due_at = parse_time(when, ctx.now, ctx.group.zone, start_of_day=True)
    except Refusal as refusal:
        nothing = _("Nothing was released. Check the time after the clue.")
        refusal.reason = sentences(nothing, refusal.reason)
        raise
    if due_at <= ctx.now:
        raise Refusal("To release a clue at once, leave out the time.")
    clue = clues.add(ctx.db, question, text, ctx.player.id, ctx.order, due_at)
    ctx.log(_SCHEDULED, number=question.number)
    promise = html(
        "💡 I will release that clue for #{number} on {at}. Until then only you can read it. "
        "<code>/clue {number}</code> lets you withdraw it.",
        number=question.number,
        at=moment(clue.due_at, ctx.group),
    )
    ctx.reply_about_group(promise)


def _list(ctx: Context, question: Question) -> None:
    manages = ctx.private and ctx.member.organises and question.is_open(ctx.now)
    waiting = clues.waiting(ctx.db, question) if manages else []
    out = clues.released(ctx.db, question)
    text = ctx.with_group_title(views.listing(question, ctx.group, out, waiting, ctx.player.id))
    if waiting:
        options = [
            Option(_("Withdraw {letter}", letter=letter), WithdrawClue(each.id))
            for letter, each in zip(ascii_uppercase, waiting, strict=False)
        ]
        ctx.offer(text, options, across=3)
    else:
        ctx.reply(text)


@router.choice(WithdrawClue)
def _withdraw(ctx: Context, intent: WithdrawClue) -> None:
    clue = ctx.db.get(Clue, intent.clue_id)
    if clue is None or clue.released_at:
        raise Refusal("That clue has been released or withdrawn already.")
    question = ctx.question(clue.question_id, Access.ORGANISER)
    clues.withdraw(ctx.db, clue)
    ctx.log(_WITHDREW, number=question.number)
    ctx.reply_about_group(html("Withdrew that clue for #{number}.", number=question.number))


@router.deadline(clues.RELEASE)
def release_on_time(work: UnitOfWork, group: Group, clue_ids: list[int]) -> None:
    for clue in filter(None, (work.db.get(Clue, each) for each in clue_ids)):
        question = work.db.get_one(Question, clue.question_id)
        if question.card_due_by:
            deadlines.schedule(work.db, clues.RELEASE, clue.id, group.id, work.now + _AFTER_CARD)
        elif question.is_open(work.now):
            _release(work, group, question, clue, EventOrder(work.now))
        else:
            clues.withdraw(work.db, clue)
            if clue.given_by and (author := work.cache.player(clue.given_by)) and author.listens:
                missed = _("It closed first, so your clue was not released.")
                work.send_dm(author.id, lines(in_group(group), heading(question, BRIEF), missed))


@router.render_on_send("clue_invitation", Priority.BULK)
def _invitation(ctx: RenderContext, merged: list[Invitation]) -> calls.Call | None:
    clue_id, number = merged[0]
    clue = ctx.db.get_one(Clue, clue_id)
    question = ctx.db.get_one(Question, clue.question_id)
    if not question.is_open(ctx.now):
        return None
    group = ctx.db.get_one(Group, question.group_id)
    text, buttons = views.invitation(question, group, clue, number)
    call = calls.message(lines(in_group(group), text), buttons)
    call.mentions = [question.id]
    return call


def _release(
    work: UnitOfWork, group: Group, question: Question, clue: Clue, at: EventOrder
) -> None:
    """Post the clue in the group, and invite each player who has forecast to revise."""
    number = clues.release(work.db, question, clue, at)
    work.announce(group, *views.invitation(question, group, clue, number), about=question)
    for player_id in sorted(reminders.may_revise(work.db, question) - {clue.given_by}):
        work.send(_invitation.message(private_chat(player_id), Invitation(clue.id, number)))
    redraw_card(work, group, question)
