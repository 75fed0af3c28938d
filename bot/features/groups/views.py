"""A group's settings, in words."""

from enum import IntEnum, StrEnum

from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.scoring_rules import ALL_RULES, RULE_NAMES, RULE_SUMMARIES, RULE_TITLES
from questions.i18n import Text, _
from questions.scoring import Rule
from storage.tables import Asking, Group


class DecimalMark(StrEnum):
    AUTO = ""
    POINT = "."
    COMMA = ","


class Page(IntEnum):
    OVERVIEW = -1
    RULE = 0
    ASKING = 1
    DECIMAL = 2
    TRIVIA = 3


Choice = Rule | Asking | DecimalMark | bool
"""A value from a menu. Its type says which setting it is for; a bool is for trivia."""

TITLES = {
    Page.RULE: _("Scoring rule"),
    Page.ASKING: _("Who asks"),
    Page.DECIMAL: _("Decimal mark"),
    Page.TRIVIA: _("Trivia in contests"),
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
    False: (_("off"), _("Off")),
    True: (_("on"), _("On")),
}
_WHO_ASKS = {
    Asking.ORGANISERS: _("Who asks: organisers only"),
    Asking.APPROVAL: _("Who asks: members, with an organiser's approval"),
    Asking.MEMBERS: _("Who asks: any member"),
}
WHAT_TO_GIVE = {
    Page.RULE: _("After /settings rule, give one of: {rules}.", rules=ALL_RULES),
    Page.ASKING: _("After /settings asking, give one of: organisers, approval, members."),
    Page.DECIMAL: _("After /settings decimal, give one of: auto, point, comma."),
    Page.TRIVIA: _("After /settings trivia, give one of: off, on."),
}
CHANGED: dict[Choice, Text] = {
    Asking.ORGANISERS: _("Questions can be asked by organisers only."),
    Asking.APPROVAL: _("Questions can be asked by members, with an organiser's approval."),
    Asking.MEMBERS: _("Questions can be asked by any member."),
    False: _("Ready-made questions, which can be looked up, stay out of contests."),
    True: _("Ready-made questions, which can be looked up, count in contests."),
}


def overview(group: Group, rule: Rule, time: Text, command: str) -> Html:
    listed = lines(
        html("⚙️ <b>Settings</b>"),
        _("Scoring rule: {rule}", rule=RULE_NAMES[rule]),
        _("Time zone: {zone} (now {time})", zone=group.zone_key, time=time),
        _WHO_ASKS[Asking(group.asking)],
        _("Decimal mark: {mark}", mark=WORDS[group.decimal][0]),
        _("Trivia in contests: {state}", state=WORDS[group.trivia_in_contests][0]),
    )
    how = html(
        "Organisers change these below, and the zone with <code>{settings} zone Berlin</code>",
        settings=command,
    )
    return paragraphs(listed, how)


def menu(page: Page) -> Html:
    title = html("⚙️ <b>{title}</b>", title=TITLES[page])
    if page is not Page.RULE:
        return title
    rules = (html("<b>{rule}</b>: {how}", rule=RULE_NAMES[r], how=RULE_SUMMARIES[r]) for r in Rule)
    return paragraphs(title, *rules, _("A change starts a new season. Old points are kept apart."))
