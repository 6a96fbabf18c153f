"""What multiset hashes and accumulators share: making, saving, copying and pickling."""

import copy
import ctypes
import inspect
import os
import threading
import warnings
import weakref
from collections.abc import Mapping
from ctypes import byref, c_char_p, c_void_p
from types import FrameType
from typing import Any, ClassVar, Self, TypeAlias

from msetbench.library import binding
from msetbench.library.packing import Element, as_bytes

Params: TypeAlias = Mapping[str, int | bytes | str]


class SchemeWarning(UserWarning):
    """The scheme is unfit for use, or a multiplicity wrapped."""


def _text(text: str) -> bytes:
    if "\0" in text:
        raise ValueError(f"{text!r} holds a NUL character")
    return text.encode()


def _options(impl: str | None, key: bytes | None, params: Params | None) -> binding.Options:
    settings = [
        _text(f"{name}={value if isinstance(value, int | str) else as_bytes(value, name).hex()}")
        for name, value in (params or {}).items()
    ]
    return binding.Options(
        ctypes.sizeof(binding.Options),
        None if impl is None else _text(impl),
        key,
        len(key or b""),
        (c_char_p * (len(settings) + 1))(*settings),
    )


def _warn(message: str) -> None:
    """Blames the first caller outside this package."""
    frame: FrameType | None = inspect.currentframe()
    level = 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, SchemeWarning, stacklevel=level)


class Handle:
    """Owns an msb_set. One object may be used from several threads."""

    # With our own attributes in slots, __dict__ has only those of a subclass or a user.
    __slots__ = (
        "__dict__",
        "__weakref__",
        "_key",
        "_lock",
        "_pointer",
        "_sealed",
        "_torn",
        "scheme",
    )
    _KIND: ClassVar[int]

    scheme: str
    """The scheme's id."""
    _key: bytes | None
    _lock: threading.RLock
    _torn: bool
    _sealed: bytes | None
    """The saved state of a keyed set whose key we lack."""

    def __init__(
        self,
        scheme: str,
        *,
        impl: str | None = None,
        key: Element | None = None,
        params: Params | None = None,
    ) -> None:
        """An empty set. `impl` is by default the fastest that this CPU runs."""
        if any(name.strip().lower() == "key" for name in params or {}):
            raise ValueError("give the key as key=, not among the parameters")
        self._start(key)
        self._open("create", _text(scheme), _options(impl, self._key, params))

    @classmethod
    def load(cls, saved: Element, *, key: Element | None = None, impl: str | None = None) -> Self:
        """The set that `save` or `msetbench digest --save` stored. The key must be its key."""
        self = cls.__new__(cls)
        self._start(key)
        self._load(as_bytes(saved, "a saved state"), impl)
        return self

    def save(self) -> bytes:
        """Bytes that name the scheme and hold a fingerprint of the key, never the key."""
        return self._sealed or self._output("save")

    def digest(self) -> bytes:
        """A multiset hash's digest, or an accumulator's value."""
        return self._output("digest")

    def hexdigest(self) -> str:
        return self.digest().hex()

    def native_digest(self) -> str:
        """The digest as the scheme's own system shows it."""
        text = c_char_p()
        with self._lock:
            self._call("native_digest", byref(text))
            return (text.value or b"").decode()

    @classmethod
    def from_digest(
        cls,
        scheme: str,
        digest: Element,
        *,
        impl: str | None = None,
        key: Element | None = None,
        params: Params | None = None,
    ) -> Self:
        """The state that has this digest, where the scheme allows it.

        An accumulator can then verify, but does not know its members.
        """
        self = cls(scheme, impl=impl, key=key, params=params)
        digest = as_bytes(digest, "a digest")
        self._call("decode", digest, len(digest))
        return self

    def copy(self) -> Self:
        twin = self._bare_copy()
        vars(twin).update(vars(self))
        return twin

    def unlock(self, key: Element) -> None:
        """Gives its key back to a keyed set that came out of a pickle."""
        with self._lock:
            if not self._sealed:
                raise ValueError("the set is not locked")
            opened = as_bytes(key, "a key")
            self._open("load", self._sealed, len(self._sealed), _options(None, opened, None))
            self._key, self._sealed = opened, None

    @property
    def impl(self) -> str:
        """The implementation's name."""
        self._require_usable()
        name: bytes = binding.library().msb_impl_of(self._pointer).contents.name
        return name.decode()

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = self._bare_copy()
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin

    def __getstate__(self) -> tuple[Any, ...]:
        """A pickle holds no key, and no implementation, which another CPU may lack."""
        return self.scheme, self._key is not None or bool(self._sealed), self.save(), vars(self)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.scheme, keyed, saved, attributes = state
        vars(self).update(attributes)
        self._start(None)
        if keyed:
            self._sealed = saved
        else:
            self._load(saved, None)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.scheme}{', locked' if self._sealed else ''}>"

    def _start(self, key: Element | None) -> None:
        self._key = None if key is None else as_bytes(key, "a key")
        self._lock = threading.RLock()
        self._sealed = None
        self._torn = False
        _alive[id(self)] = self

    def _bare_copy(self) -> Self:
        twin = type(self).__new__(type(self))
        with self._lock:
            twin._start(self._key)
            if self._sealed:
                twin.scheme, twin._sealed = self.scheme, self._sealed
            else:
                self._require_usable()
                self._flush()
                twin._open("copy", self._pointer)
        return twin

    def _load(self, saved: bytes, impl: str | None) -> None:
        self._open("load", saved, len(saved), _options(impl, self._key, None))

    def _open(self, maker: str, *arguments: object) -> None:
        library = binding.library()
        self._pointer = c_void_p()
        binding.call(maker, *arguments, byref(self._pointer))
        # Not at exit, when a daemon thread may still be inside the library.
        weakref.finalize(self, library.msb_destroy, self._pointer).atexit = False
        scheme = library.msb_scheme_of(self._pointer).contents
        self.scheme = scheme.id.decode()
        if scheme.kind != self._KIND:
            other = "an Accumulator" if scheme.kind == binding.ACCUMULATOR else "a MultisetHash"
            raise ValueError(f"{self.scheme} is for {other}")
        self._pass_warnings_on()

    def _require_usable(self) -> None:
        if self._torn:
            raise RuntimeError("another thread was using this set when the process forked")
        if self._sealed:
            raise ValueError("a pickle holds no key, so this set is locked: call unlock(key)")

    def _flush(self) -> None:
        """Hands over what waits on the Python side. The lock is held."""

    def _pass_warnings_on(self) -> None:
        while message := binding.library().msb_take_warning(self._pointer):
            _warn(message.decode(errors="replace"))

    def _call(self, name: str, *arguments: object) -> None:
        with self._lock:
            self._require_usable()
            self._flush()
            binding.call(name, self._pointer, *arguments)

    def _output(self, name: str, *arguments: object) -> bytes:
        out = binding.Bytes()
        with self._lock:
            self._call(name, *arguments, byref(out))
            return out.copy()


_alive: weakref.WeakValueDictionary[int, Handle] = weakref.WeakValueDictionary()


def _after_fork() -> None:
    """A thread that held a set's lock does not exist in the child, and would never release it."""
    for each in _alive.values():
        if each._lock.acquire(blocking=False):
            each._lock.release()
        else:
            each._lock, each._torn = threading.RLock(), True


os.register_at_fork(after_in_child=_after_fork)
