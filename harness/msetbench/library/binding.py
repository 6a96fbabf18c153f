"""The functions of library.h. ctypes lets go of the GIL for the length of each call."""

import ctypes
import functools
from ctypes import POINTER, c_char_p, c_int, c_int64, c_size_t, c_void_p
from typing import Any

from msetbench import native

BAD_INPUT = 1
NO_MEMORY = 3
MULTISET_HASH = 1
ACCUMULATOR = 2


class Bytes(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("size", c_size_t))

    def copy(self) -> bytes:
        return (ctypes.c_char * self.size).from_address(self.data).raw if self.size else b""


class Options(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("impl", c_char_p),
        ("key", c_char_p),
        ("key_size", c_size_t),
        ("params", POINTER(c_char_p)),
    )


class Scheme(ctypes.Structure):
    """The first fields of msb_scheme."""

    _fields_ = (("struct_size", c_size_t), ("id", c_char_p), ("kind", ctypes.c_uint32))


class Impl(ctypes.Structure):
    """The first fields of msb_impl."""

    _fields_ = (("struct_size", c_size_t), ("name", c_char_p))


_SET = c_void_p
_BYTES = (c_char_p, c_size_t)
_MAKERS = (POINTER(Options), POINTER(_SET))
_STATUS_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "create": (c_char_p, *_MAKERS),
    "load": (*_BYTES, *_MAKERS),
    "copy": (_SET, POINTER(_SET)),
    "update": (_SET, *_BYTES, c_int64),
    "build": (_SET, c_void_p, c_size_t),
    "native_digest": (_SET, POINTER(c_char_p)),
    "decode": (_SET, *_BYTES),
    **dict.fromkeys(("digest", "save"), (_SET, POINTER(Bytes))),
    **dict.fromkeys(("merge", "subtract"), (_SET, _SET)),
    **dict.fromkeys(("add_many", "remove_many"), (_SET, c_void_p, c_void_p, c_size_t)),
    **dict.fromkeys(
        ("add_packed", "remove_packed"), (_SET, c_void_p, c_size_t, c_void_p, c_size_t)
    ),
    **dict.fromkeys(("witness", "witness_absent"), (_SET, *_BYTES, POINTER(Bytes))),
    **dict.fromkeys(("verify", "verify_absent"), (_SET, *_BYTES, *_BYTES, POINTER(c_int))),
}
_OTHER_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "error": (c_char_p,),
    "destroy": (None, _SET),
    "take_warning": (c_char_p, _SET),
    "scheme_of": (POINTER(Scheme), _SET),
    "impl_of": (POINTER(Impl), _SET),
}


@functools.cache
def library() -> ctypes.CDLL:
    path = native.native_dir() / "libmsetbench.so"
    if not path.is_file():
        raise RuntimeError(f"{path} is not built: run scripts/msetbench once, or pip install")
    loaded = ctypes.CDLL(str(path))
    statuses = {name: (ctypes.c_int32, *types) for name, types in _STATUS_FUNCTIONS.items()}
    for name, (result, *arguments) in (statuses | _OTHER_FUNCTIONS).items():
        function = getattr(loaded, f"msb_{name}")
        function.restype, function.argtypes = result, arguments
    return loaded


def check(status: int) -> None:
    """Raises what a status means."""
    if status:
        kinds = {BAD_INPUT: ValueError, NO_MEMORY: MemoryError}
        raise kinds.get(status, RuntimeError)(library().msb_error().decode(errors="replace"))


def function(name: str) -> Any:
    return getattr(library(), f"msb_{name}")


def call(name: str, *arguments: object) -> None:
    check(function(name)(*arguments))
