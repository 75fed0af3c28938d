"""Questions about the future that public data services resolve. Nothing here calls them."""

from questions.feeds.feed import Feed, FeedFailure, NeverComing, Reply, TryLater
from questions.feeds.plan import Plan
from questions.feeds.services import FEEDS
from questions.feeds.subscription import Subscription, parse_feed

__all__ = [
    "FEEDS",
    "Feed",
    "FeedFailure",
    "NeverComing",
    "Plan",
    "Reply",
    "Subscription",
    "TryLater",
    "parse_feed",
]
