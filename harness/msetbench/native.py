"""Finds the native runner, and supervises it so that no plugin can take a command down."""

import contextlib
import json
import os
import select
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from msetbench.errors import CommandError

Json = dict[str, Any]

PACKAGE = Path(__file__).resolve().parent
CHECKOUT = PACKAGE.parents[1] if (PACKAGE.parent / "runner").is_dir() else None
DATA = CHECKOUT or PACKAGE
"""The folder with `configs` and `results`."""
DEFAULT_HANG_SECONDS = 20.0

_running: set[subprocess.Popen[bytes]] = set()


class RunnerError(CommandError):
    """The runner crashed, hung or failed. The message says which."""

    def __init__(self, message: str, *, died: bool = False, bad_input: bool = False) -> None:
        super().__init__(message)
        self.died = died
        self.bad_input = bad_input


def native_dir() -> Path:
    """The folder with the runner and `plugins/`."""
    if chosen := os.environ.get("MSETBENCH_NATIVE_DIR"):
        return Path(chosen)
    return CHECKOUT / "build" / "release" if CHECKOUT else PACKAGE / "native"


def runner() -> str:
    path = native_dir() / "msetbench-runner"
    if not path.is_file():
        raise CommandError(f"{path} is not built: use scripts/msetbench, which builds it")
    return str(path)


def builtin_plugins() -> list[Path]:
    return sorted((native_dir() / "plugins").glob("*.so"))


def _kill(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


def kill_all() -> None:
    """Stops the runners that other threads wait for."""
    for process in _running.copy():
        _kill(process)


def _memory_file() -> IO[bytes]:
    """A scratch file that works on a full disk too."""
    try:
        return os.fdopen(os.memfd_create("msetbench"), "w+b")
    except OSError:
        return tempfile.TemporaryFile()


def _lines(pipe: IO[bytes], hang_seconds: float) -> Iterator[bytes]:
    pending = b""
    while select.select([pipe], [], [], hang_seconds)[0]:
        if not (chunk := os.read(pipe.fileno(), 1 << 16)):
            return
        *lines, pending = (pending + chunk).split(b"\n")
        yield from filter(None, lines)
    raise TimeoutError


def _failure(status: int, errors: IO[bytes]) -> RunnerError:
    errors.seek(max(errors.seek(0, os.SEEK_END) - 4096, 0))
    last = (errors.read().decode(errors="replace").strip().splitlines() or [""])[-1]
    _, ours, message = last.rpartition("msetbench: ")
    if status > 0 and ours:
        return RunnerError(message, bad_input=status == 2)
    how = f"exited early with status {status}"
    if status < 0:
        name = next((each.name for each in signal.Signals if each == -status), f"signal {-status}")
        how = f"crashed with {name}"
    return RunnerError(f"{how} ({last[-200:]})" if last else how, died=True)


def events(
    arguments: Sequence[str], job: Json | None = None, hang_seconds: float = DEFAULT_HANG_SECONDS
) -> Iterator[Json]:
    """Runs a command of the runner and yields what it reports. Raises RunnerError."""
    with _memory_file() as given, _memory_file() as errors:
        given.write(json.dumps(job).encode())
        given.seek(0)
        # In a session of its own, Ctrl-C reaches only us and is not mistaken for a crash.
        with subprocess.Popen(
            [runner(), *arguments],
            stdin=given,
            stdout=subprocess.PIPE,
            stderr=errors,
            start_new_session=True,
        ) as process:
            assert process.stdout is not None
            _running.add(process)
            try:
                yield from map(json.loads, _lines(process.stdout, hang_seconds))
                status = process.wait(hang_seconds)
            except (TimeoutError, subprocess.TimeoutExpired):
                raise RunnerError(
                    f"hung (no progress for hang_seconds = {hang_seconds:g})", died=True
                ) from None
            except ValueError:
                raise RunnerError("wrote over the runner's output", died=True) from None
            finally:
                _running.discard(process)
                _kill(process)
        if status != 0:
            raise _failure(status, errors)


def ask(
    arguments: Sequence[str], job: Json | None = None, hang_seconds: float = DEFAULT_HANG_SECONDS
) -> Json:
    """Runs a command that reports once."""
    answers = list(events(arguments, job, hang_seconds))
    if not answers:
        raise RunnerError("exited early with status 0", died=True)
    return answers[-1]
