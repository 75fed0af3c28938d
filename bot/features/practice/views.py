"""A practice set: its menu, its questions, their answers and the summing-up."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.features.advice.views import advice
from bot.features.forecasting.practice_views import QUIT, RESUME, notation
from bot.telegram.buttons import Action, Button, Keyboard, in_rows
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.scoring_rules import signed
from bot.text.shared_buttons import START_PRACTICE
from questions import bank
from questions.i18n import Text, _, ngettext
from questions.scoring import Advice, Rule, points
from storage.tables import PracticeItem, PracticeSet

# These carry a Plan.
MENU, OPTIONS, TOPICS = map(Action[int, int, bool], ("xm", "xo", "xt"))

_SIZES = (3, 5, 9)


class Plan(NamedTuple):
    """A set as buttons carry it. `topic` is a place in the menu, which starts with Any."""

    size: int = 5
    topic: int = 0
    answers_at_end: bool = False

    @classmethod
    def of(cls, size: int, topic: str | None, answers_at_end: bool) -> "Plan":
        return cls(size, bank.topics().index(topic) + 1 if topic else 0, answers_at_end)

    @property
    def topic_key(self) -> str | None:
        return bank.topics()[self.topic - 1] if self.topic else None


def menu(plan: Plan) -> tuple[Html, Keyboard]:
    def setting(label: Text | str, other: Plan) -> Button:
        return MENU.button(_("✓ {label}", label=label) if other == plan else label, *other)

    text = html("<b>Practice</b>\nQuestions with known answers, on your own. Nothing is ranked.")
    start = ngettext("▶ Start {n} question", "▶ Start {n} questions", plan.size)
    key = plan.topic_key
    topic = _("Topic: {topic}", topic=bank.topic_name(key)) if key else _("Topic: any")
    return text, [
        [START_PRACTICE.button(start, *plan)],
        [setting(str(size), plan._replace(size=size)) for size in _SIZES],
        [
            setting(_("Answers as I go"), plan._replace(answers_at_end=False)),
            setting(_("At the end"), plan._replace(answers_at_end=True)),
        ],
        [TOPICS.button(topic, *plan)],
    ]


def topics(plan: Plan) -> tuple[Html, Keyboard]:
    names = [_("Any"), *map(bank.topic_label, bank.topics())]
    buttons = (MENU.button(name, *plan._replace(topic=i)) for i, name in enumerate(names))
    return html("<b>Practice</b>\nWhich topic?"), in_rows(buttons, 3)


def unfinished(run: PracticeSet, items: Sequence[PracticeItem]) -> tuple[Html, Keyboard]:
    done = sum(item.locked_at is not None for item in items)
    text = html("<b>Practice</b>\nYou have answered {done} of {size}.", done=done, size=run.size)
    return text, [[RESUME.button(_("▶ Resume")), QUIT.button(_("End practice"))]]


def used_up(topic: str | None) -> Text:
    if topic:
        name = bank.topic_name(topic)
        return _("You have met every question on {topic}. Try another topic.", topic=name)
    return _("You have met every practice question that I have.")


def answer(item: PracticeItem, *, with_question: bool = False) -> Html:
    assert item.breaks
    question = html("<b>{number}. {text}</b>", number=item.number, text=item.text)
    if not item.revealed:
        return lines(question, _("Left out: it has now been asked in your group."))
    written = notation(item)
    earned = float(points(Rule.QUADRATIC, [item.breaks], item.answer, item.spec)[0])
    return lines(
        question if with_question else None,
        html("🎯 <b>{answer}</b>", answer=written.quantity(item.answer)),
        _("You said {breaks}", breaks=written.breaks(item.breaks)) if with_question else None,
        _where(item, html("<b>{points}</b>", points=signed(earned))),
        html("<i>{source}</i>", source=item.source.removesuffix(", undated")),
    )


def _where(item: PracticeItem, points: Html) -> Html:
    breaks, show = item.breaks or [], notation(item).number
    place = sum(value < item.answer for value in breaks)
    if item.answer in breaks:
        return html("Exactly on your {hit}: {points} points.", hit=show(item.answer), points=points)
    if place == 0:
        return html("Below all six of your numbers: {points} points.", points=points)
    if place == len(breaks):
        return html("Above all six of your numbers: {points} points.", points=points)
    low, high = map(show, breaks[place - 1 : place + 1])
    return html(
        "Between your {low} and {high}: {points} points.", low=low, high=high, points=points
    )


def answers(items: Sequence[PracticeItem]) -> Html:
    return paragraphs(*(answer(item, with_question=True) for item in items))


def summing_up(run: PracticeSet, record: Advice, ran_out: bool) -> tuple[Html, Keyboard]:
    text = paragraphs(
        used_up(run.topic) if ran_out else None,
        advice(record, _("This set"), in_season=False) if record.answered else _("Practice ended."),
    )
    plan = Plan.of(run.size, None if ran_out else run.topic, run.answers_at_end)
    return text, [
        [START_PRACTICE.button(_("▶ Another set"), *plan), OPTIONS.button(_("Options"), *plan)]
    ]
