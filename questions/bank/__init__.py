"""The built-in questions: a CSV file of facts for each topic, and the computed estimates."""

import csv
import random
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from importlib import resources
from itertools import islice, product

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

    @cached_property
    def tier(self) -> tuple[bool, bool]:
        return self.asks_year, not self.lively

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
    last: Collection[str] = (),
) -> list[BankQuestion]:
    """Up to `count` questions whose ids are not in `seen`, nor in `last` while there are others.

    Topics alternate, in random order. The lively ones come first, and years are cut to a tenth of
    a draw unless they are all that is left. They exist in all of `languages`, and are worded in
    the first.
    """
    used = set(seen).union(*map(_missing_in, languages))

    def pool(name: str, tier: tuple[bool, bool], is_last: bool) -> Iterator[BankQuestion]:
        alike = (each for each in in_topic(name) if each.tier == tier)
        left = [each for each in alike if each.id not in used and (each.id in last) == is_last]
        while left:
            yield left.pop(rng.randrange(len(left)))

    drawn: list[BankQuestion] = []
    names = topics() if topic is None else [topic]
    for is_last, asks_year, is_dull in product((False, True), repeat=3):
        room, years = count - len(drawn), sum(each.asks_year for each in drawn)
        if asks_year and (others := len(drawn) - years):
            room = min(room, others // 9 - years)
        if room > 0:
            pools = [pool(name, (asks_year, is_dull), is_last) for name in names]
            drawn += islice(_in_turns(pools, rng), room)
    drawn.sort(key=lambda question: question.asks_year)
    return [question.in_language(languages[0]) for question in drawn]


def _in_turns(pools: list[Iterator[BankQuestion]], rng: random.Random) -> Iterator[BankQuestion]:
    """A pool is not looked into before its turn, so a small draw reads few topics."""
    while pools:
        for pool in rng.sample(pools, len(pools)):
            if question := next(pool, None):
                yield question
            else:
                pools.remove(pool)


@cache
def _missing_in(code: str) -> set[str]:
    return _by_id().keys() - _by_id(code).keys()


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
    return BankQuestion(row["id"], topic, draft, row["year"], lively=row["lively"] == "yes")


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
