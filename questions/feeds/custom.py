"""Tables of dates and values that the operator names in CUSTOM_FEEDS, such as published sheets."""

import re
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from urllib.parse import urljoin, urlsplit

from pydantic import AnyHttpUrl, AwareDatetime, BaseModel

from questions.feeds.plan import PATIENCE
from questions.formatting import format_day
from questions.i18n import Text, _
from questions.question import ScoringSpec
from questions.refusal import Refusal

LOOPBACK = ("127.0.0.1", "::1", "localhost")

# An address may hold a semicolon too.
_BETWEEN_ENTRIES = re.compile(r"\n|;(?=\s|$|[\w-]+[\s=]+https?://)")
_ENTRY = re.compile(r"([\w-]{1,30})[\s=]+(\S+)\s+(-\d{1,18}(?:[\s,]+-\d{1,18})*)(?:\s+(\D.*))?")
_GOOGLE_FILES = re.compile(r"[\w-]+\.googleusercontent\.com")


@dataclass(frozen=True)
class CustomFeed:
    name: str
    # Whoever has it can read the sheet, so it is never shown or stored.
    url: str = field(repr=False)
    chat_ids: frozenset[int]
    column: str = ""

    def serves(self, *chat_ids: int | None) -> bool:
        return not self.chat_ids.isdisjoint(chat_ids)

    def redirect(self, current: str, location: str) -> str:
        """Where to go next, if that is on the same site or where Google Sheets keeps its files."""
        try:
            url = str(AnyHttpUrl(urljoin(current, location)))
        except ValueError:
            return ""
        own, other = urlsplit(self.url), urlsplit(url)
        is_google = own.netloc == "docs.google.com" and _GOOGLE_FILES.fullmatch(other.netloc)
        return (
            url if other.scheme == own.scheme and (other.netloc == own.netloc or is_google) else ""
        )


def parse_custom_feeds(setting: str) -> tuple[CustomFeed, ...]:
    """A refusal names an entry by its place, and never quotes it."""
    feeds: list[CustomFeed] = []
    entries = filter(None, map(str.strip, _BETWEEN_ENTRIES.split(setting)))
    for n, entry in enumerate(entries, 1):
        if not (match := _ENTRY.fullmatch(entry)) or "://" in (match[4] or ""):
            raise Refusal(
                "CUSTOM_FEEDS: entry {n} needs a name, an address and its groups' chat ids, as in "
                "“signups https://example.org/signups.csv -1001234567890”. Put ; between entries.",
                n=n,
            )
        if not (url := _safe_address(match[2])):
            raise Refusal("CUSTOM_FEEDS: the address in entry {n} must start with https://.", n=n)
        chat_ids = frozenset(map(int, re.findall(r"-\d+", match[3])))
        feed = CustomFeed(match[1].casefold(), url, chat_ids, match[4] or "")
        if any(each.name == feed.name and each.serves(*chat_ids) for each in feeds):
            raise Refusal("CUSTOM_FEEDS: entry {n} repeats a name for the same group.", n=n)
        feeds.append(feed)
    return tuple(feeds)


def _safe_address(typed: str) -> str | None:
    """Plain http is for this machine alone."""
    try:
        url = str(AnyHttpUrl(typed))
    except ValueError:
        return None
    return url if url.startswith("https://") or urlsplit(url).hostname in LOOPBACK else None


class RowPlan(BaseModel, frozen=True):
    """Like a `Plan`, for the question that one row of a custom feed answers."""

    name: str
    day: date
    read_at: AwareDatetime
    spec: ScoringSpec
    unit: str

    @property
    def key(self) -> str:
        return f"custom:{self.name}:{self.day}"

    @property
    def latest_close(self) -> datetime:
        return self.read_at

    @property
    def give_up_at(self) -> datetime:
        return self.read_at + PATIENCE

    @property
    def credit(self) -> Text:
        return _("The feed “{name}”, row of {day}", name=self.name, day=format_day(self.day))

    @property
    def description(self) -> Text:
        at = self.read_at.astimezone(UTC)
        return _(
            "{row}, read on {day} at {time} UTC. The first reading stands.",
            row=self.credit,
            day=format_day(at),
            time=f"{at:%H:%M}",
        )
