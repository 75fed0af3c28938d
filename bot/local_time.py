"""Times that each reader's app shows in its own zone, within Telegram's limits on them."""

import re
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from bot.html import Html, html
from questions.times import show_time
from questions.zones import short_zone, show_zone

# Telegram refuses a whole message for one time that is past either limit.
MAX_FALLBACK = 31
# A day short of its 1,098, since our clock may be ahead of its own.
HORIZON = timedelta(days=1097)
_TAG = re.compile(r'<tg-time unix="(\d+)"[^>]*>([^<]*)</tg-time>')


def local_time(at: datetime, zone: ZoneInfo) -> Html:
    """An app too old for the tag shows the text inside it, which is in `zone`."""
    unix, in_full = int(at.timestamp()), show_time(at, zone)
    brief = in_full.removesuffix(show_zone(zone, at)) + short_zone(zone, at)
    if len(brief) > MAX_FALLBACK:
        _weekday, _, brief = brief.partition(" ")
    if unix <= 0 or len(brief) > MAX_FALLBACK:
        return html("{text}", text=in_full)
    return html('<tg-time unix="{unix}" format="wDt">{text}</tg-time>', unix=unix, text=brief)


def within_horizon(params: dict[str, Any], now: datetime) -> dict[str, Any]:
    """A call's parameters, in which the times too far ahead have become plain text."""
    last = (now + HORIZON).timestamp()
    return params | {
        name: _TAG.sub(lambda tag: tag[0] if int(tag[1]) <= last else tag[2], params[name])
        for name in ("text", "caption")
        if name in params and "parse_mode" in params
    }
