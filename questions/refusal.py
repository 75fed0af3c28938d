"""How any layer says no."""

from collections.abc import Sequence
from typing import Generic, LiteralString, TypeVar

from questions.i18n import Text, _, sentences

T = TypeVar("T")


class Refusal(Exception):
    """A request that cannot be met. `reason` tells the user why; a template is translated."""

    def __init__(
        self, reason: LiteralString | Text, /, *advice: Text | None, **values: object
    ) -> None:
        self.reason = sentences(
            reason if isinstance(reason, Text) else _(reason, **values), *advice
        )
        super().__init__(self.reason)

    def __str__(self) -> str:
        return str(self.reason)


class Ambiguous(Refusal, Generic[T]):
    """Input that can be read in several ways. A handler may offer `readings` as buttons."""

    def __init__(self, reason: Text, readings: Sequence[T]) -> None:
        super().__init__(reason)
        self.readings = list(readings)
