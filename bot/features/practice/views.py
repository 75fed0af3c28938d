"""A practice answer, and a finished set."""

from collections.abc import Sequence

from bot.features.advice.views import advice
from bot.telegram.html import Html, html, lines, nhtml, paragraphs
from bot.text.scoring_rules import signed
from questions import bank
from questions.i18n import Text, _
from questions.notation import Notation
from questions.scoring import Advice, Rule, points
from storage.tables import PracticeItem, PracticeSet


def answer(run: PracticeSet, item: PracticeItem, *, with_question: bool = False) -> Html:
    question = html("<b>{number}. {text}</b>", number=item.number, text=item.text)
    if not item.revealed:
        return lines(question, _("Left out: it has now been asked in your group."))
    return lines(
        question if with_question else None,
        html("🎯 Answer: <b>{answer}</b>", answer=Notation(item.unit).quantity(item.answer)),
        bank.working(item.bank_id, item.answer),
        _where(item),
        html("You scored <b>{points}</b>.", points=signed(_earned(run, item))),
        html("<i>Source: {credit}</i>", credit=item.source.removesuffix(", undated")),
    )


def summary(run: PracticeSet, revealed: Sequence[PracticeItem], record: Advice) -> Html:
    total = nhtml(
        "🏁 You scored <b>{points}</b> on {n} question.",
        "🏁 You scored <b>{points}</b> on {n} questions.",
        len(revealed),
        points=signed(sum(_earned(run, item) for item in revealed)),
    )
    scale = _("Knowing nothing scores about 0.")
    if run.rule in (Rule.PERCENTILE, Rule.CRPS):
        scale = _("A perfect forecast scores 100 a question, and knowing nothing about 0.")
    hits = _(
        "Answers inside your 60% range: {hits} of {answers}. In the long run, aim for 6 in 10.",
        hits=sum(map(_was_likely, revealed)),
        answers=len(revealed),
    )
    return paragraphs(lines(total, scale), hits, advice(record))


def _earned(run: PracticeSet, item: PracticeItem) -> float:
    assert item.breaks
    return float(points(Rule(run.rule), [item.breaks], item.answer, item.spec)[0])


def _was_likely(item: PracticeItem) -> bool:
    assert item.breaks
    return item.breaks[1] <= item.answer <= item.breaks[4]


def _where(item: PracticeItem) -> Text:
    assert item.breaks
    show = Notation(item.unit).number
    likely = {"low": show(item.breaks[1]), "high": show(item.breaks[4])}
    if _was_likely(item):
        return _("That is inside your 60% range, {low} to {high}.", **likely)
    if item.answer < item.breaks[0]:
        return _("A surprise: that is far below your 60% range, {low} to {high}.", **likely)
    if item.answer > item.breaks[-1]:
        return _("A surprise: that is far above your 60% range, {low} to {high}.", **likely)
    if item.answer < item.breaks[1]:
        return _("That is below your 60% range, {low} to {high}.", **likely)
    return _("That is above your 60% range, {low} to {high}.", **likely)
