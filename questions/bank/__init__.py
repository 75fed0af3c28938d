"""The built-in questions: a CSV file of facts for each topic, and the computed estimates."""

import csv
import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib import resources
from itertools import groupby

from questions.bank.estimates.recipes import RECIPES
from questions.bank.phrasebook import Phrasebook, Untranslated
from questions.i18n import DEFAULT_LANGUAGE, Text, _, join_text, load_language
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

    @property
    def asks_year(self) -> bool:
        return self.draft.unit == "year"

    def in_language(self, code: str) -> "BankQuestion":
        """The same question under the same id; as it is, if it has no translation."""
        return _by_id(code).get(self.id, self)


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


def translated(id: str, copy: Draft, code: str) -> Draft:
    """A stored question in a reader's language, unless the bank has changed or dropped it since."""
    now = _by_id(code).get(id)
    return (
        now.draft
        if now and (now.draft.spec, now.draft.answer) == (copy.spec, copy.answer)
        else copy
    )


def topic_of(id: str) -> str | None:
    """None for a question that has been withdrawn."""
    return question.topic if (question := _by_id().get(id)) else None


def working(id: str | None, answer: float | None) -> Text | None:
    """How an estimate's answer is reached; nothing if the answer has been changed since."""
    question = _by_id().get(id or "")
    if not (question and question.working and question.draft.answer == answer):
        return None
    return Text(lambda language: question.in_language(language.code).working)


def draw(
    count: int,
    *,
    seen: Collection[str],
    topic: str | None,
    rng: random.Random,
    languages: Sequence[str] = (DEFAULT_LANGUAGE,),
) -> list[BankQuestion]:
    """Up to `count` questions whose ids are not in `seen`. Topics alternate, in random order.

    The lively ones come first, and those that ask for a year only when nothing else is left.
    They exist in all of `languages`, and are worded in the first.
    """
    used = set(seen).union(*(_by_id().keys() - _by_id(code).keys() for code in languages))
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
    return [question.in_language(languages[0]) for question in with_few_years(drawn)]


def with_few_years(drawn: Sequence[BankQuestion]) -> list[BankQuestion]:
    """Years are cut to a tenth of a draw, unless it has nothing else."""
    others = [question for question in drawn if not question.asks_year]
    years = [question for question in drawn if question.asks_year]
    return others + years[: len(others) // 9] if others else years


def _tier(question: BankQuestion) -> tuple[bool, bool]:
    return question.asks_year, not question.lively


@cache
def _by_id(code: str = DEFAULT_LANGUAGE) -> dict[str, BankQuestion]:
    """The questions of which every word is in the language."""
    facts = (partial(_fact, topic, row) for topic in _NAMES for row in _rows(f"{topic}.csv"))
    estimates = (partial(_estimate, row, code) for row in _rows("estimates/figures.csv"))
    found, say = {}, Phrasebook(code)
    for build in (*facts, *estimates):
        with suppress(Untranslated):
            question = build(say)
            found[question.id] = question
    return found


def _rows(file: str) -> Iterable[dict[str, str]]:
    return csv.DictReader(resources.files(__name__).joinpath(file).read_text("utf-8").splitlines())


def _source(source: str, year: str, say: Phrasebook) -> str:
    dated = say.optional(year) if year == "undated" else say(year)
    return f"{say(source)}, {dated}" if dated else say(source)


def _fact(topic: str, row: dict[str, str], say: Phrasebook) -> BankQuestion:
    low, high, step, answer = (float(row[name]) for name in ("low", "high", "step", "answer"))
    spec = ScoringSpec(low, high, row["scale"] == "log", step)
    source = _source(row["source"], row["year"], say)
    draft = Draft(say(row["question"]), spec, say.optional(row["unit"]), answer, source)
    return BankQuestion(row["id"], topic, draft, row["year"], lively=bool(row["lively"]))


def _estimate(row: dict[str, str], code: str, say: Phrasebook) -> BankQuestion:
    def show(value: float) -> str:
        return Notation().number(value).render(load_language(code))

    recipe = RECIPES[row["recipe"]]
    x, y = float(row["x"]), float(row["y"] or 0)
    answer = float(f"{recipe.answer(x, y):.3g}")
    spec = ScoringSpec(float(row["low"]), float(row["high"]), log=True)
    source = _source(recipe.source, row["year"], say)
    text, unit = (
        say(recipe.question).format(a=say(row["a"]), b=say(row["b"])),
        say.optional(recipe.unit),
    )
    draft = Draft(text, spec, unit, answer, source)
    working = f"{say(recipe.working).format(x=show(x), y=show(y))} → {show(answer)} {unit}".strip()
    return BankQuestion(row["id"], row["topic"], draft, row["year"], recipe.lively, working)
