"""The world's earthquakes in seven days, from the US Geological Survey's catalogue."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from statistics import median

from pydantic import BaseModel, Field

from questions.feeds.feed import Feed, Reply, TryLater
from questions.formatting import format_day
from questions.i18n import Text, _, pgettext
from questions.question import ScoringSpec
from questions.reasons import Why
from questions.refusal import Refusal

MAGNITUDE = re.compile(r"(?:magnitude|m)? ?(\d)(?:[.,](\d))? ?\+?", re.IGNORECASE)
HISTORY_WEEKS = 7


class Count(BaseModel):
    count: int = Field(ge=0, lt=10**6)


class Earthquakes(Feed):
    name = "earthquakes"
    word = pgettext("a feed, as the keyword table has it", "earthquakes")
    title = _("A week's earthquakes")
    example = "earthquakes"
    conditions = _(
        "USGS data is in the public domain. Counts are revised later; the first reading stands."
    )
    service = "USGS"
    credit = _("Earthquake data by the US Geological Survey")
    host = "earthquake.usgs.gov"
    # Common enough that a week without any means a fault in the catalogue.
    subjects = ("4.5", "5", "5.5")
    unit = _("earthquakes")
    lead_time = timedelta(days=1)
    length = timedelta(days=7)
    wait = timedelta(days=3)

    def parse_subject(self, text: str) -> str:
        match = MAGNITUDE.fullmatch(text)
        magnitude = f"{match[1]}.{match[2] or 0}".removesuffix(".0") if match else ""
        if magnitude not in self.subjects:
            raise Refusal(
                "Earthquakes are counted worldwide, from magnitude 4.5, 5 or 5.5, "
                "as in: earthquakes 5"
            )
        return magnitude

    def question(self, subject: str, day: date) -> Text:
        return _(
            "How many earthquakes of magnitude {magnitude} or more will the USGS record worldwide "
            "in the seven days from {first} to {last} (UTC)?",
            magnitude=subject,
            first=format_day(day),
            last=format_day(day + timedelta(days=6)),
        )

    def url(self, subject: str, first: date, last: date) -> str:
        # A bare end date would leave its day out.
        return (
            f"https://{self.host}/fdsnws/event/1/count?format=geojson&eventtype=earthquake"
            f"&minmagnitude={subject}&starttime={first}T00:00:00&endtime={last}T23:59:59.999"
        )

    def value(self, subject: str, day: date, reply: Reply) -> float:
        if count := self.parse(reply, Count).count:
            return float(count)
        raise TryLater(Why.NO_QUAKES)

    def history_urls(self, subject: str, day: date, today: date) -> list[str]:
        latest = today - self.wait - self.length
        return [self.reading_url(subject, latest - n * self.length) for n in range(HISTORY_WEEKS)]

    def range(self, subject: str, day: date, replies: Sequence[Reply]) -> ScoringSpec:
        usual = median(self.parse(reply, Count).count for reply in replies)
        if not usual:
            raise TryLater(Why.NO_RECENT_QUAKES)
        # Aftershocks make busy weeks stray further from the usual count than quiet ones.
        spread = 0.25 * usual + 1.5 * usual**0.5
        return ScoringSpec(max(0, round(usual - spread)), round(usual + 2 * spread), step=1)
