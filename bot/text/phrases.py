"""Small pieces of wording that many views share."""

from collections.abc import Sequence
from datetime import date, datetime, time

from bot.telegram.calls import clip
from bot.telegram.client import Identity
from bot.telegram.html import Html, html, join
from bot.telegram.local_time import local_time
from questions.formatting import format_date, format_time
from questions.i18n import ENGLISH, TRANSLATED, Text, _, join_text, load_language, ngettext
from questions.kinds import kind_of
from questions.notation import Notation
from questions.question import ScoringSpec
from storage.tables import Assignment, Group, Member, Question

FORMER_PLAYER = _("Former player")
BRIEF = 100
# Begins the name of a solo game in every language.
SOLO_MARK = "🔮"


def name(shown: str | None) -> Text | str:
    return clip(shown, 40) if shown else FORMER_PLAYER


def former_player_names() -> tuple[str, ...]:
    """In every language, to compare with what is typed."""
    languages = ENGLISH, *map(load_language, TRANSLATED)
    return tuple(FORMER_PLAYER.render(language).casefold() for language in languages)


def listed_names(names: Sequence[str | None], limit: int) -> Text:
    listed, more = join_text(", ", map(name, names[:limit])), len(names) - limit
    if more <= 0:
        return listed
    return ngettext("{names} and {n} more", "{names} and {n} more", more, names=listed)


def mention(player_id: int, shown: str | None) -> Html:
    return html('<a href="tg://user?id={id}">{name}</a>', id=player_id, name=name(shown))


def moment(at: datetime, group: Group) -> Html:
    return local_time(at, group.zone)


def short_day(day: date) -> Text:
    return format_date(datetime.combine(day, time()), "d MMM")


def assignment_title(assignment: Assignment) -> Text | str:
    return assignment.title or _("Assignment {number}", number=assignment.number)


def logged_time(stored: str, group: Group) -> Text:
    """For `Router.log_action`: shows a datetime that was passed to `ctx.log`."""
    return format_time(datetime.fromisoformat(stored), group.zone)


def heading(question: Question, limit: int | None = None) -> Html:
    text = clip(" ".join(question.text.split()), limit) if limit else question.text
    return html("<b>#{number} {text}</b>", number=question.number, text=text)


def group_name(group: Group) -> Text | str:
    return join_text(" ", [SOLO_MARK, _("My predictions")]) if group.is_solo else group.title


def in_group(group: Group) -> Html:
    """The first line of a private message about a group."""
    return html("<i>{title}</i>", title=group_name(group))


def correction_notice(note: Text | str | None) -> Html | None:
    return html("✏️ <b>{note}</b>", note=note) if note else None


def void_notice(note: str) -> Html:
    return join(" ", ["🚫", note])


def slash(command: str, me: Identity, *, private: bool = False) -> str:
    """In a group, a bot in privacy mode is sure to get only commands that name it."""
    return f"/{command}" if private else f"/{command}@{me.username}"


def spec_line(spec: ScoringSpec, notation: Notation) -> Text:
    step = _("step {step}", step=notation.digits(spec.step)) if spec.step else None
    step = _("whole numbers") if spec.step == 1 else step
    span = _("Range {span}", span=notation.span(spec.low, spec.high))
    parts = [
        span if kind_of(spec).has_range else _("Yes or no"),
        _("log scale") if spec.log else None,
        step if kind_of(spec).has_unit else None,
        _("weight {weight}", weight=notation.digits(spec.weight)) if spec.weight != 1 else None,
    ]
    return join_text(" · ", parts)


COMMENTS_UNSEEN = _(
    "I can't read the channel's comments, so forecasts written there get no answer. "
    "Make me an admin of its discussion group too."
)
STALE_BUTTON = _("That button no longer works.")
ALREADY_RAN = _("What you first sent stands: editing a command does not undo it.")
EXCLUDED = _("An organiser has taken you out of this group's game.")
NOT_MADE = html(
    "Sorry, I could not make a message, chart or file that was due here. The game is not affected."
)
APOLOGY = html("Sorry, something went wrong on my side, and that did not count. Please try again.")


def answer_in_public(command: str) -> Html:
    return html(
        "I did not post that: everyone here can read an answer typed in the group. "
        "To store an answer, send me /{command} in private.",
        command=command,
    )


def which_group(command: str) -> Html:
    return html("Which group is /{command} for?", command=command)


def playing_as(member: Member) -> Text | None:
    """Tells a channel's subscriber which row of the table is theirs."""
    alias = member.hidden_as
    return _("🎭 You play as {alias}. To change that, /profile.", alias=alias) if alias else None
