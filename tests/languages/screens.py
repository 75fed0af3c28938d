"""What is wrong with the screens of a game played in some language."""

import re
from functools import cache
from random import Random

from babel import Locale

from bot.telegram.buttons import fits_a_phone
from bot.telegram.calls import MAX_ALERT, width
from questions import bank
from questions.i18n import DEFAULT_LANGUAGE
from questions.locales.catalogues import extract, merged

_NO_WORDS = re.compile(
    r"{\w+}|<[^<>]*>|[/@]\w+|\S+\.(?:org|com)\S*|\b[A-Z]{2,}\b|\b[0-9a-f]{8,}\b|\w+…"
)


def words(texts):
    found = re.findall(r"[^\W\d]{3,}", _NO_WORDS.sub(" ", "\n".join(texts)))
    return {word.lower() for word in found}


def _forms(texts):
    return [form for each in texts for form in ([each] if isinstance(each, str) else each or ())]


def _other_texts(code):
    locale, texts = Locale(code), []
    for names in (locale.days["format"], locale.months["format"]):
        texts += [*names["abbreviated"].values(), *names["wide"].values()]
    for each in bank.draw(9999, seen=(), topic=None, rng=Random(0), languages=[code]):
        texts += [each.draft.text, each.draft.unit, each.draft.source, each.working]
    return texts


@cache
def _english_only(code):
    """Every word that the bot says in English, and that no translation has reason to keep."""
    messages = [each for each in merged(extract(), code) if each.id]
    english = words(_forms(each.id for each in messages) + _other_texts(DEFAULT_LANGUAGE))
    kept = words(_forms(each.string for each in messages) + _other_texts(code))
    return english - kept - {"english", "sixbreak"}


def _params(game):
    return [call.params for call in game.tg.calls if not call.method.startswith("setMy")]


def _rows(game):
    markups = (each.get("reply_markup") or {} for each in _params(game))
    rows = (row for each in markups for row in each.get("inline_keyboard", ()))
    return {tuple(button["text"] for button in row) for row in rows}


def english_left(game, code):
    """Each line or label that has an English word which nobody typed."""
    shown = [each.get(key) or "" for each in _params(game) for key in ("text", "caption")]
    shown += [label for row in _rows(game) for label in row]
    strange = _english_only(code) - words(game.written())
    return sorted({line for line in "\n".join(shown).splitlines() if words([line]) & strange})


def too_wide(game):
    """Rows in which Telegram, sharing the width equally, would cut a label."""
    return sorted(row for row in _rows(game) if not fits_a_phone(row))


def cut_alerts(game):
    alerts = (each.get("text", "") for each in _params(game) if "callback_query_id" in each)
    return [text for text in alerts if text.endswith("…") and width(text) > MAX_ALERT - 5]
