"""Objects as NumPy records, which Numba reads and writes with the same `thing.field` syntax."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np


@cache  # Numba remembers every dtype object that it meets, so equal layouts must share one
def _layout(fields: tuple[tuple[str, Any], ...]) -> np.dtype[Any]:
    return np.dtype(list(fields), align=True)


def _type_of(value: Any) -> Any:
    if isinstance(value, bytearray):
        return "u1", (len(value),)
    if isinstance(value, list):
        return "i8" if type(value[0]) is int else "f8", (len(value),)
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape
    if isinstance(value, bool | int | float):
        return {bool: "?", int: "i8"}.get(type(value), "f8")
    if not hasattr(value, "__dict__"):
        raise TypeError(f"a field holds {value!r:.40}, which is not a number or a list of them")
    return _layout(tuple((name, _type_of(field)) for name, field in vars(value).items()))


def _values(thing: Any) -> Any:
    if isinstance(thing, bytearray):
        return np.frombuffer(thing, np.uint8)
    return tuple(map(_values, vars(thing).values())) if hasattr(thing, "__dict__") else thing


def pack(things: Sequence[Any]) -> np.ndarray:
    """Objects with the same fields, of the same types, as an array of records."""
    return np.array([_values(thing) for thing in things], _type_of(things[0]))


def from_columns(columns: Mapping[str, Any], count: int) -> np.ndarray:
    """As `pack` would give for `count` objects with these float fields."""
    records = np.empty(count, _layout(tuple((name, "f8") for name in columns)))
    for name, column in columns.items():
        records[name] = column
    return records


class _Unpacked:
    """An array of records, each made into an object only when it is wanted."""

    def __init__(self, records: np.ndarray) -> None:
        self._records = records

    def __len__(self) -> int:
        return len(self._records)

    def __getitem__(self, index: int) -> Any:
        return unpack(self._records[index])

    def __setitem__(self, index: int, thing: Any) -> None:
        self._records[index] = _values(thing)


def unpack(packed: Any) -> Any:
    """Records, arrays or a tuple of them, as plain objects and lists."""
    if isinstance(packed, tuple):
        return getattr(packed, "_make", tuple)(map(unpack, packed))
    if isinstance(packed, np.void):
        return SimpleNamespace(**{name: unpack(packed[name]) for name in packed.dtype.names or ()})
    return _Unpacked(packed) if packed.dtype.names else packed.tolist()
