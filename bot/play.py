"""The moves of the game with all that they announce, whether a person or a deadline makes them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from itertools import groupby

from bot.handlers import reminders
from bot.html import html, lines, paragraphs
from bot.letters import Lane
from bot.posts import personal, results
from bot.posts.cards import post_card, redraw_card
from bot.posts.finals import conclude, redraw_finals
from bot.posts.notices import notify
from bot.turn import Work
from bot.views import cards
from bot.views.drops import NO_TRIVIA
from bot.views.entry import what_stands
from bot.views.phrases import BRIEF, heading, in_group, mend_notice, moment
from questions.question import Draft
from questions.refusal import Refusal
from storage import deadlines, entries, forecasts, lifecycle, members, seasons
from storage.tables.groups import Group
from storage.tables.play import Question, Stamp, State

_PER_POST = 10
_GRACE = timedelta(minutes=10)


def allows_trivia(work: Work, group: Group) -> bool:
    """Bank questions can be looked up, so a contest takes them only if its organisers say so."""
    return group.trivia_in_contests or not seasons.running_contest(work.db, group, work.sent_at)


def ask(
    work: Work,
    group: Group,
    draft: Draft,
    asked_by: int | None,
    *,
    bank_id: str | None = None,
    feed_note: str | None = None,
) -> Question:
    """Post a question. `asked_by` is unranked on it if they supplied its answer."""
    if bank_id and not allows_trivia(work, group):
        raise Refusal(NO_TRIVIA)
    question = lifecycle.ask(work.db, group, draft, work.now, asked_by, work.sent_at)
    question.bank_id, question.feed_note = bank_id, feed_note
    if draft.answer is not None and not bank_id:
        question.stored_by = asked_by
    post_card(work, group, question)
    reminders.plan(work, question)
    return question


def close(
    work: Work,
    group: Group,
    questions: Sequence[Question],
    stamp: Stamp | None = None,
    note: str | None = None,
) -> None:
    """Close open questions, early if given a stamp, and reveal the stored answers that are due."""
    revealed, waiting, overdue = [], [], []
    for question in questions:
        is_due = question.resolves_at is None or question.resolves_at <= work.now
        if is_due and question.stored_answer is not None:
            revealed.append((question, question.stored_answer))
            continue
        close_quietly(work, group, question, stamp or question.cutoff)
        waiting.append(question)
        if is_due:
            overdue.append(question)
        else:
            await_answer(work, question)
    for batch in _by_topic(waiting):
        text = cards.closed(batch, group, work.me, work.now)
        work.announce(group, paragraphs(mend_notice(note), text), about=batch[0])
    nudge(work, group, overdue, in_private_only=True)
    resolve(work, group, revealed, stamp, note)


def close_quietly(work: Work, group: Group, question: Question, stamp: Stamp) -> None:
    with _moving_cutoff(work, group, question):
        lifecycle.close(work.db, question, stamp)
    redraw_card(work, group, question)


def await_answer(work: Work, question: Question) -> None:
    """Have a closed question's answer revealed, or asked for, when it is due."""
    due = question.resolves_at or work.now + _GRACE
    deadlines.schedule(work.db, deadlines.REVEAL, question.id, question.group_id, due)


def resolve(
    work: Work,
    group: Group,
    answers: Sequence[tuple[Question, float]],
    stamp: Stamp | None = None,
    note: str | None = None,
) -> None:
    """Give unresolved questions their answers, and post the results together."""
    for question, answer in answers:
        with _moving_cutoff(work, group, question):
            lifecycle.resolve(work.db, question, answer, stamp or question.cutoff, work.now)
        redraw_card(work, group, question)
        if question.entries:
            personal.send_results(work, question, entries.listeners(work.db, question))
    for batch in _by_topic([question for question, _ in answers]):
        results.post_results(work, group, batch, note)
    for question in {question.season_id: question for question, _ in answers}.values():
        conclude(work, group, seasons.of(work.db, question))


def void(work: Work, group: Group, question: Question, stamp: Stamp, reason: str = "") -> None:
    had_scores = question.state == State.RESOLVED
    lifecycle.void(work.db, question, stamp)
    _redraw(work, group, question)
    text = lines(
        html("🚫 {heading}", heading=heading(question, BRIEF)),
        "Voided: " + ("its scores are taken back." if had_scores else "it counts for nothing."),
        reason,
    )
    work.announce(group, text, about=question)
    conclude(work, group, seasons.of(work.db, question))


@contextmanager
def mending(work: Work, group: Group, question: Question) -> Iterator[None]:
    """Change a closed question in this block; its posts are redrawn, and those affected told."""
    before = entries.outcomes(work.db, question)
    with _moving_cutoff(work, group, question):
        yield
    _redraw(work, group, question)
    if question.state == State.RESOLVED:
        after = entries.outcomes(work.db, question)
        listeners = entries.listeners(work.db, question)
        affected = [each for each in listeners if before.get(each) != after.get(each)]
        personal.send_results(work, question, affected, mended=True)


def announce_mend(work: Work, group: Group, question: Question, mend: str) -> None:
    """The group's one notice of a mend, with the new result if there is one."""
    if question.state == State.RESOLVED:
        results.post_mended_result(work, group, question, mend)
    else:
        crowd = cards.crowd_line(question, group.notation(question.unit))
        work.announce(group, lines(mend_notice(mend), crowd), about=question)


def nudge(
    work: Work, group: Group, questions: Sequence[Question], *, in_private_only: bool = False
) -> None:
    """Ask for answers that no feed will bring: of whoever asked, or failing that of the group."""
    needed = [q for q in questions if not deadlines.is_set(work.db, deadlines.READ_FEED, q.id)]
    if not needed:
        return
    listening = {each.id for each in members.organisers(work.db, group) if each.listens}
    for asker, asked in groupby(needed, key=lambda question: question.asked_by):
        for batch in _by_topic(list(asked)):
            if asker in listening:
                text = lines(in_group(group), cards.nudge(batch, work.me, private=True))
                work.tell(asker, text, about=batch)
            elif not in_private_only:
                work.announce(group, cards.nudge(batch, work.me, private=False), about=batch[0])


def _redraw(work: Work, group: Group, question: Question) -> None:
    redraw_card(work, group, question)
    if question.resolved_at:
        results.redraw_result(work, group, question)
    if (season := seasons.of(work.db, question)).finished_at:
        redraw_finals(work, group, season)


@contextmanager
def _moving_cutoff(work: Work, group: Group, question: Question) -> Iterator[None]:
    """Whoever was told "saved" is told again if an earlier cut-off now rules that out."""
    cutoff = question.cutoff
    yield
    if question.cutoff == cutoff:
        return
    for player in forecasts.cut_off(work.db, question):
        if player.reachable:
            text = lines(
                in_group(group),
                heading(question, BRIEF),
                html(
                    "It was closed as of {at}, so what you sent after that does not count.",
                    at=moment(question.closes_at, group),
                ),
                what_stands(question, group, forecasts.standing(work.db, question, player.id)),
            )
            work.tell(player.id, text, lane=Lane.BULK, about=[question])
        elif question.closing_update_id:
            # A command overtook their forecast. A backdated close has its own notice.
            note = (
                f"#{question.number} closed just before your last forecast, which does not count."
            )
            notify(work, group, question.topic_id, player.id, note)


def _by_topic(questions: Sequence[Question]) -> Iterator[list[Question]]:
    for _, together in groupby(questions, key=lambda question: question.topic_id):
        batch = list(together)
        for start in range(0, len(batch), _PER_POST):
            yield batch[start : start + _PER_POST]
