"""Telegram's HTML: parsing it into text and entities, and finding commands and start links."""

import re
from html import escape
from typing import NamedTuple

from bot.demo.standin.errors import ApiError, bad_request
from bot.demo.standin.model import Json, User

MAX_RAW_BYTES = 32_768
MAX_ENTITIES = 100

# Telegram knows more tags, which the bot does not use.
_TYPES = {"b": "bold", "i": "italic", "a": "text_link", "tg-time": "date_time"}
_TYPES |= {tag: tag for tag in ("code", "pre", "blockquote")}
_NAMED = {"lt": "<", "gt": ">", "amp": "&", "quot": '"'}
_TAG = re.compile(r"""<(/?)([^\s>]*)((?:"[^"]*"|'[^']*'|[^>])*+)(>?)""")
_ATTRIBUTE = re.compile(r"""([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([\w.-]+)))?""")
_REFERENCE = re.compile(r"&(?:(lt|gt|amp|quot)(?![a-zA-Z])|#([0-9]{1,7})|#x([0-9a-fA-F]{1,6}));?")
_TIME_FORMAT = re.compile(r"r|w?[dD]?[tT]?")
_COMMAND = re.compile(r"(?<![\w/<>])/[A-Za-z0-9_]{1,64}(?:@[A-Za-z0-9_]{3,32})?(?![\w/<>])")


class Content(NamedTuple):
    text: str
    html: str
    entities: list[Json]


def utf16_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def commands_in(text: str) -> list[Json]:
    """The entities that Telegram adds by itself, of which only commands matter here."""
    return [
        {"type": "bot_command", "offset": utf16_length(text[: m.start()]), "length": len(m[0])}
        for m in (_COMMAND.finditer(text) if "/" in text else ())
    ]


def start_link(url: str, bot: User) -> tuple[str, str] | None:
    """("start" or "startgroup", its payload), if this is a link that Telegram would follow."""
    pattern = rf"(?:https://)?t\.me/{bot.username}\?(start|startgroup)(?:=([\w-]{{0,64}}))?(?:&.*)?"
    link = re.fullmatch(pattern, url, re.ASCII)
    return (link[1], link[2] or "") if link else None


def formatted(raw: str, parse_mode: str | None) -> Content:
    """A text or caption that the bot sent, as Telegram would keep it."""
    if len(raw.encode()) > MAX_RAW_BYTES:
        raise bad_request("text is too long")
    if parse_mode and parse_mode.lower() != "html":
        raise bad_request("unsupported parse_mode")
    text, entities = parse_html(raw) if parse_mode else (raw, [])
    text, entities = _trimmed(text, entities)
    entities = entities[:MAX_ENTITIES] + commands_in(text)
    return Content(text, raw if parse_mode else escape(raw), entities)


def parse_html(html: str) -> tuple[str, list[Json]]:
    parts: list[str] = []
    entities: list[Json] = []
    open_tags: list[tuple[str, Json]] = []
    position = offset = 0
    for tag in _TAG.finditer(html):
        parts.append(_unescape(html[position : tag.start()]))
        offset += utf16_length(parts[-1])
        position = tag.end()
        closing, name = tag[1], tag[2].lower()
        if not tag[4]:
            raise _error(f"Unclosed {'end' if closing else 'start'} tag", tag)
        if not closing:
            entity = _entity(name, tag) | {"offset": offset}
            open_tags.append((name, entity))
            entities.append(entity)
            continue
        if not open_tags:
            raise _error("Unexpected end tag", tag)
        expected, entity = open_tags.pop()
        if name and name != expected:
            raise _error("Unmatched end tag", tag, f', expected "</{expected}>", found "</{name}>"')
        entity["length"] = offset - entity["offset"]
    if open_tags:
        name = open_tags[-1][0]
        raise bad_request(
            f"can't parse entities: Can't find end tag corresponding to start tag \"{name}\""
        )
    parts.append(_unescape(html[position:]))
    return "".join(parts), entities


def _entity(name: str, tag: re.Match[str]) -> Json:
    if name not in _TYPES:
        raise _error(f'Unsupported start tag "{name}"', tag)
    given = {key: _unescape("".join(value)) for key, *value in _ATTRIBUTE.findall(tag[3])}
    match name:
        case "blockquote" if "expandable" in given:
            return {"type": "expandable_blockquote"}
        case "a":
            return {"type": "text_link", "url": given.get("href", "")}
        case "tg-time":
            unix, style = given.get("unix", ""), given.get("format", "")
            if not unix.isdecimal() or not _TIME_FORMAT.fullmatch(style):
                raise bad_request("can't parse entities: Invalid date format used")
            return {"type": "date_time", "unix_time": int(unix), "date_time_format": style}
    return {"type": _TYPES[name]}


def _trimmed(text: str, entities: list[Json]) -> tuple[str, list[Json]]:
    """Drop surrounding blank space, and any entity left empty."""
    kept = text.rstrip()
    first = min((entity["offset"] for entity in entities), default=len(kept))
    indent = min(len(kept) - len(kept.lstrip(" \n")), first)
    end = utf16_length(kept)
    for entity in entities:
        entity["length"] = min(entity["length"], end - entity["offset"])
        entity["offset"] -= indent
    return kept[indent:], [entity for entity in entities if entity["length"] > 0]


def _unescape(text: str) -> str:
    return _REFERENCE.sub(_character, text) if "&" in text else text


def _character(reference: re.Match[str]) -> str:
    name, decimal, hexadecimal = reference.groups()
    if name:
        return _NAMED[name]
    code = int(decimal) if decimal else int(hexadecimal, 16)
    return chr(code) if 0 < code < 0x10FFFF and not 0xD800 <= code <= 0xDFFF else reference[0]


def _error(problem: str, tag: re.Match[str], detail: str = "") -> ApiError:
    offset = len(tag.string[: tag.start()].encode())
    return bad_request(f"can't parse entities: {problem} at byte offset {offset}{detail}")
