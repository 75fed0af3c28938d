"""The European Central Bank's reference rate on a working day, from Frankfurter."""

import math
import re
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import count, islice, pairwise
from statistics import fmean
from typing import Annotated

from dateutil.easter import easter
from pydantic import BaseModel, Field

from questions.feeds.feed import Feed, NeverComing, Reply, TryLater, round_outwards
from questions.formatting import format_day
from questions.i18n import Text, _, pgettext
from questions.question import ScoringSpec
from questions.reasons import Why
from questions.refusal import Refusal

# Only the orders of magnitude matter: they decide which way round a pair is asked.
ROUGHLY_PER_EURO = {
    **{"AUD": 1.7, "BRL": 6, "CAD": 1.6, "CHF": 0.93, "CNY": 8, "CZK": 25, "DKK": 7.5, "EUR": 1},
    **{"GBP": 0.86, "HKD": 9, "HUF": 400, "IDR": 19_000, "ILS": 4, "INR": 100, "ISK": 150},
    **{"JPY": 175, "KRW": 1600, "MXN": 21, "MYR": 5, "NOK": 12, "NZD": 2, "PHP": 65, "PLN": 4.3},
    **{"RON": 5, "SEK": 11, "SGD": 1.5, "THB": 38, "TRY": 50, "USD": 1.15, "ZAR": 20},
}
# Five decimals give a smaller rate too few digits to move: KRW/USD has two.
SMALLEST_RATE = 0.1
PAIR = re.compile(r"([A-Z]{3})(?: TO | IN |[ /:,→>–-]*)([A-Z]{3})")


class Series(BaseModel):
    base: str
    rates: dict[date, dict[str, Annotated[float, Field(gt=0, lt=1e9)]]]


def is_working_day(day: date) -> bool:
    """Whether TARGET, the euro payment system, is open, and so a rate is published."""
    fixed_holiday = (day.month, day.day) in {(1, 1), (5, 1), (12, 25), (12, 26)}
    easter_holiday = (day - easter(day.year)).days in {-2, 1}
    return day.weekday() < 5 and not fixed_holiday and not easter_holiday


class Currency(Feed):
    name = "currency"
    word = pgettext("a feed, as the keyword table has it", "currency")
    title = _("An exchange rate")
    example = "currency EUR/USD"
    conditions = _(
        "Frankfurter is free, for commercial use too. The European Central Bank must be named."
    )
    service = "Frankfurter"
    credit = _("Rates by the European Central Bank")
    host = "api.frankfurter.dev"
    subjects = ("EUR/USD", "USD/JPY", "EUR/GBP", "USD/BRL", "EUR/CHF", "USD/INR", "AUD/CAD")
    lead_time = timedelta(days=7)
    wait = timedelta(hours=6)

    def parse_subject(self, text: str) -> str:
        match = PAIR.fullmatch(text.upper())
        if not match:
            raise Refusal("Give two currency codes, as in: currency EUR/USD")
        for code in match.groups():
            if code not in ROUGHLY_PER_EURO:
                known = " ".join(ROUGHLY_PER_EURO)
                raise Refusal(
                    "The ECB has no rate for {code}. It has: {known}.", code=code, known=known
                )
        if match[1] == match[2]:
            raise Refusal("Give two different currencies, as in: currency EUR/USD")
        return f"{match[1]}/{match[2]}"

    def asked_as(self, subject: str) -> str:
        base, quote = subject.split("/")
        tiny = ROUGHLY_PER_EURO[quote] / ROUGHLY_PER_EURO[base] < SMALLEST_RATE
        return f"{quote}/{base}" if tiny else subject

    def day(self, earliest: date, skipped: int) -> date:
        days = (earliest + timedelta(days=offset) for offset in count())
        return next(islice(filter(is_working_day, days), skipped, None))

    def question(self, subject: str, day: date) -> Text:
        base, quote = subject.split("/")
        return _(
            "What will 1 {base} be worth in {quote} on {day}, "
            "by the European Central Bank's reference rates?",
            base=base,
            quote=quote,
            day=format_day(day),
        )

    def unit_of(self, subject: str) -> str:
        return subject.split("/")[1]

    def reading_url(self, subject: str, day: date) -> str:
        # Asking for the following days too shows whether a missing rate was skipped for good.
        return self.url(subject, day, day + timedelta(days=7))

    def value(self, subject: str, day: date, reply: Reply) -> float:
        rates = self._rates(subject, reply)
        if day in rates:
            return rates[day]
        if any(published > day for published in rates):
            raise NeverComing(Why.NO_RATE, day, pair=subject)
        raise TryLater(Why.NO_RATE_YET, day, pair=subject)

    def history_urls(self, subject: str, day: date, today: date) -> list[str]:
        return [self.url(subject, today - timedelta(days=90), today - timedelta(days=1))]

    def range(self, subject: str, day: date, replies: Sequence[Reply]) -> ScoringSpec:
        """Three standard deviations of a random walk either side of the latest rate."""
        by_day = self._rates(subject, replies[0])
        rates = [rate for _, rate in sorted(by_day.items())]
        self.require_history(rates)
        daily_variance = fmean(math.log(after / before) ** 2 for before, after in pairwise(rates))
        working_days = max(1, (day - max(by_day)).days * 5 / 7)
        # The floor leaves room for a pegged currency's last digit to move.
        factor = math.exp(max(3 * math.sqrt(daily_variance * working_days), 0.001))
        return ScoringSpec(*round_outwards(rates[-1] / factor, rates[-1] * factor))

    def url(self, subject: str, first: date, last: date) -> str:
        base, quote = subject.split("/")
        return f"https://{self.host}/v1/{first}..{last}?base={base}&symbols={quote}"

    def _rates(self, subject: str, reply: Reply) -> dict[date, float]:
        base, quote = subject.split("/")
        series = self.parse(reply, Series)
        if series.base != base:
            raise TryLater(Why.WRONG_CURRENCY)
        return {day: rates[quote] for day, rates in series.rates.items() if quote in rates}
