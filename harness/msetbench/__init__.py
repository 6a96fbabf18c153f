"""A benchmark of multiset hashes and cryptographic accumulators, and a library of them."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from msetbench.library.accumulator import Accumulator
    from msetbench.library.handle import SchemeWarning
    from msetbench.library.multiset_hash import MultisetHash

__version__ = "0.1.0"
__all__ = ["Accumulator", "MultisetHash", "SchemeWarning"]

_MODULES = {
    "Accumulator": "accumulator",
    "MultisetHash": "multiset_hash",
    "SchemeWarning": "handle",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Imports on first use, so that the command line does not wait for NumPy."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.library.{_MODULES[name]}"), name)
