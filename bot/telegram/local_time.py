"""Times that each reader's app shows in its own zone, within Telegram's limits on them."""

import re
from datetime import datetime, timedelta
from html import escape
from typing import Any
from zoneinfo import ZoneInfo

from bot.telegram.calls import width
from bot.telegram.html import Html, markup
from questions.formatting import format_near_time, format_time
from questions.i18n import Language

# Telegram refuses a whole message for one time that is past either limit.
MAX_FALLBACK = 31
# A day short of its 1,098, since our clock may be ahead of its own.
HORIZON = timedelta(days=1097)
_TAG = re.compile(r'<tg-time unix="(\d+)"[^>]*>([^<]*)</tg-time>')


def local_time(at: datetime, zone: ZoneInfo, *, countdown: bool = False) -> Html:
    """An app too old for the tag shows the text inside it, which is in `zone`.

    A countdown reads "in 5 minutes", and the app keeps it current.
    """
    unix, style = int(at.timestamp()), "r" if countdown else "wDt"

    def in_language(language: Language) -> str:
        dated = (format_time(at, zone, short_zone=True, weekday=each) for each in (True, False))
        for fallback in [format_near_time(at, zone)] if countdown else dated:
            brief = fallback.render(language)
            if unix > 0 and width(brief) <= MAX_FALLBACK:
                return f'<tg-time unix="{unix}" format="{style}">{escape(brief)}</tg-time>'
        return markup(format_time(at, zone), language)

    return Html(in_language)


def within_horizon(params: dict[str, Any], now: datetime) -> dict[str, Any]:
    """A call's parameters, in which the times too far ahead have become plain text."""
    last = (now + HORIZON).timestamp()
    return params | {
        name: _TAG.sub(lambda tag: tag[0] if int(tag[1]) <= last else tag[2], params[name])
        for name in ("text", "caption")
        if name in params and "parse_mode" in params
    }
