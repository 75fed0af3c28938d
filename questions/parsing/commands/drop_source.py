"""Where a drop's questions come from, as in "the queue", "the bank: space" or "weather Berlin"."""

import re

from questions import bank
from questions.feeds import FEEDS, parse_feed
from questions.feeds.plan import EXAMPLES
from questions.formatting import quoted
from questions.i18n import join_text
from questions.refusal import Refusal
from questions.schedule import Source

_QUEUE = re.compile(r"(?:question )?(?:queue|packs?)", re.I)
_BANK = re.compile(r"\b(?:bank|trivia|random|ready[- ]made|built[- ]in|questions?|topic)\b", re.I)


def parse_source(text: str) -> Source:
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
            "its topics ({topics}); or a feed ({feeds}).",
            typed=quoted(text),
            topics=join_text(", ", map(bank.topic_name, bank.topics())),
            feeds=EXAMPLES,
        ) from None
