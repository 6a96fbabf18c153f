from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Self

import numpy as np
from numpy.typing import NDArray

from msetbench.library import binding, packing
from msetbench.library.handle import Handle
from msetbench.library.packing import CHUNK_ELEMENTS, Buffer, Element, as_bytes

Counts = NDArray[np.int64] | None

LONGEST_BUFFERED = 2048


def _address(counts: Counts) -> int | None:
    return None if counts is None else counts.ctypes.data


def _counted(
    elements: Iterable[Element], multiplicities: Iterable[int] | None
) -> Iterator[tuple[list[bytes], Counts]]:
    rest = None if multiplicities is None else iter(multiplicities)
    for chunk in packing.chunks(elements):
        counts = None if rest is None else packing.as_multiplicities(islice(rest, len(chunk)))
        if counts is not None and len(counts) < len(chunk):
            raise ValueError("there are more elements than multiplicities")
        yield chunk, counts
    if rest is not None and list(islice(rest, 1)):
        raise ValueError("there are more multiplicities than elements")


class MultisetHash(Handle):
    """A hash of a multiset of byte strings, which does not depend on their order."""

    __slots__ = ("_added", "_removed")
    _KIND = binding.MULTISET_HASH

    def add(self, element: Element, multiplicity: int = 1) -> None:
        """Adds copies of an element. They wait in a buffer, and are hashed in batches."""
        self._update(self._added, element, multiplicity)

    def remove(self, element: Element, multiplicity: int = 1) -> None:
        """Takes copies away. That an element was never added cannot be detected."""
        self._update(self._removed, element, multiplicity)

    def add_many(
        self,
        elements: Iterable[Element] | Buffer,
        multiplicities: Iterable[int] | None = None,
        *,
        element_size: int | None = None,
    ) -> None:
        """Adds the items of an iterable, the rows of a 2-D array, or a buffer of `element_size`s.

        Hashing does not hold the GIL. After bad input, none of the elements has been added.
        """
        self._update_many("add", elements, multiplicities, element_size)

    def remove_many(
        self,
        elements: Iterable[Element] | Buffer,
        multiplicities: Iterable[int] | None = None,
        *,
        element_size: int | None = None,
    ) -> None:
        """The opposite of `add_many`."""
        self._update_many("remove", elements, multiplicities, element_size)

    def merge(self, other: Self) -> None:
        """Adds the multiset of `other`, which must have the same scheme, parameters and key."""
        self._combine("merge", other)

    def subtract(self, other: Self) -> None:
        """The opposite of `merge`."""
        self._combine("subtract", other)

    def _start(self, key: Element | None) -> None:
        super()._start(key)
        # A call into the library costs many times what hashing an element does.
        self._added: list[bytes] = []
        self._removed: list[bytes] = []

    def _update(self, waiting: list[bytes], element: Element, multiplicity: int) -> None:
        if type(element) is not bytes:
            element = as_bytes(element)
        plain = multiplicity == 1 and type(multiplicity) is int
        if plain and len(element) <= LONGEST_BUFFERED and not self._sealed:
            waiting.append(element)
            if len(waiting) >= CHUNK_ELEMENTS:
                with self._lock:
                    self._flush()
            return
        copies = packing.as_multiplicity(multiplicity)
        copies = copies if waiting is self._added else packing.as_multiplicity(-copies)
        with self._lock:
            self._require_usable()
            binding.call("update", self._pointer, element, len(element), copies)
            self._pass_warnings_on()

    def _flush(self) -> None:
        for verb, waiting in (("add", self._added), ("remove", self._removed)):
            # Other threads append without the lock, so only what was copied may be deleted.
            if chunk := waiting[:]:
                listed, count = packing.Listed(chunk), len(chunk)
                hand_over = binding.function(f"{verb}_many")
                # Python raises KeyboardInterrupt only as a call returns, so the elements leave the
                # list exactly when the library has them.
                try:
                    status = hand_over(self._pointer, listed.address, None, count)
                finally:
                    del waiting[:count]
                binding.check(status)

    def _update_many(
        self,
        verb: str,
        elements: Iterable[Element] | Buffer,
        multiplicities: Iterable[int] | None,
        element_size: int | None,
    ) -> None:
        self._require_usable()
        if (packed := packing.packed(elements, element_size)) is None:
            self._update_from(verb, _counted(elements, multiplicities))  # type: ignore[arg-type]
            return
        counts = None if multiplicities is None else packing.as_multiplicities(multiplicities)
        if counts is not None and len(counts) != packed.count:
            raise ValueError(f"there are {packed.count} elements and {len(counts)} multiplicities")
        layout = packed.data.ctypes.data, packed.element_size, _address(counts), packed.count
        with self._lock:
            self._call(f"{verb}_packed", *layout)
            self._pass_warnings_on()

    def _update_from(self, verb: str, chunks: Iterator[tuple[list[bytes], Counts]]) -> None:
        first = list(islice(chunks, 2))
        # An iterable can fail at any item, so one of several chunks gathers in a set of its own.
        target = self if len(first) < 2 else self._empty_twin()
        for chunk, counts in chain(first, chunks):
            listed = packing.Listed(chunk)
            target._call(f"{verb}_many", listed.address, _address(counts), len(chunk))
        with self._lock:
            if target is not self:
                self._call("merge", target._pointer)
            target._pass_warnings_on()

    def _empty_twin(self) -> Self:
        twin = self._bare_copy()
        twin._call("subtract", twin._pointer)
        return twin

    def _combine(self, name: str, other: Self) -> None:
        if not isinstance(other, MultisetHash):
            raise TypeError(f"expected a MultisetHash, not {type(other).__name__}")
        self._require_usable()
        # A private copy, so that no thread ever holds the locks of two shared sets.
        private = self.load(other.save(), key=self._key) if other._sealed else other._bare_copy()
        self._call(name, private._pointer)
