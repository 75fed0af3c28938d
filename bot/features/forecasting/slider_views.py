"""The reply keyboard that opens the slider page, and all that the page is told."""

import json
from base64 import urlsafe_b64encode
from collections.abc import Sequence

from bot.telegram.buttons import Action, Button, Key, ReplyKeyboard
from bot.telegram.client import Identity
from questions.i18n import Language, Text, _, number_marks, render
from questions.kinds import kind_of
from questions.notation import Notation
from questions.question import LEVELS, Breaks, ScoringSpec
from storage.tables import TargetKey, TargetKind

SLIDERS = Action[int, TargetKind]("el")

LABEL = _("🎚 Sliders")
# The page fills in the values, so their names pass through as they are.
_READING = {name: f"{{{name}}}" for name in ("best", "low", "high", "least", "most")}
_WORDS = {
    "reading": _(
        "Your best guess is {best}. You're 60% sure it's between {low} and {high}, "
        "and would be amazed below {least} or above {most}.",
        **_READING,
    ),
    "how": _("Drag to move it, or drag a handle"),
    "held": _("{chance} chance it's below {value}", chance="{chance}", value="{value}"),
    "handle": _("The value with a {chance} chance below it", chance="{chance}"),
    "field": _("{chance} below", chance="{chance}"),
    "best": _("Best guess"),
    "width": _("How unsure you are"),
    "narrower": _("Narrower"),
    "wider": _("Wider"),
    "exact": _("Or type the six values"),
    "outside": _("Part of it is outside the question's range."),
    "unreadable": _("I can't read your {chance} value.", chance="{chance}"),
    "disorder": _(
        "They must go from low to high, but {low} comes after {high}.", low="{low}", high="{high}"
    ),
    "save": _("Save forecast"),
}
_DATE_WORDS = {
    "reading": _(
        "Your best guess is {best}. You're 60% sure it's between {low} and {high}, "
        "and would be amazed before {least} or after {most}.",
        **_READING,
    ),
    "held": _("{chance} chance it's before {value}", chance="{chance}", value="{value}"),
    "handle": _("The date with a {chance} chance before it", chance="{chance}"),
    "field": _("{chance} before", chance="{chance}"),
    "exact": _("Or pick the six dates"),
    "disorder": _(
        "They must go from early to late, but {low} comes after {high}.", low="{low}", high="{high}"
    ),
}


def address(
    page: str, key: TargetKey, text: str, spec: ScoringSpec, shown: Notation, own: Breaks | None
) -> Text:
    """All of it goes in the fragment, which a browser sends to no server."""
    dates = kind_of(spec).is_dated
    words = _WORDS | _DATE_WORDS if dates else _WORDS
    before, _one, after = str(Notation(shown.unit).quantity(1)).partition("1")

    def in_language(language: Language) -> str:
        question = {
            **{"target": key, "text": text, "breaks": own, "dates": dates},
            **{"low": spec.low, "high": spec.high, "log": spec.log, "step": spec.step},
            **{"unit": [before, after], "language": language.code},
            **dict(
                zip(("decimal", "group"), number_marks(language.code, shown.decimal), strict=True)
            ),
            "words": {name: render(each, language) for name, each in words.items()}
            | {"chances": [f"{level:.0%}" for level in LEVELS]},
        }
        packed = json.dumps(question, ensure_ascii=False, separators=(",", ":")).encode()
        return f"{page}#q={urlsafe_b64encode(packed).decode().rstrip('=')}"

    return Text(in_language)


def is_offered(me: Identity, spec: ScoringSpec) -> bool:
    return bool(me.sliders_url) and kind_of(spec).has_range


def button(me: Identity, key: TargetKey, spec: ScoringSpec) -> list[Button]:
    """An inline button cannot open a page that answers in the chat, so this brings the keyboard."""
    return [SLIDERS.button(LABEL, *key)] if is_offered(me, spec) else []


def keyboard(page: Text, others: Sequence[Button]) -> ReplyKeyboard:
    """`others` are the prompt's usual buttons, which here can only send their labels."""
    return ReplyKeyboard([[Key(LABEL, page)], [Key(each.label) for each in others]])
