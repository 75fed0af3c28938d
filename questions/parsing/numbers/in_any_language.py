"""Reading a forecast through the keyword tables, while its reason stays as it was typed."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from questions.keywords import Topic, as_typed, in_english
from questions.parsing.numbers.forecast import AmongWords, LoneNumber

P = ParamSpec("P")
T = TypeVar("T")
Parser = Callable[Concatenate[str, P], T]


def in_any_language(*topics: Topic) -> Callable[[Parser[P, T]], Parser[P, T]]:
    def decorate(parse: Parser[P, T]) -> Parser[P, T]:
        @wraps(parse)
        def read(typed: str, /, *args: P.args, **kwargs: P.kwargs) -> T:
            english = in_english(typed, *topics)
            try:
                return parse(english, *args, **kwargs)
            except (AmongWords, LoneNumber) as doubt:
                if english != typed:
                    doubt.words = as_typed(doubt.words, typed, *topics)
                raise

        return read

    return decorate
