from collections.abc import Iterable
from ctypes import byref, c_int
from itertools import chain

from msetbench.library import binding, packing
from msetbench.library.handle import Handle
from msetbench.library.packing import Element, as_bytes


class Accumulator(Handle):
    """A short value for a set of byte strings, against which witnesses prove membership.

    An operation that the scheme lacks raises ValueError.
    """

    _KIND = binding.ACCUMULATOR

    def build(self, elements: Iterable[Element]) -> None:
        """Replaces the members."""
        members = list(chain.from_iterable(packing.chunks(elements)))
        listed = packing.Listed(members)
        self._call("build", listed.address, len(members))

    def add(self, element: Element) -> None:
        """Adds a member, which makes earlier witnesses stale."""
        self._change("add_many", element)

    def remove(self, element: Element) -> None:
        self._change("remove_many", element)

    def witness(self, element: Element) -> bytes:
        """A member's witness, which is empty in a filter."""
        return self._prove("witness", element)

    def verify(self, element: Element, witness: Element) -> bool:
        """Whether the witness proves membership. A malformed one does not."""
        return self._judge("verify", element, witness)

    def witness_absent(self, element: Element) -> bytes:
        return self._prove("witness_absent", element)

    def verify_absent(self, element: Element, witness: Element) -> bool:
        return self._judge("verify_absent", element, witness)

    def _change(self, name: str, element: Element) -> None:
        listed = packing.Listed([as_bytes(element)])
        self._call(name, listed.address, None, 1)

    def _prove(self, name: str, element: Element) -> bytes:
        element = as_bytes(element)
        return self._output(name, element, len(element))

    def _judge(self, name: str, element: Element, witness: Element) -> bool:
        element, witness = as_bytes(element), as_bytes(witness, "a witness")
        accepted = c_int()
        self._call(name, element, len(element), witness, len(witness), byref(accepted))
        return accepted.value == 1
