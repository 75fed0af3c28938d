"""Which handler gets a command, a button, a message or a deadline.

Each module with handlers has a `Router`, each feature gathers its modules' routers, and
`bot/app.py` gathers the features'. Names, tags and class names that are registered here are also
stored in the database or in posted buttons, so renaming one needs a migration.
"""

import inspect
from collections.abc import Callable
from enum import Enum, auto
from functools import cache, partial
from typing import Any, LiteralString, NamedTuple, TypeVar, cast

from pydantic import TypeAdapter

from bot.routing.outgoing import Args, Priority, RenderContext, Renderer
from bot.telegram.buttons import Action, Values, parse_callback_data
from bot.telegram.calls import Call
from bot.telegram.events import ButtonPressed, MessageReceived, UserEvent
from questions.i18n import Text
from storage.tables import Asking, Group, Member

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
Handler = Callable[..., Any]
OnTap = Callable[[Any, *Values], None]
Render = Callable[[RenderContext, list[Args]], Call | None]


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def from_json(shape: type[T], stored: object) -> T:
    return cast(T, _adapter(shape).validate_python(stored))


def _loading(shape: type, run: Handler) -> Handler:
    """Wrap a handler whose last argument was kept as JSON."""
    return lambda *args: run(*args[:-1], from_json(shape, args[-1]))


class Access(Enum):
    """Who may use a command. For all but ANYONE, it applies to one of the sender's groups."""

    ANYONE = auto()
    MEMBER = auto()
    ASKER = auto()
    ORGANISER = auto()

    def admits(self, group: Group, member: Member | None) -> bool:
        if member is None or not member.present:
            return False
        if member.organises or self in (Access.ANYONE, Access.MEMBER):
            return True
        open_to_members = group.asking != Asking.ORGANISERS
        return self is Access.ASKER and open_to_members and not member.excluded


class Incoming(Enum):
    """Messages that are no commands. In private, they are tried in this order."""

    # Its handler returns whether the file was for a class.
    ASSIGNED_FILE = auto()
    FILE = auto()
    WEB_APP_DATA = auto()
    # Its handler returns whether the message said what it is for, as a reply or an edit does.
    BEFORE_CONVERSATION = auto()
    NO_CONVERSATION = auto()
    # In a group, the bot reads only replies to its own posts, and what looks like a forecast.
    GROUP_REPLY = auto()
    ANONYMOUS_REPLY = auto()


class Command(NamedTuple):
    run: Handler
    summary: Text | None
    access: Callable[[str], Access]
    in_groups: bool
    solo: bool
    can_wait: bool


class ButtonRoute(NamedTuple):
    run: Handler
    parameters: list[inspect.Parameter]
    checks_rights: bool
    in_groups: bool
    can_wait: bool = False

    def values(self, numbers: tuple[int, ...]) -> list[Any]:
        """The numbers as the types that the handler declares. Raises ValueError for a misfit."""
        defaults = [each.default for each in self.parameters[len(numbers) :]]
        given = zip(self.parameters, [*numbers, *defaults], strict=True)
        return [from_json(each.annotation, number) for each, number in given]


class LogAction(NamedTuple):
    """A kind of line in a group's /log. `formats` turn stored values into what is shown."""

    template: LiteralString
    plural: LiteralString | None
    formats: dict[str, Callable[[Any, Any], object]]


