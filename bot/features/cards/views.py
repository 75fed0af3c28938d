"""A question's card, and the list of questions."""

import hashlib
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from bot.features.crowd import views as crowd_views
from bot.telegram.buttons import Action, Button, Keyboard, in_rows
from bot.telegram.calls import clip
from bot.telegram.client import Identity
from bot.telegram.html import Html, html, join, lines, nhtml, paragraphs
from bot.telegram.local_time import local_time
from bot.text.forecast_words import words_of
from bot.text.phrases import (
    BRIEF,
    correction_notice,
    heading,
    moment,
    slash,
    spec_line,
    void_notice,
)
from bot.text.scoring_rules import RULE_NAMES
from bot.text.shared_buttons import (
    CHANCE,
    FORECAST,
    MY_FORECAST,
    MY_RESULT,
    SHOW_CROWD,
    STEP_OUT,
    round_controls,
)
from questions.files.kind_cells import cell_writer
from questions.i18n import Text, _, ngettext
from questions.kinds import kind_of
from questions.scoring import Rule
from storage.tables import Clarification, Clue, Forecast, Group, Question, Season, State

BRIEF_CLUE = 150
_LISTED = 15

# A question that is open for no longer than this shows a countdown.
_SHORT = timedelta(hours=6)

# Carries a question's id.
PROOF = Action[int]("proof")


def seal(question: Question) -> Html | None:
    """Proof that a stored answer was fixed from the start: its hash, and later what was hashed."""
    if question.salt is None:
        return None
    text = f"{cell_writer(question.kind)(question.stored_answer)}:{question.salt}"
    digest = hashlib.sha256(text.encode()).hexdigest()
    if question.state != State.RESOLVED:
        return html(
            "🔐 The answer is already fixed. Proof (SHA-256): <code>{hash}</code>", hash=digest
        )
    proof = {"hash": digest[:8], "text": text}
    if question.answer == question.stored_answer:
        return html("🔓 Fixed in advance: {hash}… is the SHA-256 of <code>{text}</code>", **proof)
    return html(
        "🔓 Another answer was fixed in advance: {hash}… is the SHA-256 of <code>{text}</code>",
        **proof,
    )


def card(
    question: Question,
    group: Group,
    season: Season,
    n: int,
    notes: Sequence[Clarification],
    clues: Html | None,
) -> Html:
    """`n` is the number of forecasts."""
    notation = group.notation(question)
    words = words_of(question.spec)
    contest = words.counts_for(season.title, RULE_NAMES[Rule(season.rule)])
    quiz = _("⚡ Quiz: round {round} of {n}", round=question.quiz_round, n=season.quiz_rounds)
    about = lines(
        heading(question),
        spec_line(question.spec, notation),
        quiz if question.quiz_round else None,
        contest if season.ends_at and not question.first_round_id else None,
        html("📡 {note}", note=question.feed_note) if question.feed_note else None,
        *(html("📝 {at}: {text}", at=moment(note.at, group), text=note.text) for note in notes),
        clues,
    )
    at, answer = moment(question.closes_at, group), _answer_due(question, group)
    if question.state == State.OPEN:
        if question.closes_at - question.asked_at <= _SHORT:
            at = local_time(question.closes_at, group.zone, countdown=True)
        about = lines(about, html("⏳ Closes {at}", at=at), answer)
        tally = ngettext("✍️ {n} forecast", "✍️ {n} forecasts", n)
        how = words.how_in_channel if group.chat.is_channel else words.how_to_answer
        return paragraphs(about, lines(how, tally))
    if question.state == State.VOIDED:
        voided = _("🚫 Voided: this question counts for nothing.")
        return paragraphs(about, void_notice(question.mend_note) if question.mend_note else voided)
    if question.answer is not None:
        answer = html("🎯 Answer: <b>{answer}</b>", answer=notation.quantity(question.answer))
    tally = nhtml("🔒 Closed {at} with {n} forecast", "🔒 Closed {at} with {n} forecasts", n, at=at)
    return paragraphs(
        correction_notice(question.mend_note),
        about,
        lines(tally, crowd_views.in_full(question, notation), answer),
        seal(question),
    )


