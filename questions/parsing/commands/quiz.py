"""What follows /quiz, as in "10 90s" or "5 rounds of 1 min about space"."""

import re
from dataclasses import dataclass
from datetime import timedelta

from questions import bank
from questions.formatting import quoted
from questions.i18n import join_text
from questions.keywords import Topic, in_english, keyword
from questions.parsing.commands.drop_source import parse_source
from questions.parsing.english import NUMBER_WORDS, QUIZ_FILLER, QUIZ_MOVES, QUIZ_ROUNDS, SECONDS_IN
from questions.parsing.times.durations import counts_as_digits, parse_duration, plain_words
from questions.refusal import Refusal
from questions.schedule import Source

MAX_ROUNDS = 50
SHORTEST, LONGEST = timedelta(seconds=15), timedelta(minutes=10)
_MAX_TYPED = 200

_LENGTH = re.compile(
    rf"(?<![\d.-])(?:\d+(?:\.\d+)?[ -]?(?:{'|'.join(SECONDS_IN)})(?![a-z]) ?(?:and )?)+"
)
_COUNT = re.compile(rf"(?<![\w.])(-?\d+(?:\.\d+)?)(?:{QUIZ_ROUNDS})?(?!\w)")
_FILLER = re.compile(rf"\b(?:{QUIZ_ROUNDS}|{QUIZ_FILLER})\b|[|,;:=/×]")


@dataclass(frozen=True)
class QuizPlan:
    rounds: int = 10
    length: timedelta = timedelta(seconds=60)
    source: Source = Source(bank=True)  # noqa: RUF009 (it is frozen)


def find_move(text: str) -> str | None:
    """The one of `QUIZ_MOVES` that the text names, as in "stop" or "skip this round"."""
    first, _space, rest = keyword(text).partition(" ")
    is_all = re.fullmatch(rf"(?:the |this )?(?:{QUIZ_ROUNDS}|quiz|it)?", rest)
    return QUIZ_MOVES.get(first) if is_all else None


def parse_quiz(text: str) -> QuizPlan:
    """The parts come in any order. Of two bare numbers, the second is a round's seconds."""
    unclear = Refusal(
        "I can't read {typed} as a quiz. Give the rounds and the time for each, as in "
        "/quiz 10 90s, and if you like “queue” or a topic: {topics}.",
        typed=quoted(text),
        topics=join_text(", ", map(bank.topic_name, bank.topics())),
    )
    if len(text) > _MAX_TYPED:
        raise unclear
    words = _in_digits(plain_words(keyword(in_english(text, Topic.SOURCES))))
    lengths, words = _LENGTH.findall(words), _LENGTH.sub(" ", words)
    counts, words = _COUNT.findall(words), _COUNT.sub(" ", words)
    if len(counts) == 2 and not lengths:
        lengths = [f"{counts.pop()}s"]
    if len(counts) > 1 or len(lengths) > 1 or not all(map(str.isdecimal, counts)):
        raise unclear
    words = _FILLER.sub(" ", words).strip()
    try:
        source = parse_source(words) if words else QuizPlan.source
    except Refusal:
        raise unclear from None
    if source.feed:
        raise Refusal("A feed's answers come too late for a quiz. Use a topic or the queue.")
    rounds = int(counts[0]) if counts else QuizPlan.rounds
    length = parse_duration(lengths[0].replace("-", " ")) if lengths else QuizPlan.length
    if not 1 <= rounds <= MAX_ROUNDS:
        raise Refusal("A quiz has 1 to {limit} rounds, as in /quiz 10 90s.", limit=MAX_ROUNDS)
    if not SHORTEST <= length <= LONGEST:
        raise Refusal("A round lasts from 15 seconds to 10 minutes, as in /quiz 10 90s.")
    return QuizPlan(rounds, length, source)


def _in_digits(words: str) -> str:
    words = re.sub(r"\b(?:a|per|each) (?:round|question)\b", " ", words)
    words = re.sub(r"[a-z]+", lambda word: str(NUMBER_WORDS.get(word[0], word[0])), words)
    words = re.sub(r"\b(\d+):([0-5]\d)\b", r"\1m\2s", counts_as_digits(words))
    return re.sub(r"(?<=[\ds])[x*](?=\d)", " ", words)
