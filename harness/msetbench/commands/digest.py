import fcntl
import os
import signal
import stat
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from msetbench import native
from msetbench.errors import CommandError, UsageError
from msetbench.key_file import read_key
from msetbench.terminal import note

STDIN = "-"


@dataclass(frozen=True)
class Job:
    scheme: str | None
    impl: str | None
    params: Sequence[str]
    key_file: Path | None
    plugins: Sequence[Path]
    files: Sequence[str]
    removed: Sequence[str]
    line_format: str
    null: bool
    batch: int
    threads: int | None
    resumed: Sequence[str]
    merged: Sequence[str]
    subtracted: Sequence[str]
    save: str | None
    native_form: bool


def _stdin_may_hold_data() -> bool:
    try:
        status = os.fstat(0)
    except OSError:
        return False
    return stat.S_ISFIFO(status.st_mode) or (stat.S_ISREG(status.st_mode) and status.st_size > 0)


def _files(job: Job) -> Sequence[str]:
    """The files to add. Without any, a command that has other work does not wait for a person."""
    if job.files or STDIN in job.removed:
        return job.files
    if job.merged or job.subtracted:
        if _stdin_may_hold_data():
            note("msetbench: note: standard input is not read; give - as a file to add it")
        return []
    return [] if (job.resumed or job.removed) and os.isatty(0) else [STDIN]


def _require_read_once(names: Sequence[str], key_file: Path | None) -> None:
    """A pipe is empty the second time, and a key is never meant as data."""

    def shown(name: str) -> str:
        return "standard input" if name == STDIN else name

    def status(name: str) -> os.stat_result:
        try:
            return os.fstat(0) if name == STDIN else Path(name).stat()
        except OSError as error:
            raise UsageError(f"cannot read {shown(name)}: {error.strerror}") from None

    if names.count(STDIN) > 1:
        raise UsageError("standard input can be read only once")
    seen = [status(str(key_file.absolute()))] if key_file else []
    for name in names:
        found = status(name)
        if any(os.path.samestat(found, each) for each in seen):
            raise UsageError(f"{shown(name)} is also given as the key file or as another input")
        if stat.S_ISFIFO(found.st_mode):
            seen.append(found)


def _checked_impl(job: Job) -> str:
    """The built-in plugins have passed the tests; an outside one has passed nothing yet."""
    from msetbench import catalog, checking

    if job.scheme is None:
        raise UsageError("--plugin needs --scheme")
    found = catalog.load(job.plugins)
    for path in found.broken.keys() & found.outside:
        raise CommandError(f"{path.name} {found.broken[path]}")
    scheme = found.scheme(job.scheme)
    impl = scheme.impl(job.impl)
    if impl.plugin in found.outside:
        verdicts = checking.check([scheme], native.DEFAULT_HANG_SECONDS, lambda _: None)
        if failure := verdicts[impl].failure:
            raise CommandError(f"{scheme.id}/{impl.name} failed its checks: {failure}")
    return impl.name


def _handed_over(key: bytes) -> str:
    """A path at which the runner finds the key, which other users would see in its arguments."""
    with os.fdopen(os.memfd_create("key"), "wb") as file:
        file.write(key)
        # Above the standard three, any of which may be closed and so be the next free one.
        return f"/proc/self/fd/{fcntl.fcntl(file, fcntl.F_DUPFD, 3)}"


def digest(job: Job) -> NoReturn:
    """Becomes the runner, which streams the files."""
    states = [*job.resumed, *job.merged]
    if job.scheme is None and not (states or job.subtracted):
        raise UsageError("give --scheme, or a saved state that names one")
    if job.scheme == "" or job.impl == "":
        raise UsageError("--scheme and --impl take a name, not an empty word")
    files = _files(job)
    if sys.stdout is None:
        raise UsageError("standard output is closed")
    # Now, so that a mistyped last file does not wait for the first to be read.
    _require_read_once([*files, *job.removed, *states, *job.subtracted], job.key_file)

    once = {
        "plugins": native.native_dir() / "plugins",
        "scheme": job.scheme,
        "impl": _checked_impl(job) if job.plugins else job.impl,
        "raw-key": _handed_over(read_key(job.key_file)) if job.key_file else None,
        "format": job.line_format,
        "null": job.null or None,
        "batch": job.batch,
        "threads": job.threads,
        "save": job.save,
        "native": job.native_form or None,
    }
    repeated: dict[str, Sequence[object]] = {
        "plugin": job.plugins,
        "param": job.params,
        "add": files,
        "remove": job.removed,
        "merge": states,
        "subtract": job.subtracted,
    }
    options = [f"{name}={value}" for name, value in once.items() if value is not None]
    options += [f"{name}={value}" for name, values in repeated.items() for value in values]
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    runner = native.runner()
    os.execv(runner, [runner, "digest", *options])
