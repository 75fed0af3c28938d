"""Questions about the future that public data services resolve. Nothing here calls them."""

from questions.feeds.custom import CustomFeed, RowPlan
from questions.feeds.feed import Feed, FeedFailure, NeverComing, Reply, TryLater
from questions.feeds.plan import Plan, Subscription, parse_feed
from questions.feeds.services import FEEDS
