"""The crowd, its teams and its players' reasons, in words."""

from collections.abc import Sequence

from bot.telegram.calls import clip
from bot.telegram.html import Html, html, lines
from bot.text.phrases import name
from bot.text.scoring_rules import signed
from questions.i18n import Text, _, join_text
from questions.kinds import kind_of
from questions.notation import Notation
from questions.question import Breaks
from questions.refusal import Refusal
from questions.scoring import tenths
from storage.scores.crowd import Reason
from storage.tables import Question, State

_QUOTED = 140
_MAX_TEAMS = 4


def revealed(question: Question) -> Breaks:
    """The crowd's forecast, or a refusal while it is sealed or if there is none."""
    number = question.number
    if question.state == State.OPEN:
        raise Refusal("#{number} is still open, so its forecasts are sealed.", number=number)
    if question.state == State.VOIDED:
        raise Refusal("#{number} is void.", number=number)
    if not question.crowd:
        raise Refusal("#{number} has no crowd forecast.", number=number)
    return tuple(question.crowd)


def summary(question: Question, notation: Notation) -> Text | None:
    spec, crowd = question.spec, question.crowd
    return kind_of(spec).summary(tuple(crowd), notation, spec) if crowd else None


def headline(question: Question, notation: Notation) -> Html | None:
    said = summary(question, notation)
    return html("👥 <b>{summary}</b>", summary=said) if said else None


def in_full(question: Question, notation: Notation) -> Html | None:
    if not (question.crowd and kind_of(question.spec).has_range):
        return headline(question, notation)
    breaks = notation.rounded_breaks(question.crowd)
    percentiles = _("The crowd: {breaks}, at 1, 20, 40, 60, 80 and 99%.", breaks=breaks)
    return lines(headline(question, notation), percentiles)


def teams(
    pools: Sequence[tuple[str, Breaks]], question: Question, notation: Notation, *, brief: bool
) -> Text | None:
    """`pools` run from low to high. Of many, and when `brief`, only the two ends are named."""
    kind, spec = kind_of(question.spec), question.spec
    if len(pools) < 2:
        return None
    if not kind.disagree(pools[0][1], pools[-1][1]):
        return None if brief else _("The teams broadly agree.")
    few = pools if len(pools) <= _MAX_TEAMS and not brief else [pools[0], pools[-1]]
    said = [_("{team} {guess}", team=t, guess=kind.guess(pool, notation, spec)) for t, pool in few]
    if len(few) < len(pools):
        return _("Teams differ, from {lowest} to {highest}.", lowest=said[0], highest=said[1])
    return _("Teams differ: {teams}.", teams=join_text(" · ", said))


def reason(given: Reason, question: Question, notation: Notation, limit: int) -> Html:
    guess = kind_of(question.spec).guess(given.breaks, notation, question.spec)
    if given.best_guess is not None:
        guess = notation.number(given.best_guess)
    shown = {"name": name(given.name), "guess": guess, "reason": clip(given.text, limit)}
    return html("{name} ({guess}): <i>{reason}</i>", **shown)


def outer_reasons(given: Sequence[Reason], question: Question, notation: Notation) -> Html:
    shown = [reason(each, question, notation, _QUOTED) for each in given]
    if len(shown) < 2:
        return lines(*(html("💬 From {reason}", reason=each) for each in shown))
    low, high = shown
    return lines(html("⬇️ Low, {reason}", reason=low), html("⬆️ High, {reason}", reason=high))


def asked_again(first: Question, notation: Notation) -> Html:
    return lines(
        html("🔁 <b>Second round</b> of #{number}, for no points.", number=first.number),
        _("First round: {summary}", summary=said) if (said := summary(first, notation)) else None,
    )


def whether_it_helped(first: Question, second: Question | None) -> Text | None:
    if second is None or first.crowd_points is None or second.crowd_points is None:
        return None
    facts = {"old": signed(first.crowd_points), "new": signed(second.crowd_points)}
    gain = tenths(second.crowd_points) - tenths(first.crowd_points)
    if not second.score_count:
        return _("🔁 The second round has no forecast that counts.")
    if gain > 0:
        return _("🔁 The second round helped: the crowd went from {old} to {new}.", **facts)
    if gain < 0:
        return _("🔁 The second round did not help: the crowd went from {old} to {new}.", **facts)
    return _("🔁 The second round made no difference: the crowd stayed at {new}.", **facts)
