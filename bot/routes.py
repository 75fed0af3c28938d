"""The tables that say which handler gets a command, a button, a private message or a deadline."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from bot.api import Api
from bot.buttons import Action
from bot.clock import Clock
from bot.feed_client import FeedClient
from bot.turn import Access, Turn, Work
from storage.database import Database
from storage.tables.groups import Group

F = TypeVar("F", bound=Callable[..., Any])

IDLE = "idle"
"""The conversation of a player who is in none."""


@dataclass(frozen=True)
class Command:
    run: Callable[[Turn, str], None]
    summary: str
    access: Callable[[str], Access]
    in_groups: bool
    in_private: bool


@dataclass(frozen=True)
class ButtonRoute:
    run: Callable[..., None]
    numbers: int
    checks_rights: bool


@dataclass(frozen=True)
class Outside:
    """What an errand may use before its transaction."""

    database: Database
    api: Api
    feeds: FeedClient
    clock: Clock


OnChoice = Callable[[Turn, Any], None]
OnMessage = Callable[[Turn, dict[str, Any]], None]
OnDeadline = Callable[[Work, Group, list[int]], None]
Errand = Callable[[Outside, int], Awaitable[Callable[[Work], None]]]

COMMANDS: dict[str, Command] = {}
BUTTONS: dict[Action, ButtonRoute] = {}
CHOICES: dict[str, OnChoice] = {}
CONVERSATIONS: dict[str, OnMessage] = {}
LINKS: dict[str, Callable[[Turn, int], None]] = {}
DEADLINES: dict[str, OnDeadline] = {}
ERRANDS: dict[str, Errand] = {}
GIVING_UP: dict[str, Callable[[Work, int], None]] = {}


def _into(
    routes: dict[Any, Any], key: object, wrap: Callable[[Any], object] | None = None
) -> Callable[[F], F]:
    def register(handler: F) -> F:
        if key in routes:
            raise ValueError(f"{key} has two handlers")
        routes[key] = wrap(handler) if wrap else handler
        return handler

    return register


def command(
    name: str,
    summary: str,
    access: Access | Callable[[str], Access],
    *,
    in_groups: bool = True,
    in_private: bool = True,
) -> Callable[[F], F]:
    """Handle `/name args` as `(turn, args)`. Who may use it can depend on the arguments."""
    rule = access if callable(access) else lambda _args: access
    return _into(COMMANDS, name, lambda run: Command(run, summary, rule, in_groups, in_private))


def button(action: Action, *, checks_rights: bool = False) -> Callable[[F], F]:
    """Handle a tap as `(turn, *numbers)`. `checks_rights` has Telegram asked about the tapper."""

    def route(run: F) -> ButtonRoute:
        return ButtonRoute(run, len(inspect.signature(run).parameters) - 1, checks_rights)

    return _into(BUTTONS, action, route)


def choice(kind: str) -> Callable[[F], F]:
    """Handle an option of `Turn.offer` as `(turn, payload)`."""
    return _into(CHOICES, kind)


def conversation(kind: str) -> Callable[[F], F]:
    """Handle a private message that is not a command as `(turn, state)`."""
    return _into(CONVERSATIONS, kind)


def start_link(prefix: str) -> Callable[[F], F]:
    """Handle `/start <prefix><number>` as `(turn, number)`. Anyone can send any such link."""
    return _into(LINKS, prefix)


def deadline(kind: str) -> Callable[[F], F]:
    """Handle a group's deadlines of one kind and time together, as `(work, group, subject_ids)`."""
    return _into(DEADLINES, kind)


def errand(kind: str) -> Callable[[F], F]:
    """Handle a deadline that needs the network, as `await (outside, subject_id)`.

    It returns the function that records the outcome, which runs in the transaction that takes
    the deadline. After a crash the errand is simply run again.
    """
    return _into(ERRANDS, kind)


def giving_up(kind: str) -> Callable[[F], F]:
    """End a deadline that keeps killing the process, as `(work, subject_id)`.

    Without this, it is tried again once a day.
    """
    return _into(GIVING_UP, kind)
