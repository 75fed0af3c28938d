"""The settings that are picked from a menu: their values, and the words for them."""

from collections.abc import Mapping
from enum import IntEnum, StrEnum

from bot.text.scoring_rules import ALL_RULES, RULE_NAMES, RULE_TITLES
from questions.i18n import Text, _
from questions.scoring import Rule
from storage.tables import Asking


class DecimalMark(StrEnum):
    AUTO = ""
    POINT = "."
    COMMA = ","


class Results(StrEnum):
    """Where a channel gets a question's count and result."""

    EDIT = "edit"
    FOLLOW = "follow"


class Page(IntEnum):
    OVERVIEW = -1
    RULE = 0
    ASKING = 1
    DECIMAL = 2
    TRIVIA = 3
    LANGUAGE = 4
    RESULTS = 5


Choice = Rule | Asking | DecimalMark | Results | bool
"""A value from a menu. Its type says which setting it is for; a bool is for trivia."""

TITLES = {
    Page.RULE: _("Scoring rule"),
    Page.ASKING: _("Who asks"),
    Page.DECIMAL: _("Decimal mark"),
    Page.TRIVIA: _("Trivia in contests"),
    Page.LANGUAGE: _("🌐 Language"),
    Page.RESULTS: _("Results"),
}
# In a sentence, and on a button.
WORDS: dict[str | bool, tuple[Text, Text]] = {
    **{rule: (RULE_NAMES[rule], RULE_TITLES[rule]) for rule in Rule},
    Asking.ORGANISERS: (_("organisers"), _("Organisers")),
    Asking.APPROVAL: (_("approval"), _("Approval")),
    Asking.MEMBERS: (_("members"), _("Members")),
    DecimalMark.AUTO: (_("auto"), _("Auto")),
    DecimalMark.POINT: (_("point"), _("Point")),
    DecimalMark.COMMA: (_("comma"), _("Comma")),
    Results.EDIT: (_("edit"), _("Edit the card")),
    Results.FOLLOW: (_("follow"), _("Follow the card")),
    False: (_("off"), _("Off")),
    True: (_("on"), _("On")),
}
SWITCH_TO = {
    Rule.PERCENTILE: _("Start a percentile season"),
    Rule.QUADRATIC: _("Start a quadratic season"),
}
WHO_ASKS = {
    Asking.ORGANISERS: _("Who asks: organisers only"),
    Asking.APPROVAL: _("Who asks: members, with an organiser's approval"),
    Asking.MEMBERS: _("Who asks: any member"),
}
WHAT_TO_GIVE = {
    Page.RULE: _("After /settings rule, give one of: {rules}.", rules=ALL_RULES),
    Page.ASKING: _("After /settings asking, give one of: organisers, approval, members."),
    Page.DECIMAL: _("After /settings decimal, give one of: auto, point, comma."),
    Page.TRIVIA: _("After /settings trivia, give one of: off, on."),
    Page.RESULTS: _("After /settings results, give one of: edit, follow."),
}
CHANGED: dict[Choice, Text] = {
    Asking.ORGANISERS: _("Questions can be asked by organisers only."),
    Asking.APPROVAL: _("Questions can be asked by members, with an organiser's approval."),
    Asking.MEMBERS: _("Questions can be asked by any member."),
    Results.EDIT: _("The count and the result edit the question's card."),
    Results.FOLLOW: _("The count and the result follow the card, as new posts."),
    False: _("Ready-made questions, which can be looked up, stay out of contests."),
    True: _("Ready-made questions, which can be looked up, count in contests."),
}

# By the word that is typed. Posted buttons hold a choice's position.
CHOICES: dict[Page, Mapping[str, Choice]] = {
    Page.RULE: {rule.value: rule for rule in Rule},
    Page.ASKING: {each.value: each for each in Asking},
    Page.DECIMAL: {mark.name.lower(): mark for mark in DecimalMark},
    Page.TRIVIA: {"off": False, "on": True},
    Page.RESULTS: {each.value: each for each in Results},
}
