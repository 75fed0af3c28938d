"""A question's card, and the list of questions."""

import hashlib
from collections.abc import Collection, Sequence
from datetime import datetime

from bot.telegram.buttons import Keyboard, in_rows
from bot.telegram.calls import clip
from bot.telegram.client import Identity
from bot.telegram.html import Html, html, join, lines, paragraphs
from bot.text.phrases import BRIEF, heading, moment, slash, spec_line
from bot.text.plurals import counted
from bot.text.shared_buttons import FORECAST, MY_FORECAST, MY_RESULT, STEP_OUT
from questions.i18n import _
from questions.notation import Notation
from storage.tables import Clarification, Clue, Forecast, Group, Question, Season, State

_LISTED = 15
_ON_CARD = 150

_HOW_TO_ANSWER = html(
    "Give six numbers, low to high, that the answer has a 1, 20, 40, 60, 80 and 99% chance of "
    "being below. Tap <b>Forecast</b> to be guided in private, where they stay sealed. "
    "Or reply to this card with them, but others will see your reply."
)


def _sealed_text(question: Question) -> str:
    return f"{str(question.stored_answer).removesuffix('.0')}:{question.salt}"


def seal(question: Question) -> Html | None:
    """Proof that a stored answer was fixed from the start; opened once it is revealed."""
    if question.salt is None:
        return None
    digest = hashlib.sha256(_sealed_text(question).encode()).hexdigest()
    if question.state != State.RESOLVED:
        return html(
            "🔐 The answer is already fixed. Proof (SHA-256): <code>{digest}</code>", digest=digest
        )
    return html(
        "🔓 {which} in advance: {start}… is the SHA-256 of <code>{text}</code>",
        which="Fixed" if question.answer == question.stored_answer else "Another answer was fixed",
        start=digest[:8],
        text=_sealed_text(question),
    )


def crowd_line(question: Question, notation: Notation) -> str | None:
    if not question.crowd:
        return None
    return f"👥 The crowd: {notation.rounded_breaks(question.crowd)}"


def card(
    question: Question,
    group: Group,
    season: Season,
    forecasts: int,
    notes: Sequence[Clarification],
    clues: Html | None,
) -> Html:
    notation = group.notation(question)
    about = lines(
        heading(question),
        spec_line(question.spec, notation),
        f"🏆 Counts for {season.name} ({season.rule} rule)" if season.ends_at else None,
        f"📡 {question.feed_note}" if question.feed_note else None,
        *(html("📝 {at}: {text}", at=moment(note.at, group), text=note.text) for note in notes),
        clues,
    )
    tally, closes = counted(forecasts, "forecast"), moment(question.closes_at, group)
    if question.state == State.OPEN:
        status = lines(html("⏳ Closes {at}", at=closes), _answer_due(question, group))
        return paragraphs(
            lines(about, status), _HOW_TO_ANSWER, lines(f"✍️ {tally} so far", seal(question))
        )
    if question.state == State.VOIDED:
        return paragraphs(about, "🚫 Voided: this question counts for nothing.")
    answer = None if question.answer is None else notation.quantity(question.answer)
    status = lines(
        html("🔒 Closed {at} with {tally}", at=closes, tally=tally),
        crowd_line(question, notation),
        html("🎯 Answer: <b>{answer}</b>", answer=answer)
        if answer
        else _answer_due(question, group),
    )
    return paragraphs(about, status, seal(question))


def _answer_due(question: Question, group: Group) -> Html | None:
    due = question.resolves_at
    return html("🎯 Answer due {at}", at=moment(due, group)) if due else None


def card_buttons(question: Question) -> Keyboard:
    mine = MY_FORECAST.button(_("My forecast"), question.id)
    if question.state == State.OPEN:
        step_out = STEP_OUT.button(_("I know this one"), question.id)
        return [[FORECAST.button(_("Forecast"), question.id)], [mine, step_out]]
    if question.state == State.RESOLVED:
        return [[mine, MY_RESULT.button(_("My result"), question.id)]]
    return [[mine]]


def closed(questions: Sequence[Question], group: Group, me: Identity, now: datetime) -> Html:
    def one(question: Question) -> Html:
        awaited = question.resolves_at and question.resolves_at > now
        return lines(
            html("🔒 {heading}", heading=heading(question, BRIEF)),
            f"Closed with {counted(question.score_count, 'forecast')}.",
            crowd_line(question, group.notation(question)),
            _answer_due(question, group)
            if awaited or question.feed_note
            else resolve_hint(question, me),
        )

    return paragraphs(*map(one, questions))


def resolve_hint(question: Question, me: Identity, *, private: bool = False) -> Html:
    return html(
        "{who} <code>{resolve} {number}</code> and the answer.",
        who="Send" if private else "To score it, an organiser sends",
        resolve=slash("resolve", me, private=private),
        number=question.number,
    )


def nudge(questions: Sequence[Question], me: Identity, *, private: bool) -> Html:
    waiting = (heading(each, BRIEF) for each in questions)
    hint = resolve_hint(questions[0], me, private=private)
    return lines("⏰ Waiting for an answer:", *waiting, hint)


def listing(
    questions: Sequence[Question], group: Group, answered: Collection[int], now: datetime
) -> tuple[Html, Keyboard]:
    """Those that close soonest come first. `answered` is empty in a group, where all read it."""
    still_open = sorted((q for q in questions if q.is_open(now)), key=lambda q: q.closes_at)
    waiting = [f"#{question.number}" for question in questions if not question.is_open(now)]
    shown = still_open[:_LISTED]
    entries = (
        lines(
            join(" ", [heading(each, BRIEF), "✅" if each.id in answered else None]),
            html("Closes {at}", at=moment(each.closes_at, group)),
        )
        for each in shown
    )
    later = " ".join(f"#{question.number}" for question in still_open[_LISTED:])
    text = paragraphs(
        *entries,
        None if shown else "No questions are open.",
        f"Closing later: {later}" if later else None,
        f"Waiting for an answer: {' '.join(waiting[-50:])}" if waiting else None,
    )
    return text, in_rows(
        (FORECAST.button(_("Forecast #{number}", number=q.number), q.id) for q in shown), 3
    )


def released_clues(clues: Sequence[Clue], limit: int = _ON_CARD) -> Html:
    return lines(*(f"💡 Clue {n}: {clip(clue.text, limit)}" for n, clue in enumerate(clues, 1)))


def what_stands(question: Question, group: Group, earlier: Forecast | None) -> str:
    if earlier is None:
        return f"You have no saved forecast on #{question.number}."
    shown = group.notation(question).breaks(earlier.breaks)
    return f"Your earlier forecast still counts: {shown}"
