"""Checks Bot API traffic against python-telegram-bot's own signatures and types."""

import inspect
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from types import UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints

import telegram
from telegram import Bot, InputFile, MaybeInaccessibleMessage, TelegramObject

from bot.demo.standin import Document

# What JSON and a form carry for the library's types.
ON_THE_WIRE = {
    int: (int,),
    float: (int, float),
    str: (str,),
    bool: (bool,),
    datetime: (int,),
    InputFile: (Document,),
}
# The field that tells a class from its siblings, which the library fills in by itself.
TAGS = ("type", "status")


@cache
def hints(function):
    # The library imports many of its types only for type checkers.
    names = vars(telegram) | vars(telegram._utils.types)
    return get_type_hints(function, localns=names)


@cache
def fields(function):
    """Each field's type, and whether it is required. Keyword-only ones are the library's own."""
    return {
        name.replace("from_user", "from"): (hints(function)[name], each.default is each.empty)
        for name, each in inspect.signature(function).parameters.items()
        if name != "self" and each.kind is each.POSITIONAL_OR_KEYWORD
    }


def violations(calls):
    found = []
    for call in calls:
        if "_" not in call.method and (method := getattr(Bot, call.method, None)):
            attached = f"{call.params.get('media')}"
            params = {k: v for k, v in call.params.items() if f"attach://{k}" not in attached}
            found += field_violations(params, fields(method), call.method)
        else:
            found.append(f"{call.method}: no such method")
    return list(dict.fromkeys(found))


def result_violations(method, result):
    return type_violations(result, hints(getattr(Bot, method))["return"], method)


def field_violations(given, known, path):
    found = [
        f"{path}.{n}: missing" for n, (_, needed) in known.items() if needed and n not in given
    ]
    for name, value in given.items():
        if name in known:
            found += type_violations(value, known[name][0], f"{path}.{name}")
        else:
            found.append(f"{path}.{name}: unknown field")
    return found


def type_violations(value, hint, path):
    """Nothing if the value is of this type, or else how it misses the nearest."""
    origin, args = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return _nearest(type_violations(value, each, path) for each in args)
    if origin in (Sequence, list, tuple) and isinstance(value, list):
        return [wrong for item in value for wrong in type_violations(item, args[0], f"{path}[]")]
    if type(value) in ON_THE_WIRE.get(hint, ()) or (origin is Literal and value in args):
        return []
    if isinstance(value, dict) and inspect.isclass(hint) and issubclass(hint, TelegramObject):
        return _nearest(_object_violations(value, kind, path) for kind in _kinds(hint))
    return [f"{path}: expected {getattr(hint, '__name__', hint)}, got {type(value).__name__}"]


def _nearest(misses):
    """Prefer the miss that got furthest into the value."""
    return min(misses, key=lambda miss: (bool(miss), -_depth(miss), len(miss)))


def _depth(miss):
    paths = (problem.partition(":")[0] for problem in miss)
    return min((path.count(".") + path.count("[") for path in paths), default=0)


@cache
def _kinds(base):
    tagged = any(hasattr(base, tag) for tag in TAGS) or base is MaybeInaccessibleMessage
    return (tagged and base.__subclasses__()) or [base]


def _object_violations(value, kind, path):
    known = fields(kind.__init__)
    implied = {tag: (str, True) for tag in TAGS if tag not in known and hasattr(kind, tag)}
    if kind is telegram.ReplyKeyboardRemove:
        implied["remove_keyboard"] = (bool, True)
    # As in ReactionTypeEmoji, for "emoji".
    named = str(value.get("type")).title().replace("_", "")
    if "type" in implied and not kind.__name__.endswith(named):
        return [f"{path}: unknown type {value.get('type')}"]
    return field_violations(value, known | implied, path)
