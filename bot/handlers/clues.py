"""/clue: releasing evidence on an open question, now or at a set time."""

import re

from bot.handlers.arguments import question_meant
from bot.handlers.replied_to import questions_replied_to
from bot.html import html, lines
from bot.posts.cards import redraw_card
from bot.posts.clues import announce
from bot.posts.notices import hush
from bot.routes import choice, command, deadline
from bot.turn import Access, Option, Turn, Work
from bot.views import clues as views
from bot.views.phrases import in_group
from questions.refusal import Refusal
from questions.times import read_time
from storage import clues
from storage.tables.clues import Clue
from storage.tables.groups import Group, Player
from storage.tables.play import Question, Stamp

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


@command("clue", "Release evidence on a question", _access)
def clue(turn: Turn, args: str) -> None:
    if not args:
        turn.reply(views.usage(turn.me, private=turn.private))
        return
    if not turn.private and questions_replied_to(turn) and _TIMED.fullmatch(args):
        # Before the question is looked for: asking which one would quote the clue.
        hush(turn, turn.group, turn.act, views.TIMED_IN_PUBLIC)
        return
    if (reading := question_meant(turn, args, _EXAMPLE)) is None:
        return
    question, rest = reading
    # A bar straight after the number has been dropped, though a time may follow it.
    timed = _TIMED.fullmatch(f"\n{rest}" if "|" in args else rest)
    if not rest:
        _list(turn, question)
    elif timed and not turn.private:
        hush(turn, turn.group, turn.act, views.TIMED_IN_PUBLIC)
    elif timed:
        _schedule(turn, question, timed[1].strip(), timed[2].strip())
    else:
        kept = clues.add(turn.db, question, rest, turn.player.id, turn.stamp, None)
        # Typed in the group, it could be read at once; sent in private, only from now.
        seen_at = turn.now.replace(microsecond=0) if turn.private else turn.sent_at
        _release(turn, turn.group, question, kept, Stamp(seen_at, turn.stamp.update_id))
        turn.log(f"released a clue for #{question.number}")
        turn.acknowledge(html("Released the clue for #{number}.", number=question.number))


def _schedule(turn: Turn, question: Question, text: str, when: str) -> None:
    if not text:
        raise Refusal(f"The clue has no text. Write it first, as in {_EXAMPLE} | at tue 09:00")
    try:
        due_at = read_time(when, turn.sent_at, turn.group.zone, start_of_day=True)
    except Refusal as refusal:
        raise Refusal(f"Nothing was released. Check the time after the clue. {refusal}") from None
    if due_at <= turn.sent_at:
        raise Refusal("To release a clue at once, leave out the time.")
    kept = clues.add(turn.db, question, text, turn.player.id, turn.stamp, due_at)
    turn.log(f"set a clue for #{question.number}")
    turn.report(views.scheduled(question, turn.group, kept))


def _list(turn: Turn, question: Question) -> None:
    manages = turn.private and turn.member.organises and question.is_open(turn.now)
    waiting = clues.waiting(turn.db, question) if manages else []
    out = clues.released(turn.db, question)
    text = turn.headed(views.listing(question, turn.group, out, waiting, turn.player.id))
    if waiting:
        labels = (f"Withdraw {views.letter(index)}" for index in range(len(waiting)))
        options = [Option(a, _WITHDRAW, b.id) for a, b in zip(labels, waiting, strict=True)]
        turn.offer(text, options, across=3)
    else:
        turn.reply(text)


@choice(_WITHDRAW)
def _withdraw(turn: Turn, clue_id: int) -> None:
    kept = clues.find(turn.db, clue_id)
    if kept is None or kept.released_at:
        raise Refusal("That clue has been released or withdrawn already.")
    question = turn.question(kept.question_id, Access.ORGANISER)
    clues.withdraw(turn.db, kept)
    turn.log(f"withdrew a clue for #{question.number}")
    turn.report(html("Withdrew that clue for #{number}.", number=question.number))


@deadline(clues.RELEASE)
def release_on_time(work: Work, group: Group, clue_ids: list[int]) -> None:
    for kept in filter(None, (clues.find(work.db, each) for each in clue_ids)):
        question = work.roll.question(kept.question_id)
        assert question is not None
        if question.is_open(work.now):
            _release(work, group, question, kept, Stamp(work.now))
            continue
        clues.withdraw(work.db, kept)
        author = work.db.get(Player, kept.given_by)
        if author and author.listens:
            work.tell(author.id, lines(in_group(group), views.missed(question)))


def _release(work: Work, group: Group, question: Question, kept: Clue, stamp: Stamp) -> None:
    announce(work, group, question, kept, clues.release(work.db, question, kept, stamp))
    redraw_card(work, group, question)
