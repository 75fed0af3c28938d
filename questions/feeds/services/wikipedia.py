"""A Wikipedia article's views on a day, from Wikimedia's page view counts."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from statistics import median, quantiles
from typing import Annotated
from urllib.parse import quote, unquote

from babel import Locale
from babel.localedata import exists
from pydantic import BaseModel, BeforeValidator, Field

from questions.feeds.feed import Feed, NeverComing, Reply, TryLater
from questions.formatting import format_day
from questions.i18n import Text, _, pgettext
from questions.question import ScoringSpec
from questions.reasons import Why
from questions.refusal import Refusal

LINK = re.compile(r"(?:https?://)?([a-z]{2,3})\.(?:m\.)?wikipedia\.org/wiki/([^?#]+).*", re.I)
# As in Wikipedia's own links between editions: "ru:Москва". In capitals it is a title's own.
PREFIXED = re.compile(r"([a-z]{2,3}): ?(.*)")
NOT_A_TITLE = re.compile(r"[#<>\[\]|{}]|://|\.wikipedia\.org/|(^|/)\.\.?(/|$)")
MAX_TITLE_BYTES = 255
# One player could move a quieter article's count.
MIN_DAILY_VIEWS = 200
# The articles that a group which names none is asked about, in its own language's edition.
_TITLES = {
    "ru": (
        *("Эйнштейн, Альберт", "Клеопатра", "Шахматы", "Луна", "Биткойн", "Кошка", "Москва"),
        *("Месси, Лионель", "Римская империя", "Джомолунгма", "Титаник", "Minecraft"),
    ),
    "es": (
        *("Albert Einstein", "Cleopatra", "Taylor Swift", "Ajedrez", "Luna", "Bitcoin"),
        *("Lionel Messi", "Imperio romano", "Monte Everest", "RMS Titanic", "Minecraft", "Madrid"),
    ),
}


class Item(BaseModel):
    day: Annotated[date, BeforeValidator(lambda hour: date.fromisoformat(str(hour)[:8]))] = Field(
        alias="timestamp"
    )
    views: int = Field(ge=0, lt=10**10)


class Views(BaseModel):
    items: list[Item]


class Wikipedia(Feed):
    name = "wikipedia"
    word = pgettext("a feed, as the keyword table has it", "wikipedia")
    title = _("A Wikipedia article's daily views")
    example = "wikipedia Albert Einstein"
    conditions = _("Wikimedia's counts are CC0. It asks callers to give contact details.")
    service = "Wikimedia"
    credit = _("Page views by the Wikimedia Foundation (CC0)")
    host = "wikimedia.org"
    subjects = (
        *("Albert Einstein", "Cleopatra", "Taylor Swift", "Chess", "Moon", "Bitcoin", "Cat"),
        *("Lionel Messi", "Roman Empire", "Mount Everest", "Titanic", "Minecraft", "Pizza"),
    )
    unit = _("views")
    lead_time = timedelta(days=3)
    wait = timedelta(days=2)

    def parse_subject(self, text: str) -> str:
        """A title, after its edition's code unless that is English."""
        if link := LINK.fullmatch(text):
            text = f"{link[1].lower()}:{unquote(link[2])}"
        edition, text = _split(text)
        title = " ".join(text.replace("_", " ").split())
        if not (title and title.isprintable() and exists(edition)) or NOT_A_TITLE.search(title):
            raise Refusal(
                "Give a Wikipedia article's link, or its English title, as in: wikipedia Albert "
                "Einstein. For another edition, put its code first: wikipedia es:Madrid"
            )
        if len(title.encode()) > MAX_TITLE_BYTES:
            raise Refusal("A Wikipedia title has at most {limit} bytes.", limit=MAX_TITLE_BYTES)
        return f"{edition}:" * (edition != "en") + title[0].upper() + title[1:]

    def subjects_for(self, language: str) -> Sequence[str]:
        return [f"{language}:{title}" for title in _TITLES.get(language, ())] or self.subjects

    def question(self, subject: str, day: date) -> Text:
        edition, title = _split(subject)
        return _(
            # Translators: {language} is a language's name, such as “английский” or “inglés”.
            "How many times will people view the {language} Wikipedia article “{title}” "
            "on {day} (UTC), not counting bots?",
            language=Text(lambda reader: str(Locale(edition).get_language_name(reader.code))),
            title=title,
            day=format_day(day),
        )

    def value(self, subject: str, day: date, reply: Reply) -> float:
        # A day on which only bots came is a count of 0. A day that is left out may have had no
        # visit at all, but for an article this busy it is more likely not loaded yet.
        for item in [] if reply.status == 404 else self.parse(reply, Views).items:
            if item.day == day:
                return float(item.views)
        raise TryLater(Why.NO_VIEWS_YET, day)

    def history_urls(self, subject: str, day: date, today: date) -> list[str]:
        return [self.url(subject, today - timedelta(days=43), today - timedelta(days=2))]

    def range(self, subject: str, day: date, replies: Sequence[Reply]) -> ScoringSpec:
        if replies[0].status == 404:
            raise NeverComing(Why.UNKNOWN_ARTICLE, title=subject)
        counts = {item.day: item.views for item in self.parse(replies[0], Views).items}
        self.require_history(list(counts.values()))
        # Between two days that are loaded, one that is left out had no views.
        left_out = (max(counts) - min(counts)).days + 1 - len(counts)
        views = [*counts.values(), *[0] * left_out]
        if median(views) < MIN_DAILY_VIEWS:
            raise NeverComing(Why.QUIET_ARTICLE, title=subject, limit=MIN_DAILY_VIEWS)
        # Deciles, so that one day in the news does not stretch the range.
        quiet, *_middle, busy = quantiles(views, n=10, method="inclusive")
        low, high = (float(f"{end:.2g}") for end in (max(quiet / 1.3, 1), busy * 1.5))
        return ScoringSpec(low, high, log=True)

    def url(self, subject: str, first: date, last: date) -> str:
        edition, title = _split(subject)
        article = quote(title.replace(" ", "_"), safe="")
        return (
            f"https://{self.host}/api/rest_v1/metrics/pageviews/per-article/{edition}.wikipedia"
            f"/all-access/user/{article}/daily/{first:%Y%m%d}/{last:%Y%m%d}"
        )


def _split(subject: str) -> tuple[str, str]:
    prefixed = PREFIXED.fullmatch(subject)
    return (prefixed[1], prefixed[2]) if prefixed else ("en", subject)
