"""A practice answer, and a finished set."""

from collections.abc import Iterator, Sequence

from bot.features.advice.views import advice
from bot.telegram.buttons import Button, Keyboard, in_rows
from bot.telegram.html import Html, html, lines, nhtml, paragraphs
from bot.text.scoring_rules import signed
from bot.text.shared_buttons import FLAG_ITEM
from questions import bank
from questions.i18n import Text, _
from questions.kinds import kind_of
from questions.scoring import Advice, Rule
from storage.game import practice
from storage.tables import PracticeItem, PracticeSet

# Nine answers may not fit in one message once their questions pass this many characters.
_LONG = 1800
_A_MESSAGE_WHEN_LONG = 3


def answer(run: PracticeSet, item: PracticeItem, *, with_question: bool = False) -> Html:
    question = html("<b>{number}. {text}</b>", number=item.number, text=item.text)
    if not item.revealed:
        return lines(question, _("Left out: it has now been asked in your group or class."))
    credit = item.source.removesuffix(", undated")
    return lines(
        question if with_question else None,
        html("🎯 Answer: <b>{answer}</b>", answer=item.notation.quantity(item.answer)),
        bank.working(item.bank_id, item.answer),
        _where(item),
        html("You scored <b>{points}</b>.", points=signed(practice.earned(run, item))),
        html("<i>Source: {credit}</i>", credit=credit) if credit else None,
    )


def held(item: PracticeItem) -> Text:
    assert item.breaks
    return _("🔒 Locked in: {breaks}", breaks=item.notation.breaks(item.breaks))


def held_answers(
    run: PracticeSet, items: Sequence[PracticeItem]
) -> Iterator[tuple[Html, Keyboard]]:
    is_long = sum(len(item.text + item.source + item.unit) for item in items) > _LONG
    at_once = _A_MESSAGE_WHEN_LONG if is_long else practice.MAX_SIZE
    for start in range(0, len(items), at_once):
        some = items[start : start + at_once]
        text = paragraphs(*(answer(run, item, with_question=True) for item in some))
        yield text, in_rows(flag_buttons(some), 3)


def left_out(number: int) -> Text:
    return _(
        "Question {number} is left out, as you are waiting for its answer in a group or a class.",
        number=number,
    )


def summary(run: PracticeSet, revealed: Sequence[PracticeItem], record: Advice) -> Html:
    total = nhtml(
        "🏁 You scored <b>{points}</b> on {n} question.",
        "🏁 You scored <b>{points}</b> on {n} questions.",
        len(revealed),
        points=signed(sum(practice.earned(run, item) for item in revealed)),
    )
    scale = _("Knowing nothing scores about 0.")
    if run.rule in (Rule.PERCENTILE, Rule.CRPS):
        scale = _("A perfect forecast scores 100 a question, and knowing nothing about 0.")
    ranged = [item for item in revealed if kind_of(item.spec).has_range]
    if not ranged:
        return lines(total, scale)
    hits = _(
        "Answers inside your 60% range: {hits} of {answers}. In the long run, aim for 6 in 10.",
        hits=sum(map(_was_likely, ranged)),
        answers=len(ranged),
    )
    return paragraphs(lines(total, scale), hits, advice(record))


def flag_buttons(items: Sequence[PracticeItem]) -> list[Button]:
    """A button for each item that is from the bank and whose answer has been shown."""
    one = _("⚑ Flag question {number}", number=items[0].number) if len(items) == 1 else None
    told = (item for item in items if item.bank_id and item.revealed)
    return [FLAG_ITEM.button(one or _("⚑ Flag {number}", number=i.number), i.id) for i in told]


def _was_likely(item: PracticeItem) -> bool:
    assert item.breaks
    return item.breaks[1] <= item.answer <= item.breaks[4]


def _where(item: PracticeItem) -> Text:
    assert item.breaks
    if not kind_of(item.spec).has_range:
        return _("Your chance of yes was {chance}.", chance=item.notation.breaks(item.breaks))
    show = item.notation.number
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
