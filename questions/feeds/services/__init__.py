from questions.feeds.feed import Feed
from questions.feeds.services.currency import Currency
from questions.feeds.services.earthquakes import Earthquakes
from questions.feeds.services.weather import Weather
from questions.feeds.services.wikipedia import Wikipedia

# Posted buttons name a feed by its place here, so add a new one at the end.
FEEDS: dict[str, Feed] = {
    feed.name: feed for feed in (Currency(), Earthquakes(), Weather(), Wikipedia())
}
