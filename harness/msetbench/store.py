"""A run's folder: claimed once, rewritten atomically, and able to outlast a full disk."""

import contextlib
import fcntl
import itertools
import os
import re
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

from msetbench.errors import CommandError, UsageError

RESULT_FILES = ("results.json", "results.csv", "leakage.json", "report.html")


def write_atomically(path: Path, content: str | bytes) -> None:
    """A reader, or a crash, finds the old file or the new one and never a part."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content if isinstance(content, bytes) else content.encode(errors="replace"))
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_all(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """The names may have folders of their own. Raises CommandError."""
    try:
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(folder / name, content)
    except OSError as error:
        raise CommandError(f"cannot write to {folder}: {error.strerror}") from None


def new_folder(name: str) -> Path:
    """runs/DATE-TIME-NAME, numbered if that exists."""
    stem = time.strftime("%Y%m%d-%H%M%S-") + re.sub(r"[^\w-]", "_", name)
    for number in itertools.count(1):
        path = Path("runs", stem if number == 1 else f"{stem}-{number}")
        try:
            path.mkdir(parents=True)
        except OSError as error:
            if isinstance(error, FileExistsError) and path.exists():
                continue
            raise UsageError(f"cannot make {path}: {error.strerror}; give --out") from None
        break
    return path


def require_unused(folder: Path) -> None:
    for name in RESULT_FILES:
        if os.path.lexists(folder / name):
            raise UsageError(f"{folder} already holds a run ({name}); give another --out")


def hold(folder: Path) -> None:
    """Keeps other runs out of the folder until this process ends, where the file system can."""
    try:
        fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise UsageError(f"the run in {folder} is still going on") from None
    except OSError:
        pass


class Store:
    def __init__(
        self, folder: Path, expected_bytes: int, claim: str | None = "results.json"
    ) -> None:
        """Holds `expected_bytes` of the disk back, to write the results into if it fills up.

        Without a file to `claim`, it goes on with the run that the folder holds.
        """
        self.folder = folder
        self._reserve = folder / ".reserve"
        if claim:
            require_unused(folder)
        try:
            if claim:
                folder.mkdir(parents=True, exist_ok=True)
                # Of two runs that start at once, only one can create it.
                (folder / claim).touch(exist_ok=False)
                hold(folder)
        except OSError as error:
            raise UsageError(f"cannot write to {folder}: {error.strerror}") from None
        try:
            with self._reserve.open("wb") as file:
                os.posix_fallocate(file.fileno(), 0, expected_bytes)
        except OSError:
            self.release()

    def release(self) -> None:
        with contextlib.suppress(OSError):
            self._reserve.unlink()

    def abandon(self) -> None:
        """Gives the folder up when nothing has been measured, so that it can be used again."""
        self.release()
        for name in RESULT_FILES:
            (self.folder / name).unlink(missing_ok=True)

    def save(self, files: Mapping[str, str]) -> None:
        """Raises CommandError, and leaves the last good files in place."""
        write_all(self.folder, files)

    def save_somewhere(self, files: Mapping[str, str]) -> Path | None:
        """The last write: into the reserve, or else a temporary folder. Returns the folder."""
        self.release()
        with contextlib.suppress(CommandError):
            self.save(files)
            return self.folder
        for parent in (None, "/dev/shm"):
            with contextlib.suppress(OSError):
                folder = Path(tempfile.mkdtemp(prefix="msetbench-", dir=parent))
                for name, text in files.items():
                    write_atomically(folder / name, text)
                return folder
        return None
