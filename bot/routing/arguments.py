"""Reading the arguments that several commands share."""

import re
from collections.abc import Callable
from functools import partial

from bot.routing.commands import QuestionCommand
from bot.routing.context import Context
from bot.routing.replied_to import questions_replied_to
from bot.routing.work import CANCEL, Option
from bot.telegram.calls import clip
from bot.telegram.html import lines
from bot.text.phrases import BRIEF, STALE_BUTTON, heading
from questions.i18n import Text, _, join_text
from questions.keywords import Topic, keyword, typed_for
from questions.parsing.english import SECONDS_IN
from questions.refusal import Refusal
from storage import lifecycle
from storage.game import seasons
from storage.tables import Question, Season, State

_NUMBERED = re.compile(
    r"(?i:question )?#?\s*(\d{1,9})(?:[:.]?\s+|\s*[|=]\s*|$)[|=]?(.*)", re.DOTALL
)
_NAMED_ANYWHERE = re.compile(
    r"(?:\b(?:for|on|to|in) )?(?:\bq(?:uestion)? ?#?|#)(\d{1,9})\b[:,]?", re.IGNORECASE
)
_MORE_NUMBERS = re.compile(r"(?:and|&) #?\d+")
_TO = re.compile(r"\||(?<!\S)to(?!\S)", re.IGNORECASE)
# Under #1, "1 250" may be that question and 250, or 1250.
_SPACED_THOUSANDS = re.compile(r"\d{1,3}\s\d{3}(?!\d)")
_MAX_READINGS = 12

Reading = tuple[Question, str]
"""A question, and the rest of the command."""
Fits = Callable[[Context, Question, str], bool]
"""Whether the rest of a command makes sense for a question."""
Handler = Callable[[Context, Question, str], None]


def question_and_rest(ctx: Context, args: str, example: Text) -> tuple[Question, str]:
    """Split "3 the rest", or "#3 the rest", finding that question in `ctx.group`."""
    match = _NUMBERED.fullmatch(args)
    if match is None:
        raise Refusal("Start with the question's number, as in {example}", example=example)
    if _MORE_NUMBERS.fullmatch(match[2]):
        raise Refusal("Send the command once for each question.")
    return lifecycle.numbered(ctx.db, ctx.group, int(match[1])), match[2].strip()


def _is_not_a_number(_ctx: Context, _question: Question, rest: str) -> bool:
    return not rest.isdecimal()


def question_meant(
    ctx: Context,
    args: str,
    example: Text,
    fits: Fits = _is_not_a_number,
    confirms: Fits | None = None,
) -> Reading | None:
    """The question that a command names, by number or by reply. If unsure, ask and return None.

    A number at odds with the reply is asked about, unless the handler `confirms` it anyway.
    """
    command, replied = ctx.received and ctx.received.command, questions_replied_to(ctx)
    if not (command and replied):
        return question_and_rest(ctx, args, example)
    if args.startswith("#"):
        readings, is_clear = [question_and_rest(ctx, args, example)], True
    else:
        readings, is_clear = _readings(ctx, args, replied, fits)
    if not readings:
        return question_and_rest(ctx, args, example)
    if is_clear and (readings[0][0] in replied or (confirms and confirms(ctx, *readings[0]))):
        return readings[0]
    _ask_which(ctx, command.name, readings[:_MAX_READINGS])
    return None


def _readings(
    ctx: Context, args: str, replied: list[Question], fits: Fits
) -> tuple[list[Reading], bool]:
    """The readings of a command sent as a reply, and whether the only one needs no confirming.

    Its first number may name a question, or be meant for the question that it replies to.
    """
    match = _NUMBERED.fullmatch(args)
    numbered = lifecycle.by_number(ctx.db, ctx.group, [int(match[1])]) if match else []
    rest = match[2].strip() if match else ""
    named = [(each, rest) for each in numbered if fits(ctx, each, rest)]
    is_own_number = bool(numbered) and numbered[0] in replied
    if named and rest and is_own_number and not _SPACED_THOUSANDS.match(args):
        return named, True
    readings = [(each, args) for each in replied if fits(ctx, each, args)]
    # A lone number is the answer to a question that waits for one, unless it is its own number.
    if len(readings) == 1 and not rest and readings[0][0].state == State.CLOSED:
        named = []
    readings += named
    if not readings:
        by_number = numbered or args.isdecimal() or len(replied) > 1
        return [] if by_number else [(replied[0], args)], True
    return readings, len(readings) == 1 and bool(named or rest or not is_own_number)


