"""The world's earthquakes in seven days, from the US Geological Survey's catalogue."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from statistics import median

from pydantic import BaseModel, Field

from questions.feeds.feed import Feed, Reply, TryLater, spell
from questions.question import ScoringSpec
from questions.refusal import Refusal

MAGNITUDE = re.compile(r"(?:magnitude|m)? ?(\d)(?:[.,](\d))? ?\+?", re.IGNORECASE)
HISTORY_WEEKS = 7


class Count(BaseModel):
    count: int = Field(ge=0, lt=10**6)


class Earthquakes(Feed):
    name = "earthquakes"
    title = "A week's earthquakes"
    example = "earthquakes"
    conditions = (
        "USGS data is in the public domain. Counts are revised later; the first reading stands."
    )
    service = "USGS"
    credit = "Earthquake data by the US Geological Survey"
    host = "earthquake.usgs.gov"
    # Common enough that a week without any means a fault in the catalogue.
    subjects = ("4.5", "5", "5.5")
    lead = timedelta(days=1)
    length = timedelta(days=7)
    wait = timedelta(days=3)

    def read_subject(self, text: str) -> str:
        match = MAGNITUDE.fullmatch(text)
        magnitude = f"{match[1]}.{match[2] or 0}".removesuffix(".0") if match else ""
        if magnitude not in self.subjects:
            raise Refusal(
                "Earthquakes are counted worldwide, from magnitude 4.5, 5 or 5.5, "
                "as in: earthquakes 5"
            )
        return magnitude

    def question(self, subject: str, day: date) -> str:
        return (
            f"How many earthquakes of magnitude {subject} or more will the USGS record worldwide "
            f"in the seven days from {spell(day)} to {spell(day + timedelta(days=6))} (UTC)?"
        )

    def unit(self, subject: str) -> str:
        return "earthquakes"

    def url(self, subject: str, day: date) -> str:
        # Both ends are inclusive, and a bare end date would leave its day out.
        return (
            f"https://{self.host}/fdsnws/event/1/count?format=geojson&eventtype=earthquake"
            f"&minmagnitude={subject}&starttime={day}T00:00:00"
            f"&endtime={day + timedelta(days=6)}T23:59:59.999"
        )

    def value(self, subject: str, day: date, reply: Reply) -> float:
        if count := self.parse(reply, Count).count:
            return float(count)
        raise TryLater("USGS lists no earthquakes at all for that week, which suggests a gap.")

    def history_urls(self, subject: str, day: date, today: date) -> list[str]:
        latest = today - self.wait - self.length
        return [self.url(subject, latest - week * self.length) for week in range(HISTORY_WEEKS)]

    def range(self, subject: str, day: date, replies: Sequence[Reply]) -> ScoringSpec:
        usual = median(self.parse(reply, Count).count for reply in replies)
        if not usual:
            raise TryLater("USGS lists no earthquakes for recent weeks, which suggests a gap.")
        # Aftershocks make busy weeks stray further from the usual count than quiet ones.
        spread = 0.25 * usual + 1.5 * usual**0.5
        return ScoringSpec(max(0, round(usual - spread)), round(usual + 2 * spread), step=1)


FEED = Earthquakes()
