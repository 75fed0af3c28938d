"""Where a drop's questions come from, as in "the queue", "the bank: space" or "weather Berlin"."""

import re
from dataclasses import dataclass

from questions import bank
from questions.feeds import FEEDS, Subscription, parse_feed
from questions.formatting import quoted
from questions.refusal import Refusal

_QUEUE = re.compile(r"(?:question )?(?:queue|packs?)", re.I)
_BANK = re.compile(r"\b(?:bank|trivia|random|ready[- ]made|built[- ]in|questions?|topic)\b", re.I)


@dataclass(frozen=True)
class Source:
    """With both `queue` and `bank`, the bank makes up what the queue lacks."""

    queue: bool = False
    bank: bool = False
    topic: str | None = None
    feed: Subscription | None = None

    def describe(self) -> str:
        """Words that `parse_source` reads back to an equal source."""
        if self.feed:
            return self.feed.describe()
        from_bank = f"the bank: {self.topic}" if self.topic else "the bank"
        return " then ".join(["the queue"] * self.queue + [from_bank] * self.bank)


def parse_source(text: str) -> Source:
    """
    >>> parse_source("Sports trivia").describe(), parse_source("our queue, then bank").describe()
    ('the bank: sport', 'the queue then the bank')
    """
    words = re.sub(r"(?i)^(?:(?:the|my|our|feeds?|live):? )+", "", " ".join(text.split()))
    stem = words.partition(" ")[0].casefold().rstrip(":,.")
    if len(stem) > 3 and any(name.startswith(stem) for name in FEEDS):
        return Source(feed=parse_feed(re.sub(r"(?i)^(\S+)(?: feed)?(?: in| for)?\b", r"\1", words)))
    first, *rest = re.split(r"(?i),? (?:then|or|and|else) ", words, maxsplit=1)
    queue = bool(_QUEUE.fullmatch(first))
    if queue and not rest:
        return Source(queue=True)
    topic = _BANK.sub("", rest[0] if queue else words)
    topic = re.sub(r"(?i)\b(?:the|on|about)\b|[:,()]", "", topic).strip()
    try:
        return Source(queue, bank=True, topic=bank.parse_topic(topic) if topic else None)
    except Refusal:
        raise Refusal(
            "I don't know the source {typed}. After “from”, name the queue; the bank, or one of "
            "its topics ({choices}); or a feed ({choices2}).",
            typed=quoted(text),
            choices=", ".join(bank.topics()),
            choices2="; ".join(feed.example for feed in FEEDS.values()),
        ) from None
