"""A practice set: its menu, its questions, their answers and the summing-up."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.features.advice.views import advice
from bot.features.forecasting.practice_views import QUIT, RESUME, notation
from bot.telegram.buttons import Action, Button, Keyboard, in_rows
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.plurals import counted
from bot.text.scoring_rules import signed
from questions import bank
from questions.i18n import _
from questions.scoring import Advice, Rule, points
from storage.tables import PracticeItem, PracticeSet

# These four take a Plan.
MENU, OPTIONS, TOPICS, START = (
    Action[int, int, int]("xm"),
    Action[int, int, int]("xo"),
    Action[int, int, int]("xt"),
    Action[int, int, int]("xs"),
)
REVISED = "You have changed those numbers since. Lock in the latest ones."
NO_SET = "No practice set is running. /practice starts one."
USAGE = "Try /practice 5 space: 1 to 9 questions, and a topic if you like."

_SIZES = (3, 5, 9)


class Plan(NamedTuple):
    """A set as buttons carry it. Topics count from 1, and 0 is all of them."""

    size: int = 5
    topic: int = 0
    answers_at_end: int = 0

    @classmethod
    def of(cls, size: int, topic: str | None, answers_at_end: bool) -> "Plan":
        return cls(size, bank.topics().index(topic) + 1 if topic else 0, answers_at_end)

    @property
    def topic_name(self) -> str | None:
        return bank.topics()[self.topic - 1] if self.topic else None


def menu(plan: Plan) -> tuple[Html, Keyboard]:
    def setting(label: str, other: Plan) -> Button:
        return MENU.button(f"✓ {label}" if other == plan else label, *other)

    text = html("<b>Practice</b>\nQuestions with known answers, on your own. Nothing is ranked.")
    return text, [
        [START.button(_("▶ Start {counted}", counted=counted(plan.size, "question")), *plan)],
        [setting(str(size), plan._replace(size=size)) for size in _SIZES],
        [
            setting("Answers as I go", plan._replace(answers_at_end=0)),
            setting("At the end", plan._replace(answers_at_end=1)),
        ],
        [TOPICS.button(_("Topic: {value}", value=plan.topic_name or "any"), *plan)],
    ]


def topics(plan: Plan) -> tuple[Html, Keyboard]:
    names = enumerate(["any", *bank.topics()])
    buttons = (MENU.button(name.title(), *plan._replace(topic=index)) for index, name in names)
    return html("<b>Practice</b>\nWhich topic?"), in_rows(buttons, 3)


def unfinished(run: PracticeSet, done: int) -> tuple[Html, Keyboard]:
    text = html("<b>Practice</b>\nYou have answered {done} of {size}.", done=done, size=run.size)
    return text, [[RESUME.button(_("▶ Resume")), QUIT.button(_("End practice"))]]


def used_up(topic: str | None) -> str:
    if topic:
        return f"You have met every question on {topic}. Try another topic."
    return "You have met every practice question that I have."


def answer(item: PracticeItem, *, with_question: bool = False) -> Html:
    assert item.breaks
    question = html("<b>{number}. {text}</b>", number=item.number, text=item.text)
    if not item.revealed:
        return lines(question, "Left out: it has now been asked in your group.")
    written = notation(item)
    earned = float(points(Rule.QUADRATIC, [item.breaks], item.answer, item.spec)[0])
    return lines(
        question if with_question else None,
        html("🎯 <b>{answer}</b>", answer=written.quantity(item.answer)),
        f"You said {written.breaks(item.breaks)}" if with_question else None,
        html("{where} <b>{points}</b> points.", where=_where(item), points=signed(earned)),
        html("<i>{source}</i>", source=item.source.removesuffix(", undated")),
    )


def _where(item: PracticeItem) -> str:
    breaks, show = item.breaks or [], notation(item).number
    if item.answer in breaks:
        return f"Exactly on your {show(item.answer)}:"
    place = sum(value < item.answer for value in breaks)
    if place in (0, len(breaks)):
        return f"{'Above' if place else 'Below'} all six of your numbers:"
    return f"Between your {show(breaks[place - 1])} and {show(breaks[place])}:"


def answers(items: Sequence[PracticeItem]) -> Html:
    return paragraphs(*(answer(item, with_question=True) for item in items))


def summing_up(run: PracticeSet, record: Advice, ran_out: bool) -> tuple[Html, Keyboard]:
    text = paragraphs(
        used_up(run.topic) if ran_out else None,
        advice(record, _("This set"), in_season=False) if record.answered else "Practice ended.",
    )
    plan = Plan.of(run.size, None if ran_out else run.topic, run.answers_at_end)
    return text, [[START.button(_("▶ Another set"), *plan), OPTIONS.button(_("Options"), *plan)]]
