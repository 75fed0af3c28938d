"""Asking which time a command means, with a button for each reading."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from bot.routing.commands import RunCommand
from bot.routing.context import Context
from bot.routing.work import CANCEL, Option
from questions.formatting import format_duration, format_time, quoted
from questions.i18n import _
from questions.parsing.commands.fields import name_and_value
from questions.parsing.times.moments import UnclearTime, written_exactly
from storage.tables import Question


@contextmanager
def asking_which_time(
    ctx: Context, name: str, args: str, question: Question | None = None
) -> Iterator[None]:
    """Each button runs `/name args` again with its reading. Read times before changing anything."""
    try:
        yield
    except UnclearTime as unclear:
        if not (place := _place_of(unclear, args)):
            raise
        number = f"#{question.number} " if question else ""
        before, after = number + args[: place.start()], args[place.end() :]
        options = [_option(ctx, unclear, at, name, before, after) for at in unclear.readings]
        ask = _("When is {typed}? Nothing has changed yet.", typed=quoted(unclear.typed))
        ctx.offer(ctx.with_group_title(ask), [*options, CANCEL])


def _option(
    ctx: Context, unclear: UnclearTime, at: datetime, name: str, before: str, after: str
) -> Option:
    label, words = format_time(at, ctx.group.zone), written_exactly(at)
    if length := unclear.lengths.get(at):
        label = format_duration(length)
        words = f"+{label}" if unclear.is_later else str(label)
    return Option(label, RunCommand(name, before + words + after, ctx.group.id))


def _place_of(unclear: UnclearTime, args: str) -> re.Match[str] | None:
    """The same words may stand elsewhere too, as in "closes 5 | weight 5"."""
    places = list(re.finditer(rf"(?<!\w)(?<!\.\.){re.escape(unclear.typed)}(?!\w|\.\.)", args))
    named = [
        each
        for each in places
        if name_and_value(re.split(r"[|\n?,]", args[: each.end()])[-1].strip())[0] == unclear.field
    ]
    return (named or places)[-1] if places else None
