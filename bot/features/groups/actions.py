"""Changing a group's settings. Each change is logged, and returns its confirmation."""

from bot.features.cards.posts import redraw_card
from bot.features.groups.setting_choices import CHANGED, WORDS, Choice, DecimalMark, Results
from bot.routing import Context, Router
from bot.text.languages import own_name
from bot.text.scoring_rules import RULE_NAMES, RULE_SUMMARIES
from questions.formatting import format_time, zone_name
from questions.i18n import Text, _, sentences
from questions.parsing.times.zones import parse_zone
from questions.refusal import Refusal
from questions.scoring import Rule
from storage import lifecycle
from storage.drops import schedules
from storage.game import seasons
from storage.tables import Asking, Group, State

router = Router()


def _named(stored: str | bool, _group: Group) -> Text:
    return WORDS[stored][0]


_RULE = router.log_action("set_rule", "<b>{actor}</b> set rule {to}", to=_named)
_ASKING = router.log_action("set_asking", "<b>{actor}</b> set asking {to}", to=_named)
_DECIMAL = router.log_action("set_decimal", "<b>{actor}</b> set decimal {to}", to=_named)
_TRIVIA = router.log_action("set_trivia", "<b>{actor}</b> set trivia {to}", to=_named)
_RESULTS = router.log_action("set_results", "<b>{actor}</b> set results {to}", to=_named)
_ZONE = router.log_action("set_zone", "<b>{actor}</b> set zone {to}")
_LANGUAGE = router.log_action("set_language", "<b>{actor}</b> set language {to}")
_TOPIC = router.log_action("set_topic", "<b>{actor}</b> set topic")


def apply(ctx: Context, choice: Choice) -> Text:
    group = ctx.group
    match choice:
        case Rule():
            return _set_rule(ctx, choice)
        case DecimalMark():
            group.decimal = choice
            ctx.log(_DECIMAL, to=choice)
            return _("Numbers are written like {sample}.", sample=group.notation().number(12345.6))
        case Asking():
            group.asking = choice
            ctx.log(_ASKING, to=choice)
        case Results():
            if not group.chat.is_channel:
                raise Refusal("That setting is for channels. In a group, results are new posts.")
            group.one_post = choice is Results.EDIT
            ctx.log(_RESULTS, to=choice)
        case bool():
            group.trivia_in_contests = choice
            ctx.log(_TRIVIA, to=choice)
    return CHANGED[choice]


def _set_rule(ctx: Context, rule: Rule) -> Text:
    before = seasons.in_play(ctx.db, ctx.group, ctx.now)
    season = seasons.change_rule(ctx.db, ctx.group, rule, ctx.now)
    ctx.log(_RULE, to=rule)
    chosen = _("The scoring rule is {rule}.", rule=RULE_NAMES[rule])
    fresh = _("{season} starts now; old points stay as they were.", season=season.title)
    outcome = sentences(chosen, RULE_SUMMARIES[rule], None if season is before else fresh)
    if ctx.private and not ctx.group.chat.is_channel:
        ctx.announce(ctx.group, outcome)
    return outcome


def set_language(ctx: Context, code: str) -> Text:
    ctx.group.language = code
    ctx.log(_LANGUAGE, to=own_name(code))
    for question in lifecycle.in_state(ctx.db, ctx.group, State.OPEN):
        redraw_card(ctx, ctx.group, question)
    return _("The group's language is now {language}.", language=own_name(code))


def set_zone(ctx: Context, place: str) -> Text:
    zone = parse_zone(place)
    ctx.group.zone_key = zone.key
    schedules.follow_zone(ctx.db, ctx.group, ctx.now)
    ctx.log(_ZONE, to=place[:50])
    return _(
        "The time zone is {zone}, where it is now {at}.",
        zone=zone_name(zone.key),
        at=local_time(ctx),
    )


def local_time(ctx: Context) -> Text:
    """As of the reply, not of the command, or after an outage the zone would look wrong."""
    return format_time(ctx.processed_at.replace(second=0), ctx.group.zone)


def set_topic(ctx: Context) -> Text:
    if ctx.private:
        raise Refusal("Send /settings topic in the topic where the game should be played.")
    ctx.group.topic_id = ctx.topic_id
    ctx.log(_TOPIC)
    return _("New questions will be posted here.")
