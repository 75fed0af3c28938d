"""Why a question could not be posted, drafted or answered, in a form that can be stored."""

from dataclasses import dataclass
from datetime import date
from enum import Enum

from questions.formatting import format_day
from questions.i18n import Text, _, fill, sentences
from questions.refusal import Refusal

_ADVICE = _("Give a busy article's exact title, capitals included, or its link.")


class Why(Enum):
    """Rows hold these names, so changing one needs a migration."""

    NOTE = _("{note}")
    NO_ROOM = _("The group has {limit} questions open, which is the limit.")
    TOO_MANY_OPEN = _("A group can have {limit} questions open at once. Close one first.")
    MUTED = _("I am not allowed to post in the group, or its topic is closed.")
    ABSENT = _("I was not in the group to post it.")
    TOO_LATE = _("Its time passed before it could be posted. Add it again with new times.")
    UNAPPROVED = _(
        "A member's scheduled question needs approval in a contest. "
        "An organiser can post it from /queue in private."
    )
    NO_ORGANISER = _(
        "Whoever queued it no longer organises, so it needs approval in a contest. "
        "Post it from here, or import it again."
    )
    BANK_USED_UP = _("The group has had every ready-made question of that kind.")
    EMPTY = _("The queue is empty. Organisers add to it with /queue in private.")
    NO_TRIVIA = _(
        "Ready-made questions can be looked up, so they stay out of contests. "
        "To allow them, send /settings trivia on."
    )
    EMPTY_AND_NO_TRIVIA = sentences(EMPTY, NO_TRIVIA)
    NOTHING_NEW = _("Its feed has nothing new to ask yet.")
    NOT_DUE = _("The value is not due until {day}.")
    PAUSE_ASKED = _("{service} has asked for a pause.")
    TIMED_OUT = _("{service} took too long to answer.")
    UNREACHABLE = _("{service} could not be reached.")
    OVERSIZED = _("{service} sent far more than was asked for.")
    HTTP_ERROR = _("{service} answered with HTTP {status}.")
    UNREADABLE = _("{service} sent a reply that I can't read.")
    SHORT_HISTORY = _("{service} gave too little history to set a range.")
    NO_RATE = _("The ECB published no {pair} rate for {day}.")
    NO_RATE_YET = _("Frankfurter has no {pair} rate for {day} yet.")
    WRONG_CURRENCY = _("Frankfurter sent rates for another currency.")
    NO_QUAKES = _("USGS lists no earthquakes at all for that week, which suggests a gap.")
    NO_RECENT_QUAKES = _("USGS lists no earthquakes for recent weeks, which suggests a gap.")
    NO_TEMPERATURE_YET = _("Open-Meteo has no temperature for {day} yet.")
    MISMATCHED_DAYS = _("Open-Meteo sent days and temperatures that don't match.")
    NO_VIEWS_YET = _("Wikimedia has no count for {day} yet.")
    UNKNOWN_ARTICLE = sentences(_("Wikimedia knows no views of “{title}”."), _ADVICE)
    QUIET_ARTICLE = sentences(_("“{title}” has under {limit} views a day."), _ADVICE)
    NO_SUCH_FEED = _("This group no longer has the feed “{service}”.")
    REDIRECTED = _("“{service}” leads to another site, such as a sign-in page. Is it published?")
    NO_TABLE = _("“{service}” has no rows like 2027-01-04,412. Is it published as CSV?")
    UNCLEAR_COLUMNS = _("Which columns of “{service}” do I read? Name them date and value.")
    NO_ROW = _("“{service}” has no row for {day}.")
    BLANK_ROW = _("“{service}” has no value for {day}, on line {line}.")
    REPEATED_ROW = _("“{service}” has more than one row for {day}. The last is on line {line}.")
    UNCLEAR_DATE = _("Line {line} of “{service}” may not be {day}. Write its date year first.")
    UNCLEAR_VALUE = _("Line {line} of “{service}” has an unclear value. Write it plainly.")

    def given(self, day: date | None = None, **values: str | int) -> "Reason":
        return Reason(self.name, values, day)


@dataclass
class Reason:
    code: str
    values: dict[str, str | int]
    day: date | None = None

    @property
    def text(self) -> Text:
        template, day = Why[self.code].value, self.day and format_day(self.day)
        return Text(lambda lang: fill(template.render(lang), {**self.values, "day": day}, lang))


class CodedRefusal(Refusal):
    """A refusal whose reason may be kept, to be shown later."""

    def __init__(self, why: Why, day: date | None = None, **values: str | int) -> None:
        self.why = why.given(day, **values)
        super().__init__(self.why.text)
