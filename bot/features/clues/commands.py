"""/clue: releasing evidence on an open question, now or at a set time."""

import re

from bot.features.cards.posts import redraw_card
from bot.features.clues import views
from bot.features.clues.posts import announce
from bot.routing import Access, Context, Option, Router, UnitOfWork
from bot.routing.arguments import question_meant
from bot.routing.replied_to import questions_replied_to
from bot.telegram.html import html, lines
from bot.text.phrases import in_group
from questions.i18n import _
from questions.parsing.times.moments import parse_time
from questions.refusal import Refusal
from storage.game import clues
from storage.tables import Clue, EventOrder, Group, Player, Question

router = Router()

_EXAMPLE = "/clue 1 Monday's queue was 38"
_WITHDRAW = "withdraw_clue"
# Whatever follows a bar is a time, so that a mistyped one cannot release a clue early.
_TIMED = re.compile(
    r"(.*?)(?:[|｜]|\n(?= *(?:at|release|in(?= (?:\d|an? |half)))(?:[: ]++\S++){1,4}$))"
    r"\s*(?:(?:release[sd]?|opens|when)\b:?)?\s*(?:at\b:?)?(.*)",
    re.I | re.S,
)


def _access(args: str) -> Access:
    """Any member may read the clues that are out."""
    return Access.MEMBER if re.fullmatch(r"#?\d+", args) else Access.ORGANISER


@router.command("clue", _("Release evidence on a question"), _access)
def clue(ctx: Context, args: str) -> None:
    if not args:
        ctx.reply(views.usage(ctx.me, private=ctx.private))
        return
    if not ctx.private and questions_replied_to(ctx) and _TIMED.fullmatch(args):
        # Before the question is looked for: asking which one would quote the clue.
        ctx.refuse_and_delete(views.TIMED_IN_PUBLIC)
        return
    if (reading := question_meant(ctx, args, _EXAMPLE)) is None:
        return
    question, rest = reading
    # A bar straight after the number has been dropped, though a time may follow it.
    timed = _TIMED.fullmatch(f"\n{rest}" if "|" in args else rest)
    if not rest:
        _list(ctx, question)
    elif timed and not ctx.private:
        ctx.refuse_and_delete(views.TIMED_IN_PUBLIC)
    elif timed:
        _schedule(ctx, question, timed[1].strip(), timed[2].strip())
    else:
        kept = clues.add(ctx.db, question, rest, ctx.player.id, ctx.order, None)
        # Typed in the group, it could be read at once; sent in private, only from now.
        seen_at = ctx.now.replace(microsecond=0) if ctx.private else ctx.now
        _release(ctx, ctx.group, question, kept, EventOrder(seen_at, ctx.order.update_id))
        ctx.log(f"released a clue for #{question.number}")
        ctx.reply_if_dm(html("Released the clue for #{number}.", number=question.number))


def _schedule(ctx: Context, question: Question, text: str, when: str) -> None:
    if not text:
        raise Refusal(
            "The clue has no text. Write it first, as in {example} | at tue 09:00", example=_EXAMPLE
        )
    try:
        due_at = parse_time(when, ctx.now, ctx.group.zone, start_of_day=True)
    except Refusal as refusal:
        raise Refusal(
            "Nothing was released. Check the time after the clue. {refusal}", refusal=refusal
        ) from None
    if due_at <= ctx.now:
        raise Refusal("To release a clue at once, leave out the time.")
    kept = clues.add(ctx.db, question, text, ctx.player.id, ctx.order, due_at)
    ctx.log(f"set a clue for #{question.number}")
    ctx.reply_about_group(views.scheduled(question, ctx.group, kept))


def _list(ctx: Context, question: Question) -> None:
    manages = ctx.private and ctx.member.organises and question.is_open(ctx.now)
    waiting = clues.waiting(ctx.db, question) if manages else []
    out = clues.released(ctx.db, question)
    text = ctx.with_group_title(views.listing(question, ctx.group, out, waiting, ctx.player.id))
    if waiting:
        labels = (f"Withdraw {views.alphabetic(index)}" for index in range(len(waiting)))
        options = [Option(a, _WITHDRAW, b.id) for a, b in zip(labels, waiting, strict=True)]
        ctx.offer(text, options, across=3)
    else:
        ctx.reply(text)


@router.choice(_WITHDRAW)
def _withdraw(ctx: Context, clue_id: int) -> None:
    kept = clues.find(ctx.db, clue_id)
    if kept is None or kept.released_at:
        raise Refusal("That clue has been released or withdrawn already.")
    question = ctx.question(kept.question_id, Access.ORGANISER)
    clues.withdraw(ctx.db, kept)
    ctx.log(f"withdrew a clue for #{question.number}")
    ctx.reply_about_group(html("Withdrew that clue for #{number}.", number=question.number))


@router.deadline(clues.RELEASE)
def release_on_time(work: UnitOfWork, group: Group, clue_ids: list[int]) -> None:
    for kept in filter(None, (clues.find(work.db, each) for each in clue_ids)):
        question = work.cache.question(kept.question_id)
        assert question is not None
        if question.is_open(work.now):
            _release(work, group, question, kept, EventOrder(work.now))
            continue
        clues.withdraw(work.db, kept)
        author = work.db.get(Player, kept.given_by) if kept.given_by else None
        if author and author.listens:
            work.send_dm(author.id, lines(in_group(group), views.missed(question)))


def _release(
    work: UnitOfWork, group: Group, question: Question, kept: Clue, order: EventOrder
) -> None:
    announce(work, group, question, kept, clues.release(work.db, question, kept, order))
    redraw_card(work, group, question)
