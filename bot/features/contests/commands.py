"""/contest: starting, ending and looking up named seasons."""

import re
from dataclasses import dataclass, replace
from datetime import datetime

from bot.features.contests.finals import Finals, Purpose, conclude, show_finals
from bot.features.contests.naming import (
    checked_name,
    contest_called,
    parse_and_rename,
)
from bot.features.contests.views import awaiting_finals, rules_card
from bot.features.ranking.commands import show_season
from bot.routing import CANCEL, Access, Context, Option, Router, UnitOfWork
from bot.routing.arguments import season_named
from bot.routing.time_prompt import asking_which_time
from bot.routing.zone_prompt import asks_for_zone
from bot.telegram.buttons import in_rows
from bot.telegram.html import html, paragraphs
from bot.telegram.models import MAX_NAME, one_line
from bot.text.phrases import STALE_BUTTON, logged_time, moment, slash
from bot.text.scoring_rules import ALL_RULES, RULE_NAMES
from bot.text.shared_buttons import RANKING
from questions.i18n import Text, _, join_text, sentences
from questions.keywords import keyword, verb_and_rest
from questions.parsing.commands.contest import (
    before_start,
    changes_something,
    contest_field,
    contest_parts,
    is_renaming,
    is_stopping,
    unlabelled_end,
)
from questions.parsing.times.moments import check_to_come, parse_time, shifted
from questions.refusal import Refusal
from questions.scoring import DEFAULT_RULE, Rule
from storage import lifecycle
from storage.game import seasons
from storage.messaging import deadlines
from storage.tables import Group, Season, State

router = Router()

_EXAMPLE = _("Spring Cup | ends 31 March")
_HOW_TO_CHANGE = _("To move its end, send /contest ends 15 April, or /contest extend 2d.")
_SEASON_BUTTONS = 8


def _logged_rule(stored: str, _group: Group) -> Text:
    return RULE_NAMES[Rule(stored)]


_STARTED = router.log_action(
    "started_contest",
    "<b>{actor}</b> started {name} ({rule} rule), to end {end}",
    rule=_logged_rule,
    end=logged_time,
)
_SET_RULE = router.log_action(
    "set_contest_rule", "<b>{actor}</b> set the rule of {name} to {rule}", rule=_logged_rule
)
_MOVED_END = router.log_action(
    "moved_contest_end", "<b>{actor}</b> moved the end of {name} to {end}", end=logged_time
)
_ENDED = router.log_action("ended_contest", "<b>{actor}</b> ended {name}")


@dataclass
class EndContest:
    group_id: int
    season_id: int | None = None  # None for whichever is running.


@dataclass
class StartContest:
    group_id: int
    name: str
    rule: Rule
    ends_at: datetime


@dataclass
class MoveEnd:
    group_id: int
    season_id: int
    ends_at: datetime


@router.command(
    "contest",
    _("The contest, and past seasons"),
    lambda args: Access.ORGANISER if changes_something(args) else Access.MEMBER,
)
def contest(ctx: Context, args: str) -> None:
    after_name = args.split("|", 1)[-1]
    if changes_something(args) and asks_for_zone(ctx, "contest", args, times=after_name):
        return
    with asking_which_time(ctx, "contest", args):
        _run(ctx, args)


def _run(ctx: Context, args: str) -> None:
    parts = contest_parts(args)
    if parts and contest_called(ctx, args):
        _look_up(ctx, args)
    elif not parts or keyword(args) in ("help", "status", "start", "new"):
        _show_current(ctx)
    elif is_stopping(args) or _ends_by_name(ctx, args):
        _offer_to_end(ctx)
    elif is_renaming(args) and not ("|" in args and contest_field(parts[-1])):
        parse_and_rename(ctx, verb_and_rest(args)[1])
    elif len(parts) > 1:
        # "Fit for 30 days" may be all name, and "pause until Monday" may have none.
        is_odd = parts[1].lower().startswith("for ") or args[0].islower()
        is_guess = is_odd and not re.search(r"[|\n]", args)
        _parse_and_start(ctx, parts[0], parts[1:], is_guess=is_guess)
    elif (field := contest_field(args)) and field[1].lower() == "rule":
        _change_rule(ctx, _rule(field[2]))
    elif field and field[1].lower() != "extend" and keyword(field[2]) == "now":
        _end_now(ctx, EndContest(ctx.group.id))
    elif field and field[1].lower() != "extend" and not field[2]:
        _offer_to_end(ctx)
    elif field:
        _parse_and_move_end(ctx, field[1].lower(), field[2])
    else:
        _look_up(ctx, args)


def _ends_by_name(ctx: Context, args: str) -> bool:
    verb, name = verb_and_rest(args)
    named = contest_called(ctx, name) if verb == "end" else None
    return named is not None and named is seasons.running_contest(ctx.db, ctx.group, ctx.now)


