"""Reads a user's small file, and text as editors and spreadsheets save it."""

import codecs
import re
from pathlib import Path

from msetbench.errors import UsageError

MOST_BYTES = 4 << 20


def read_bytes(path: Path, what: str) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MOST_BYTES:
        raise UsageError(f"{path} is too large for {what}: the limit is 4 MiB")
    return data


def encoding_of(data: bytes) -> str:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return "utf-16" if wide else "utf-8-sig"


def read_text(path: Path, what: str, *, fallback: str | None = None) -> str:
    """UTF-8, marked UTF-16 or else the `fallback` encoding, with LF for every line end."""
    data = read_bytes(path, what)
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise UsageError(f"{path} is a workbook or an archive, and {what} must be plain text")
    encoding = encoding_of(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding == "utf-16" or fallback is None:
            line = data.count(b"\n", 0, error.start) + 1
            raise UsageError(f"{path}, line {line}: the text is not UTF-8") from None
        text = data.decode(fallback, errors="replace")
    return re.sub(r"\r\n?", "\n", text)
