"""Logging that lets out neither the token nor anything that a player typed."""

import logging
import traceback
from typing import Any

_CHATTY_LIBRARIES = ("aiohttp", "alembic", "apscheduler", "matplotlib", "telegram")


class DiscreetFormatter(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secret = token.rpartition(":")[2]

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        return line.replace(self._secret, "<token>") if self._secret else line

    def formatException(self, ei: Any) -> str:
        """Frames and type only: an exception's message can quote a sealed forecast."""
        kind, _, frames = ei
        return "".join(traceback.format_tb(frames)) + str(kind.__name__)


def start_logging(token: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(DiscreetFormatter(token))
    logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)
    for name in _CHATTY_LIBRARIES:
        logging.getLogger(name).setLevel(logging.ERROR)
