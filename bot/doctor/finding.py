from enum import StrEnum
from typing import NamedTuple


class Verdict(StrEnum):
    OK = "ok"
    WARN = "warn"
    FAIL = "FAIL"


class Finding(NamedTuple):
    """Unless the verdict is OK, `text` ends with the remedy."""

    verdict: Verdict
    subject: str
    text: str
