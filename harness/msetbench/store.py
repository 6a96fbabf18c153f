"""A run's folder: claimed once, rewritten atomically, and able to outlast a full disk."""

import contextlib
import itertools
import os
import re
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

from msetbench.errors import CommandError, UsageError

RESULT_FILES = ("results.json", "results.csv", "leakage.json", "report.html")


def write_atomically(path: Path, text: str) -> None:
    """A reader, or a crash, finds the old file or the new one and never a part."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("w", encoding="utf-8", newline="") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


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


class Store:
    def __init__(self, folder: Path, expected_bytes: int, claim: str = "results.json") -> None:
        """Holds `expected_bytes` of the disk back, to write the results into if it fills up."""
        self.folder = folder
        self._reserve = folder / ".reserve"
        require_unused(folder)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # Of two runs that start at once, only one can create it.
            (folder / claim).touch(exist_ok=False)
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
        try:
            for name, text in files.items():
                write_atomically(self.folder / name, text)
        except OSError as error:
            raise CommandError(f"cannot write to {self.folder}: {error.strerror}") from None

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