def _ask_which(ctx: Context, name: str, readings: list[Reading]) -> None:
    sent, options = None if ctx.private else ctx.order, []
    for question, rest in readings:
        label = clip(f"/{name} #{question.number} {rest}".strip(), 40)
        options.append(Option(label, QuestionCommand(name, question.id, rest, sent)))
    titles = {question.id: heading(question, BRIEF) for question, _rest in readings}
    text = lines(*titles.values(), _("Is this what you mean? Nothing has changed yet."))
    ctx.offer(ctx.with_group_title(text), [*options, CANCEL])


def _offers_named(ctx: Context, args: str, fits: Fits) -> bool:
    """Offer the question that is named out of place, as in "96 for #1". Returns whether it did."""
    command, named = ctx.received and ctx.received.command, _NAMED_ANYWHERE.search(args)
    if not (command and named) or args.startswith("#"):
        return False
    question = lifecycle.numbered(ctx.db, ctx.group, int(named[1]))
    rest = args.replace(named[0], "", 1).strip(" |,()")
    if is_offered := fits(ctx, question, rest):
        _ask_which(ctx, command.name, [(question, rest)])
    return is_offered


def _offers_unnamed(ctx: Context, args: str, fits: Fits, state: State) -> bool:
    """If the command names no question, offer those in this state. Returns whether it did."""
    command, match = ctx.received and ctx.received.command, _NUMBERED.fullmatch(args)
    if not (command and args) or args.startswith("#") or questions_replied_to(ctx):
        return False
    # In "2 days", the number is no question's.
    if (
        match
        and match[2] not in SECONDS_IN
        and lifecycle.by_number(ctx.db, ctx.group, [int(match[1])])
    ):
        return False
    questions = lifecycle.in_state(ctx.db, ctx.group, state)[-_MAX_READINGS:]
    if readings := [(each, args) for each in questions if fits(ctx, each, args)]:
        _ask_which(ctx, command.name, readings)
    return bool(readings)


def takes_question(
    example: Text,
    fits: Fits = _is_not_a_number,
    confirms: Fits | None = None,
    offers: State | None = None,
) -> Callable[[Handler], Callable[[Context, str], None]]:
    """Turn a handler of `(ctx, question, rest)` into a command's.

    A command that names no question `offers` those in that state.
    """

    def run(handle: Handler, ctx: Context, args: str) -> None:
        if offers and (_offers_named(ctx, args, fits) or _offers_unnamed(ctx, args, fits, offers)):
            return
        if reading := question_meant(ctx, args, example, fits, confirms):
            ctx.outcome.question_id = reading[0].id
            handle(ctx, *reading)

    return lambda handle: partial(run, handle)


def splits_at_to(args: str) -> list[tuple[str, str]]:
    """Each way to read "this to that" or "this | that", since a name may have a "to" in it.

    >>> splits_at_to("Bo to Road to Rio")
    [('Bo', 'Road to Rio'), ('Bo to Road', 'Rio')]
    """
    marks = [*_TO.finditer(args), *typed_for(args, Topic.COMMANDS, "to")]
    marks = [each for each in marks if each[0] == "|"] or marks
    return [(args[: m.start()].strip(), args[m.end() :].strip()) for m in marks[:_MAX_READINGS]]


def reads(read: Callable[[], object]) -> bool:
    """Whether a parser accepts its input."""
    try:
        read()
    except Refusal:
        return False
    return True


def season_numbered(ctx: Context, group_id: int, number: int) -> Season:
    """The guarded way from a button's values to its season, and into its group."""
    if (season := seasons.numbered(ctx.db, ctx.authorise(group_id), number)) is None:
        raise Refusal(STALE_BUTTON)
    return season


def season_named(ctx: Context, args: str) -> Season:
    """The season with this number or name; with neither, the latest."""
    wanted = keyword(args).removeprefix("season").strip(" #")
    if not args:
        return seasons.latest(ctx.db, ctx.group) or seasons.in_play(ctx.db, ctx.group, ctx.now)
    every = seasons.every(ctx.db, ctx.group, quizzes=True)
    by_name = [each for each in every if each.name.casefold() == args.casefold()]
    if found := by_name or [each for each in every if each.reference == wanted]:
        return found[0]
    if not every:
        raise Refusal("I know no such season. There are: none yet.")
    known = [_("{number} ({title})", number=s.reference, title=s.title) for s in every[:20]]
    raise Refusal("I know no such season. There are: {seasons}.", seasons=join_text(", ", known))
