"""Checks texts with TDLib's HTML parser, which is the one that the Bot API server calls.

Only td_execute may be used, as it runs offline: a client would dial Telegram.
"""

import json
import os
import re
from functools import cache

from bot.demo.standin.markup import parse_html

ENABLED = bool(os.environ.get("TEST_WITH_TDLIB"))
LONGEST = {"text": 4096, "caption": 1024}
_MENTION = re.compile(r'(<a href="tg://user\?id=)\d+')


@cache
def _executor():
    from tdjson import td_execute

    td_execute(b'{"@type": "setLogVerbosityLevel", "new_verbosity_level": 0}')
    return td_execute


@cache
def parse(html):
    request = {
        "@type": "parseTextEntities",
        # The stand-in's ids are larger than any that TDLib takes for a user's.
        "text": _MENTION.sub(r"\g<1>1", html),
        "parse_mode": {"@type": "textParseModeHTML"},
    }
    return json.loads(_executor()(json.dumps(request).encode()))


def violations(calls):
    return [
        f"{call.method}: {problem} in {holder[name][:200]!r}"
        for call in calls
        for holder in (call.params, call.params.get("media") or {})
        for name, longest in LONGEST.items()
        if name in holder and holder.get("parse_mode")
        for problem in _problems(holder[name], longest, call.at)
    ]


def _problems(html, longest, now):
    parsed = parse(html)
    if parsed["@type"] == "error":
        yield parsed["message"]
        return
    if parsed["text"] != parse_html(html)[0]:
        yield "the stand-in reads it differently"
    if len(parsed["text"].strip()) > longest or len(html.encode()) > 32_768:
        yield "too long"
    if len(parsed["entities"]) > 100:
        yield "over 100 entities"
    for entity in parsed["entities"]:
        if (kind := entity["type"])["@type"] == "textEntityTypeDateTime":
            if entity["length"] > (31 if kind.get("formatting_type") else 127):
                yield "a date's text is too long"
            if not 0 <= kind["unix_time"] <= now + 1098 * 86400:
                yield "a date is out of range"
