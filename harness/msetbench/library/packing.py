"""Lays Python's elements out as the C library reads them."""

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Element: TypeAlias = bytes | bytearray | memoryview
Buffer: TypeAlias = Element | NDArray[Any]

CHUNK_ELEMENTS = 8192
CHUNK_BYTES = 1 << 22


def _view(source: Any) -> memoryview:
    """Refuses a buffer whose bytes are not just its values, since equal data would hash apart."""
    if isinstance(dtype := getattr(source, "dtype", None), np.dtype):
        _require_plain(dtype)
    return memoryview(source)


def _require_plain(dtype: np.dtype[Any]) -> None:
    if dtype.hasobject:
        raise TypeError("an array of objects holds their addresses, not their bytes")
    if dtype.base.kind == "U":
        raise TypeError("an array of text holds padded UTF-32; encode its items")
    fields = [each[0] for each in (dtype.base.fields or {}).values()]
    if fields and sum(each.itemsize for each in fields) != dtype.base.itemsize:
        raise TypeError("the array's records have gaps; numpy.lib.recfunctions can repack them")
    for each in fields:
        _require_plain(each)


def _is_buffer(source: Any) -> bool:
    try:
        memoryview(source).release()
    except (TypeError, ValueError):
        return False
    return True


def as_bytes(element: Element, what: str = "an element") -> bytes:
    """A copy, unless it cannot change. Unlike bytes(), this refuses a number or a list."""
    if type(element) is bytes:
        return element
    if not _is_buffer(element):
        hint = "; encode it" if isinstance(element, str) else ""
        raise TypeError(f"{what} is bytes-like, not {type(element).__name__}{hint}")
    return _view(element).tobytes()


def as_multiplicity(value: int) -> int:
    """ctypes would silently drop the high bits."""
    value = operator.index(value)
    if not -(2**63) <= value < 2**63:
        raise OverflowError("a multiplicity must fit in 64 signed bits")
    return value


def as_multiplicities(values: Iterable[int]) -> NDArray[np.int64]:
    if isinstance(values, np.ndarray) and values.ndim == 1 and np.can_cast(values.dtype, np.int64):
        return np.ascontiguousarray(values, np.int64)
    return np.fromiter(map(as_multiplicity, values), np.int64)


def chunks(elements: Iterable[Element]) -> Iterator[list[bytes]]:
    """Lists of bounded size."""
    if isinstance(elements, Mapping):
        raise TypeError("a mapping would lose its counts: give its keys() and its values()")
    of_objects = isinstance(elements, np.ndarray) and elements.dtype.hasobject
    if isinstance(elements, str) or (_is_buffer(elements) and not of_objects):
        raise TypeError(
            f"expected an iterable of elements, not one {type(elements).__name__}; "
            "a buffer of several elements needs element_size"
        )
    if not isinstance(elements, list | tuple):
        yield from _copied(elements)
        return
    for start in range(0, len(elements), CHUNK_ELEMENTS):
        chunk = list(elements[start : start + CHUNK_ELEMENTS])
        # These checks run in C, at a fraction of the cost of a loop.
        if set(map(type, chunk)) == {bytes} and sum(map(len, chunk)) <= CHUNK_BYTES:
            yield chunk
        else:
            yield from _copied(chunk)


def _copied(elements: Iterable[Element]) -> Iterator[list[bytes]]:
    """Each element is copied before the next is drawn, which may reuse its buffer."""
    rest = iter(elements)
    while True:
        chunk, size = [], 0
        for element in islice(rest, CHUNK_ELEMENTS):
            chunk.append(held := element if type(element) is bytes else as_bytes(element))
            size += len(held)
            if size > CHUNK_BYTES:
                break
        if not chunk:
            return
        yield chunk


class Listed:
    """An array of msb_bytes at `address`, valid as long as this object."""

    def __init__(self, elements: Sequence[bytes]) -> None:
        self._joined = np.frombuffer(b"".join(elements), np.uint8)
        sizes = np.fromiter(map(len, elements), np.uintp, len(elements))
        starts = np.cumsum(sizes) - sizes + np.uintp(self._joined.ctypes.data)
        self._array = np.column_stack((starts, sizes))
        self.address: int = self._array.ctypes.data


@dataclass(frozen=True)
class Packed:
    """Elements of one size, end to end."""

    data: NDArray[np.uint8]
    element_size: int
    count: int


def packed(source: object, element_size: int | None) -> Packed | None:
    """The buffer's elements, without a copy if it is contiguous. None for an iterable."""
    if element_size is None:
        if not (isinstance(source, np.ndarray) and source.ndim == 2):
            return None
        element_size = source.shape[1] * source.itemsize
    element_size = operator.index(element_size)
    if element_size < 1:
        raise ValueError("an element of a buffer has at least 1 byte")
    view = _view(source)
    data = np.frombuffer(view if view.c_contiguous and view.nbytes else view.tobytes(), np.uint8)
    count, extra = divmod(data.size, element_size)
    if extra:
        raise ValueError(f"{data.size} bytes are no whole number of {element_size}-byte elements")
    return Packed(data, element_size, count)
