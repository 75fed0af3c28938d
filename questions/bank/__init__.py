"""The built-in questions: one CSV file for each topic, beside this module."""

import csv
import random
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from importlib import resources

from questions.question import Draft, ScoringSpec
from questions.refusal import Refusal


@dataclass(frozen=True)
class BankQuestion:
    id: str
    topic: str
    draft: Draft
    year: str
    """The year or edition that the figure is from, or "undated"."""


def topics() -> list[str]:
    return list(_by_topic())


def parse_topic(text: str) -> str:
    """The topic that a player means, by its name, singular or plural, or its first letters.

    >>> parse_topic(" Sports"), parse_topic("geo")
    ('sport', 'geography')
    """
    stem = text.strip(" \t\n.,!#\"'“”").casefold().removesuffix("s")
    matches = [topic for topic in topics() if topic.startswith(stem)]
    if len(matches) != 1:
        raise Refusal(
            "I don't know that topic. Choose one of: {choices}.", choices=", ".join(topics())
        )
    return matches[0]


def in_topic(topic: str) -> tuple[BankQuestion, ...]:
    return _by_topic()[parse_topic(topic)]


def by_id(id: str) -> BankQuestion:
    """The question with this id; KeyError if there is none."""
    return _by_id()[id]


def draw(
    count: int, *, seen: Collection[str], topic: str | None, rng: random.Random
) -> list[BankQuestion]:
    """Up to `count` questions whose ids are not in `seen`. Topics take turns, in random order."""
    used = set(seen)
    shelves = _by_topic().values() if topic is None else [in_topic(topic)]
    piles = [[question for question in shelf if question.id not in used] for shelf in shelves]
    drawn: list[BankQuestion] = []
    while len(drawn) < count and (piles := [pile for pile in piles if pile]):
        for pile in rng.sample(piles, min(len(piles), count - len(drawn))):
            drawn.append(pile.pop(rng.randrange(len(pile))))
    return drawn


@cache
def _by_topic() -> dict[str, tuple[BankQuestion, ...]]:
    shelves = {}
    for file in sorted(resources.files(__name__).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".csv"):
            topic = file.name.removesuffix(".csv")
            rows = csv.DictReader(file.read_text(encoding="utf-8").splitlines())
            shelves[topic] = tuple(_question(topic, row) for row in rows)
    return shelves


@cache
def _by_id() -> dict[str, BankQuestion]:
    return {question.id: question for shelf in _by_topic().values() for question in shelf}


def _question(topic: str, row: dict[str, str]) -> BankQuestion:
    spec = ScoringSpec(
        float(row["low"]), float(row["high"]), row["scale"] == "log", float(row["step"])
    )
    source = f"{row['source']}, {row['year']}"
    draft = Draft(row["question"], spec, row["unit"], float(row["answer"]), source)
    return BankQuestion(row["id"], topic, draft, row["year"])
