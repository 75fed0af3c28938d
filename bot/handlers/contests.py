"""/contest: starting, ending and looking up named seasons."""

import re

from bot.buttons import RANKING, in_rows
from bot.handlers.arguments import season_named
from bot.handlers.ranking import show_season
from bot.html import html, paragraphs
from bot.posts.finals import conclude, show_finals
from bot.routes import command, deadline
from bot.turn import CANCEL, Access, Turn, Work
from bot.views import contests as view
from bot.views.phrases import moment
from bot.wire import MAX_NAME, one_line
from questions.refusal import Refusal
from questions.scoring import Rule
from questions.times import read_time, show_time
from storage import deadlines, lifecycle, seasons
from storage.tables.groups import Group
from storage.tables.play import Season, State

_FIELD = re.compile(r"(ends?|until|closes|rule)\b:?\s*(.*)", re.IGNORECASE)
_UNBARRED_END = re.compile(r"\s(?=(?:ends|until)\s)", re.IGNORECASE)
_SEASON_BUTTONS = 8


def _parts(args: str) -> list[str]:
    parts = re.split(r"[|\n]", re.sub(r"(?i)^(?:start|new)\s+(?!year)", "", args))
    parts = parts if len(parts) > 1 else _UNBARRED_END.split(parts[0], maxsplit=1)
    return [part.strip() for part in parts if part.strip()]


def _changes_something(args: str) -> bool:
    return len(_parts(args)) > 1 or bool(_FIELD.fullmatch(args))


@command(
    "contest",
    "The contest, and past seasons",
    lambda args: Access.ORGANISER if _changes_something(args) else Access.MEMBER,
)
def contest(turn: Turn, args: str) -> None:
    parts = _parts(args)
    if not parts:
        _show_current(turn)
    elif len(parts) > 1:
        _start(turn, parts[0], parts[1:])
    elif (field := _FIELD.fullmatch(args)) and field[1].lower() == "rule":
        _change_rule(turn, _rule(field[2]))
    elif field:
        _move_end(turn, field[2])
    else:
        _look_up(turn, args)


def _rule(text: str) -> Rule:
    try:
        return Rule(text.lower())
    except ValueError:
        raise Refusal(f"The rule must be one of: {', '.join(Rule)}.") from None


def _start(turn: Turn, name: str, fields: list[str]) -> None:
    group, rule, ends_at = turn.group, Rule.PERCENTILE, None
    for text in fields:
        field = _FIELD.fullmatch(text)
        if field is None and text.lower() not in set(Rule):
            raise Refusal(f"I don't understand “{text[:40]}”. Write /contest {view.EXAMPLE}")
        if field is None or field[1].lower() == "rule":
            rule = _rule(field[2] if field else text)
        else:
            ends_at = read_time(field[2], turn.sent_at, group.zone)
    if ends_at is None or not one_line(name) or re.match(r"(?i)ends\s", name):
        raise Refusal(f"A contest needs a name and an end, as in /contest {view.EXAMPLE}")
    if len(name) > MAX_NAME:
        raise Refusal(f"A contest's name can have {MAX_NAME} characters, not {len(name)}.")
    season = seasons.start_contest(turn.db, group, one_line(name), rule, ends_at, turn.now)
    if not turn.private:
        group.topic_id = turn.topic_id
    earlier = lifecycle.in_state(turn.db, group, State.OPEN)
    note = "Questions that are open already stay in the season before." if earlier else None
    turn.announce(group, paragraphs(view.rules_card(season, group), note))
    turn.log(f"started {season.name} ({rule} rule), to end {show_time(ends_at, group.zone)}")
    turn.acknowledge(html("{name} has started.", name=season.name))


def _running(turn: Turn) -> Season:
    running = seasons.running_contest(turn.db, turn.group, turn.sent_at)
    if running is None:
        raise Refusal(f"No contest is running. Start one with /contest {view.EXAMPLE}")
    return running


def _change_rule(turn: Turn, rule: Rule) -> None:
    _running(turn)
    season = seasons.change_rule(turn.db, turn.group, rule, turn.sent_at)
    turn.announce(turn.group, view.rules_card(season, turn.group))
    turn.log(f"set the rule of {season.name} to {rule}")
    turn.acknowledge(html("{name} uses the {rule} rule.", name=season.name, rule=rule))


def _move_end(turn: Turn, when: str) -> None:
    group, season = turn.group, seasons.latest(turn.db, turn.group)
    if when.lower() in ("", "now"):
        _end_now(turn, _running(turn), confirmed=bool(when))
        return
    # Until its finals, or a later season, a contest that has ended can be given more time.
    if season is None or season.ends_at is None or season.finished_at:
        season = _running(turn)
    ends_at = read_time(when, turn.sent_at, group.zone)
    seasons.move_end(turn.db, season, ends_at)
    text = html("🏆 <b>{name}</b> now ends {at}.", name=season.name, at=moment(ends_at, group))
    turn.announce(group, text)
    turn.log(f"moved the end of {season.name} to {show_time(ends_at, group.zone)}")
    turn.acknowledge(text)


def _end_now(turn: Turn, season: Season, *, confirmed: bool) -> None:
    if not confirmed:
        text = html("End <b>{name}</b> now? No later question will count.", name=season.name)
        confirm = turn.rerun("Yes, end it", "contest", "end now")
        turn.offer(turn.headed(text), [confirm, CANCEL], across=2)
        return
    seasons.move_end(turn.db, season, turn.now)
    turn.log(f"ended {season.name}")
    turn.acknowledge(html("{name} has ended.", name=season.name))


def _show_current(turn: Turn) -> None:
    group = turn.group
    running = seasons.running_contest(turn.db, group, turn.now)
    text = view.rules_card(running, group) if running else view.usage(turn.me, turn.private)
    every = seasons.every(turn.db, group)[:_SEASON_BUTTONS]
    hint = "Add a past season's name or number to /contest to look it up."
    buttons = (
        RANKING.button(f"{each.number}. {each.name}", group.id, each.number) for each in every
    )
    turn.report(paragraphs(text, hint if len(every) > 1 else None), in_rows(buttons, 2))


def _look_up(turn: Turn, args: str) -> None:
    try:
        season = season_named(turn, args)
    except Refusal as unknown:
        raise Refusal(f"{unknown} To start one, give its end: /contest {view.EXAMPLE}") from None
    if season.finished_at:
        show_finals(turn, turn.chat_id, turn.topic_id, season)
    else:
        show_season(turn, group_id=season.group_id, number=season.number)


@deadline(deadlines.CONTEST_END)
def contest_ends(work: Work, group: Group, season_ids: list[int]) -> None:
    for season_id in season_ids:
        season = work.db.get_one(Season, season_id)
        if not season.finished_at and not conclude(work, group, season):
            unresolved = lifecycle.in_state(work.db, group, State.OPEN, State.CLOSED)
            waiting = sum(question.season_id == season.id for question in unresolved)
            if waiting:
                work.announce(group, view.ended(season, waiting))
