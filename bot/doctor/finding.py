from enum import StrEnum
from functools import partial
from typing import NamedTuple

CHECK_NETWORK = "Check the network, TELEGRAM_API_URL and HTTPS_PROXY."


class Verdict(StrEnum):
    OK = "ok"
    WARN = "warn"
    FAIL = "FAIL"


class Finding(NamedTuple):
    """Unless the verdict is OK, `text` ends with the remedy."""

    verdict: Verdict
    subject: str
    text: str


ok, warn, fail = (partial(Finding, verdict) for verdict in Verdict)