class Router:
    def __init__(self, *children: "Router") -> None:
        self.commands: dict[str, Command] = {}
        self.edits: dict[str, Handler] = {}
        self.buttons: dict[object, ButtonRoute] = {}
        self.choices: dict[str, Handler] = {}
        self.deletes_offer: dict[str, bool] = {}
        self.conversations: dict[str, Handler] = {}
        self.prompts: dict[str, Handler] = {}
        self.steps_back: dict[str, Handler] = {}
        self.messages: dict[Incoming, Handler] = {}
        self.start_links: dict[str, Handler] = {}
        self.events: dict[tuple[type, Handler], Handler] = {}
        self.deadlines: dict[str, Handler] = {}
        self.bulk_deadlines: dict[str, Handler] = {}
        self.network_jobs: dict[str, Handler] = {}
        self.giving_up: dict[str, Handler] = {}
        self.renderers: dict[str, Handler] = {}
        self.log_actions: dict[str, LogAction] = {}
        for child in children:
            for table, routes in vars(child).items():
                for key, route in routes.items():
                    _add(getattr(self, table), key, route)

    def checks_rights(self, button_data: str) -> bool:
        route = self.buttons.get(parse_callback_data(button_data)[0])
        return route is not None and route.checks_rights

    def needs_rights(self, event: UserEvent) -> bool:
        """Whether its outcome hangs on the sender's being an organiser."""
        if isinstance(event, ButtonPressed):
            return self.checks_rights(event.data)
        if event.chat.is_private and event.message.document:
            return True  # Only organisers send packs.
        command = event.command if isinstance(event, MessageReceived) else None
        if command is None or command.name not in self.commands:
            return False
        try:
            access = self.commands[command.name].access(command.args)
        except Exception:
            return True  # It fails again when it is handled, where it stops no other update.
        return access in (Access.ASKER, Access.ORGANISER)

    def command(
        self,
        name: str,
        summary: Text | None,
        access: Access | Callable[[str], Access],
        *,
        in_groups: bool = True,
        solo: bool = False,
        can_wait: bool = False,
    ) -> Callable[[F], F]:
        """Handle `/name args` as `(ctx, args)`. One with a summary is in Telegram's menu.

        With `solo`, the sender's own game is among the groups that it may be for.
        With `can_wait`, other people's later updates may pass a crowd that sends the same words.
        """
        rule = access if callable(access) else lambda _args: access
        return _into(
            self.commands,
            name,
            lambda run: Command(run, summary, rule, in_groups, solo, can_wait),
        )

    def edit(self, name: str) -> Callable[[F], F]:
        """Answer an edit of a command that has run, as `(ctx, args, its question or None)`.

        Unless the handler returns True, the sender is offered to run the command as edited.
        """
        return _into(self.edits, name)

    def button(
        self,
        action: Action[*Values],
        *,
        checks_rights: bool = False,
        in_groups: bool = True,
        can_wait: bool = False,
    ) -> Callable[[OnTap[*Values]], OnTap[*Values]]:
        """Handle a tap as `(ctx, *values)`. `checks_rights` has Telegram asked about the tapper."""

        def route(run: Handler) -> ButtonRoute:
            _ctx, *parameters = inspect.signature(run).parameters.values()
            return ButtonRoute(run, parameters, checks_rights, in_groups, can_wait)

        return _into(self.buttons, action, route)

    def choice(self, intent: type, *, deletes_offer: bool = False) -> Callable[[F], F]:
        """Handle a tap on an `Option` that holds this dataclass, as `(ctx, intent)`.

        `deletes_offer` is for an offer whose words the tap makes untrue.
        """
        self.deletes_offer[intent.__name__] = deletes_offer
        return _into(self.choices, intent.__name__, partial(_loading, intent))

    def conversation(self, state: type) -> Callable[[F], F]:
        """Handle a private message from a player in this state, as `(ctx, received, state)`."""
        return _into(self.conversations, state.__name__, partial(_loading, state))

    def prompt(self, state: type) -> Callable[[F], F]:
        """Ask again, as `(ctx, state)`, in a conversation that takes any text as its answer.

        Such a conversation will time out, and end at "cancel" or "back": see `prompts.py`.
        """
        return _into(self.prompts, state.__name__, partial(_loading, state))

    def step_back(self, state: type) -> Callable[[F], F]:
        """Handle "back" at a prompt that can follow another, as `(ctx, state)`."""
        return _into(self.steps_back, state.__name__, partial(_loading, state))

    def message(self, kind: Incoming) -> Callable[[F], F]:
        """Handle a message as `(ctx, received)`."""
        return _into(self.messages, kind)

    def start_link(self, prefix: str) -> Callable[[F], F]:
        """Handle `/start <prefix><number>` as `(ctx, number)`. Anyone can send any such link."""
        return _into(self.start_links, prefix)

    def event(self, kind: type) -> Callable[[F], F]:
        """Handle news of a chat, such as the bot's being added to it, as `(work, event)`.

        An event may have any number of handlers.
        """
        return lambda handler: _into(self.events, (kind, handler))(handler)

    def deadline(self, kind: str) -> Callable[[F], F]:
        """Handle a group's deadlines of one kind and time, as `(work, group, subject_ids)`."""
        return _into(self.deadlines, kind)

    def bulk_deadline(self, kind: str) -> Callable[[F], F]:
        """Handle many groups' deadlines of one kind and time at once, as `(work, subject_ids)`."""
        return _into(self.bulk_deadlines, kind)

    def network_job(self, kind: str) -> Callable[[F], F]:
        """Handle a deadline that needs the network, as `await (services, subject_id)`.

        It returns a function of `(work)` that records the outcome, in the transaction that takes
        the deadline. After a crash the job is simply run again.
        """
        return _into(self.network_jobs, kind)

    def on_giving_up(self, kind: str) -> Callable[[F], F]:
        """End a deadline that keeps killing the process, as `(work, subject_id)`.

        Without this, it is tried again once a day.
        """
        return _into(self.giving_up, kind)

    def render_on_send(
        self, kind: str, priority: Priority
    ) -> Callable[[Render[Args]], Renderer[Args]]:
        """Make a call as it is sent, from the arguments of every message merged into it.

        The function may return None to send nothing.
        """

        def register(render: Render[Args]) -> Renderer[Args]:
            _ctx, merged = inspect.signature(render).parameters.values()
            _add(self.renderers, kind, _loading(merged.annotation, render))
            return Renderer(kind, priority)

        return register

    def log_action(self, name: str, template: LiteralString, /, **formats: Handler) -> str:
        """Declare a line of /log, for `ctx.log`. Its markup gets `{actor}` and `{player}` too."""
        _add(self.log_actions, name, LogAction(template, None, formats))
        return name

    def log_count(self, name: str, one: LiteralString, many: LiteralString, /) -> str:
        """The same for a line whose wording depends on its value `n`."""
        _add(self.log_actions, name, LogAction(one, many, {}))
        return name


def _add(routes: dict[Any, Any], key: object, route: object) -> None:
    if routes.setdefault(key, route) is not route:
        raise ValueError(f"{key} has two handlers")


def _into(routes: dict[Any, Any], key: object, wrap: Handler = lambda run: run) -> Callable[[F], F]:
    def register(handler: F) -> F:
        _add(routes, key, wrap(handler))
        return handler

    return register
