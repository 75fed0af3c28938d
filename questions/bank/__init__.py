"""The built-in questions: a CSV file of facts for each topic, and the computed estimates."""

import csv
import random
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from importlib import resources
from itertools import groupby

from questions.bank.estimates.recipes import RECIPES
from questions.i18n import Text, _, join_text
from questions.keywords import keyword
from questions.notation import Notation
from questions.question import Draft, ScoringSpec
from questions.refusal import Refusal

# Each topic as a sentence names it, and as a label.
_NAMES = {
    "animals": (_("animals"), _("Animals")),
    "arts": (_("arts"), _("Arts")),
    "chemistry": (_("chemistry"), _("Chemistry")),
    "entertainment": (_("entertainment"), _("Entertainment")),
    "food": (_("food"), _("Food")),
    "geography": (_("geography"), _("Geography")),
    "history": (_("history"), _("History")),
    "money": (_("money"), _("Money")),
    "nature": (_("nature"), _("Nature")),
    "society": (_("society"), _("Society")),
    "space": (_("space"), _("Space")),
    "sport": (_("sport"), _("Sport")),
    "technology": (_("technology"), _("Technology")),
    "travel": (_("travel"), _("Travel")),
}


@dataclass(frozen=True)
class BankQuestion:
    id: str
    topic: str
    draft: Draft
    year: str
    """The year or edition that the figure is from, or "undated"."""
    lively: bool = False
    working: str = ""
    """The arithmetic that gives an estimate's answer."""


def topics() -> list[str]:
    return list(_NAMES)


def topic_name(topic: str) -> Text:
    return _NAMES[topic][0]


def topic_label(topic: str) -> Text:
    return _NAMES[topic][1]


def parse_topic(text: str) -> str:
    """The topic that a player means, by its name, singular or plural, or its first letters.

    >>> parse_topic(" Sports"), parse_topic("geo")
    ('sport', 'geography')
    """
    stem = keyword(text.strip(" \t\n.,!#\"'“”«»")).removesuffix("s")
    matches = [topic for topic in topics() if topic.startswith(stem)]
    if len(matches) != 1:
        choices = join_text(", ", map(topic_name, topics()))
        raise Refusal("I don't know that topic. Choose one of: {choices}.", choices=choices)
    return matches[0]


@cache
def in_topic(topic: str) -> tuple[BankQuestion, ...]:
    topic = parse_topic(topic)
    return tuple(question for question in _by_id().values() if question.topic == topic)


def by_id(id: str) -> BankQuestion:
    """The question with this id; KeyError if there is none."""
    return _by_id()[id]


def working(id: str | None, answer: float | None) -> str:
    """How an estimate's answer is reached; nothing if the answer has been changed since."""
    question = _by_id().get(id or "")
    return question.working if question and question.draft.answer == answer else ""


def draw(
    count: int, *, seen: Collection[str], topic: str | None, rng: random.Random
) -> list[BankQuestion]:
    """Up to `count` questions whose ids are not in `seen`. Topics alternate, in random order.

    The lively ones come first, and those that ask for a year only when nothing else is left.
    """
    used = set(seen)
    tiers: defaultdict[tuple[bool, bool], list[list[BankQuestion]]] = defaultdict(list)
    for name in topics() if topic is None else [topic]:
        unseen = sorted((each for each in in_topic(name) if each.id not in used), key=_tier)
        for tier, pool in groupby(unseen, _tier):
            tiers[tier].append(list(pool))
    drawn: list[BankQuestion] = []
    for _key, pools in sorted(tiers.items()):
        while len(drawn) < count and (pools := [pool for pool in pools if pool]):
            for chosen in rng.sample(pools, min(len(pools), count - len(drawn))):
                drawn.append(chosen.pop(rng.randrange(len(chosen))))
    return drawn


def _tier(question: BankQuestion) -> tuple[bool, bool]:
    return question.draft.unit == "year", not question.lively


@cache
def _by_id() -> dict[str, BankQuestion]:
    facts = [_fact(topic, row) for topic in topics() for row in _rows(f"{topic}.csv")]
    estimates = map(_estimate, _rows("estimates/figures.csv"))
    return {question.id: question for question in (*facts, *estimates)}


def _rows(file: str) -> Iterable[dict[str, str]]:
    return csv.DictReader(resources.files(__name__).joinpath(file).read_text("utf-8").splitlines())


def _fact(topic: str, row: dict[str, str]) -> BankQuestion:
    low, high, step, answer = (float(row[name]) for name in ("low", "high", "step", "answer"))
    spec = ScoringSpec(low, high, row["scale"] == "log", step)
    draft = Draft(row["question"], spec, row["unit"], answer, f"{row['source']}, {row['year']}")
    return BankQuestion(row["id"], topic, draft, row["year"], lively=bool(row["lively"]))


def _estimate(row: dict[str, str]) -> BankQuestion:
    recipe, show = RECIPES[row["recipe"]], Notation().number
    x, y = float(row["x"]), float(row["y"] or 0)
    answer = float(f"{recipe.answer(x, y):.3g}")
    spec = ScoringSpec(float(row["low"]), float(row["high"]), log=True)
    source = f"{recipe.source}, {row['year']}"
    draft = Draft(recipe.question.format_map(row), spec, recipe.unit, answer, source)
    working = f"{recipe.working.format(x=show(x), y=show(y))} → {show(answer)} {recipe.unit}"
    return BankQuestion(row["id"], row["topic"], draft, row["year"], recipe.lively, working)
