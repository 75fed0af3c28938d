"""The built-in questions: one CSV file for each topic, beside this module."""

import csv
import random
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from importlib import resources

from questions.i18n import Text, _, join_text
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
    stem = text.strip(" \t\n.,!#\"'“”").casefold().removesuffix("s")
    matches = [topic for topic in topics() if topic.startswith(stem)]
    if len(matches) != 1:
        choices = join_text(", ", map(topic_name, topics()))
        raise Refusal("I don't know that topic. Choose one of: {choices}.", choices=choices)
    return matches[0]


def in_topic(topic: str) -> tuple[BankQuestion, ...]:
    return _load(parse_topic(topic))


def by_id(id: str) -> BankQuestion:
    """The question with this id; KeyError if there is none."""
    return _by_id()[id]


def draw(
    count: int, *, seen: Collection[str], topic: str | None, rng: random.Random
) -> list[BankQuestion]:
    """Up to `count` questions whose ids are not in `seen`. Topics alternate, in random order."""
    used = set(seen)
    names = topics() if topic is None else [topic]
    unseen = [[each for each in in_topic(name) if each.id not in used] for name in names]
    drawn: list[BankQuestion] = []
    while len(drawn) < count and (unseen := [pool for pool in unseen if pool]):
        for pool in rng.sample(unseen, min(len(unseen), count - len(drawn))):
            drawn.append(pool.pop(rng.randrange(len(pool))))
    return drawn


@cache
def _load(topic: str) -> tuple[BankQuestion, ...]:
    text = resources.files(__name__).joinpath(f"{topic}.csv").read_text(encoding="utf-8")
    questions = []
    for row in csv.DictReader(text.splitlines()):
        low, high, step, answer = (float(row[name]) for name in ("low", "high", "step", "answer"))
        spec = ScoringSpec(low, high, row["scale"] == "log", step)
        draft = Draft(row["question"], spec, row["unit"], answer, f"{row['source']}, {row['year']}")
        questions.append(BankQuestion(row["id"], topic, draft, row["year"]))
    return tuple(questions)


@cache
def _by_id() -> dict[str, BankQuestion]:
    return {question.id: question for topic in topics() for question in _load(topic)}