def _answer_due(question: Question, group: Group) -> Html | None:
    due = question.resolves_at
    return html("🎯 Answer due {at}", at=moment(due, group)) if due else None


def chance_row(question: Question) -> list[Button]:
    """Empty where no forecast can be given in one tap."""
    chances = kind_of(question.spec).one_tap_chances
    return [CHANCE.button(f"{percent}%", question.id, percent) for percent in chances]


def card_buttons(question: Question, group: Group) -> Keyboard:
    mine = MY_FORECAST.button(_("My forecast"), question.id)
    if question.state == State.OPEN:
        step_out = STEP_OUT.button(_("I know this one"), question.id)
        proof = [PROOF.button(_("🔐 Fixed answer"), question.id)] if question.salt else []
        more = [words_of(question.spec).help_button.button(_("How to play")), *proof]
        rows = [[FORECAST.button(_("Forecast"), question.id)], [mine, step_out], more]
        if question.quiz_round:
            rows.append(round_controls(question.season_id, question.id))
        return [chance_row(question), *rows]
    if question.state == State.RESOLVED:
        return [[mine, MY_RESULT.button(_("My result"), question.id)]]
    if question.state == State.CLOSED and question.crowd and group.one_post:
        return [[mine, SHOW_CROWD.button(_("The crowd"), question.id)]]
    return [[mine]]


def awaited(question: Question, group: Group, me: Identity, now: datetime) -> Html | None:
    """When a closed question's answer will come, or how to give it."""
    if question.state != State.CLOSED:
        return None
    if question.feed_note or (question.resolves_at and question.resolves_at > now):
        return _answer_due(question, group)
    return _resolve_hint(question, me, private=False)


def _resolve_hint(question: Question, me: Identity, *, private: bool) -> Html:
    command = f"{slash('resolve', me, private=private)} {question.number}"
    return words_of(question.spec).how_to_resolve(command, private=private)


def nudge(questions: Sequence[Question], me: Identity, *, private: bool) -> Html:
    waiting = (heading(each, BRIEF) for each in questions)
    hint: Text = _resolve_hint(questions[0], me, private=private)
    if private and len(questions) == 1 and questions[0].repeats:
        hint = _("What was it? Just type the answer here.")
    return lines(_("⏰ Waiting for an answer:"), *waiting, hint)


def listing(
    questions: Sequence[Question], group: Group, answered: Collection[int], now: datetime
) -> tuple[Html, Keyboard]:
    """Those that close soonest come first. Only a private list marks those `answered`."""
    still_open = sorted((q for q in questions if q.is_open(now)), key=lambda q: q.closes_at)
    waiting = [f"#{q.number}" for q in questions if not (q.is_open(now) or q.first_round_id)]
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
        None if shown else _("No questions are open."),
        _("Closing later: {numbers}", numbers=later) if later else None,
        _("Waiting for an answer: {numbers}", numbers=" ".join(waiting[-50:])) if waiting else None,
    )
    buttons = (FORECAST.button(_("Forecast #{number}", number=q.number), q.id) for q in shown)
    return text, in_rows(buttons, 3)


def released_clues(clues: Sequence[Clue], limit: int = BRIEF_CLUE) -> Html:
    texts = enumerate((clip(clue.text, limit) for clue in clues), 1)
    return lines(*(_("💡 Clue {number}: {text}", number=n, text=text) for n, text in texts))


def what_stands(question: Question, group: Group, earlier: Forecast | None) -> Text:
    """Tells a player whose new forecast was not saved which one counts."""
    if earlier is None:
        return _("You have no saved forecast on #{number}.", number=question.number)
    breaks = group.notation(question).breaks(earlier.breaks)
    return _("Your earlier forecast still counts: {breaks}", breaks=breaks)
