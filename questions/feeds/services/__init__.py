"""One module for each feed. Each defines FEED, and is thereby offered to organisers."""

from collections.abc import Mapping
from importlib import import_module
from pkgutil import iter_modules

from questions.feeds.feed import Feed

_modules = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
FEEDS: Mapping[str, Feed] = {module.FEED.name: module.FEED for module in _modules}
