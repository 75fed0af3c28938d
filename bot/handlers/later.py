"""A single question that opens later."""

from bot import play
from bot.html import html, lines
from bot.turn import Turn
from bot.views.drops import NO_TRIVIA
from bot.views.phrases import moment
from questions.question import Draft
from questions.refusal import Refusal
from questions.times import show_time
from questions.waiting import Waiting
from storage import lifecycle, queue

MAX_PER_MEMBER = 10


def open_later(turn: Turn, draft: Draft, asked_by: int, bank_id: str | None) -> None:
    assert draft.opens
    group, waiting = turn.group, Waiting(draft)
    opened = waiting.opened(draft.opens, lifecycle.DEFAULT_OPEN_FOR, draft.opens)
    if opened is None or opened.closes is None:
        raise Refusal("The question must resolve after it opens.")
    if bank_id and not play.allows_trivia(turn, group):
        raise Refusal(NO_TRIVIA)
    if not turn.member.organises and queue.waiting_from(turn.db, group, asked_by) >= MAX_PER_MEMBER:
        raise Refusal(f"You have {MAX_PER_MEMBER} questions waiting to open, which is the limit.")
    if asked_by != turn.player.id and turn.roll.player(asked_by) is None:
        raise Refusal("Whoever proposed that question has left the game.")
    queue.add(turn.db, group, asked_by, [(waiting, {"bank_id": bank_id})])
    turn.log(f"scheduled a question for {show_time(draft.opens, group.zone)}")
    sealed = draft.answer is not None and not bank_id
    turn.report(
        lines(
            html("🗓 That question opens {at}", at=moment(draft.opens, group)),
            html("and closes {at}.", at=moment(opened.closes, group)),
            "Its answer is sealed. Whoever gave it is unranked on this one." if sealed else None,
            "Until then, organisers can remove it with /queue in private.",
        )
    )
