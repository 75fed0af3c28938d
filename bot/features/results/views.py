"""A resolved question, as the group sees it and as each player does."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.features.cards.views import seal
from bot.features.ranking.commands import row
from bot.telegram.calls import clip
from bot.telegram.html import Html, html, join, lines, paragraphs
from bot.text.phrases import BRIEF, heading, name
from bot.text.scoring_rules import signed
from questions import bank
from questions.i18n import Text, _, format_count, join_text, ngettext
from questions.kinds import kind_of
from questions.notation import Notation
from questions.question import Breaks
from questions.scoring import ranks, tenths
from storage.scores.question_scores import Score
from storage.scores.standings import Place
from storage.tables import Question, Season, State

# On the chart.
MAX_NAMED = 12


class Outcome(NamedTuple):
    """One player's result. `rank` is None for a forecast that is not ranked."""

    breaks: Breaks | None
    points: float
    rank: int | None
    players: int


def _answer(question: Question, notation: Notation) -> Html:
    assert question.answer is not None
    answer = html("🎯 Answer: <b>{answer}</b>", answer=notation.quantity(question.answer))
    return lines(answer, bank.working(question.bank_id, question.answer))


def _source(question: Question, *, brief: bool) -> Html | None:
    """A feed's source ends with the address that was read, on a line of its own."""
    credit, _newline, address = question.source.rpartition("\n")
    if not (question.feed_note and address.startswith("https://")):
        credit, address = question.source, ""
    text = html("<i>Source: {credit}</i>", credit=clip(credit, 150) if brief else credit)
    reading = html('<a href="{address}">Reading</a>', address=address) if address else None
    return join(" ", [text, reading]) if credit else None


def _scores(best: Sequence[Score], players: int) -> Html:
    if not best:
        return html("Nobody forecast this one.")
    places = iter(ranks([score.points for score in best if score.ranked]))

    def line(score: Score) -> Html:
        shown = {"name": name(score.name), "points": signed(score.points)}
        if score.ranked:
            return html("{place}. {name} <b>{points}</b>", place=next(places), **shown)
        return html("– {name} <b>{points}</b> (unranked)", **shown)

    more = players - len(best)
    rest = ngettext("…and {n} more", "…and {n} more", more) if more > 0 else None
    return lines(*map(line, best), rest)


def _crowd(question: Question, notation: Notation, beaten_by: int, *, brief: bool) -> Text | None:
    if question.crowd_points is None or not question.crowd:
        return None
    points = signed(question.crowd_points)
    if brief and not beaten_by:
        return _("👥 The crowd scores {points}; nobody beat it.", points=points)
    if brief:
        return ngettext(
            "👥 The crowd scores {points}; {n} player beat it.",
            "👥 The crowd scores {points}; {n} players beat it.",
            beaten_by,
            points=points,
        )
    score = _("It scores {points}; nobody beat it.", points=points)
    if beaten_by:
        score = ngettext(
            "It scores {points}; {n} player beat it.",
            "It scores {points}; {n} players beat it.",
            beaten_by,
            points=points,
        )
    return lines(_("👥 The crowd: {breaks}", breaks=notation.rounded_breaks(question.crowd)), score)


def result(
    question: Question,
    notation: Notation,
    best: Sequence[Score],
    beat_crowd: int,
    extras: Sequence[Text | None],
    *,
    brief: bool,
) -> Html:
    """`brief` is for a post that holds several results."""
    title = heading(question, BRIEF if brief else None)
    if question.state != State.RESOLVED:
        return lines(title, _("🚫 Voided: its scores no longer count."))
    early = _("It happened before the close, so only forecasts from before that day count.")
    top = lines(
        title,
        _answer(question, notation),
        _source(question, brief=brief),
        early if question.former_cutoff else None,
    )
    crowd = _crowd(question, notation, beat_crowd, brief=brief)
    parts = [top, _scores(best, question.score_count), crowd, *extras, seal(question)]
    return lines(*parts) if brief else paragraphs(*parts)


def leaders(season: Season, when: Text, places: Sequence[Place], questions: int) -> Html:
    title = html("🏆 <b>Ranking: {season}</b>, {when}", season=season.title, when=when)
    columns = html("<i>Points · answered</i>")
    return lines(title, columns, *(row(place, questions, mean=False) for place in places))


def moved_up(climbers: Sequence[tuple[Place, int]]) -> Text | None:
    moves = [
        _("{name} ({was} → {now})", name=name(place.name), was=was, now=place.rank)
        for place, was in climbers[:3]
    ]
    return _("📈 Moved up: {moves}", moves=join_text(", ", moves)) if moves else None


def _against_crowd(question: Question, points: float) -> Text | None:
    if question.crowd_points is None:
        return None
    margin, crowd = tenths(points) - tenths(question.crowd_points), signed(question.crowd_points)
    if margin > 0:
        return _("You beat the crowd ({points}).", points=crowd)
    if margin < 0:
        return _("The crowd beat you ({points}).", points=crowd)
    return _("You tied the crowd ({points}).", points=crowd)


def _against_range(question: Question, notation: Notation, breaks: Breaks) -> Text | None:
    if question.answer is None or not kind_of(question.spec).has_range:
        return None
    likely = {"low": notation.number(breaks[1]), "high": notation.number(breaks[4])}
    if question.answer < breaks[1]:
        return _("The answer is below your 60% range, {low} to {high}.", **likely)
    if question.answer > breaks[4]:
        return _("The answer is above your 60% range, {low} to {high}.", **likely)
    return _("The answer is inside your 60% range, {low} to {high}.", **likely)


def personal(question: Question, notation: Notation, outcome: Outcome | None, solo: bool) -> Html:
    top = lines(heading(question, BRIEF), _answer(question, notation))
    if outcome is None:
        return lines(top, _("No forecast of yours counts on it, so you score 0."))
    shown = {"points": signed(outcome.points), "players": format_count(outcome.players)}
    scored = html("You scored <b>{points}</b>, unranked.", **shown)
    if rank := outcome.rank:
        scored = html("You scored <b>{points}</b>, place {rank} of {players}.", rank=rank, **shown)
    forecast = _("Your forecast: deleted")
    if outcome.breaks:
        forecast = _("Your forecast: {breaks}", breaks=notation.breaks(outcome.breaks))
        middle = sum(outcome.breaks[2:4]) // 2
        miss = notation.miss(middle, question.answer or 0)
        forecast = lines(forecast, miss or _against_range(question, notation, outcome.breaks))
    if solo:
        return lines(top, forecast, html("You scored <b>{points}</b>.", **shown))
    return lines(top, forecast, join(" ", [scored, _against_crowd(question, outcome.points)]))


def personal_alert(question: Question, outcome: Outcome | None, advice: Text) -> Text:
    if outcome is None:
        skipped = _("You had no forecast on #{number}, so you score 0.", number=question.number)
        return join_text("\n", [skipped, advice])
    shown = {"number": question.number, "points": signed(outcome.points)}
    scored = _("#{number}: {points} points, unranked.", **shown)
    if outcome.rank:
        shown |= {"rank": outcome.rank, "players": format_count(outcome.players)}
        scored = _("#{number}: {points} points, place {rank} of {players}.", **shown)
    return join_text("\n", [scored, advice, _against_crowd(question, outcome.points)])
