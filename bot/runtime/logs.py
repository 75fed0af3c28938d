"""Logging that lets out neither the token nor anything that a player typed."""

import copy
import logging
import re
import sys
import threading
import traceback
from collections.abc import Iterable
from typing import Any

_CHATTY_LIBRARIES = ("aiohttp", "alembic", "apscheduler", "matplotlib", "psycopg", "telegram")
_OURS = ("bot", "storage", "questions")
_LONGEST_CHAIN = 5
# Hiding anything shorter would garble every line, and so give it away.
_SHORTEST_SECRET = 4

log = logging.getLogger(__name__)


class DiscreetFormatter(logging.Formatter):
    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secrets = list(secrets)

    def format(self, record: logging.LogRecord) -> str:
        record = copy.copy(record)
        record.exc_text = None
        if record.name.partition(".")[0] not in _OURS:
            # A library may quote any object, as asyncio does a failed task and its exception.
            headline = hide(record.getMessage(), self._secrets).partition("\n")[0]
            record.msg, record.args = re.sub(r"\d+", "#", headline), None
        return hide(super().format(record), self._secrets)

    def formatException(self, ei: Any) -> str:
        return _outline(ei[1], _LONGEST_CHAIN)


def hide(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "<secret>")
    return text


def _outline(error: BaseException | None, depth: int) -> str:
    """Frames and types only: an exception's message can quote a sealed forecast."""
    if error is None or depth == 0:
        return ""
    cause = error.__cause__ or error.__context__
    if isinstance(error, BaseExceptionGroup):
        cause = error.exceptions[0]
    own = "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__
    earlier = _outline(cause, depth - 1)
    return f"{earlier}, which led to\n{own}" if earlier else own


def start_logging(secrets: Iterable[str]) -> None:
    """Also takes over all that Python itself would print: crashes and warnings."""
    handler = logging.StreamHandler()
    handler.setFormatter(DiscreetFormatter(secrets))
    logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)
    for name in _CHATTY_LIBRARIES:
        logging.getLogger(name).setLevel(logging.ERROR)
    # A line that cannot be formatted would be printed with its arguments.
    logging.raiseExceptions = False
    logging.captureWarnings(True)
    sys.excepthook = lambda _kind, error, _frames: log.critical("Crashed", exc_info=error)
    threading.excepthook = lambda event: log.error("A thread failed", exc_info=event.exc_value)
    sys.unraisablehook = lambda event: log.error("A clean-up failed", exc_info=event.exc_value)
