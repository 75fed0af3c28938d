"""Column recipes that behave alike on SQLite and PostgreSQL."""

from collections.abc import Callable
from functools import cache
from typing import Any, cast

from pydantic import TypeAdapter
from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    Dialect,
    ForeignKey,
    Integer,
    Interval,
    Table,
    TypeDecorator,
)
from sqlmodel import Field, SQLModel

SQLModel.metadata.naming_convention = {
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}

# Buttons outlive rows, so SQLite must not hand a deleted row's id to a new one.
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}


class QuickRow(SQLModel):
    """For the rows that a burst of forecasts makes by the thousand.

    SQLModel sets each field twice and notes it as a change, which a new row has no need of.
    """

    def __init__(self, **values: Any) -> None:
        defaults, factories = _defaults(type(self))
        vars(self).update(defaults | {name: make() for name, make in factories.items()} | values)


@cache
def _defaults(model: type[SQLModel]) -> tuple[dict[str, Any], dict[str, Callable[..., Any]]]:
    optional = [pair for pair in model.model_fields.items() if not pair[1].is_required()]
    factories = {name: field.default_factory for name, field in optional if field.default_factory}
    return {name: field.default for name, field in optional}, factories


def serial() -> Any:
    """A 64-bit key. SQLite only counts up in a column declared as plain INTEGER."""
    key = BigInteger().with_variant(Integer, "sqlite")
    return Field(default=None, sa_column=Column(key, primary_key=True))


def big(**options: Any) -> Any:
    """Telegram's ids take up to 52 bits."""
    return Field(sa_type=BigInteger, **options)


def duration(**options: Any) -> Any:
    """Kept as a moment after 1970, SQLite's way, so that a backup moves between the databases."""
    return Field(sa_type=Interval(native=False), **options)


def refers(target: str, *, optional: bool = False, **options: Any) -> Any:
    """A foreign key, checked at commit so that rows may be written in any order."""
    key = ForeignKey(
        f"{target}.id",
        ondelete="SET NULL" if optional else "CASCADE",
        deferrable=True,
        initially="DEFERRED",
    )
    column = Column(BigInteger, key, nullable=optional, **options)
    return Field(default=None, sa_column=column)


def json(*, optional: bool = False) -> Any:
    """Assign a new value to change one: changes made in place are not noticed."""
    return Field(default=None, sa_column=Column(JSON(none_as_null=True), nullable=optional))


class _TypedJson(TypeDecorator[Any]):
    impl = JSON(none_as_null=True)
    cache_ok = True

    def __init__(self, shape: Any) -> None:
        super().__init__()
        self.shape, self._adapter = shape, TypeAdapter(shape | None)

    def process_bind_param(self, value: Any, dialect: Dialect) -> Any:
        return self._adapter.dump_python(value, mode="json")

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        return self._adapter.validate_python(value)


def typed_json(shape: Any, *, optional: bool = False) -> Any:
    """Like `json`, but it takes and gives a `shape`, such as a dataclass."""
    return Field(default=None, sa_column=Column(_TypedJson(shape), nullable=optional))


def table(model: type[SQLModel]) -> Table:
    """The table behind a model, for statements over many rows."""
    return cast(Table, vars(model)["__table__"])
