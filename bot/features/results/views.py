"""A resolved question, as the group sees it and as each player does."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.features.cards.views import crowd_line, seal
from bot.features.ranking import views as ranking_views
from bot.telegram.calls import clip
from bot.telegram.html import Html, html, join, lines, paragraphs
from bot.text.phrases import BRIEF, heading, name
from bot.text.plurals import counted
from bot.text.scoring_rules import signed
from questions.notation import Notation
from questions.question import Breaks
from questions.scoring import ranks, tenths
from storage.scores.question_scores import Score
from storage.scores.standings import Place
from storage.tables import Question, Season, State


@dataclass
class Outcome:
    """One player's result. `rank` is None for a forecast that is not ranked."""

    breaks: Breaks | None
    points: float
    rank: int | None
    field: int


def _answer(question: Question, notation: Notation) -> Html:
    assert question.answer is not None
    return html("🎯 Answer: <b>{answer}</b>", answer=notation.quantity(question.answer))


def _source(question: Question, *, brief: bool) -> Html | None:
    """A feed's source ends with the address that was read, on a line of its own."""
    credit, _, address = question.source.rpartition("\n")
    if not (question.feed_note and address.startswith("https://")):
        credit, address = question.source, ""
    text = html("<i>Source: {credit}</i>", credit=clip(credit, 150) if brief else credit)
    reading = html('<a href="{address}">Reading</a>', address=address) if address else None
    return join(" ", [text, reading]) if credit else None


def _scores(best: Sequence[Score], entries: int) -> Html:
    if not best:
        return html("Nobody forecast this one.")
    places = iter(ranks([score.points for score in best if score.ranked]))
    rows = (
        html(
            "{place} {name} <b>{points}</b>{note}",
            place=f"{next(places)}." if score.ranked else "–",
            name=name(score.name),
            points=signed(score.points),
            note="" if score.ranked else " (unranked)",
        )
        for score in best
    )
    return lines(*rows, f"…and {entries - len(best):,} more" if entries > len(best) else None)


def result(
    question: Question,
    notation: Notation,
    best: Sequence[Score],
    beat_crowd: int,
    extras: Sequence[Html | None],
    *,
    brief: bool,
) -> Html:
    """`brief` is for a post that holds several results."""
    title = heading(question, BRIEF if brief else None)
    if question.state != State.RESOLVED:
        return lines(title, "🚫 Voided: its scores no longer count.")
    crowd = None
    if question.crowd_points is not None:
        beaten_by = counted(beat_crowd, "player") if beat_crowd else "nobody"
        verdict = f"scores {signed(question.crowd_points)}; {beaten_by} beat it."
        crowd = (
            f"👥 The crowd {verdict}"
            if brief
            else lines(crowd_line(question, notation), f"It {verdict}")
        )
    top = lines(title, _answer(question, notation), _source(question, brief=brief))
    parts = [top, _scores(best, question.score_count), crowd, *extras, seal(question)]
    return lines(*parts) if brief else paragraphs(*parts)


def leaders(season: Season, places: Sequence[Place], questions: int) -> Html | None:
    if not places:
        return None
    status = " (final)" if season.finished_at else " (provisional)"
    return lines(
        html(
            "🏆 <b>Ranking: {name}</b>{note}",
            name=season.title,
            note=status if season.ends_at else "",
        ),
        *(ranking_views.row(place, questions, mean=False) for place in places),
    )


def _against_crowd(question: Question, points: float) -> str | None:
    if question.crowd_points is None:
        return None
    lead = tenths(points) - tenths(question.crowd_points)
    verb = (
        "You beat the crowd" if lead > 0 else "The crowd beat you" if lead else "You tied the crowd"
    )
    return f"{verb} ({signed(question.crowd_points)})."


def _placing(outcome: Outcome) -> str:
    return f"place {outcome.rank} of {outcome.field:,}" if outcome.rank else "unranked"


def personal(question: Question, notation: Notation, outcome: Outcome | None) -> Html:
    top = lines(heading(question, BRIEF), _answer(question, notation))
    if outcome is None:
        return lines(top, "No forecast of yours counts on it, so you score 0.")
    scored = html(
        "You scored <b>{points}</b>, {placing}.",
        points=signed(outcome.points),
        placing=_placing(outcome),
    )
    return lines(
        top,
        f"Your forecast: {notation.breaks(outcome.breaks) if outcome.breaks else 'deleted'}",
        join(" ", [scored, _against_crowd(question, outcome.points)]),
    )


def personal_alert(question: Question, outcome: Outcome | None, advice: str | None) -> str:
    if outcome is None:
        return f"You had no forecast on #{question.number}, so you score 0.\n{advice or ''}".strip()
    scored = f"#{question.number}: {signed(outcome.points)} points, {_placing(outcome)}."
    return "\n".join(filter(None, [scored, advice, _against_crowd(question, outcome.points)]))