def _offer_to_end(ctx: Context) -> None:
    running = _running(ctx)
    text = html("End <b>{name}</b> now? No later question will count.", name=running.name)
    confirm = Option(_("Yes, end it"), EndContest(ctx.group.id, running.id))
    ctx.offer(ctx.with_group_title(text), [confirm, CANCEL], across=2)


def _rule(text: str) -> Rule:
    try:
        return Rule(keyword(text))
    except ValueError:
        raise Refusal("The rule must be one of: {rules}.", rules=ALL_RULES) from None


def _parse_and_start(ctx: Context, name: str, fields: list[str], *, is_guess: bool) -> None:
    group, rule, ends_at = ctx.group, DEFAULT_RULE, None
    starts = [text for text in fields if before_start(text, ctx.now, group.zone) == ""]
    for text in (each for each in fields if each not in starts):
        field = contest_field(text)
        if not field and len(fields) == 1 and (end := unlabelled_end(text, ctx.now, group.zone)):
            ends_at, is_guess = parse_time(end, ctx.now, group.zone), True
            continue
        if field is None and keyword(text) not in set(Rule):
            unknown = _("I don't understand “{text}”.", text=text[:40])
            if verb_and_rest(text)[0] in ("team", "teams"):
                raise Refusal(unknown, _("Set teams up first, with /team add Sales, Support"))
            raise Refusal(unknown, _("Write /contest {example}", example=_EXAMPLE))
        if field is None or field[1].lower() == "rule":
            rule = _rule(field[2] if field else text)
        else:
            ends_at = parse_time(field[2], ctx.now, group.zone)
    if ends_at is None or not one_line(name) or re.match(r"(?i)ends\s", name):
        raise Refusal(
            "A contest needs a name and an end, as in /contest {example}", example=_EXAMPLE
        )
    if running := seasons.running_contest(ctx.db, group, ctx.now):
        in_the_way = _(
            "“{name}” is still running. End it first with /contest end.", name=running.name
        )
        raise Refusal(in_the_way, _HOW_TO_CHANGE)
    bare_name = before_start(name, ctx.now, group.zone)
    start = StartContest(group.id, checked_name(bare_name or name), rule, ends_at)
    verb, rest = verb_and_rest(name)
    if starts or bare_name is not None:
        _offer_to_start_now(ctx, start, one_line(name))
    # "New" with a capital begins a name far more often than an instruction.
    elif rest and verb in ("start", "create", "new") and not name.startswith("New"):
        readings = [replace(start, name=one_line(rest).strip('“”«»"')), start]
        options = [Option(_("Start “{name}”", name=each.name), each) for each in readings]
        ctx.offer(ctx.with_group_title(_("Which is the contest's name?")), [*options, CANCEL])
    elif is_guess:
        ask = html("Should it end {at}?", at=moment(ends_at, group))
        option = Option(_("Start “{name}”", name=start.name), start)
        ctx.offer(ctx.with_group_title(ask), [option, CANCEL])
    else:
        _start(ctx, start)


def _offer_to_start_now(ctx: Context, start: StartContest, typed_name: str) -> None:
    """What looks like a start time may be part of the name, as in "Letters from 1 May"."""
    names = dict.fromkeys(each for each in (start.name, typed_name) if len(each) <= MAX_NAME)
    options = [Option(_("Start “{name}”", name=each), replace(start, name=each)) for each in names]
    ask = html(
        "A contest's start cannot be set: it begins at once. Start it now, to end {at}?",
        at=moment(start.ends_at, ctx.group),
    )
    ctx.offer(ctx.with_group_title(ask), [*options, CANCEL])


@router.choice(StartContest)
def _start(ctx: Context, start: StartContest) -> None:
    group = ctx.authorise(start.group_id, Access.ORGANISER)
    season = seasons.start_contest(ctx.db, group, start.name, start.rule, start.ends_at, ctx.now)
    if not ctx.private:
        group.topic_id = ctx.topic_id
    earlier = any(not each.quiz_round for each in lifecycle.in_state(ctx.db, group, State.OPEN))
    note = _("Questions that are open already stay in the season before.") if earlier else None
    ctx.announce(group, paragraphs(rules_card(season, group), note))
    ctx.log(_STARTED, name=season.name, rule=start.rule, end=start.ends_at)
    ctx.reply_if_dm(html("{name} has started.", name=season.name))


def _running(ctx: Context) -> Season:
    running = seasons.running_contest(ctx.db, ctx.group, ctx.now)
    if running is None:
        raise Refusal("No contest is running. Start one with /contest {example}", example=_EXAMPLE)
    return running


