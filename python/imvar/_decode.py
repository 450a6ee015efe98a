"""Makes the classes of `imvar.results` from JSON, by their annotations."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints


def arguments(kind: type, document: dict[str, Any]) -> dict[str, Any]:
    """What to make a class from. A key that it does not know is passed over."""
    return {name: decode(document[key]) for key, name, decode in _fields(kind) if key in document}


@cache
def _fields(kind: type) -> list[tuple[str, str, Callable[[Any], Any]]]:
    hints = get_type_hints(kind)
    return [(field.name.removesuffix("_"), field.name, _decoder(hints[field.name])) for field in fields(kind)]


def _decoder(hint: object) -> Callable[[Any], Any]:
    if isinstance(hint, type) and is_dataclass(hint):
        return lambda document: hint(**arguments(hint, document))
    inner = [argument for argument in get_args(hint) if argument is not NoneType]
    if get_origin(hint) is list:
        decode_item = _decoder(inner[0])
        return lambda items: [decode_item(item) for item in items]
    if get_origin(hint) is dict:
        decode_value = _decoder(inner[1])
        return lambda table: {key: decode_value(value) for key, value in table.items()}
    if get_origin(hint) in (Union, UnionType) and len(inner) == 1:
        decode = _decoder(inner[0])
        return lambda value: None if value is None else decode(value)
    return lambda value: value
