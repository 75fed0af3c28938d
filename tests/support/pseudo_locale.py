"""A made-up language in which every chat test is played, to show up text that is not translated.

It moves each letter of a translated template to a private-use character. The letters are moved
back just before a call reaches the stand-in, so tests read plain English. Any other word in the
call must be one that a person wrote, or one from the bank or a feed.
"""

import re
import string
from functools import cache
from gettext import NullTranslations
from pathlib import Path

from babel import Locale
from telegram import InputMediaPhoto

from questions import bank
from questions.feeds import FEEDS
from questions.i18n import LANGUAGES
from questions.parsing.commands.fields import FIELDS
from tests.support import sliders

_ENCODE = {ord(letter): 0xE000 + ord(letter) for letter in string.ascii_letters}
_DECODE = {code: letter for letter, code in _ENCODE.items()}
_KEPT = re.compile(r"(\{[^{}]*\}|<[^<>]*>|&#?\w+;)")
_WORD = re.compile(r"[a-z]{2,}", re.IGNORECASE)
# Markup, commands, addresses, digests, code pages, and zones or currencies such as CET and EUR.
_NO_WORDS = re.compile(
    r"<[^<>]*>|&#?\w+;|[/@]\w+|https?://\S+|\b[0-9a-f]{8,}\b|Windows-\d+|\b[A-Z]{2,5}\b"
    # The names of fields are typed, like commands.
    rf"|“(?:{'|'.join(FIELDS)}|log)”"
)
_SHOWN = ("text", "caption", "description", "short_description")


class PseudoCatalogue(NullTranslations):
    def __init__(self):
        super().__init__()
        self.templates = set()

    def gettext(self, message):
        self.templates.add(message)
        parts = _KEPT.split(message)
        return "".join(part if n % 2 else part.translate(_ENCODE) for n, part in enumerate(parts))

    def pgettext(self, context, message):
        return self.gettext(message)

    def ngettext(self, msgid1, msgid2, n):
        return self.gettext(msgid1 if n == 1 else msgid2)


def decoded(value, shown=None, key=None):
    """Call parameters in plain English. `shown` collects each text as it was."""
    if key == "web_app":
        question = sliders.unpacked(value["url"])
        words = question["words"]
        if shown is not None:
            shown += [re.sub(r"{\w+}", "", each) for each in words.values() if type(each) is str]
        return {"url": sliders.repacked(value["url"], decoded(question))}
    if isinstance(value, dict):
        return {name: decoded(each, shown, name) for name, each in value.items()}
    if isinstance(value, InputMediaPhoto):
        caption = decoded(value.caption, shown, "caption")
        return InputMediaPhoto(value.media, caption, value.parse_mode)
    if isinstance(value, list):
        return [decoded(each, shown) for each in value]
    if isinstance(value, str) and shown is not None and key in _SHOWN:
        shown.append(value)
    return value.translate(_DECODE) if isinstance(value, str) else value


def unmarked(shown, written):
    """Each line that holds an untranslated word, with those words. `written` is people's text."""
    texts = "\n".join([*written, *_bank_texts_in("\n".join(shown))])
    allowed = {word.lower() for word in _WORD.findall(texts)} | _names()
    found = {}
    for line in "\n".join(shown).splitlines():
        # A clipped word is not whole.
        words = _WORD.findall(re.sub(r"\w+…", "", _NO_WORDS.sub(" ", line)))
        if strange := [word for word in words if word.lower() not in allowed]:
            found[line.translate(_DECODE)] = strange
    return found


def _bank_texts_in(shown):
    shown = shown.replace("&#x27;", "'").replace("&amp;", "&").replace("&quot;", '"')
    drafts = ((q.draft, q.working) for topic in bank.topics() for q in bank.in_topic(topic))
    return [f"{d.text} {d.unit} {d.source} {how}" for d, how in drafts if d.text[:20] in shown]


@cache
def _names():
    """Babel's names for days and months, places, and the feeds' own names and subjects."""
    english = Locale("en")
    dates = [
        name
        for names in (english.days["format"], english.months["format"])
        for width in ("abbreviated", "wide")
        for name in names[width].values()
    ]
    cities = (Path(bank.__file__).parents[1] / "feeds" / "cities.csv").read_text("utf-8")
    feeds = [" ".join([f.name, f.service, f.host, *f.subjects]) for f in FEEDS.values()]
    return {
        word.lower()
        for word in _WORD.findall(
            " ".join([*dates, *feeds, *LANGUAGES, "English Español", cities.partition("\n")[2]])
        )
    }