def _change_rule(ctx: Context, rule: Rule) -> None:
    _running(ctx)
    season = seasons.change_rule(ctx.db, ctx.group, rule, ctx.now)
    ctx.announce(ctx.group, rules_card(season, ctx.group))
    ctx.log(_SET_RULE, name=season.name, rule=rule)
    ctx.reply_if_dm(_("{name} uses the {rule} rule.", name=season.name, rule=RULE_NAMES[rule]))


def _parse_and_move_end(ctx: Context, verb: str, when: str) -> None:
    group, season = ctx.group, seasons.unfinished_contest(ctx.db, ctx.group) or _running(ctx)
    assert season.ends_at
    if not when:
        raise Refusal(_HOW_TO_CHANGE)
    moved = shifted(re.sub("^for ", "", when), season.ends_at, group.zone, adds=verb == "extend")
    ends_at = moved or parse_time(re.sub("^(?:to|till?) ", "", when), ctx.now, group.zone)
    check_to_come(ends_at, ctx.now, group.zone)
    move = MoveEnd(group.id, season.id, ends_at)
    # None of these says that the contest is to be cut short. A dash may be only punctuation.
    if ends_at < season.ends_at and (verb in ("extend", "for") or when.startswith("-")):
        times = {"at": moment(season.ends_at, group), "until": moment(ends_at, group)}
        text = html("{name} still ends {at}. End it sooner, {until}?", name=season.name, **times)
        ctx.offer(ctx.with_group_title(text), [Option(_("End it then"), move), CANCEL], across=2)
    else:
        _move_end(ctx, move)


@router.choice(MoveEnd)
def _move_end(ctx: Context, move: MoveEnd) -> None:
    group, ends_at = ctx.authorise(move.group_id, Access.ORGANISER), move.ends_at
    season = seasons.unfinished_contest(ctx.db, group)
    if season is None or season.id != move.season_id or ends_at <= ctx.now:
        raise Refusal(STALE_BUTTON)
    seasons.move_end(ctx.db, season, ends_at)
    text = html("🏆 <b>{name}</b> now ends {at}.", name=season.name, at=moment(ends_at, group))
    ctx.announce(group, text)
    ctx.log(_MOVED_END, name=season.name, end=ends_at)
    ctx.reply_if_dm(text)


@router.choice(EndContest)
def _end_now(ctx: Context, end: EndContest) -> None:
    ctx.authorise(end.group_id, Access.ORGANISER)
    season = _running(ctx)
    if end.season_id not in (None, season.id):
        raise Refusal(STALE_BUTTON)
    seasons.move_end(ctx.db, season, ctx.now)
    ctx.log(_ENDED, name=season.name)
    ctx.reply_if_dm(html("{name} has ended.", name=season.name))


def _show_current(ctx: Context) -> None:
    group = ctx.group
    running = seasons.running_contest(ctx.db, group, ctx.now)
    usage = html(
        "No contest is running. An organiser starts one with\n<code>{contest} {example}</code>\n"
        "It is scored by the percentile rule, unless you add one, as in <code>| rule crps</code>.",
        contest=slash("contest", ctx.me, private=ctx.private),
        example=_EXAMPLE,
    )
    text = rules_card(running, group) if running else usage
    every = seasons.every(ctx.db, group)[:_SEASON_BUTTONS]
    hint = _("Add a past season's name or number to /contest to look it up.")
    buttons = (
        RANKING.button(join_text(". ", [s.number, s.title]), group.id, s.number) for s in every
    )
    ctx.reply_about_group(paragraphs(text, hint if len(every) > 1 else None), in_rows(buttons, 2))


def _look_up(ctx: Context, args: str) -> None:
    try:
        season = season_named(ctx, args)
    except Refusal as unknown:
        how = _("To start one, give its end: /contest {example}", example=_EXAMPLE)
        if running := seasons.running_contest(ctx.db, ctx.group, ctx.now):
            how = sentences(
                _("“{name}” is running, and /contest end ends it.", name=running.name),
                _HOW_TO_CHANGE,
                _("To rename it, send /contest rename and the new name."),
            )
        raise Refusal(unknown.reason, how) from None
    if season.finished_at:
        show_finals(ctx, ctx.chat, Finals(season.id, ctx.topic_id, Purpose.LOOK_UP))
    else:
        show_season(ctx, season.group_id, season.number)


@router.deadline(deadlines.CONTEST_END)
def contest_ends(work: UnitOfWork, group: Group, season_ids: list[int]) -> None:
    for season_id in season_ids:
        season = work.db.get_one(Season, season_id)
        conclude(work, group, season)
        if waiting := seasons.questions(work.db, season, State.OPEN, State.CLOSED):
            work.announce(group, awaiting_finals(season, len(waiting)))
